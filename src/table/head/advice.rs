//! Names the option that would read a line which could not be read. Nothing is read by a guess.

use crate::table::csv::quotes::Dialect;
use crate::table::json;
use crate::table::logs::{access_log, logfmt};

pub const JSON_AT_BLANKS: &str = "this is JSON, and --fields alone cuts lines at blanks; add --from \
    json to take those keys, or use --regex to cut it as text";

/// Whether a text begins with a valid object, or with a list of them.
pub fn is_json(text: &[u8]) -> bool {
    let first = json::next_item(text, 0..text.len());
    matches!(text.trim_ascii_start(), [b'{' | b'[', ..])
        && first
            .is_some_and(|first| json::flatten(text, first, &mut Vec::new(), |_, _, _| {}).is_ok())
}

/// The advice for a line that may be a comment.
pub fn on_comment(line: &[u8]) -> Option<String> {
    let marks = ["#", "//", "-- ", "% "];
    let mark = marks.into_iter().find(|mark| line.starts_with(mark.as_bytes()))?;
    Some(format!("--comment '{}' to pass over comments", mark.trim_end()))
}

/// The options that name the columns of a table with no header.
pub fn on_fields(dialect: Dialect) -> String {
    match dialect.delimiter {
        b'\t' => "--delimiter tab --fields NAME,...".to_owned(),
        other => format!("--delimiter '{}' --fields NAME,...", char::from(other)),
    }
}

/// The advice for a first line that is of another format, or of none.
pub fn on_format(line: &[u8]) -> Option<String> {
    on_comment(line).or_else(|| match line {
        _ if access_log::resembles(line) => Some("--from access-log for a web server's log".into()),
        _ if logfmt::resembles(line) => Some("--from logfmt for key=value pairs".into()),
        _ => None,
    })
}

/// The advice for a first line that was taken for a header or a record, and may be neither.
pub fn on_first_record(line: &[u8]) -> String {
    let title = "--skip-lines N to pass over a title";
    match on_comment(line) {
        Some(comment) => format!("{comment}, or {title}"),
        None => on_format(line).unwrap_or(title.into()),
    }
}

/// A record's problem, with any advice for its line.
pub fn with_advice(problem: String, line: &[u8]) -> String {
    let is_part_of_json =
        matches!(line.trim_ascii(), b"{" | b"[" | [b'[', b'{', ..] | [b'{', .., b'}', b',']);
    match on_comment(line) {
        Some(advice) => format!("{problem} (give {advice})"),
        None if is_part_of_json => {
            format!("{problem} (give --from json if objects have not a line each)")
        }
        None => problem,
    }
}
