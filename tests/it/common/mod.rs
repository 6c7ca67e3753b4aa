//! The harness that every test shares. It drives the real binary through real pipes and
//! folders, and knows nothing of the product's code.
//!
//! ```text
//! let dir = Sandbox::new();
//! dir.write("a.txt", "the cat");
//! assert_eq!(dir.ok("tuplekit split < a.txt"), "the\ncat\n");
//! dir.run("tuplekit count --by city --total a.txt").expect_code(2).expect_stderr(&["city"]);
//!
//! let mut pipeline = dir.pipeline(&["tuplekit watch source", "tuplekit count"]);
//! pipeline.wait_for_stdout("a.txt,cat,1");
//! pipeline.signal(0, Signal::TERM);
//! pipeline.finish().expect_code(0);
//! ```

pub mod components;
mod oracle;
pub mod postgres;
mod process;
mod sandbox;
pub mod streams;
mod wait;

pub use oracle::{Counts, count_words, counts_csv, csv_rows, random_text, ranked, report_csv};
pub use process::{Outcome, Pipeline, SPAWNING, memory_kib};
pub use rustix::process::Signal;
pub use sandbox::{BINARY, Sandbox, other_file_system};
pub use wait::{DEADLINE, wait_for};
