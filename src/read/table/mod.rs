//! Text as records with named fields.
//!
//! An ordered [`Opener`] reads the start of each unit to learn its [`Layout`], and cuts the rest
//! between records. Parallel [`Parser`]s then turn those pieces into rows.

mod cells;
mod json;
mod layout;
mod opener;
mod options;
mod parser;
mod quotes;
mod types;
mod values;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub use options::Reading;

use crate::topology::{Plan, Work};
use crate::tuple::{AckId, Content, Error, Field, Fields, LINE, Result, Units};
use layout::{Layout, TableSpec};
use opener::Opener;
use parser::Parser;

/// What the opener has learned, for the parsers.
type Layouts = Arc<Mutex<HashMap<AckId, Arc<Layout>>>>;

/// Adds the nodes that read the field `line` as records. With `select`, only those fields are kept.
pub fn plan(plan: &mut Plan, reading: &Reading, select: &[String]) -> Result<()> {
    let input = plan.input()?;
    let spec = Arc::new(TableSpec::new(reading)?);
    plan.require(&[LINE.to_owned()])?;
    let given =
        input.visible_fields().ok_or_else(|| Error::usage("its input is already a table"))?;
    let line = given.find(LINE).map_err(Error::Usage)?;
    let carried: Vec<usize> = (0..given.len()).filter(|&column| column != line).collect();
    // Lines with nothing beside them are a document, which may have a header. Messages are not.
    let is_document =
        input.content == Content::Text || (input.units != Units::Messages && carried.is_empty());
    let carried_fields = || carried.iter().map(|&column| given[column].clone());
    let known: Option<Fields> =
        spec.fields.as_ref().map(|own| own.iter().cloned().chain(carried_fields()).collect());
    let selected = select.iter().map(|name| match &known {
        Some(known) => known.find(name).map(|column| Field::new(name, known[column].kind)),
        None => Ok(Field::text(name)),
    });
    let selected =
        selected.collect::<Result<_, _>>().and_then(Fields::declared).map_err(Error::Usage)?;
    let selected = (!select.is_empty()).then_some(selected);

    let layouts = Layouts::default();
    let opener = Opener::new(spec.clone(), layouts.clone(), plan, is_document, line)?;
    plan.prepare(Work::ordered(opener), input.clone())?;
    let output = input.with_rows(selected.clone().or(known));
    let parser = Parser::new(spec, layouts, reading.bad_rows(plan)?, plan, line, selected);
    plan.main(Work::parallel(parser), output)
}
