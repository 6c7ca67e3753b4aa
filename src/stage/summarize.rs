//! `summarize`: merges counts, or describes groups with statistics.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::Stage;
use super::shared::{Ranked, Totals, provide};
use crate::aggregate::{self, AggregateSpec, Counts, Figure, Groups, Statistic};
use crate::read::table::{self, Reading};
use crate::topology::{Emit, Plan, Task, Work};
use crate::tuple::number::Decimal;
use crate::tuple::{Batch, Content, Error, Fault, LINE, Result, Unit};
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
  tuplekit summarize --by city --count --mean age --percentile 95:age people.csv"
)]
pub struct Summarize {
    /// The fields of the key [default: all but count; with statistics, none]
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    by: Option<Vec<String>>,

    #[command(flatten)]
    figures: Figures,

    #[command(flatten)]
    ranked: Ranked,

    #[command(flatten)]
    totals: Totals,

    #[command(flatten)]
    reading: Reading,
}

impl Stage for Summarize {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let (reading, figures) = (self.reading.resolve(plan.run)?, &self.figures.0);
        let measured = figures.iter().filter_map(|figure| {
            if let Figure::Of(_, field) = figure { Some(field) } else { None }
        });
        let named: Vec<_> =
            self.by.iter().flatten().chain(measured).cloned().chain(self.totals.fields()).collect();
        let numbers = figures.iter().filter_map(Figure::number).chain([COUNT]).map(String::from);
        let reading =
            Reading { numbers: Some(numbers.chain(self.totals.fields()).collect()), ..reading };
        // Text is a report or an export here, even where no field is named.
        if plan.input()?.content == Content::Text && !named.iter().any(|name| name == LINE) {
            plan.imply("scheme", |plan| table::plan(plan, &reading, &reading.select))?;
            provide(plan, &named, &Reading::default(), None)?;
        } else {
            provide(plan, &named, &reading, None)?;
        }
        if figures.is_empty() {
            self.merge_counts(plan, &reading)
        } else {
            self.describe(plan, &reading)
        }
    }

    fn is_total(&self) -> bool {
        self.totals.is_total()
    }

    fn outputs(&self) -> Vec<(&'static str, PathBuf)> {
        self.totals.outputs(&self.reading)
    }
}

impl Summarize {
    fn merge_counts(&self, plan: &mut Plan, reading: &Reading) -> Result<()> {
        let input = plan.input()?;
        if self.by.is_none() && input.fields.is_none() {
            plan.prepare(Work::ordered(Align::default()), input)?;
        }
        let spec = self.totals.spec(
            plan,
            self.by.clone(),
            &self.ranked,
            reading,
            "summarize".to_owned(),
        )?;
        aggregate::plan(
            plan,
            AggregateSpec { merges_results: true, ..spec },
            Counts::new(self.ranked.ranking(), true),
        )
    }

    fn describe(&self, plan: &mut Plan, reading: &Reading) -> Result<()> {
        let figures = &self.figures.0;
        if self.ranked.needs_counts() {
            return Err(Error::usage(
                "--top, --min-count and --sort count do not apply to statistics; `then filter` can \
                 choose among the groups",
            ));
        }
        if self.totals.state.is_some() && figures.iter().any(Figure::keeps_values) {
            return Err(Error::usage(
                "--state cannot keep --median, --percentile or --distinct, which need every value",
            ));
        }
        let columns: Vec<_> = figures.iter().map(|figure| figure.column().name).collect();
        let shaped_by = format!("summarize ({})", columns.join(", "));
        let spec = self.totals.spec(
            plan,
            Some(self.by.clone().unwrap_or_default()),
            &self.ranked,
            reading,
            shaped_by,
        )?;
        aggregate::plan(plan, spec, Groups::new(figures.clone()))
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
    ("min", Statistic::Min, "The least value"),
    ("max", Statistic::Max, "The greatest value"),
    ("stddev", Statistic::Stddev, "The standard deviation of the sample"),
    ("median", Statistic::Median, "The median; holds the values in memory"),
    ("distinct", Statistic::Distinct, "How many different values there are; holds them in memory"),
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
    text.split(',')
        .map(figure)
        .collect::<Option<_>>()
        .ok_or("write it as 95:FIELD, with a number from 0 to 100")
}

impl Args for Figures {
    fn augment_args(command: Command) -> Command {
        let option = |name: &'static str| {
            Arg::new(name).long(name).help_heading("Statistics").action(ArgAction::Append)
        };
        let of_fields = OF_FIELDS.map(|(name, statistic, help)| {
            let figures = move |fields: &str| {
                Ok::<Vec<_>, String>(
                    fields
                        .split(',')
                        .map(|field| Figure::Of(statistic.clone(), field.to_owned()))
                        .collect(),
                )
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
                    .help("A percentile, interpolated linearly; holds the values in memory"),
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
