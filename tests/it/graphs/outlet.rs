//! Where a branch's results go and in what format, and how they are read back.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use regex::Regex;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outlet {
    /// `--out`, for files and totals.
    #[default]
    Reports,
    /// `--out`, for messages.
    Appended,
    StandardOutput,
    /// `produce`, to the trial's broker.
    Topic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Csv,
    Tsv,
    Jsonl,
    Lines,
    Table,
    Html,
    Xlsx,
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Outlet {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Reports => "reports",
            Self::Appended => "appended report",
            Self::StandardOutput => "standard output",
            Self::Topic => "produce",
        }
    }
}

impl Format {
    pub const ALL: &[Self] = &[
        Self::Csv,
        Self::Tsv,
        Self::Jsonl,
        Self::Lines,
        Self::Table,
        Self::Html,
        Self::Xlsx,
        #[cfg(feature = "parquet")]
        Self::Parquet,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Jsonl => "jsonl",
            Self::Lines => "lines",
            Self::Table => "table",
            Self::Html => "html",
            Self::Xlsx => "xlsx",
            #[cfg(feature = "parquet")]
            Self::Parquet => "parquet",
        }
    }

    /// Whether it is written only once all its rows have come.
    pub fn is_whole(self) -> bool {
        !matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Lines | Self::Table)
    }

    /// A document as lines of CSV with no quotes, of which the first is its header. A format that
    /// has none is given `header`.
    pub fn decode(self, bytes: &[u8], header: &str) -> Vec<String> {
        let text = String::from_utf8_lossy(bytes);
        let lines = |each: &dyn Fn(&str) -> String| Vec::from_iter(text.lines().map(each));
        let headed = |rows: Vec<String>| [header.to_owned()].into_iter().chain(rows).collect();
        match self {
            _ if bytes.is_empty() => Vec::new(),
            Self::Csv => lines(&str::to_owned),
            Self::Tsv => lines(&|line| line.replace('\t', ",")),
            Self::Lines => headed(lines(&|line| line.replace('\t', ","))),
            Self::Jsonl => headed(lines(&|line| object(line, header))),
            // All that is not ASCII is a bar.
            Self::Table => {
                lines(&|line| joined(line.split_whitespace().filter(|cell| cell.is_ascii())))
            }
            Self::Html => page(&text),
            Self::Xlsx => workbook(bytes),
            #[cfg(feature = "parquet")]
            Self::Parquet => parquet_file(bytes),
        }
    }
}

fn joined(cells: impl Iterator<Item = impl ToString>) -> String {
    Vec::from_iter(cells.map(|cell| cell.to_string())).join(",")
}

fn object(line: &str, header: &str) -> String {
    let object: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
    if joined(object.keys()) != header {
        return line.to_owned();
    }
    joined(object.values().map(|value| value.to_string().replace('"', "")))
}

/// Each file has a section, under its name.
fn page(html: &str) -> Vec<String> {
    let cell = Regex::new(r#"<t[dh](?: class="(?:number|time|long)")?>([^<]*)<"#).unwrap();
    let cells = |line| joined(cell.captures_iter(line).map(|cell| cell[1].replace(',', "")));
    let (mut lines, mut file) = (Vec::new(), None);
    for line in html.lines() {
        let lead = |name: &str| file.map_or(String::new(), |_| format!("{name},"));
        if let Some(heading) = line.strip_prefix("<h2>") {
            file = heading.strip_suffix("</h2>");
        } else if line.starts_with("<thead>") && lines.is_empty() {
            lines.push(lead("file") + &cells(line));
        } else if line.starts_with("<tr>") {
            lines.push(lead(file.unwrap_or_default()) + &cells(line));
        }
    }
    lines
}

fn workbook(bytes: &[u8]) -> Vec<String> {
    let sheet = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap();
    let text = |cell: &Data| match cell {
        // 1970 began on Excel's day 25,569.
        Data::DateTime(time) => {
            let seconds = ((time.as_f64() - 25_569.0) * 86_400.0).round() as i64;
            jiff::Timestamp::from_second(seconds).unwrap().to_string()
        }
        other => other.to_string(),
    };
    sheet.rows().map(|row| joined(row.iter().map(text))).collect()
}

#[cfg(feature = "parquet")]
fn parquet_file(bytes: &[u8]) -> Vec<String> {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::Field;

    let file = SerializedFileReader::new(bytes::Bytes::copy_from_slice(bytes)).unwrap();
    let columns = file.metadata().file_metadata().schema_descr().columns();
    let text = |field: &Field| match field {
        Field::Str(text) => text.clone(),
        Field::TimestampMicros(time) => {
            jiff::Timestamp::from_microsecond(*time).unwrap().to_string()
        }
        Field::Decimal(_) => field.to_string().trim_end_matches('0').trim_end_matches('.').into(),
        other => other.to_string(),
    };
    let rows = file.get_row_iter(None).unwrap();
    let rows = rows.map(|row| joined(row.unwrap().get_column_iter().map(|(_, field)| text(field))));
    [joined(columns.iter().map(|column| column.name()))].into_iter().chain(rows).collect()
}

/// A mock cluster, and how many of its messages have been seen.
#[cfg(feature = "kafka")]
pub struct Topic(crate::kafka::mock::Broker, usize);

#[cfg(feature = "kafka")]
impl Topic {
    /// It also gives the stage that writes to it.
    pub fn start() -> (Self, String) {
        let broker = crate::kafka::mock::Broker::new(1);
        let stage = broker.produce_stage("");
        (Self(broker, 0), stage)
    }

    /// The messages since the last call, one on each line.
    pub fn take(&mut self) -> Vec<u8> {
        let new = self.0.values().split_off(self.1);
        self.1 += new.len();
        String::from_iter(new.into_iter().map(|value| value + "\n")).into()
    }
}
