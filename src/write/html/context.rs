//! Where a page's figures come from, so that someone who gets it by mail can trust them.

use super::figure::counted;
use super::markup::{escaped, escaped_whole};
use crate::topology::Account;
use crate::tuple::ResultFacts;

/// The start of the one line that differs between two pages of the same result.
const TIME_LINE: &str = "<dt>Made</dt>";

/// What a page says beside its rows.
#[derive(Clone, Default)]
pub struct PageContext {
    pub title: Option<String>,
    pub account: Account,
    pub results: ResultFacts,
    /// What other processes did to the rows.
    pub earlier_stages: Vec<String>,
}

impl PageContext {
    /// What went in, the `totals`, which are markup, and when and how the page was made.
    pub(super) fn facts(&self, totals: &[(String, String)]) -> String {
        let mut html = "<dl>\n".to_owned();
        let Account { files, rows, lines, .. } = self.account;
        let (amount, noun) = if rows > 0 { (rows, "row") } else { (lines, "line") };
        let amount = (amount > 0).then(|| counted(amount, noun));
        let read =
            Vec::from_iter(files.map(|files| counted(files, "file")).into_iter().chain(amount));
        if !read.is_empty() {
            html += &format!("<dt>This run read</dt><dd>{}</dd>\n", read.join(", "));
        }
        let scope = if self.results.only_leaders { " of the leading rows only" } else { "" };
        for (name, total) in totals {
            html += &format!("<dt>Total {name}{scope}</dt><dd class=\"total\">{total}</dd>\n");
        }
        let now = jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M:%S UTC");
        html += &format!("{TIME_LINE}<dd>{now}</dd>\n");
        let command =
            command(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()));
        html += &format!("<dt>Command</dt><dd><code>{command}</code></dd>\n");
        if !self.earlier_stages.is_empty() {
            let stages = self
                .earlier_stages
                .iter()
                .map(|stage| self::command(shlex::split(stage).into_iter().flatten()));
            let stages = Vec::from_iter(stages).join(" | ");
            html += &format!("<dt>Earlier stages</dt><dd><code>{stages}</code></dd>\n");
        }
        html + "</dl>\n"
    }

    /// What was passed over in the files that were read.
    pub(super) fn notes(&self) -> String {
        let mut notes = Vec::from_iter(&self.account.notes);
        notes.sort();
        let note = |note: &String| format!("<p class=\"note\">{}</p>\n", escaped_whole(note));
        notes.into_iter().map(note).collect()
    }

    /// All that failed, and so is in no figure.
    pub(super) fn failures(&self) -> String {
        let Account { failed, causes, files, .. } = &self.account;
        if *failed == 0 {
            return String::new();
        }
        let failed_ones = counted(*failed, if files.is_some() { "file" } else { "part" });
        let verb = if *failed == 1 { "is" } else { "are" };
        let mut html = format!(
            "<div class=\"failures\"><strong>{failed_ones} failed, and {verb} not counted here\
             </strong>\n<ul>\n"
        );
        html.extend(causes.iter().map(|cause| format!("<li>{}</li>\n", escaped_whole(cause))));
        if let unnamed @ 1.. = failed.saturating_sub(causes.len() as u64) {
            html += &format!("<li>{unnamed} that only the run's messages name</li>\n");
        }
        html + "</ul></div>\n"
    }
}

/// The command as a shell would take it, but for its secrets. Long lists of files are cut short.
fn command(words: impl Iterator<Item = String>) -> String {
    const MOST_WORDS: usize = 60;
    const SECRETS: [&str; 6] =
        ["password", "secret", "token", "authorization", "credential", "pem"];
    let (mut shown, mut is_programs) = (vec!["tuplekit".to_owned()], false);
    for word in words {
        // Nobody can tell which of another program's arguments are secret.
        is_programs &= word != "then";
        if is_programs {
            shown.extend(shown.last().is_some_and(|last| last != "…").then(|| "…".to_owned()));
            continue;
        }
        let lower = word.to_ascii_lowercase();
        let secret = SECRETS.iter().filter_map(|name| lower.find(name)).min();
        let value = secret.and_then(|at| word[at..].find(['=', ':']).map(|end| at + end + 1));
        let word = value.map_or(word.clone(), |at| format!("{}…", &word[..at]));
        let is_bare = !word.is_empty()
            && !word.contains(|c: char| " \t\n'\"\\$`<>|&;()*?#~![]{}".contains(c));
        is_programs = shown.last().is_some_and(|last| last == "--")
            && shown.iter().any(|word| ["pipe", "exec", "spout"].contains(&&**word));
        shown.push(if is_bare { word } else { format!("'{}'", word.replace('\'', r"'\''")) });
    }
    if shown.len() > MOST_WORDS {
        shown.splice(MOST_WORDS / 2..shown.len() - MOST_WORDS / 2, ["…".to_owned()]);
    }
    Vec::from_iter(shown.iter().map(|word| escaped(word.as_bytes()))).join(" ")
}

/// Whether two pages differ in nothing but the time at which they were made.
pub fn is_same_page(one: &[u8], other: &[u8]) -> bool {
    fn lines(page: &[u8]) -> impl Iterator<Item = &[u8]> {
        page.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(TIME_LINE.as_bytes()))
    }
    lines(one).eq(lines(other))
}
