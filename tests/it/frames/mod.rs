//! The protocol of docs/protocol.md, spoken from outside: well, badly, and at random.
//!
//! `FUZZ_CASES` and `FUZZ_SEED` make a longer or another run of the fuzz tests.

mod answers;
mod damage;
mod formats;
mod wire;

/// A generator of its own for each case, so that a failure can be repeated alone.
fn fuzz_cases(default: u64) -> impl Iterator<Item = (u64, fastrand::Rng)> {
    let setting = |name, default| std::env::var(name).map_or(default, |n| n.parse().unwrap());
    let first = setting("FUZZ_SEED", 0);
    (first..first + setting("FUZZ_CASES", default))
        .map(|seed| (seed, fastrand::Rng::with_seed(seed)))
}

/// Changes, adds, drops or repeats a few bytes.
fn mutate(rng: &mut fastrand::Rng, bytes: &mut Vec<u8>) {
    let start = rng.usize(..=bytes.len());
    let end = bytes.len().min(start + rng.usize(1..12));
    let byte = if rng.bool() { rng.u8(..) } else { rng.choice(*b"\0\n \"-019\x80\xff").unwrap() };
    match rng.u8(..5) {
        0 | 1 if start < end => bytes[start] = byte,
        2 => drop(bytes.drain(start..end)),
        3 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        _ => bytes.insert(start, byte),
    }
}
