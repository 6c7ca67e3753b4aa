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
use crate::sys::vector::Lanes;
use crate::table::csv::cells::Rewritten;
use crate::table::find::{first_byte, first_of};
use crate::tuple::{Field, Fields, Kind, Span};

const NAMES: [&str; 13] = [
    "host", "address", "user", "time", "method", "path", "query", "protocol", "status", "bytes",
    "referrer", "agent", "rest",
];

pub fn fields() -> Fields {
    let kind = |name| if matches!(name, "status" | "bytes") { Kind::Int } else { Kind::Text };
    NAMES.into_iter().map(|name| Field::new(name, kind(name))).collect()
}

/// Whether a line is of this format.
pub fn resembles(line: &[u8]) -> bool {
    LogLine::cut(line, 0..line.len()).is_ok()
}

/// Where the parts of one valid line lie.
pub struct LogLine {
    /// The host, the address and the user.
    client: [Range<usize>; 3],
    time: Range<usize>,
    request: Range<usize>,
    /// The status, the size, the referrer, the agent and the rest.
    answer: [Range<usize>; 5],
}

impl LogLine {
    /// The error is what the line lacks.
    #[inline(always)]
    pub fn cut(batch: &[u8], line: Range<usize>) -> Result<Self, &'static str> {
        let end = line.start + batch[line.clone()].trim_ascii_end().len();
        let text = &batch[..end];
        // A client chooses its user name, but any quote in that is escaped.
        let mut quote = first_byte(batch, line.start..end, b'"');
        while quote < end && !matches!(text[line.start..quote], [.., b']', b' ']) {
            quote = first_byte(batch, quote + 1..end, b'"');
        }
        if quote == end {
            return Err("a [time] and a \"request\"");
        }
        let time = time_ending(&text[line.start..quote - 2]);
        let time = time.ok_or("a time such as [07/Jun/2017:15:41:46 +0000]")?;
        let time = quote - 2 - time.len()..quote - 2;
        let client = client(batch, line.start..time.start - 1);
        let client = client.ok_or("an address and a user before the time")?;

        let in_quotes = |start| Some(quoted(batch, start..end)?.span.range());
        let request = in_quotes(quote + 1).ok_or("a quote after the request")?;
        let status = request.end + 2..request.end + 5;
        let [b' ', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b' ', ..] = text[request.end + 1..]
        else {
            return Err("a status and a size after the request");
        };
        let size = status.end + 1..first_byte(batch, status.end + 1..end, b' ');
        if !matches!(text[size.clone()], [b'-']) && !is_digits(batch, size.clone()) {
            return Err("a size after the status");
        }

        let (mut referrer, mut agent, mut rest) = (0..0, 0..0, size.end);
        if let [b' ', b'"', ..] = text[rest..] {
            referrer = in_quotes(rest + 2).ok_or("a quote after the referrer")?;
            let [b'"', b' ', b'"', ..] = text[referrer.end..] else {
                return Err("an \"agent\" after the referrer");
            };
            agent = in_quotes(referrer.end + 3).ok_or("a quote after the agent")?;
            rest = agent.end + 1;
        }
        // Anything else here is the start of another line, written over the end of this one.
        if text.get(rest).is_some_and(|&byte| byte != b' ') {
            return Err("a space after the agent");
        }
        let rest = end - text[rest..].trim_ascii_start().len()..end;
        Ok(Self { client, time, request, answer: [status, size, referrer, agent, rest] })
    }

    /// The value of one of the [`fields`].
    #[inline(always)]
    pub fn value(&self, column: usize, values: &mut Rewritten) -> Span {
        let text = values.text;
        let cell = match column {
            0..3 => self.client[column].clone(),
            3 => match usual_time(&text[self.time.clone()]) {
                Some((time, month)) => return values.add(|out| out.extend(rfc_3339(time, month))),
                None => self.time.clone(),
            },
            4..8 => request_parts(text, self.request.clone())[column - 4].clone(),
            _ => self.answer[column - 8].clone(),
        };
        if let [b'-'] = text[cell.clone()] {
            Span::default()
        } else {
            Span::new(cell.start, cell.end)
        }
    }
}

