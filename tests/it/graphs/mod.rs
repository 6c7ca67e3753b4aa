//! Random graphs, held to a sequential model: the same results, every unit answered once, no hang.
//!
//! A seed gives a graph of stages, its cut into processes, its input, where its results go and
//! in what format, and what goes wrong.
//!
//! | Variable | Effect |
//! |---|---|
//! | `GRAPHS` | How many graphs to try |
//! | `GRAPHS_SEED` | The first seed. With `GRAPHS=1`, it repeats a failure. |
//! | `GRAPHS_BINARY` | The program to try, in place of the one that was built |
//! | `GRAPHS_DEADLINE` | The seconds after which a run counts as hung |

mod check;
mod generate;
mod graph;
mod inputs;
pub mod live;
mod model;
mod operation;
mod outlet;
mod processes;
mod render;
mod trial;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use processes::Subject;

/// Most of a trial is spent waiting for a retry or for a late reader.
const AT_ONCE: usize = 6;

fn number(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap())
}

#[test]
fn random_graphs_agree_with_the_model() {
    let (first, count) = (number("GRAPHS_SEED").unwrap_or(0), number("GRAPHS").unwrap_or(100));
    let subject = Subject {
        binary: std::env::var_os("GRAPHS_BINARY").map_or(crate::common::BINARY.into(), Into::into),
        deadline: number("GRAPHS_DEADLINE").map_or(crate::common::DEADLINE, Duration::from_secs),
    };
    let (next, failed) = (AtomicU64::new(first), Mutex::new(Vec::new()));
    let seen = Mutex::new(BTreeMap::<&str, u64>::new());
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for seed in seeds.take_while(|&seed| seed < first + count) {
            match trial::run(seed, &subject) {
                Ok(events) => {
                    let mut seen = seen.lock().unwrap();
                    events.into_iter().for_each(|event| *seen.entry(event).or_default() += 1);
                }
                Err(failure) => {
                    eprintln!("=== GRAPHS_SEED={seed} GRAPHS=1: {failure}");
                    failed.lock().unwrap().push(seed);
                }
            }
        }
    };
    std::thread::scope(|scope| (0..AT_ONCE).for_each(|_| drop(scope.spawn(work))));
    println!("Of {count} graphs, those that passed had: {:?}", seen.into_inner().unwrap());
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "the seeds that failed");
}

#[test]
fn windows_of_live_rows_in_any_order_end_with_the_right_results() {
    let (first, count) = (number("GRAPHS_SEED").unwrap_or(0), number("GRAPHS").unwrap_or(24));
    let next = AtomicU64::new(first);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        seeds.take_while(|&seed| seed < first + count).for_each(live::run);
    };
    std::thread::scope(|scope| (0..2 * AT_ONCE).for_each(|_| drop(scope.spawn(work))));
}
