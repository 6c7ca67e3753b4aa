//! `summarize`: merges counts, or describes groups with statistics.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::shared::{Ranked, Totals};
use super::{Description, InputForm, Stage, Surroundings};
use crate::aggregate::weights::warn_of_weights;
use crate::aggregate::{AggregateSpec, Figure, GroupSpec, Statistic};
use crate::base::{Error, Fault, Result};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, FILE, Field, Fields, NameList, Shape, Unit, Wanted, name_list};
use crate::value::number::Decimal;
use crate::write::Aligner;

#[derive(clap::Args)]
#[command(
    about = "Merge counts, or describe groups with statistics",
    long_about = "Without statistics, add up the `count` of the rows that agree on --by; a row \
        with no count is 1. With statistics, describe each group, in columns that follow the order \
        of the options. Sums are exact, and an empty cell is a missing value.",
    after_help = "Examples:
  tuplekit split books/ then count then summarize --total
  tuplekit summarize --total --top 100 reports/
  tuplekit summarize --by city --count --sum price --mean price orders.csv"
)]
pub struct Summarize {
    /// The fields of the key [default: all but count; with statistics, none]
    #[arg(long, value_name = "FIELD,...", value_parser = name_list)]
    by: Option<Vec<NameList>>,

    #[command(flatten)]
    figures: Figures,

    #[command(flatten)]
    ranked: Ranked,

    #[command(flatten)]
    totals: Totals,

    #[command(flatten)]
    reading: TableOptions,
}

impl Stage for Summarize {
    fn load(&mut self, run: &Run) -> Result<()> {
        let numbers = self
            .figures
            .0
            .iter()
            .filter_map(Figure::number)
            .chain(self.merges_counts().then_some(COUNT));
        let numbers = Some(numbers.map(String::from).chain(self.totals.fields()).collect());
        self.reading = TableOptions { numbers, ..self.reading.resolve(run)? };
        self.totals.load();
        Ok(())
    }

