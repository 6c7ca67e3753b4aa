//! Random histories, with kills. After each step the totals equal a recount in plain arithmetic.
//!
//! | Variable | Sets |
//! |---|---|
//! | `LEDGER_HISTORIES` | How many there are |
//! | `LEDGER_SEED` | The seed of the first. A failure names its own. |
//! | `LEDGER_BINARY` | The tuplekit to test, such as a release build |

mod drop_folder;
mod mirror;
mod recount;
mod trial;

use std::sync::atomic::{AtomicU64, Ordering};

use trial::Trial;

/// Histories spend most of their time waiting for the disk.
const THREADS: usize = 4;

#[test]
fn totals_equal_a_recount_after_every_step() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let next = AtomicU64::new(setting("LEDGER_SEED", 1));
    let end = next.load(Ordering::Relaxed) + setting("LEDGER_HISTORIES", 24);
    let kills = AtomicU64::new(0);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for seed in seeds.take_while(|&seed| seed < end) {
            let mut trial = Trial::new(seed);
            if seed % 3 == 0 {
                mirror::play(&mut trial)
            } else {
                drop_folder::play(&mut trial)
            }
            kills.fetch_add(trial.kills, Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(work))));
    eprintln!("{kills:?} runs were killed before their end");
}
