//! A web server's access log, as Apache and nginx write it:
//!
//! ```text
//! [host] address ident user [time] "request" status bytes ["referrer" "agent"] [rest]
//! ```
//!
//! Values keep the server's escapes, such as `\x22`, since they may stand for bytes that are not
//! text. A line that could be read in two ways is refused.

use std::net::IpAddr;
use std::ops::Range;

use super::logfmt::quoted;
use crate::tuple::{Field, Fields, Kind};

const NAMES: [&str; 13] = [
    "host", "address", "user", "time", "method", "path", "query", "protocol", "status", "bytes",
    "referrer", "agent", "rest",
];
pub const TIME: usize = 3;

pub fn fields() -> Fields {
    let kind = |name| if matches!(name, "status" | "bytes") { Kind::Int } else { Kind::Text };
    NAMES.into_iter().map(|name| Field::new(name, kind(name))).collect()
}

/// Whether a line is of this format.
pub fn resembles(line: &[u8]) -> bool {
    cut(line, 0..line.len()).is_ok()
}

/// A line's cells, and its time unless that is already as RFC 3339 has it.
type LogLine = ([Range<usize>; NAMES.len()], Option<[u8; 25]>);

/// The error is what the line lacks.
#[inline]
pub fn cut(text: &[u8], line: Range<usize>) -> Result<LogLine, &'static str> {
    let text = &text[..line.start + text[line.clone()].trim_ascii_end().len()];
    // A client chooses its user name, but any quote in that is escaped.
    let is_request = |&at: &usize| text[line.start..at].ends_with(b"] ");
    let quotes = memchr::memchr_iter(b'"', &text[line.start..]).map(|at| line.start + at);
    let quote = quotes.into_iter().find(is_request).ok_or("a [time] and a \"request\"")?;
    let bracket = memchr::memrchr(b'[', &text[line.start..quote]).ok_or("a [time]")?;
    let time = line.start + bracket + 1..quote - 2;
    let converted = rfc_3339(&text[time.clone()]);
    if converted.is_none() && !is_rfc_3339(&text[time.clone()]) {
        return Err("a time such as [07/Jun/2017:15:41:46 +0000]");
    }
    let [host, address, user] =
        client(text, line.start..time.start - 1).ok_or("an address and a user before the time")?;

    let request = quoted(text, quote + 1).ok_or("a quote after the request")?.span.range();
    let status = request.end + 2..request.end + 5;
    let Some([b' ', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b' ', after @ ..]) =
        text.get(request.end + 1..)
    else {
        return Err("a status and a size after the request");
    };
    let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let bytes = status.end + 1..status.end + 1 + digits.max(usize::from(after.starts_with(b"-")));
    if bytes.is_empty() || text.get(bytes.end).is_some_and(|&byte| byte != b' ') {
        return Err("a size after the status");
    }

    let (mut referrer, mut agent, mut end) = (0..0, 0..0, bytes.end);
    if text[end..].starts_with(b" \"") {
        referrer = quoted(text, end + 2).ok_or("a quote after the referrer")?.span.range();
        if !text[referrer.end..].starts_with(b"\" \"") {
            return Err("an \"agent\" after the referrer");
        }
        agent = quoted(text, referrer.end + 3).ok_or("a quote after the agent")?.span.range();
        end = agent.end + 1;
    }
    // Anything else here is the start of another line, written over the end of this one.
    if text.get(end).is_some_and(|&byte| byte != b' ') {
        return Err("a space after the agent");
    }
    let rest = text.len() - text[end..].trim_ascii_start().len()..text.len();
    let [method, path, query, protocol] = request_parts(text, request);
    let cells = [
        host, address, user, time, method, path, query, protocol, status, bytes, referrer, agent,
        rest,
    ];
    Ok((cells, converted))
}

/// The host, the address and the user, from what precedes the time's bracket.
#[inline]
fn client(text: &[u8], part: Range<usize>) -> Option<[Range<usize>; 3]> {
    let text = &text[..part.start + text[part.clone()].strip_suffix(b" ")?.len()];
    // Proxies write a list of addresses, with a comma and a space between them.
    let word = |start: usize| {
        let is_end = |&at: &usize| text[at] == b' ' && (at == start || text[at - 1] != b',');
        (start..text.len()).find(is_end).filter(|&end| end > start).map(|end| start..end)
    };
    let is_dash = |word: &Range<usize>| text[word.clone()] == *b"-";
    let first = word(part.start)?;
    let second = word(first.end + 1)?;
    // Apache writes an empty name as two quotes.
    let user = |start: usize| if text[start..] == *b"\"\"" { 0..0 } else { start..text.len() };
    match word(second.end + 1) {
        Some(third) if !is_dash(&second) => {
            let is_host = is_dash(&third) || is_address(&text[second.clone()]);
            let has_one_user = is_dash(&third) || !text[third.end + 1..].contains(&b' ');
            (is_host && has_one_user).then(|| [first, second, user(third.end + 1)])
        }
        // With no ident, this is a host and an address.
        None if !is_dash(&second) && is_address(&text[second.clone()]) => None,
        _ => Some([0..0, first, user(second.end + 1)]),
    }
}