    fn describe(&self) -> Description {
        let measured = self.figures.0.iter().filter_map(|figure| {
            if let Figure::Of(_, field) = figure { Some(field) } else { None }
        });
        let named = self.by.iter().flatten().flatten().chain(measured).cloned();
        Description {
            // Text is a report or an export here.
            takes: InputForm::Table,
            fields: named.chain(self.totals.fields()).collect(),
            only_summarized: self.only_summarized(),
            reading: self.reading.clone(),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape> {
        if !self.merges_counts() && self.ranked.needs_counts() {
            return Err(Error::usage(
                "--min-count and --sort count do not apply to statistics; `then filter` chooses \
                 among the groups, and `then sort` puts them in order",
            ));
        }
        self.totals.output(&self.spec(), input, around)
    }

    fn reads(&self, _: &Wanted) -> Wanted {
        match (self.merges_counts(), &self.by) {
            (true, None) => Wanted::All,
            (true, Some(_)) => Wanted::if_present(&[FILE, COUNT]),
            (false, _) => Wanted::if_present(&[FILE]),
        }
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let mut stage = "summarize".to_owned();
        if !self.merges_counts() {
            let columns: Vec<_> =
                self.figures.0.iter().map(|figure| figure.column().name).collect();
            stage += &format!(" ({})", columns.join(", "));
        } else if self.by.is_none() {
            warn_of_weights(builder);
            if builder.input.fields.is_none() {
                builder.prepare(Work::ordered(Align::default()));
            }
        }
        self.totals.build(&stage, self.spec(), &self.reading, builder, around)
    }

    fn is_total(&self) -> bool {
        self.totals.is_total()
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        self.totals.outputs(&self.reading)
    }
}

impl Summarize {
    fn merges_counts(&self) -> bool {
        self.figures.0.is_empty()
    }

    /// The fields of its statistics of numbers, but for those that it also reads as text.
    fn only_summarized(&self) -> Vec<String> {
        let counted = self.figures.0.iter().filter_map(|figure| match figure {
            Figure::Of(Statistic::Distinct, field) => Some(field),
            _ => None,
        });
        let texts = self.by.iter().flatten().flatten().chain(counted).cloned();
        let texts = texts.chain(self.totals.fields()).chain([FILE.to_owned()]);
        let texts = Fields::from_iter(texts.map(Field::text));
        let numbers = self.figures.0.iter().filter_map(Figure::number);
        numbers.filter(|name| !texts.has(name)).map(String::from).collect()
    }

    fn spec(&self) -> AggregateSpec {
        if self.merges_counts() {
            return self.totals.spec(
                self.by.as_deref().map(<[_]>::concat),
                GroupSpec::merged_counts(self.ranked.ranking()),
            );
        }
        let by = Some(self.by.as_deref().map(<[_]>::concat).unwrap_or_default());
        let groups = GroupSpec {
            leaders: Some(self.ranked.ranking()).filter(|ranking| ranking.top.is_some()),
            any_currency: self.reading.any_currency,
            ..GroupSpec::statistics(self.figures.0.clone())
        };
        self.totals.spec(by, groups)
    }
}

/// Lets tables whose columns differ only in order have the same key.
#[derive(Default)]
struct Align(Aligner);

impl Task for Align {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        Ok(emit(Batch::Rows(self.0.align(batch.into_rows()?)))?)
    }
}

/// The statistics in the order of their options, which clap's derive cannot tell.
struct Figures(Vec<Figure>);

const COUNT: &str = "count";
const PERCENTILE: &str = "percentile";
const OF_FIELDS: [(&str, Statistic, &str); 7] = [
    ("sum", Statistic::Sum, "The exact sum"),
    ("mean", Statistic::Mean, "The mean"),
    ("min", Statistic::Min, "The least number, or the first time"),
    ("max", Statistic::Max, "The greatest number, or the last time"),
    ("stddev", Statistic::Stddev, "The standard deviation of the sample"),
    ("median", Statistic::Median, "The median"),
    ("distinct", Statistic::Distinct, "How many different values there are"),
];

fn percentile(text: &str) -> Result<Vec<Figure>, &'static str> {
    let in_range = |percent: &Decimal| (Decimal::from(0)..=Decimal::from(100)).contains(percent);
    let mut percent = None;
    let figure = |item: &str| {
        let field = match item.split_once(':') {
            Some((number, field)) => {
                percent = Decimal::parse(number.as_bytes()).filter(in_range);
                field
            }
            None => item,
        };
        Some(Figure::Of(Statistic::Percentile(percent.clone()?), field.to_owned()))
    };
    name_list(text)
        .ok()
        .and_then(|items| items.iter().map(String::as_str).map(figure).collect())
        .ok_or("write it as 95:FIELD, with a number from 0 to 100")
}

impl Args for Figures {
    fn augment_args(command: Command) -> Command {
        let option = |name: &'static str| {
            Arg::new(name).long(name).help_heading("Statistics").action(ArgAction::Append)
        };
        let of_fields = OF_FIELDS.map(|(name, statistic, help)| {
            let figures = move |fields: &str| {
                let figure = |field| Figure::Of(statistic.clone(), field);
                name_list(fields).map(|fields| Vec::from_iter(fields.into_iter().map(figure)))
            };
            option(name).value_name("FIELD,...").value_parser(figures).help(help)
        });
        command
            .arg(option(COUNT).action(ArgAction::SetTrue).help("The number of rows"))
            .args(of_fields)
            .arg(
                option(PERCENTILE)
                    .value_name("P:FIELD,...")
                    .value_parser(percentile)
                    .help("A percentile, interpolated linearly"),
            )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Figures {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut placed = Vec::new();
        if matches.get_flag(COUNT) {
            placed.extend(matches.index_of(COUNT).map(|index| (index, vec![Figure::Count])));
        }
        for name in OF_FIELDS.map(|(name, ..)| name).into_iter().chain([PERCENTILE]) {
            let figures = matches.get_many::<Vec<Figure>>(name).into_iter().flatten().cloned();
            placed.extend(matches.indices_of(name).into_iter().flatten().zip(figures));
        }
        placed.sort_by_key(|(index, _)| *index);
        Ok(Self(placed.into_iter().flat_map(|(_, figures)| figures).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|figures| *self = figures)
    }
}
