//! Parquet files, as the table that their CSV export would be.
//!
//! ```text
//! pages ─▶ cursor ─▶ a run of cells ─┐
//! pages ─▶ cursor ─┬▶ lists as JSON ─┼─▶ rows ─▶ a table reader, or else a sheet's text
//! pages ─▶ cursor ─┘                 ┘
//! ```
//!
//! Each row group is decoded on a thread, and the rows are sent in order. Where only table readers
//! follow, they get the header as text and then the cells of just the columns that they want. Any
//! other stage gets a sheet's text. Both ways give the same result.

mod cell_run;
mod cursor;
mod folders;
mod lists;
mod row_group;
mod schema;
mod storage;
mod values;
mod whole_rows;

use bstr::ByteSlice;
use parquet::file::metadata::RowGroupMetaData;
use parquet::schema::types::SchemaDescriptor;

use super::failures::{damaged, locked};
use super::format::FileFormat;
use super::workbook::may_be_grouped;
use crate::base::{Error, Fault, catch_panic};
use crate::read::extraction::Extraction;
use crate::read::stream::ByteStream;
use crate::sys::cores;
use crate::tuple::{Field, Kind, Rows};
use crate::value::StoredType;
use crate::write::{Format, Style};
use row_group::RowGroupDecoder;
use schema::{ColumnSource, TableColumn};
use storage::StoredFile;
use values::Meaning;

/// The batches that a thread may have ready: enough for a whole row group of the usual size.
const BATCHES_AHEAD: usize = 32;

pub struct Parquet;

impl FileFormat<ByteStream<'_>> for Parquet {
    fn recognises(&self, stream: &ByteStream) -> bool {
        let head = stream.head();
        // 0x15 begins a page or the footer.
        (head.starts_with(b"PAR1") || head.starts_with(b"PARE"))
            && (head.get(4) == Some(&0x15) || stream.looks_binary())
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        if stream.head().starts_with(b"PARE") {
            return Err(locked());
        }
        // Spark and Dask keep a copy of the other files' footers under these names.
        if out.name().ends_with("_metadata") || out.name().ends_with("_common_metadata") {
            return Ok(());
        }
        let (file, footer) = StoredFile::open(stream.into_file()?)?;
        let leaves = footer.file_metadata().schema_descr();
        let fields_of =
            |columns: &[TableColumn]| columns.iter().map(|it| field(it, leaves)).collect();
        let mut columns = schema::columns(leaves)?;
        folders::add_columns(&mut columns, [out.path(), out.name()]);
        let groups = footer.row_groups();

        let wanted =
            out.wanted_columns().filter(|_| !whole_rows::are_needed(&file, groups, &columns));
        let as_cells = wanted.is_some();
        if let Some(mut kept) = wanted.and_then(|wanted| wanted.columns(&fields_of(&columns))) {
            // Rows are counted by their cells.
            kept.extend((kept.is_empty() && !columns.is_empty()).then_some(0));
            columns = kept.into_iter().map(|column| columns[column].clone()).collect();
        }
        if columns.is_empty() {
            return Ok(());
        }
        let types = columns.iter().flat_map(|it| Some((it.name.clone(), stored_type(it, leaves)?)));
        let types = types.collect();
        out.learn(|facts| facts.types = types)?;
        let decoder =
            RowGroupDecoder { file, fields: fields_of(&columns), columns, limits: out.run.limits };
        // What the footer admits to is refused before any of it is unpacked.
        out.allowance.check(decoder.least_size(groups))?;
        send(&decoder, groups, as_cells, out)
    }
}

fn stored_type(column: &TableColumn, leaves: &SchemaDescriptor) -> Option<StoredType> {
    let ColumnSource::Leaf(leaf) = column.source else { return None };
    let leaf = leaves.columns().get(leaf)?;
    Meaning::of(leaf).ok()?.stored_type(leaf.physical_type())
}

