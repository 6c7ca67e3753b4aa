//! tuplekit: parallel stages, partitioning by field and acks for shell pipelines.

mod sys;
mod topology;
mod tuple;

fn main() {}

/// A property test's settings: this many cases, and the same ones in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x7475_706C),
        failure_persistence: None,
        ..Default::default()
    }
}
