//! Which weights are wanted, and where they can be had.

use crate::aggregate::{Figure, GroupSpec, Ranking, Sort, Statistic};
use crate::base::{Error, Result};
use crate::tuple::{FILE, Field, Fields, Kind, ResultFacts, Shape};

/// A column that `count` can add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum WeightColumn {
    /// The count over all that were counted in its result
    Share,
    /// The number of files that have the key
    Files,
    /// For each file, as scikit-learn's TfidfVectorizer gives by default
    Tfidf,
}

impl WeightColumn {
    pub const ALL: [Self; 3] = [Self::Share, Self::Files, Self::Tfidf];

    /// Its name and type in the result.
    pub fn field(self) -> Field {
        match self {
            Self::Share => Field::new("share", Kind::Float),
            Self::Files => Field::new("files", Kind::Int),
            Self::Tfidf => Field::new("tfidf", Kind::Float),
        }
    }
}

/// The weights of one `count`. That counts with [`WeightSpec::groups`], and then builds this.
#[derive(Clone)]
pub struct WeightSpec {
    pub weights: Vec<WeightColumn>,
    pub ranking: Ranking,
    /// Whether the counts are totals, rather than each file's.
    pub is_total: bool,
}

impl WeightSpec {
    /// Whether the count itself tells how many files have each key, in its last column.
    pub fn counts_files(&self) -> bool {
        self.is_total && self.weights.contains(&WeightColumn::Files)
    }

    /// Whether no file's result is known until every file has been counted.
    pub fn needs_every_file(&self) -> bool {
        !self.is_total && self.weights.iter().any(|&weight| weight != WeightColumn::Share)
    }

    /// What the count before must work out: every key, since weights need them all.
    pub fn groups(&self) -> GroupSpec {
        if self.counts_files() {
            let files = Figure::Of(Statistic::Distinct, FILE.to_owned());
            return GroupSpec::statistics(vec![Figure::Count, files]);
        }
        GroupSpec::counts(Ranking { top: None, min_count: 0, sort: Sort::Key })
    }

    /// Checks that the weights can be had, and gives their shape from that of the counts.
    pub fn output(&self, counts: Shape) -> Result<Shape> {
        if self.is_total && self.weights.contains(&WeightColumn::Tfidf) {
            return Err(Error::usage(
                "`tfidf` weighs a key in one file against the other files, so it has no total; \
                 leave out --total, --every, --window and --state",
            ));
        }
        if self.needs_every_file() && counts.source.consumes {
            return Err(Error::usage(
                "`files` and `tfidf` need every file at once, and this source lets go of its input, \
                 so a replay would see fewer; count the folder itself, or use `watch --once --keep`",
            ));
        }
        let fields = counts.fields.as_ref().map(|fields| self.fields(fields));
        let fields = fields.transpose().map_err(Error::Usage)?;
        let identified = counts.identified && !self.needs_every_file();
        let all_counts = self.ranking.top.is_none();
        let only_leaders = !all_counts || self.ranking.min_count > 1;
        let results = ResultFacts { all_counts, only_leaders, ..counts.results };
        Ok(Shape { fields, identified, results, ..counts })
    }

    /// The columns after the keys, in what the count emits.
    pub(super) fn figures(&self) -> usize {
        1 + usize::from(self.counts_files())
    }

    pub(super) fn fields(&self, counts: &Fields) -> Result<Fields, String> {
        let kept = counts[..counts.len() + 1 - self.figures()].iter().cloned();
        Fields::declared(kept.chain(self.weights.iter().map(|weight| weight.field())).collect())
    }
}
