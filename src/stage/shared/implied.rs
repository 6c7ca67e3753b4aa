//! The steps that a stage implies by the fields that it names.

use std::path::PathBuf;
use std::sync::Arc;

use crate::read::table::{self, Reading};
use crate::read::{BadRows, Cutter, LineEnds, not_text};
use crate::stage::split::Words;
use crate::topology::{Emit, Plan, Task, Work};
use crate::tuple::{
    Batch, Content, Error, FILE, Fault, Field, Fields, LINE, Result, Rows, Span, Unit, Units, WORD,
};

/// Makes the input into rows with the fields `names`, if that can be done.
///
/// Text has `line`. It has `word` by a split, for a stage that has `words`, and any other field by
/// being read as a table. Where units are files, `file` is their name.
pub fn provide(
    plan: &mut Plan,
    names: &[String],
    reading: &Reading,
    words: Option<&Words>,
) -> Result<()> {
    check_messages(plan, reading)?;
    let input = plan.input()?;
    // A grouping does not change what a stage that asks for words reads.
    let wants_words = words.is_some() && names.iter().any(|name| name == WORD);
    let (own, names) = (names, [names, &plan.grouping_fields()].concat());
    let is_scope = |name: &str| input.units == Units::Files && name.eq_ignore_ascii_case(FILE);
    let lines = input.visible_fields().filter(|fields| fields.has(LINE));
    let missing: Vec<_> = if wants_words { own } else { &names }
        .iter()
        .filter(|name| !is_scope(name) && lines.as_ref().is_some_and(|fields| !fields.has(name)))
        .collect();
    let is_table =
        reading.describes_a_table() || missing.iter().any(|name| *name != WORD || words.is_none());
    let splits = !is_table && !missing.is_empty();
    if words.is_some_and(|words| *words != Words::default()) && !splits {
        return Err(Error::usage(
            "options for words apply only where this stage cuts text into `word` itself; for \
             fields, whole lines or words that are already split, give them to `split`",
        ));
    }
    match words {
        _ if is_table && lines.is_none() => {
            return Err(Error::usage(
                "options for reading a table belong to the stage that reads the text; this one's \
                 input already has fields",
            ));
        }
        _ if is_table => {
            plan.imply("scheme", |plan| table::plan(plan, reading, &reading.select))?
        }
        Some(words) if splits => plan.imply("split", |plan| words.plan(plan, LINE))?,
        _ => as_tuples(plan)?,
    }
    let input = plan.input()?;
    if names.iter().any(|name| is_scope(name))
        && !input.fields.as_ref().is_some_and(|fields| fields.has(FILE))
    {
        plan.prepare(
            Work::parallel(NameFile),
            input.with_rows(input.fields.as_ref().map(with_file)),
        )?;
    }
    plan.require(&names)
}

/// Makes text into one row for each line. Rows stay as they are.
pub fn as_tuples(plan: &mut Plan) -> Result<()> {
    check_messages(plan, &Reading::default())?;
    let input = plan.input()?;
    if input.content != Content::Text {
        return Ok(());
    }
    let fields = Fields::single(LINE);
    plan.prepare(Work::ordered(Cutter::new(LineEnds, plan.run.limits.record)), input.clone())?;
    plan.prepare(Work::parallel(Lines(fields.clone())), input.with_rows(fields))
}

/// Makes bad rows of the messages that are not text. It is left to the first stage that reads
/// them, so that its `--bad-rows` covers those too.
pub fn check_messages(plan: &mut Plan, reading: &Reading) -> Result<()> {
    let input = plan.input()?;
    if input.content != Content::Raw {
        return Ok(());
    }
    plan.prepare(
        Work::parallel(CheckMessages(reading.bad_rows(plan)?)),
        input.with_rows(input.fields.clone()),
    )
}

pub fn rejects(reading: &Reading) -> Vec<(&'static str, PathBuf)> {
    reading.rejects.iter().map(|path| ("--rejects", path.clone())).collect()
}

#[derive(Clone)]
struct Lines(Fields);

impl Task for Lines {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        Ok(emit(Batch::Rows(batch.into_text()?.into_lines(&self.0)))?)
    }
}

fn with_file(fields: &Fields) -> Fields {
    std::iter::once(Field::text(FILE)).chain(fields.iter().cloned()).collect()
}

#[derive(Clone)]
struct NameFile;

impl Task for NameFile {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_rows()?;
        if !rows.fields.has(FILE) {
            let name = Span::append(Arc::make_mut(&mut rows.data), &unit.label().name);
            let cells = rows
                .iter()
                .flat_map(|row| std::iter::once(name).chain(row.iter().copied()))
                .collect();
            rows = Rows { fields: with_file(&rows.fields), cells, ..rows };
        }
        Ok(rows.in_bounded_pieces().try_for_each(|piece| emit(Batch::Rows(piece)))?)
    }
}

#[derive(Clone)]
struct CheckMessages(Arc<BadRows>);

impl Task for CheckMessages {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let problem = |row| {
            let (column, (_, problem)) = (0..rows.width())
                .find_map(|column| Some((column, not_text(rows.value(row, column), 0)?)))?;
            let field = if column == 0 {
                String::new()
            } else {
                format!("in `{}`, ", rows.fields[column].name)
            };
            Some((row, rows.bad(row, field + &problem)))
        };
        let (gone, bad): (Vec<_>, Vec<_>) = (0..rows.len()).filter_map(problem).unzip();
        self.0.judge(unit, rows.len() - gone.len(), bad)?;
        Ok(emit(Batch::Rows(rows.without(&gone)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.0.seal(unit)
    }

    fn abort(&mut self, unit: &Unit) {
        self.0.abort(unit);
    }
}
