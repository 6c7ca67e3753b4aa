//! SubRip, WebVTT and SBV subtitles, as HTML with a paragraph for each cue.

use std::sync::LazyLock;

use regex::Regex;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

static TIMING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s*[0-9]+:([0-9:.,]+\s*-->\s*|[0-9:]{5}\.[0-9]+,)[0-9]+:[0-9:.,]+")
});

/// Readings above a word, tags, times within a cue, and positions such as `{\an8}`.
static STYLING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<[0-9][0-9:.]*>|\{\\[^{}]*\}"));

/// All is spoken but each timing and the number above it. Files often lack the blank lines.
pub fn subrip_to_html(source: &str) -> String {
    let (mut html, mut lines) = (String::new(), source.lines().peekable());
    while let Some(line) = lines.next() {
        let is_number = line.trim().bytes().all(|byte| byte.is_ascii_digit());
        if TIMING.is_match(line) {
            html += "<p>";
        } else if !is_number || !lines.peek().is_some_and(|next| TIMING.is_match(next)) {
            push_spoken(line, &mut html);
        }
    }
    html
}

/// Only the lines from a timing to the next blank line are spoken. The rest are names and notes.
pub fn webvtt_to_html(source: &str) -> String {
    // Captions that appear word by word roll up: the next cues repeat the line, without its times.
    let rolls = source.contains("><c>");
    let (mut html, mut in_cue, mut before) = (String::new(), false, String::new());
    for line in source.lines() {
        if TIMING.is_match(line) {
            in_cue = true;
            html += "<p>";
        } else if line.is_empty() {
            in_cue = false;
        } else if in_cue && !line.trim().is_empty() && line.trim() != before {
            push_spoken(line, &mut html);
            if rolls {
                before = STYLING.replace_all(line, "").trim().to_owned();
            }
        }
    }
    html
}

fn push_spoken(line: &str, html: &mut String) {
    *html += &STYLING.replace_all(line, "").replace('<', "&lt;").replace("[br]", " ");
    html.push(' ');
}