#[inline(always)]
fn is_digits(text: &[u8], part: Range<usize>) -> bool {
    let is_other = |lanes: Lanes| lanes.between(0, b'0' - 1).or(lanes.between(b'9' + 1, 0xFF));
    !part.is_empty() && first_of(text, part.clone(), is_other) == part.end
}

/// The host, the address and the user, from what precedes the time's bracket.
#[inline(always)]
fn client(text: &[u8], part: Range<usize>) -> Option<[Range<usize>; 3]> {
    let end = part.start + text[part.clone()].strip_suffix(b" ")?.len();
    let word = |start: usize| {
        let mut space = first_byte(text, start..end, b' ');
        // Proxies write a list of addresses, with a comma and a space between them.
        while start < space && space < end && text[space - 1] == b',' {
            space = first_byte(text, space + 1..end, b' ');
        }
        (start < space && space < end).then_some(start..space)
    };
    let first = word(part.start)?;
    if let b" - -" = &text[first.end..end] {
        return Some([0..0, first, 0..0]);
    }
    let second = word(first.end + 1)?;
    let is_dash = |word: &Range<usize>| text[word.clone()] == *b"-";
    // Apache writes an empty name as two quotes.
    let user = |start: usize| if text[start..end] == *b"\"\"" { 0..0 } else { start..end };
    match word(second.end + 1) {
        Some(third) if !is_dash(&second) => {
            let has_one_user = || !text[third.end + 1..end].contains(&b' ');
            let is_host = is_dash(&third) || (is_address(&text[second.clone()]) && has_one_user());
            is_host.then(|| [first, second, user(third.end + 1)])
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

/// The time that `text` ends with, after its bracket.
#[inline(always)]
fn time_ending(text: &[u8]) -> Option<&[u8]> {
    match text.last_chunk::<27>() {
        Some([b'[', time @ ..]) if usual_time(time).is_some() => Some(time),
        _ => Some(&text[memchr::memrchr(b'[', text)? + 1..]).filter(|time| is_rfc_3339(time)),
    }
}

/// A time such as `07/Jun/2017:15:41:46 +0000`, and its month.
#[inline(always)]
fn usual_time(time: &[u8]) -> Option<(&[u8; 26], u8)> {
    const LEAST: &[u8; 26] = b"00/Aaa/0000:00:00:00 +0000";
    const MOST: &[u8; 26] = b"39/Zzz/9999:29:59:69 -2959";
    let time: &[u8; 26] = time.try_into().ok()?;
    let fits = |from: usize| {
        let is_out = |at: usize| u8::from(time[at].wrapping_sub(LEAST[at]) > MOST[at] - LEAST[at]);
        std::array::from_fn::<_, 16, _>(|index| is_out(from + index)) == [0; 16]
    };
    let month = match &time[3..6] {
        b"Jan" => 1,
        b"Feb" => 2,
        b"Mar" => 3,
        b"Apr" => 4,
        b"May" => 5,
        b"Jun" => 6,
        b"Jul" => 7,
        b"Aug" => 8,
        b"Sep" => 9,
        b"Oct" => 10,
        b"Nov" => 11,
        b"Dec" => 12,
        _ => return None,
    };
    (fits(0) && fits(10) && time[21] != b',').then_some((time, month))
}

fn rfc_3339(time: &[u8; 26], month: u8) -> [u8; 25] {
    let mut out = *b"0000-00-00T00:00:00+00:00";
    out[..4].copy_from_slice(&time[7..11]);
    out[5..7].copy_from_slice(&[b'0' + month / 10, b'0' + month % 10]);
    out[8..10].copy_from_slice(&time[..2]);
    out[11..19].copy_from_slice(&time[12..20]);
    out[19..22].copy_from_slice(&time[21..24]);
    out[23..].copy_from_slice(&time[24..]);
    out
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
            if let Ok(parts) = LogLine::cut(line.as_bytes(), 0..line.len()) {
                let mut values = Rewritten::new(line.as_bytes());
                let cells = (0..NAMES.len()).map(|column| parts.value(column, &mut values));
                let cells = Vec::from_iter(cells);
                let value = |column: usize| str::from_utf8(values.value(cells[column]));
                prop_assert!((0..NAMES.len()).all(|column| value(column).is_ok()), "{}", line);
                prop_assert!(value(8).unwrap().parse::<u16>().is_ok());
            }
        }
    }
}
