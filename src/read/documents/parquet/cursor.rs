//! One column of one row group as text, a run of cells at a time.
//!
//! The library's column readers decode the pages, which are handed to them one by one. That lets a
//! dictionary be made text once: its pages go to a reader whose dictionary is 0, 1, 2 and so on,
//! and which therefore gives the indexes. It also lets plain strings be taken as they lie: their
//! pages go to a reader of integers, of which only the levels are used.

use std::sync::Arc;

use bytes::{Buf, Bytes};
use crossbeam_channel::{Receiver, Sender};
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::{Page as StoredPage, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{DataType, Int32Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor, Type};

use super::cell_run::CellRun;
use super::storage::{StoredFile, failure};
use super::values::{Meaning, write_int96};
use crate::base::{Cause, Fault};
use crate::read::documents::failures::damaged;
use crate::tuple::Span;

/// The rows that are decoded at a time.
pub const RUN: usize = 1024;
/// A list is decoded whole, and a few bytes can stand for any number of items.
const MOST_ITEMS_IN_A_PAGE: u32 = 1 << 26;

pub struct ColumnCursor {
    /// Its text begins with the dictionary's. A null is an empty cell.
    pub run: CellRun,
    /// The levels of the run's cells, where the column has any.
    pub levels: RunLevels,
    /// Whether JSON has its values without quotes.
    pub is_bare: bool,
    column: ColumnDescPtr,
    meaning: Meaning,
    pages: SerializedPageReader<StoredFile>,
    plain: (Sender<StoredPage>, ColumnReader),
    integers: IntegerReader,
    dictionary: Dictionary,
    page: PageForm,
}

type IntegerReader = (Sender<StoredPage>, ColumnReaderImpl<Int32Type>);

/// How the page in hand is read.
enum PageForm {
    Indexes,
    /// Those that are left, each after its length.
    Strings(Bytes),
    Other,
}

#[derive(Default)]
pub struct RunLevels {
    pub defined: Vec<i16>,
    pub repeated: Vec<i16>,
}

#[derive(Default)]
struct Dictionary {
    entries: Vec<Span>,
    /// The bytes of its text, and of its longest entry.
    size: usize,
    longest: usize,
}

impl ColumnCursor {
    pub fn new(file: &Arc<StoredFile>, chunk: &ColumnChunkMetaData) -> Result<Self, Fault> {
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            return Err(Cause::bad(
                "it is compressed with Brotli or LZO, which tuplekit does not read; write it with \
                 Snappy, zstd, gzip or LZ4",
            )
            .into());
        }
        let column = chunk.column_descr_ptr();
        let (meaning, (sender, queue)) = (Meaning::of(&column)?, PageQueue::open());
        let is_bare = meaning.is_bare(column.physical_type());
        Ok(Self {
            run: CellRun::default(),
            levels: RunLevels::default(),
            is_bare,
            pages: SerializedPageReader::new(file.clone(), chunk, 0, None).map_err(failure)?,
            plain: (sender, get_column_reader(column.clone(), queue)),
            integers: as_integers(&column)?,
            dictionary: Dictionary::default(),
            page: PageForm::Other,
            column,
            meaning,
        })
    }

    /// Makes sure that the run has an unused cell, and says whether the column had one.
    #[inline]
    pub fn fill(&mut self) -> Result<bool, Fault> {
        while self.run.rest().is_empty() {
            self.read_run()?;
            if self.run.cells.is_empty() && !self.turn_page()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The last of the `rows` of a column that does not repeat. Earlier pages are not unpacked.
    pub fn last_cell(mut self, mut rows: usize) -> Result<Vec<u8>, Fault> {
        while let Some(next) = self.pages.peek_next_page().map_err(failure)? {
            match next.num_levels {
                _ if next.is_dict => match self.pages.get_next_page().map_err(failure)? {
                    Some(StoredPage::DictionaryPage { buf, num_values, .. }) => {
                        self.read_dictionary(buf, num_values)?;
                    }
                    _ => break,
                },
                Some(count) if count < rows => {
                    rows -= count;
                    self.pages.skip_next_page().map_err(failure)?;
                }
                _ => break,
            }
        }
        let mut last = Vec::new();
        while self.fill()? {
            self.run.used = self.run.cells.len();
            last = self.run.cells[self.run.used - 1].of(&self.run.text).to_vec();
        }
        Ok(last)
    }

    fn read_run(&mut self) -> Result<(), Fault> {
        let Self { run, levels, .. } = self;
        run.text.truncate(self.dictionary.size);
        run.cells.clear();
        run.used = 0;
        match &mut self.page {
            PageForm::Indexes => {
                let Dictionary { entries, longest, .. } = &self.dictionary;
                let indexes = read(&mut self.integers.1, levels)?;
                run.cells.extend(indexes.into_iter().map(|index| entries[index as usize]));
                run.longest = *longest;
            }
            PageForm::Strings(rest) => {
                let count = read(&mut self.integers.1, levels)?.len();
                rest.advance(run.add_stored_strings(rest, count, self.meaning)?);
            }
            PageForm::Other => add_as_text(&mut self.plain.1, self.meaning, levels, run)?,
        }
        if run.cells.len() < levels.defined.len() {
            let (mut values, most) =
                (std::mem::take(&mut run.cells).into_iter(), self.column.max_def_level());
            let cell = |&level| if level == most { values.next() } else { None };
            run.cells = levels.defined.iter().map(cell).map(Option::unwrap_or_default).collect();
        }
        Ok(())
    }

    /// Hands the next page of values to its reader, if there is one.
    fn turn_page(&mut self) -> Result<bool, Fault> {
        let page = loop {
            match self.pages.get_next_page().map_err(failure)? {
                None => return Ok(false),
                Some(StoredPage::DictionaryPage { buf, num_values, .. }) => {
                    self.read_dictionary(buf, num_values)?;
                }
                Some(page) => break page,
            }
        };
        if self.column.max_rep_level() > 0 && page.num_values() > MOST_ITEMS_IN_A_PAGE {
            let problem = format!("a page of lists has more than {MOST_ITEMS_IN_A_PAGE} items");
            return Err(Cause::bad(problem + ", which is the limit").into());
        }
        let is_text = self.column.physical_type() == Physical::BYTE_ARRAY
            && matches!(self.meaning, Meaning::Text | Meaning::AsStored);
        self.page = match (page.encoding(), values_of(&page, &self.column)) {
            (Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY, _) => PageForm::Indexes,
            (Encoding::PLAIN, Some(values)) if is_text => PageForm::Strings(values),
            _ => PageForm::Other,
        };
        let queue = if let PageForm::Other = self.page { &self.plain.0 } else { &self.integers.0 };
        // Its reader, which has the other end, lives as long as this does.
        let _ = queue.send(page);
        Ok(true)
    }

    fn read_dictionary(&mut self, buf: Bytes, num_values: u32) -> Result<(), Fault> {
        if self.dictionary.size > 0 || num_values as usize > 8 * buf.len() {
            return Err(damaged("a dictionary is repeated, or has fewer values than it claims"));
        }
        // Its entries are stored as a page of values that are never null would be.
        let (column, (sender, queue)) = (&self.column, PageQueue::open());
        let _ = sender.send(StoredPage::DataPage {
            buf,
            num_values,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
        let required = ColumnDescriptor::new(column.self_type_ptr(), 0, 0, column.path().clone());
        let (mut reader, mut all) =
            (get_column_reader(Arc::new(required), queue), CellRun::default());
        let mut longest = 0;
        for _ in 0..(num_values as usize).div_ceil(RUN) {
            add_as_text(&mut reader, self.meaning, &mut RunLevels::default(), &mut all)?;
            longest = all.longest.max(longest);
        }

        let numbers = Vec::from_iter((0..all.cells.len() as u32).map(u32::to_le_bytes));
        let _ = self.integers.0.send(StoredPage::DictionaryPage {
            num_values: numbers.len() as u32,
            buf: numbers.into_flattened().into(),
            encoding: Encoding::PLAIN,
            is_sorted: false,
        });
        self.dictionary = Dictionary { entries: all.cells, size: all.text.len(), longest };
        self.run.text = all.text;
        Ok(())
    }
}

/// The values of the page's next rows, without the nulls.
fn read<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    RunLevels { defined, repeated }: &mut RunLevels,
) -> Result<Vec<T::T>, Fault> {
    let mut values = Vec::new();
    defined.clear();
    repeated.clear();
    reader.read_records(RUN, Some(defined), Some(repeated), &mut values).map_err(failure)?;
    Ok(values)
}

/// Adds a cell to `run` for each value of the page's next rows.
fn add_as_text(
    reader: &mut ColumnReader,
    meaning: Meaning,
    levels: &mut RunLevels,
    run: &mut CellRun,
) -> Result<(), Fault> {
    match reader {
        ColumnReader::BoolColumnReader(reader) => run.add(&read(reader, levels)?, |&value, out| {
            out.extend_from_slice(if value { b"true" } else { b"false" });
            Ok(())
        }),
        ColumnReader::Int32ColumnReader(reader) => {
            run.add_integers(&read(reader, levels)?, meaning, Meaning::write_int32)
        }
        ColumnReader::Int64ColumnReader(reader) => {
            run.add_integers(&read(reader, levels)?, meaning, Meaning::write_int64)
        }
        ColumnReader::Int96ColumnReader(reader) => run.add(&read(reader, levels)?, write_int96),
        ColumnReader::FloatColumnReader(reader) => run.add_floats(&read(reader, levels)?),
        ColumnReader::DoubleColumnReader(reader) => run.add_floats(&read(reader, levels)?),
        ColumnReader::ByteArrayColumnReader(reader) => {
            run.add_bytes(&read(reader, levels)?, |value| value.data(), meaning)
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            run.add_bytes(&read(reader, levels)?, |value| value.data(), meaning)
        }
    }
}

/// The values of a page, which follow its levels, unless those are in the form of the first writers.
fn values_of(page: &StoredPage, column: &ColumnDescriptor) -> Option<Bytes> {
    let start = match page {
        StoredPage::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            *def_levels_byte_len as usize + *rep_levels_byte_len as usize
        }
        StoredPage::DataPage { buf, def_level_encoding, rep_level_encoding, .. } => {
            let levels = [
                (column.max_rep_level(), rep_level_encoding),
                (column.max_def_level(), def_level_encoding),
            ];
            levels.iter().filter(|(most, _)| *most > 0).try_fold(0, |at, (_, encoding)| {
                let length = u32::from_le_bytes(*buf.get(at..)?.first_chunk()?);
                (**encoding == Encoding::RLE).then_some(at + 4 + length as usize)
            })?
        }
        StoredPage::DictionaryPage { .. } => return None,
    };
    (start <= page.buffer().len()).then(|| page.buffer().slice(start..))
}

/// A reader that takes the pages of `column` for those of 32-bit integers.
fn as_integers(column: &ColumnDescriptor) -> Result<IntegerReader, Fault> {
    let integer = Type::primitive_type_builder("", Physical::INT32).build().map_err(failure)?;
    let (defined, repeated) = (column.max_def_level(), column.max_rep_level());
    let column = ColumnDescriptor::new(Arc::new(integer), defined, repeated, "".into());
    let (sender, queue) = PageQueue::open();
    Ok((sender, ColumnReaderImpl::new(Arc::new(column), queue)))
}

/// The pages that have been handed to a column reader. When it is empty, the reader gives no more
/// values until it has the next.
struct PageQueue(Receiver<StoredPage>);

impl PageQueue {
    fn open() -> (Sender<StoredPage>, Box<dyn PageReader>) {
        let (sender, receiver) = crossbeam_channel::unbounded();
        (sender, Box::new(Self(receiver)))
    }
}

impl Iterator for PageQueue {
    type Item = Result<StoredPage, ParquetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.try_recv().ok().map(Ok)
    }
}

impl PageReader for PageQueue {
    fn get_next_page(&mut self) -> Result<Option<StoredPage>, ParquetError> {
        self.next().transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>, ParquetError> {
        Ok(None)
    }

    fn skip_next_page(&mut self) -> Result<(), ParquetError> {
        self.get_next_page().map(drop)
    }
}
