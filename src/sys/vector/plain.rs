//! `Lanes` with no vector instructions.

/// Sixteen bytes, or the answers to a test of them: all ones for yes, zero for no.
#[derive(Clone, Copy)]
pub struct PlainLanes([u8; 16]);

impl PlainLanes {
    pub fn load(bytes: &[u8; 16]) -> Self {
        Self(*bytes)
    }

    /// All ones in each lane that holds `byte`, and zero in the others.
    pub fn is(self, byte: u8) -> Self {
        self.between(byte, byte)
    }

    /// All ones in each lane from `low` to `high`, both included, and zero in the others.
    pub fn between(self, low: u8, high: u8) -> Self {
        Self(self.0.map(|byte| if (low..=high).contains(&byte) { 0xFF } else { 0 }))
    }

    /// Bit by bit, so that two tests give the lanes that passed either.
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    /// The top bit of each lane, with the first lane's lowest.
    pub fn bits(self) -> u16 {
        (0..16).map(|index| u16::from(self.0[index] >> 7) << index).sum()
    }

    pub fn all_bits(answers: [Self; 4]) -> u64 {
        (0..4).map(|index| u64::from(answers[index].bits()) << (16 * index)).sum()
    }
}
