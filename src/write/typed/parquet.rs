//! One Parquet file. An empty cell is null.

use std::collections::HashSet;
use std::io::Write;
use std::sync::Arc;

use jiff::civil::datetime;
use jiff::tz::Offset;
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::columns::{ColumnFacts, NumberFacts, clock_time};
use super::table::{TypedCell, TypedTable};
use crate::base::{Error, Result};
use crate::tuple::{Kind, WINDOW};
use crate::value::StoredType;
use crate::write::figures::{is_figure, is_inexact};

/// What 16 bytes hold, and the most that readers take.
const PRECISION: usize = 38;
/// Decimals have this many places where they can, so that the reports of many runs have one schema.
const USUAL_PLACES: usize = 9;
/// A row group ends at either.
const GROUP_ROWS: usize = 128 << 10;
const GROUP_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
enum StoredAs {
    Text,
    Integer,
    Decimal { places: usize },
    Double,
    Boolean,
    Date,
    Timestamp { is_utc: bool },
}

impl StoredAs {
    fn of(facts: &ColumnFacts) -> Self {
        let field = &facts.field;
        let is_extreme = field.name.ends_with("_min") || field.name.ends_with("_max");
        let stored = facts.stored.filter(|_| field.kind == Kind::Text);
        let is_time = field.name == WINDOW
            || is_extreme && facts.numbers.is_none()
            || stored == Some(StoredType::Timestamp);
        let are_numbers = |all: &NumberFacts| match stored {
            Some(stored) => {
                matches!(stored, StoredType::Integer | StoredType::Decimal | StoredType::Double)
            }
            None => is_figure(field) || (all.has_commas && !all.has_code),
        };
        match (facts.numbers.filter(are_numbers), facts.times) {
            (Some(NumberFacts { whole, places, exceeds_integer, exceeds_double, .. }), _) => {
                let is_whole = stored
                    .map_or(field.kind != Kind::Float && is_figure(field), |stored| {
                        stored == StoredType::Integer
                    });
                let is_double = stored == Some(StoredType::Double);
                let usual = if is_whole { places } else { places.max(USUAL_PLACES) };
                match [usual, places].into_iter().find(|places| whole + places <= PRECISION) {
                    _ if is_whole && !exceeds_integer => Self::Integer,
                    _ if is_double && !exceeds_double => Self::Double,
                    _ if is_inexact(field) && whole <= f64::MAX_10_EXP as usize => Self::Double,
                    Some(places) => Self::Decimal { places },
                    None if exceeds_double => Self::Text,
                    None => Self::Double,
                }
            }
            _ if stored == Some(StoredType::Boolean) => Self::Boolean,
            (None, Some(times)) if stored == Some(StoredType::Date) && !times.has_clock => {
                Self::Date
            }
            (None, Some(times))
                if is_time
                    && !times.has_nanoseconds
                    && !(times.has_offset && times.lacks_offset) =>
            {
                Self::Timestamp { is_utc: !times.lacks_offset }
            }
            _ => Self::Text,
        }
    }

    fn column(self, name: &str) -> Result<Type, ParquetError> {
        let column = |physical| Type::primitive_type_builder(name, physical);
        let column = match self {
            Self::Text => column(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)),
            Self::Integer => column(Physical::INT64),
            Self::Double => column(Physical::DOUBLE),
            Self::Boolean => column(Physical::BOOLEAN),
            Self::Date => column(Physical::INT32).with_logical_type(Some(LogicalType::Date)),
            Self::Decimal { places } => column(Physical::FIXED_LEN_BYTE_ARRAY)
                .with_length(size_of::<i128>() as i32)
                .with_logical_type(Some(LogicalType::decimal(places as i32, PRECISION as i32)))
                .with_precision(PRECISION as i32)
                .with_scale(places as i32),
            Self::Timestamp { is_utc } => column(Physical::INT64)
                .with_logical_type(Some(LogicalType::timestamp(is_utc, TimeUnit::MICROS))),
        };
        column.with_repetition(Repetition::OPTIONAL).build()
    }

    /// The number that is stored for a value of an integer, decimal, date or timestamp column.
    fn integer(self, value: &str) -> Option<i128> {
        if let Self::Date | Self::Timestamp { .. } = self {
            let (time, offset) = clock_time(value)?;
            let since = time.duration_since(datetime(1970, 1, 1, 0, 0, 0, 0))
                - offset.map(|offset| offset.duration_since(Offset::UTC)).unwrap_or_default();
            return Some(match self {
                Self::Date => (since.as_hours() / 24).into(),
                _ => since.as_micros(),
            });
        }
        let places = if let Self::Decimal { places } = self { places } else { 0 };
        let (whole, fraction) = value.split_once('.').unwrap_or((value, ""));
        format!("{whole}{fraction:0<places$}").parse().ok()
    }
}

