//! Reads the usual numbers, such as `-12.5`, eight digits at a time.

/// The most decimal places of a number that is held as an integer.
pub const MOST_PLACES: u8 = 24;

/// Enough that eight bytes can be loaded from anywhere in the longest plain number.
const WINDOW: usize = 40;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Reads a number like `-12.5` from the first `length` bytes, as its digits and its decimal places.
/// It gives `None` for other numbers too, so its caller then asks [`Decimal`](super::Decimal).
#[inline(always)]
pub fn read_plain(window: &[u8; WINDOW], length: usize) -> Option<(i64, u8)> {
    if length.wrapping_sub(1) > usize::from(MOST_PLACES) {
        return None;
    }
    let sign = usize::from(window[0] == b'-');
    let (mut value, mut end) = read_digits(window, sign, length, 0)?;
    let (mut digits, mut places) = (end - sign, 0);
    if end < length && window[end % 32] == b'.' {
        let point = end + 1;
        (value, end) = read_digits(window, point, length, value)?;
        places = end - point;
        digits += places;
    }
    let value = i64::try_from(value).ok()?;
    (end == length && digits > 0).then_some(((value ^ -(sign as i64)) + sign as i64, places as u8))
}

/// Appends the digits from `at` to `value`, eight at a time, and says where they end.
#[inline(always)]
fn read_digits(
    window: &[u8; WINDOW],
    mut at: usize,
    length: usize,
    mut value: u64,
) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xFF;
    loop {
        let word = u64::from_le_bytes(*window[at % 32..].first_chunk()?) ^ (EACH * 0x30);
        let others = (word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80);
        let count = (others.trailing_zeros() as usize / 8).min(length - at);
        // The digits go to the top, and are then added up in pairs, in fours and in eights.
        let word = word << (32 - 4 * count) << (32 - 4 * count);
        let word = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let word = word.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        let word = word.wrapping_mul(10_000 << 32 | 1) >> 32;
        value = value.checked_mul(POWERS[count])?.checked_add(word)?;
        at += count;
        if count < 8 {
            return Some((value, at));
        }
    }
}
