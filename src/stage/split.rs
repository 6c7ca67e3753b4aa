//! `split`: one tuple for each word.

use std::sync::Arc;

use super::shared::{Words, rejects};
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::{Cause, Error, Fault, Result};
use crate::read::prepare_prose;
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{
    Batch, Field, Fields, LINE, Picker, Rows, RowsBuilder, Shape, Span, Unit, WORD,
};
use crate::words::Splitter;

#[derive(clap::Args)]
#[command(
    about = "Cut text into words",
    long_about = "Cut text into words, and emit one tuple with the field `word` for each. By \
        default words are found by Unicode's rules, with dictionaries for scripts that have no \
        spaces, and punctuation is dropped.",
    after_help = "Examples:
  tuplekit split book.txt | sort -u
  tuplekit split --ignore-case --ngram 2 book.txt then count --top 10
  tuplekit split -i --language en --skip-common --stem book.txt then count
  tuplekit split --field comment reviews.csv then count --by product,word"
)]
pub struct Split {
    /// Split this field, and keep the rest of the tuple
    #[arg(long, value_name = "NAME", default_value = LINE)]
    field: String,

    #[command(flatten)]
    words: Words,

    #[command(flatten)]
    reading: TableOptions,
}

impl Split {
    /// The stage that another implies, with that one's options.
    pub fn new(words: Words, reading: TableOptions) -> Self {
        Self { field: LINE.to_owned(), words, reading }
    }
}

impl Stage for Split {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.reading = self.reading.resolve(run)?;
        self.words.load(run)
    }

    fn describe(&self) -> Description {
        let splits_text = self.field == LINE && !self.reading.describes_a_table();
        Description {
            takes: if splits_text { InputForm::Prose } else { InputForm::Fields },
            fields: vec![self.field.clone()],
            reading: self.reading.clone(),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        self.words.check()?;
        let renamed = |fields: Fields| with_word(&fields, fields.find(&self.field)?);
        let fields = input.visible_fields().map(renamed).transpose().map_err(Error::Usage)?;
        Ok(input.with_rows(fields).after(format!("split{}", self.words.describe())))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        let splitter = self.words.splitter()?;
        prepare_prose(builder, splitter.separators());
        let (field, only_word) = (Picker::new(vec![self.field]), Fields::single(WORD));
        builder.main(Work::parallel(Splitting { splitter, field, only_word }))
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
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