/// Its kind tells a stored number, whose dot marks decimals, from text, which is in any notation.
fn field(column: &TableColumn, leaves: &SchemaDescriptor) -> Field {
    let is_bare = |leaf: usize| {
        let leaf = leaves.columns().get(leaf)?;
        Some(Meaning::of(leaf).ok()?.is_bare(leaf.physical_type()))
    };
    match column.source {
        ColumnSource::Leaf(leaf) if is_bare(leaf) == Some(true) => {
            Field::new(&column.name, Kind::Float)
        }
        _ => Field::text(&column.name),
    }
}

/// Writes rows as a sheet's text, in which quotes tell a text like `1.200` from a stored number.
fn write_as_sheet(rows: &Rows, out: &mut Vec<u8>) {
    for row in rows.iter() {
        for (cell, field) in row.iter().zip(rows.fields.iter()) {
            let value = cell.of(&rows.data);
            let needs_quotes = match value {
                // A lone empty cell would look like a blank line.
                [] => row.len() == 1,
                _ if field.kind != Kind::Text => false,
                [b' ', ..] | [.., b' '] => true,
                _ => value.iter().any(|byte| b"\t\n\r\"".contains(byte)) || may_be_grouped(value),
            };
            if needs_quotes {
                out.extend([b"\"", &value.replace("\"", "\"\"")[..], b"\""].concat());
            } else {
                out.extend_from_slice(value);
            }
            out.push(b'\t');
        }
        out.pop();
        out.push(b'\n');
    }
}

fn send(
    decoder: &RowGroupDecoder,
    groups: &[RowGroupMetaData],
    as_cells: bool,
    out: &mut Extraction,
) -> Result<(), Fault> {
    let (style, mut text) = (Style { guard: false, ..Style::new(Format::Tsv) }, Vec::new());
    out.mark_as_sheet()?;
    let mut writer = out.writer();
    style.write_header(&decoder.fields, &mut text);
    writer.write(&text)?;
    if as_cells {
        writer.finish()?;
        return in_parallel(decoder, groups, |rows| out.cells(rows));
    }
    in_parallel(decoder, groups, |rows| {
        text.clear();
        write_as_sheet(&rows, &mut text);
        writer.write(&text)
    })?;
    writer.finish()
}

/// Gives `take` the rows of all the groups in order. The threads decode every nth group each.
fn in_parallel(
    decoder: &RowGroupDecoder,
    groups: &[RowGroupMetaData],
    mut take: impl FnMut(Rows) -> Result<(), Fault>,
) -> Result<(), Fault> {
    // The header is line 1.
    let lines = groups.iter().scan(2_u64, |line, group| {
        Some(std::mem::replace(line, line.saturating_add(group.num_rows() as u64)))
    });
    let groups = &Vec::from_iter(groups.iter().zip(lines));
    let decode = |(group, line), take: &mut dyn FnMut(Rows) -> Result<(), Fault>| {
        catch_panic(|| decoder.each_batch(group, line, take))
            .unwrap_or_else(|_| Err(damaged("a page cannot be decoded")))
    };
    let threads = cores().min(groups.len());
    if threads <= 1 {
        return groups.iter().try_for_each(|&group| decode(group, &mut take));
    }
    std::thread::scope(|scope| {
        let mut queues = Vec::new();
        for first in 0..threads {
            // `None` ends a group.
            let (sender, queue) = crossbeam_channel::bounded(BATCHES_AHEAD);
            let work = move || {
                for &group in groups.iter().skip(first).step_by(threads) {
                    let outcome = decode(group, &mut |rows| {
                        Ok(sender.send(Ok(Some(rows))).map_err(|_| Error::Closed)?)
                    });
                    if sender.send(outcome.map(|()| None)).is_err() {
                        break;
                    }
                }
            };
            let spawned =
                std::thread::Builder::new().name("parquet".into()).spawn_scoped(scope, work);
            spawned.map_err(|error| Error::stopped(format!("cannot start a thread: {error}")))?;
            queues.push(queue);
        }
        for queue in queues.iter().cycle().take(groups.len()) {
            while let Some(rows) = queue.recv().map_err(|_| Error::Closed)?? {
                take(rows)?;
            }
        }
        Ok(())
    })
}
