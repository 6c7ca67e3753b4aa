//! What must come before a stage, for its input to be as it describes.

use super::step::{Link, grouping_fields};
use crate::base::{Error, Result};
use crate::stage::{Adapter, Description, InputForm, Words};
use crate::tuple::{Content, FILE, Fields, LINE, Shape, Units, WORD};

/// A stage that another implies by the fields that it names.
#[derive(Debug, PartialEq)]
pub enum Implied {
    Nothing,
    Split(Words),
    Scheme,
}

/// The stage that gives `input` the described fields, and those that it is `grouped_by`.
pub fn implied(stage: &Description, input: &Shape, grouped_by: &[String]) -> Result<Implied> {
    if !matches!(stage.takes, InputForm::Fields | InputForm::Table) {
        return Ok(Implied::Nothing);
    }
    let names = |field: &str| stage.fields.iter().any(|name| name == field);
    if stage.takes == InputForm::Table && input.content == Content::Text && !names(LINE) {
        return Ok(Implied::Scheme);
    }
    // A grouping does not change what a stage that asks for words reads.
    let grouped_by = if stage.words.is_some() && names(WORD) { &[] } else { grouped_by };
    let lines = input.visible_fields().filter(|fields| fields.has(LINE));
    let is_missing = |name: &&String| {
        !is_file_name(input, name) && lines.as_ref().is_some_and(|fields| !fields.has(name))
    };
    let missing: Vec<_> = stage.fields.iter().chain(grouped_by).filter(is_missing).collect();
    let is_table = stage.reading.describes_a_table()
        || missing.iter().any(|name| *name != WORD || stage.words.is_none());
    match &stage.words {
        Some(words) if !is_table && !missing.is_empty() => Ok(Implied::Split(words.clone())),
        Some(words) if *words != Words::default() => Err(Error::usage(
            "options for words apply only where this stage cuts text into `word` itself; for \
             fields, whole lines or words that are already split, give them to `split`",
        )),
        _ if is_table && lines.is_none() => Err(Error::usage(
            "options for reading a table belong to the stage that reads the text; this one's \
             input already has fields",
        )),
        _ if is_table => Ok(Implied::Scheme),
        _ => Ok(Implied::Nothing),
    }
}

/// What is done to `links`, which arrive together as `input`, once any implied stage is in place.
pub fn adapters(stage: &Description, input: &Shape, links: &[Link]) -> Vec<Adapter> {
    let (cuts_lines, names_file) = match stage.takes {
        InputForm::Anything => return Vec::new(),
        InputForm::Records => (false, false),
        InputForm::Text | InputForm::Prose => {
            (links.iter().any(|link| link.grouping.is_some()), false)
        }
        InputForm::Lines => (true, false),
        InputForm::Fields | InputForm::Table => {
            let grouped_by = grouping_fields(links);
            let is_named =
                stage.fields.iter().chain(&grouped_by).any(|name| is_file_name(input, name));
            // Lines are printed as they are, with no file before them.
            let are_lines = input.visible_fields() == Some(Fields::single(LINE));
            (true, is_named || (stage.mixes_files && input.units == Units::Files && !are_lines))
        }
    };
    let has_file = input.fields.as_ref().is_some_and(|fields| fields.has(FILE));
    let cut = if stage.takes == InputForm::Prose { Adapter::CutProse } else { Adapter::CutLines };
    let needed = [
        (input.content == Content::Raw).then_some(Adapter::CheckMessages),
        (input.content == Content::Text && cuts_lines).then_some(cut),
        (names_file && !has_file).then_some(Adapter::NameFile),
    ];
    needed.into_iter().flatten().collect()
}

/// Whether `name` can stand for the name of each unit.
fn is_file_name(input: &Shape, name: &str) -> bool {
    input.units == Units::Files && name.eq_ignore_ascii_case(FILE)
}
