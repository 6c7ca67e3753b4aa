//! Checks the options against a stream, and adds the tasks that read it as a table.

use std::sync::Arc;

use super::head::survey::{Notations, Surveyor};
use super::layout::Layouts;
use super::opener::Opener;
use super::options::{TableOptions, TotalsRow};
use super::parser::Parser;
use super::spec::TableSpec;
use crate::base::{Error, Result};
use crate::topology::{StageBuilder, Work};
use crate::tuple::{Content, FILE, Field, Fields, LINE, Shape, Units, Wanted};

/// How the field `line` of one stream is read as records, with the options checked against it.
pub struct TableReader {
    spec: TableSpec,
    /// The column of `line`.
    line: usize,
    is_document: bool,
    selected: Option<Fields>,
    /// The fields of its rows, unless only the data will tell.
    pub fields: Option<Fields>,
}

impl TableReader {
    /// Checks that the options suit the `input`.
    pub fn new(reading: &TableOptions, input: &Shape) -> Result<Self> {
        // What lies beside `--field` is known only from the rows, and the opener puts it first.
        let given = match reading.field {
            Some(_) => Fields::single(LINE),
            None => input.visible_fields().ok_or_else(|| {
                Error::usage("its input is already a table; --field NAME reads a record within it")
            })?,
        };
        let line = given.find(LINE).map_err(Error::Usage)?;
        let spec = TableSpec::new(reading, [&given[..line], &given[line + 1..]].concat())?;
        // Lines with nothing beside them are a document, which may have a header. Messages are not.
        let is_document = reading.field.is_none()
            && (input.content == Content::Text
                || (input.units != Units::Messages
                    && spec.carried.is_empty()
                    && !input.whole_records));
        let known: Option<Fields> = spec
            .fields
            .as_ref()
            .filter(|_| reading.field.is_none())
            .map(|own| own.iter().chain(&spec.carried).cloned().collect());
        let selected = reading.select.iter().map(|name| match &known {
            Some(known) => known.find(name).map(|column| Field::new(name, known[column].kind)),
            None => Ok(Field::text(name)),
        });
        let selected =
            selected.collect::<Result<_, _>>().and_then(Fields::declared).map_err(Error::Usage)?;
        let selected = (!reading.select.is_empty()).then_some(selected);

        let has_header = is_document || (input.source.logs && reading.field.is_none());
        if !has_header && spec.is_delimited() && spec.fields.is_none() {
            return Err(Error::usage(
                "messages have no header, so name their fields with --fields or --def",
            ));
        }
        if !is_document && spec.skip_lines > Some(0) {
            return Err(Error::usage(
                "--skip-lines passes over the start of a file, and its input is messages",
            ));
        }
        let is_table = is_document && (spec.syntax.is_none() || spec.is_delimited());
        if !is_table && spec.totals_row == Some(TotalsRow::Drop) {
            return Err(Error::usage("--totals-row is for files of cells between delimiters"));
        }
        Ok(Self { spec, line, is_document, fields: selected.clone().or(known), selected })
    }

    /// Its rows will have the fields that are `wanted`, and need have no others.
    pub fn build(
        self,
        builder: &mut StageBuilder,
        reading: &TableOptions,
        wanted: &Wanted,
    ) -> Result<()> {
        let Self { mut spec, line, is_document, selected, .. } = self;
        if selected.is_some() {
            spec.want(Wanted::named(&reading.select), &[]);
        } else {
            let is_path = |name: &String| {
                builder.input.units == Units::Files && name.eq_ignore_ascii_case(FILE)
            };
            let named = reading.named.iter().filter(|name| !is_path(name));
            spec.want(wanted.clone(), &Vec::from_iter(named.cloned()));
        }
        let (spec, layouts) = (Arc::new(spec), Layouts::default());
        let message_column = (!is_document).then_some(line);
        let bad_rows = reading.bad_rows(builder);
        let opener =
            Opener::new(spec, reading, layouts.clone(), bad_rows.clone(), builder, message_column);
        builder.prepare(Work::ordered(opener));
        let notations = Notations::default();
        // Where a range of messages begins is chance, so its first rows are no head.
        if builder.input.units != Units::Messages {
            let surveyor = Surveyor::new(layouts.clone(), notations.clone(), line, builder);
            builder.prepare(Work::ordered(surveyor));
        }
        builder.main(Work::parallel(Parser::new(
            layouts, notations, bad_rows, builder, line, selected,
        )))
    }
}