/// One column of the row group in hand.
struct PendingColumn {
    stored_as: StoredAs,
    text: String,
    /// Where each value ends. Nulls have none.
    ends: Vec<usize>,
    /// For each row, 1 for a value and 0 for a null.
    levels: Vec<i16>,
}

impl PendingColumn {
    fn push(&mut self, cell: &TypedCell) {
        let cell = match self.stored_as {
            StoredAs::Text | StoredAs::Boolean => cell.written,
            _ => cell.plain,
        };
        self.text += cell;
        self.ends.extend((!cell.is_empty()).then_some(self.text.len()));
        self.levels.push((!cell.is_empty()).into());
    }

    /// Writes its values, and is then empty.
    fn write(&mut self, writer: &mut ColumnWriter) -> Result<(), ParquetError> {
        fn all<T>(values: impl Iterator<Item = Option<T>>) -> Result<Vec<T>, ParquetError> {
            let misfit = || ParquetError::General("a value does not fit its column".into());
            values.collect::<Option<_>>().ok_or_else(misfit)
        }
        let starts = std::iter::once(&0).chain(&self.ends);
        let values = starts.zip(&self.ends).map(|(&start, &end)| &self.text[start..end]);
        let (levels, integer) = (Some(&self.levels[..]), |value| self.stored_as.integer(value));
        match writer {
            ColumnWriter::BoolColumnWriter(writer) => {
                writer.write_batch(&all(values.map(|value| value.parse().ok()))?, levels, None)
            }
            ColumnWriter::Int32ColumnWriter(writer) => {
                let values = all(values.map(|value| integer(value)?.try_into().ok()))?;
                writer.write_batch(&values, levels, None)
            }
            ColumnWriter::Int64ColumnWriter(writer) => {
                let values = all(values.map(|value| integer(value)?.try_into().ok()))?;
                writer.write_batch(&values, levels, None)
            }
            ColumnWriter::FixedLenByteArrayColumnWriter(writer) => {
                let bytes = |digits: i128| digits.to_be_bytes().to_vec().into();
                writer.write_batch(&all(values.map(|v| integer(v).map(bytes)))?, levels, None)
            }
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&all(values.map(|value| value.parse().ok()))?, levels, None)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                writer.write_batch(&Vec::from_iter(values.map(ByteArray::from)), levels, None)
            }
            _ => Err(ParquetError::General("a column is of a type that is never chosen".into())),
        }?;
        self.text.clear();
        self.ends.clear();
        self.levels.clear();
        Ok(())
    }
}

pub fn write(table: TypedTable, out: impl Write + Send) -> Result<()> {
    let pending = |stored_as| {
        let (text, ends, levels) = Default::default();
        PendingColumn { stored_as, text, ends, levels }
    };
    let mut columns = Vec::from_iter(table.columns.iter().map(StoredAs::of).map(pending));
    let settings = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let schema = schema(&table, &columns).map_err(failure)?;
    let mut file =
        SerializedFileWriter::new(out, Arc::new(schema), Arc::new(settings)).map_err(failure)?;
    let (mut left, mut rows, mut bytes) = (table.rows, 0, 0);
    table.each_row(|cells| {
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        bytes += cells.iter().map(|cell| cell.written.len() + 1).sum::<usize>();
        (left, rows) = (left - 1, rows + 1);
        if left == 0 || rows == GROUP_ROWS || bytes >= GROUP_BYTES {
            (rows, bytes) = (0, 0);
            write_group(&mut file, &mut columns).map_err(failure)?;
        }
        Ok(())
    })?;
    file.close().map(drop).map_err(failure)
}

fn schema(table: &TypedTable, columns: &[PendingColumn]) -> Result<Type, ParquetError> {
    // Readers refuse two columns of one name, and a file with no column.
    let mut taken = HashSet::new();
    let mut fields = Vec::new();
    for ((number, column), ColumnFacts { field, .. }) in (1..).zip(columns).zip(&table.columns) {
        let mut name = field.name.clone();
        while !taken.insert(name.clone()) {
            name += &format!("_{number}");
        }
        fields.push(Arc::new(column.stored_as.column(&name)?));
    }
    if fields.is_empty() {
        fields.push(Arc::new(StoredAs::Text.column("column1")?));
    }
    Type::group_type_builder("schema").with_fields(fields).build()
}

fn write_group(
    file: &mut SerializedFileWriter<impl Write + Send>,
    columns: &mut [PendingColumn],
) -> Result<(), ParquetError> {
    let mut group = file.next_row_group()?;
    for column in columns {
        let Some(mut writer) = group.next_column()? else { break };
        column.write(writer.untyped())?;
        writer.close()?;
    }
    group.close().map(drop)
}

fn failure(error: ParquetError) -> Error {
    Error::stopped(format!("cannot write the Parquet file: {error}"))
}