fn is_address(word: &[u8]) -> bool {
    str::from_utf8(word).is_ok_and(|word| word.parse::<IpAddr>().is_ok())
}

/// The method, the path, the query and the protocol. A request that is not HTTP is still a visit,
/// and has none of them.
#[inline]
fn request_parts(text: &[u8], Range { start, end }: Range<usize>) -> [Range<usize>; 4] {
    let request = &text[start..end];
    let method =
        request.iter().take_while(|byte| byte.is_ascii_uppercase() || **byte == b'-').count();
    let last_space = request.iter().rposition(|&byte| byte == b' ').unwrap_or(0);
    let (target_end, protocol) = match request.get(method..) {
        _ if method == 0 => return [0..0, 0..0, 0..0, 0..0],
        Some([b' ', ..]) if last_space > method && request[last_space..].starts_with(b" HTTP/") => {
            (start + last_space, start + last_space + 1..end)
        }
        Some([b' ', b'/', ..]) => (end, 0..0),
        _ => return [0..0, 0..0, 0..0, 0..0],
    };
    let target = start + method + 1;
    let (path, query) = match memchr::memchr(b'?', &text[target..target_end]) {
        Some(at) => (target..target + at, target + at + 1..target_end),
        None => (target..target_end, 0..0),
    };
    [start..start + method, path, query, protocol]
}

/// `07/Jun/2017:15:41:46 +0000` as `2017-06-07T15:41:46+00:00`.
#[inline]
fn rfc_3339(time: &[u8]) -> Option<[u8; 25]> {
    const MONTHS: &[u8; 36] = b"JanFebMarAprMayJunJulAugSepOctNovDec";
    const SHAPE: &[u8; 26] = b"00/???/0000:00:00:00 ?0000";
    let time: &[u8; 26] = time.try_into().ok()?;
    let fits = |(&byte, &shape): (&u8, &u8)| {
        (shape == b'?') | (byte == shape) | (shape == b'0') & byte.is_ascii_digit()
    };
    let is_shaped = time.iter().zip(SHAPE).fold(true, |all, pair| all & fits(pair));
    let month = MONTHS.as_chunks::<3>().0.iter().position(|name| *name == time[3..6])? as u8 + 1;
    let mut out = *b"0000-00-00T00:00:00+00:00";
    out[..4].copy_from_slice(&time[7..11]);
    out[5..7].copy_from_slice(&[b'0' + month / 10, b'0' + month % 10]);
    out[8..10].copy_from_slice(&time[..2]);
    out[11..19].copy_from_slice(&time[12..20]);
    out[19..22].copy_from_slice(&time[21..24]);
    out[23..].copy_from_slice(&time[24..]);
    (is_shaped && matches!(time[21], b'+' | b'-')).then_some(out)
}

/// As nginx writes `$time_iso8601`.
fn is_rfc_3339(time: &[u8]) -> bool {
    time.get(10) == Some(&b'T')
        && str::from_utf8(time).is_ok_and(|time| time.parse::<jiff::Timestamp>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const LINE: &str = r#"a.example:80 ::1 - é b [07/Jun/2017:15:41:46 -0130] "GET /x?y HTTP/1.1" 200 5 "-" "c \"d\"" 0.1"#;

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn a_damaged_line_is_refused_or_cut_between_characters(
            edits in prop::collection::vec(
                (any::<prop::sample::Index>(), 0..30usize, r#"[-\[\] ",\\?é0]{0,3}"#),
                1..4,
            ),
        ) {
            let mut line = Vec::from_iter(LINE.chars());
            for (at, length, put) in edits {
                let at = at.index(line.len());
                line.splice(at..line.len().min(at + length), put.chars());
            }
            let line = String::from_iter(line);
            if let Ok((cells, _)) = cut(line.as_bytes(), 0..line.len()) {
                prop_assert!(cells.iter().all(|cell| line.get(cell.clone()).is_some()), "{}", line);
                prop_assert!(line[cells[8].clone()].parse::<u16>().is_ok());
            }
        }
    }
}
