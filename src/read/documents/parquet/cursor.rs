//! One column of one row group as text, a run of cells at a time.
//!
//! The library's column readers decode the pages, which are handed to them one by one. That lets a
//! dictionary be made text once: its pages go to a reader whose dictionary is 0, 1, 2 and so on,
//! and which therefore gives the indexes.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::{Page as StoredPage, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{DataType, Int32Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor, Type};

use super::storage::{StoredFile, failure};
use super::values::{Meaning, is_clean, write_float, write_int96};
use crate::base::{Cause, Fault};
use crate::read::documents::failures::damaged;
use crate::tuple::Span;

/// The rows that are decoded at a time.
pub const RUN: usize = 1024;
/// A list is decoded whole, and a few bytes can stand for any number of items.
const MOST_ITEMS_IN_A_PAGE: u32 = 1 << 26;
/// Spans reach no further.
const MOST_TEXT: usize = 1 << 30;

/// Some cells of one column.
#[derive(Default)]
pub struct CellRun {
    pub text: Vec<u8>,
    pub cells: Vec<Span>,
    /// How many of them have been used.
    pub used: usize,
    /// No cell is longer.
    pub longest: usize,
}

impl CellRun {
    pub fn rest(&self) -> &[Span] {
        &self.cells[self.used..]
    }
}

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
    dictionary: Option<Dictionary>,
    is_page_indexed: bool,
}

#[derive(Default)]
pub struct RunLevels {
    pub defined: Vec<i16>,
    pub repeated: Vec<i16>,
}

struct Dictionary {
    entries: Vec<Span>,
    /// The bytes of its text, and of its longest entry.
    size: usize,
    longest: usize,
    indexes: (Sender<StoredPage>, ColumnReaderImpl<Int32Type>),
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
        let is_bare = match (meaning, column.physical_type()) {
            (Meaning::AsStored, stored) => !matches!(
                stored,
                Physical::INT96 | Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY
            ),
            _ => matches!(meaning, Meaning::Unsigned | Meaning::Decimal { .. } | Meaning::Float16),
        };
        Ok(Self {
            run: CellRun::default(),
            levels: RunLevels::default(),
            is_bare,
            pages: SerializedPageReader::new(file.clone(), chunk, 0, None).map_err(failure)?,
            plain: (sender, get_column_reader(column.clone(), queue)),
            dictionary: None,
            is_page_indexed: false,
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

    fn read_run(&mut self) -> Result<(), Fault> {
        let Self { run, levels, .. } = self;
        run.text.truncate(self.dictionary.as_ref().map_or(0, |dictionary| dictionary.size));
        run.cells.clear();
        run.used = 0;
        match self.dictionary.as_mut().filter(|_| self.is_page_indexed) {
            Some(Dictionary { entries, longest, indexes, .. }) => {
                let indexes = read(&mut indexes.1, levels)?;
                run.cells.extend(indexes.into_iter().map(|index| entries[index as usize]));
                run.longest = *longest;
            }
            None => add_as_text(&mut self.plain.1, self.meaning, levels, run)?,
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
        self.is_page_indexed =
            matches!(page.encoding(), Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY);
        let queue = match &self.dictionary {
            _ if !self.is_page_indexed => &self.plain.0,
            Some(dictionary) => &dictionary.indexes.0,
            None => return Err(damaged("a dictionary is missing")),
        };
        // Its reader, which has the other end, lives as long as this does.
        let _ = queue.send(page);
        Ok(true)
    }

    fn read_dictionary(&mut self, buf: bytes::Bytes, num_values: u32) -> Result<(), Fault> {
        if self.dictionary.is_some() || num_values as usize > 8 * buf.len() {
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

        let (sender, queue) = PageQueue::open();
        let numbers = Vec::from_iter((0..all.cells.len() as u32).map(u32::to_le_bytes));
        let _ = sender.send(StoredPage::DictionaryPage {
            num_values: numbers.len() as u32,
            buf: numbers.into_flattened().into(),
            encoding: Encoding::PLAIN,
            is_sorted: false,
        });
        let index =
            Type::primitive_type_builder("index", Physical::INT32).build().map_err(failure)?;
        let (defined, repeated) = (column.max_def_level(), column.max_rep_level());
        let index = ColumnDescriptor::new(Arc::new(index), defined, repeated, "index".into());
        let indexes = (sender, ColumnReaderImpl::new(Arc::new(index), queue));
        let size = all.text.len();
        self.dictionary = Some(Dictionary { entries: all.cells, size, longest, indexes });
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
    fn float<T: serde::Serialize + Into<f64> + Copy>(
        v: &T,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        write_float(*v, out);
        Ok(())
    }
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            add(&read(reader, levels)?, run, |&value, out| {
                out.extend_from_slice(if value { b"true" } else { b"false" });
                Ok(())
            })
        }
        ColumnReader::Int32ColumnReader(reader) => {
            add(&read(reader, levels)?, run, |&value, out| meaning.write_int32(value, out))
        }
        ColumnReader::Int64ColumnReader(reader) => {
            add(&read(reader, levels)?, run, |&value, out| meaning.write_int64(value, out))
        }
        ColumnReader::Int96ColumnReader(reader) => add(&read(reader, levels)?, run, write_int96),
        ColumnReader::FloatColumnReader(reader) => add(&read(reader, levels)?, run, float),
        ColumnReader::DoubleColumnReader(reader) => add(&read(reader, levels)?, run, float),
        ColumnReader::ByteArrayColumnReader(reader) => {
            add_bytes(&read(reader, levels)?, |value| value.data(), meaning, run)
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            add_bytes(&read(reader, levels)?, |value| value.data(), meaning, run)
        }
    }
}

/// One check of a whole run costs far less than one of each value.
fn add_bytes<T>(
    values: &[T],
    bytes: impl Fn(&T) -> &[u8],
    meaning: Meaning,
    run: &mut CellRun,
) -> Result<(), Fault> {
    let (text, cells) = (run.text.len(), run.cells.len());
    add(values, run, |value, out| meaning.write_bytes(bytes(value), out))?;
    if is_clean(&run.text[text..]) {
        return Ok(());
    }
    run.text.truncate(text);
    run.cells.truncate(cells);
    add(values, run, |value, out| meaning.write_unclean(bytes(value), out))
}

#[inline(always)]
fn add<T>(
    values: &[T],
    run: &mut CellRun,
    write: impl Fn(&T, &mut Vec<u8>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut longest = 0;
    run.cells.reserve(values.len());
    for value in values {
        let start = run.text.len();
        write(value, &mut run.text)?;
        if run.text.len() > MOST_TEXT {
            return Err(Cause::bad("a page has more than 1 GiB of text, which is the limit").into());
        }
        longest = longest.max(run.text.len() - start);
        run.cells.push(Span::new(start, run.text.len()));
        // So that the halves of a character in two values do not pass for text.
        run.text.push(b'\t');
    }
    run.longest = longest;
    Ok(())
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
