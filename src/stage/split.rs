//! `split`: one tuple for each word.

use std::path::PathBuf;
use std::sync::Arc;

use super::Stage;
use super::shared::{as_tuples, check_messages, provide, rejects};
use crate::read::table::Reading;
use crate::read::{Cutter, Decoding, LineEnds};
use crate::topology::{Emit, Plan, Run, Task, Work};
use crate::tuple::{
    Batch, Cause, Content, Error, Fault, Field, Fields, LINE, Picker, Result, Rows, RowsBuilder,
    Span, Unit, WORD, quantity,
};
use crate::words::{Separators, Splitter};

#[derive(clap::Args)]
#[command(
    about = "Cut text into words",
    long_about = "Cut text into words, and emit one tuple with the field `word` for each. By \
        default words are found by Unicode's rules, with dictionaries for scripts that have no \
        spaces, and punctuation is dropped.",
    after_help = "Examples:
  tuplekit split book.txt | sort -u
  tuplekit split --ignore-case --ngram 2 book.txt then count --top 10
  tuplekit split --field comment reviews.csv then count --by product,word"
)]
pub struct Split {
    /// Split this field, and keep the rest of the tuple
    #[arg(long, value_name = "NAME", default_value = LINE)]
    field: String,

    #[command(flatten)]
    words: Words,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Mode {
    /// By Unicode's word boundaries, normalised, without punctuation
    Unicode,
    /// At white space only, byte for byte as typed
    Whitespace,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Words")]
pub struct Words {
    /// What a word is [default: unicode]
    #[arg(long, value_name = "MODE")]
    words: Option<Mode>,

    /// Cut at white space and at each of these characters; words stay as typed
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    delimiters: Option<String>,

    /// Lower-case each word
    #[arg(short, long)]
    ignore_case: bool,

    /// Drop the words in this file, which has one on each line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,

    /// Emit runs of N neighbouring words within a line
    #[arg(long, value_name = "N", value_parser = quantity::positive)]
    ngram: Option<usize>,
}

impl Stage for Split {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let reading = self.reading.resolve(plan.run)?;
        check_messages(plan, &reading)?;
        if self.field != LINE || reading.describes_a_table() {
            provide(plan, std::slice::from_ref(&self.field), &reading, None)?;
        }
        self.words.plan(plan, &self.field)
    }

    fn outputs(&self) -> Vec<(&'static str, PathBuf)> {
        rejects(&self.reading)
    }
}

impl Words {
    pub fn plan(&self, plan: &mut Plan, field: &str) -> Result<()> {
        let splitter = self.splitter(plan.run)?;
        if plan.is_grouped() {
            as_tuples(plan)?;
        }
        let (input, limit) = (plan.input()?, plan.run.limits.record);
        if input.content == Content::Text {
            let cut = match splitter.separators() {
                Some(separators) => Work::ordered(Cutter::new(separators.clone(), limit)),
                None => Work::ordered(Cutter::new(LineEnds, limit)),
            };
            plan.prepare(cut, input.clone())?;
        }
        let renamed = |fields: Fields| with_word(&fields, fields.find(field)?);
        let output = input.visible_fields().map(renamed).transpose().map_err(Error::Usage)?;
        let task = Splitting {
            splitter,
            field: Picker::new(vec![field.to_owned()]),
            only_word: Fields::single(WORD),
        };
        plan.main(Work::parallel(task), input.with_rows(output))
    }

    fn splitter(&self, run: &Run) -> Result<Splitter> {
        let splitter = match (self.words, &self.delimiters) {
            (Some(Mode::Unicode), Some(_)) => {
                return Err(Error::usage(
                    "--delimiters keeps words as typed, so it cannot go with --words unicode",
                ));
            }
            (None | Some(Mode::Unicode), None) => Splitter::unicode(),
            (_, delimiters) => {
                Splitter::at(Separators::new(delimiters.as_deref().unwrap_or_default()))
            }
        };
        Ok(splitter
            .ignoring_case(self.ignore_case)
            .without(&self.stop_list(run)?)
            .in_runs_of(self.ngram.unwrap_or(1)))
    }

    fn stop_list(&self, run: &Run) -> Result<String> {
        self.stop_words
            .as_ref()
            .map_or(Ok(String::new()), |path| Decoding::read_option_file(path, run))
    }

    /// The options that differ from the defaults, for a state to remember.
    pub fn describe(&self, run: &Run) -> Result<String> {
        let list = self.stop_list(run)?;
        let stop_words: std::collections::BTreeSet<_> = list.split_whitespace().collect();
        let checksum = crc32fast::hash(Vec::from_iter(stop_words).join(" ").as_bytes());
        let options = [
            (self.words == Some(Mode::Whitespace) && self.delimiters.is_none())
                .then(|| " --words whitespace".to_owned()),
            self.delimiters.as_ref().map(|delimiters| format!(" --delimiters {delimiters}")),
            self.ignore_case.then(|| " --ignore-case".to_owned()),
            self.stop_words.as_ref().map(|_| format!(" --stop-words (list {checksum:08x})")),
            self.ngram.filter(|&ngram| ngram > 1).map(|ngram| format!(" --ngram {ngram}")),
        ];
        Ok(options.into_iter().flatten().collect())
    }
}

/// The fields, with `word` in place of the one that is split.
fn with_word(fields: &Fields, split: usize) -> Result<Fields, String> {
    let mut fields = fields.to_vec();
    fields[split] = Field::text(WORD);
    Fields::declared(fields)
}

#[derive(Clone)]
struct Splitting {
    splitter: Splitter,
    field: Picker,
    only_word: Fields,
}

impl Splitting {
    fn text(&mut self, mut text: Vec<u8>) -> Rows {
        let cells = self.splitter.split(&mut text);
        RowsBuilder { data: text, cells, places: Vec::new() }.finish(&self.only_word)
    }

    /// Each word, with the other values of its row.
    fn beside_others(&mut self, mut rows: Rows, split: usize) -> Result<Rows, Cause> {
        let fields = with_word(&rows.fields, split).map_err(Cause::bad)?;
        let mut words = RowsBuilder::over(Arc::unwrap_or_clone(std::mem::take(&mut rows.data)));
        for (index, row) in rows.iter().enumerate() {
            let mut value = row[split].of(&words.data).to_vec();
            for word in self.splitter.split(&mut value) {
                let (start, word) =
                    (words.cells.len(), Span::append(&mut words.data, word.of(&value)));
                words.cells.extend_from_slice(row);
                words.cells[start + split] = word;
                words.places.extend(rows.place(index));
            }
        }
        Ok(words.finish(&fields))
    }
}

impl Task for Splitting {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let words = match batch {
            Batch::Text(text) => self.text(text.bytes),
            rows => {
                let rows = rows.into_rows()?;
                let split = self.field.columns(&rows.fields)?[0];
                if rows.width() == 1 {
                    self.text(rows.to_lines())
                } else {
                    self.beside_others(rows, split)?
                }
            }
        };
        // Single words alone are the one case in which no two values share their bytes.
        if words.width() == 1 && self.splitter.separators().is_some() {
            return Ok(emit(Batch::Rows(words))?);
        }
        Ok(words.in_bounded_pieces().try_for_each(|piece| emit(Batch::Rows(piece)))?)
    }
}
