//! ASS and SSA subtitles: the last field of each `Dialogue` line, without its overrides.

use crate::base::Fault;
use crate::read::documents::failures::damaged;
use crate::read::documents::paragraphs::Paragraphs;

/// The fields of an event, unless a `Format` line lists others.
const USUAL_FIELDS: usize = 10;

pub fn read(script: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let (mut has_events, mut fields) = (false, USUAL_FIELDS);
    for (index, line) in script.lines().map(str::trim).enumerate() {
        if line.starts_with('[') {
            has_events |= line.eq_ignore_ascii_case("[Events]");
        } else if let Some(names) = line.strip_prefix("Format:").filter(|_| has_events) {
            fields = names.split(',').count();
        } else if let Some(event) = line.strip_prefix("Dialogue:") {
            let spoken = event.splitn(fields, ',').nth(fields - 1);
            let short = || damaged(format_args!("the dialogue in line {} is cut short", index + 1));
            push_spoken(spoken.ok_or_else(short)?, text)?;
        }
    }
    if has_events || script.trim().is_empty() { Ok(()) } else { Err(damaged("it has no [Events]")) }
}

/// Braces hold overrides and comments. From `\p1` to `\p0`, the text is the outline of a drawing.
fn push_spoken(mut rest: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let mut is_drawing = false;
    while !rest.is_empty() {
        let braces =
            rest.split_once('{').and_then(|(run, rest)| Some((run, rest.split_once('}')?)));
        let (run, (overrides, after)) = braces.unwrap_or((rest, ("", "")));
        if !is_drawing {
            text.push_collapsed(&run.replace(r"\N", " ").replace(r"\n", " ").replace(r"\h", " "))?;
        }
        let scale = |code: &str| code.strip_prefix('p')?.trim().parse::<u32>().ok();
        is_drawing = overrides.rsplit('\\').find_map(scale).map_or(is_drawing, |scale| scale > 0);
        rest = after;
    }
    text.end_line()
}
