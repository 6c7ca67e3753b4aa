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

use crate::topology::{StageBuilder, Work};
use crate::tuple::{AckId, Content, Error, Field, Fields, LINE, Result, Shape, Units};
use layout::{Layout, TableSpec};
use opener::Opener;
use parser::Parser;

/// What the opener has learned, for the parsers.
type Layouts = Arc<Mutex<HashMap<AckId, Arc<Layout>>>>;

/// How the field `line` of one stream is read as records, with the options checked against it.
pub struct TableReader {
    spec: Arc<TableSpec>,
    /// The column of `line`.
    line: usize,
    is_document: bool,
    selected: Option<Fields>,
    /// The fields of its rows, unless only the data will tell.
    pub fields: Option<Fields>,
}

impl TableReader {
    pub fn new(reading: &Reading, input: &Shape) -> Result<Self> {
        let (spec, select) = (Arc::new(TableSpec::new(reading)?), &reading.select);
        let given =
            input.visible_fields().ok_or_else(|| Error::usage("its input is already a table"))?;
        let line = given.find(LINE).map_err(Error::Usage)?;
        let carried: Vec<usize> = (0..given.len()).filter(|&column| column != line).collect();
        // Lines with nothing beside them are a document, which may have a header. Messages are not.
        let is_document = input.content == Content::Text
            || (input.units != Units::Messages && carried.is_empty());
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

        if !is_document && spec.is_delimited && spec.fields.is_none() {
            return Err(Error::usage(
                "messages have no header, so name their fields with --fields or --def",
            ));
        }
        if !is_document && spec.skip_lines > 0 {
            return Err(Error::usage(
                "--skip-lines passes over the start of a file, and its input is messages",
            ));
        }
        Ok(Self { spec, line, is_document, fields: selected.clone().or(known), selected })
    }

    pub fn build(self, builder: &mut StageBuilder, reading: &Reading) -> Result<()> {
        let Self { spec, line, is_document, selected, .. } = self;
        let layouts = Layouts::default();
        let opener = Opener::new(spec.clone(), layouts.clone(), builder, is_document, line);
        builder.prepare(Work::ordered(opener));
        let parser = Parser::new(spec, layouts, reading.bad_rows(builder), builder, line, selected);
        builder.main(Work::parallel(parser))
    }
}
