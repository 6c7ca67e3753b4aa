//! What a node can do, and the stream that this makes. A column is given by its position.

use super::graph::{Column, Form, Stream, Units};

#[derive(Clone, Debug)]
pub enum Operation {
    Source(SourceKind),
    Scheme,
    /// Cuts text at commas, header and all.
    Split,
    KeepAtLeast {
        column: usize,
        least: i64,
    },
    /// `map`, which replaces a number by its double.
    Double {
        column: usize,
    },
    Aggregate {
        key: usize,
        figure: Figure,
        span: Span,
        is_saved: bool,
    },
    /// Counts in windows of the clock, and adds those up again.
    CountByClock {
        key: usize,
    },
    Bolt {
        conduct: Conduct,
        emits: bool,
    },
    Pipe {
        conduct: Conduct,
    },
    /// Orders by every column, beginning with `first`.
    Sort {
        first: usize,
        reverse: bool,
        top: Option<usize>,
        is_total: bool,
    },
    /// The words of all files, whether `measure` or a later stage adds them up.
    Measure {
        adds_up: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SourceKind {
    Watch,
    Paths,
    Spout,
    /// A log, which with `remembers` each run goes on from.
    Tail {
        remembers: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Count,
    /// The sum of `count`, where a row without one is 1.
    MergedCounts,
    Sum(usize),
    Max(usize),
    Distinct(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    File,
    Total,
    /// A total that is rewritten as it grows.
    Running,
    Window {
        time: usize,
        size: i64,
        slide: i64,
    },
}

/// How a child behaves. The scripts have the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conduct {
    Good,
    Slow,
    FailsOnce,
    DiesOnce,
    /// It fails every unit that has the key `poison`.
    RefusesPoison,
}

impl Conduct {
    pub fn is_trouble_once(self) -> bool {
        matches!(self, Self::FailsOnce | Self::DiesOnce)
    }
}

impl SourceKind {
    pub fn sends_files(self) -> bool {
        matches!(self, Self::Watch | Self::Paths)
    }

    /// Whether a test can see which of its units were acked, and which failed.
    pub fn shows_answers(self) -> bool {
        matches!(self, Self::Watch | Self::Spout)
    }

    pub fn stream(self, node: usize) -> Stream {
        Stream {
            form: if self == Self::Watch { Form::SourceText } else { Form::Rows },
            columns: vec![Column::text("k"), Column::number("n"), Column::text("g")],
            units: if self.sends_files() { Units::Files } else { Units::Messages },
            sources: [node].into(),
            is_ordered: true,
            is_replayed: true,
            has_totals: false,
            is_identified: matches!(self, Self::Watch | Self::Tail { remembers: true }),
            is_saved: false,
            is_running: false,
        }
    }
}

impl Operation {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Source(SourceKind::Watch) => "watch",
            Self::Source(SourceKind::Paths) => "PATHs",
            Self::Source(SourceKind::Spout) => "spout",
            Self::Source(SourceKind::Tail { .. }) => "tail",
            Self::Pipe { .. } => "pipe",
            Self::Sort { .. } => "sort",
            Self::Measure { .. } => "measure",
            Self::Scheme => "scheme",
            Self::Split => "split",
            Self::Double { .. } => "map",
            Self::KeepAtLeast { .. } => "filter",
            Self::Aggregate { is_saved: true, .. } => "state",
            Self::Aggregate { span: Span::File, .. } => "per-file aggregate",
            Self::Aggregate { span: Span::Total, .. } => "total",
            Self::Aggregate { span: Span::Running, .. } => "running total",
            Self::Aggregate { span: Span::Window { .. }, .. } => "event window",
            Self::CountByClock { .. } => "clock window",
            Self::Bolt { .. } => "exec",
        }
    }

    pub fn conduct(&self) -> Conduct {
        match *self {
            Self::Bolt { conduct, .. } | Self::Pipe { conduct } => conduct,
            _ => Conduct::Good,
        }
    }

    /// Whether it makes units of its own out of all those that it gets.
    pub fn is_total(&self) -> bool {
        match *self {
            Self::Aggregate { span, .. } => span != Span::File,
            Self::Sort { is_total, .. } => is_total,
            Self::CountByClock { .. } | Self::Measure { .. } => true,
            _ => false,
        }
    }

    /// Whether what it keeps cannot go to disk.
    pub fn stays_in_memory(&self) -> bool {
        match *self {
            Self::Aggregate { span, is_saved, .. } => {
                is_saved || !matches!(span, Span::File | Span::Total)
            }
            Self::CountByClock { .. } => true,
            _ => false,
        }
    }

    pub fn output(&self, input: &Stream) -> Stream {
        let mut rows = Stream { form: Form::Rows, ..input.clone() };
        if self.is_total() {
            (rows.units, rows.has_totals, rows.is_identified) = (Units::Totals, true, false);
        }
        let name = |column: usize| &input.columns[column].name;
        match *self {
            Self::Source(_) | Self::Scheme | Self::KeepAtLeast { .. } | Self::Double { .. } => rows,
            Self::Split => Stream { columns: vec![Column::text("word")], ..rows },
            Self::Bolt { emits: true, .. } => Stream { is_ordered: false, ..rows },
            Self::Bolt { emits: false, .. } => Stream { form: Form::Nothing, ..rows },
            Self::Pipe { .. } if input.units == Units::Messages => rows,
            Self::Pipe { .. } => Stream { form: Form::PrintedText, ..rows },
            Self::Sort { .. } => Stream { is_ordered: true, ..rows },
            Self::Measure { .. } => {
                Stream { columns: vec![Column::text("k"), Column::number("words_sum")], ..rows }
            }
            Self::CountByClock { key } => Self::total_count(key).output(input),
            Self::Aggregate { key, figure, span, is_saved } => {
                let is_window = matches!(span, Span::Window { .. });
                let figure = Column::number(&match figure {
                    Figure::Count | Figure::MergedCounts => "count".to_owned(),
                    Figure::Sum(column) => format!("{}_sum", name(column)),
                    Figure::Max(column) => format!("{}_max", name(column)),
                    Figure::Distinct(column) => format!("{}_distinct", name(column)),
                });
                let window = is_window.then(|| Column::text("window"));
                let columns = window.into_iter().chain([Column::text(name(key)), figure]).collect();
                Stream {
                    columns,
                    is_ordered: true,
                    is_saved: is_saved || input.is_saved,
                    is_running: span == Span::Running || (is_saved && !is_window),
                    ..rows
                }
            }
        }
    }

    pub fn total_count(key: usize) -> Self {
        Self::Aggregate { key, figure: Figure::Count, span: Span::Total, is_saved: false }
    }
}
