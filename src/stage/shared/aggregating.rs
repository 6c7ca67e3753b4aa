//! The options that `count` and `summarize` have in common.

use std::time::Duration;

use jiff::tz::TimeZone;

use super::{Saving, is_mirrored, rejects};
use crate::aggregate::{
    AggregateSpec, Clock, GroupSpec, Lag, Manifest, Ranking, Sort, Timing, WindowLength, Windows,
};
use crate::base::{Error, Result};
use crate::sink::SkipReported;
use crate::source::OwnOutput;
use crate::stage::Surroundings;
use crate::table::TableOptions;
use crate::topology::StageBuilder;
use crate::tuple::{Flow, ResultMode, Shape, Units};
use crate::value::quantity;
use crate::value::time::TimeFormat;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Choosing counts")]
pub struct Ranked {
    /// Show only the N highest counts of each file, or of the total; of statistics, the groups with
    /// the highest first figure
    #[arg(long, value_name = "N", value_parser = quantity::positive)]
    top: Option<usize>,

    /// Show only counts of at least N
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,

    /// The order of the rows [default: count for counts, else key]
    #[arg(long, value_name = "ORDER")]
    sort: Option<Sort>,
}

impl Ranked {
    pub fn ranking(&self) -> Ranking {
        Ranking {
            top: self.top,
            min_count: self.min_count.unwrap_or(0),
            sort: self.sort.unwrap_or_default(),
        }
    }

    /// Whether it asks for what only counts have.
    pub fn needs_counts(&self) -> bool {
        self.min_count.is_some() || self.sort == Some(Sort::Count)
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Totals and windows")]
pub struct Totals {
    /// Give one result for the whole input, instead of one for each file
    #[arg(long)]
    total: bool,

    /// Print running totals this often: the keys that changed, or with --top the leaders
    #[arg(long, value_name = "DURATION", value_parser = quantity::period)]
    #[arg(conflicts_with = "window")]
    every: Option<Duration>,

    /// Give a result for each window of time: 1m, 1d, 1w, 1mo; or 1m/10s for one that slides by 10s
    #[arg(long, value_name = "SIZE[/SLIDE]")]
    window: Option<WindowLength>,

    /// The zone of the windows, of their times with no offset, and of abbreviations such as CET: for
    /// example Europe/Berlin [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = zone)]
    tz: Option<TimeZone>,

    /// The field with each row's time, as epoch seconds, RFC 3339 or a date [default: when it is read]
    #[arg(long, value_name = "FIELD", requires = "window")]
    time: Option<String>,

    /// The format of --time: a strftime format, excel, epoch-ms, epoch-us or epoch-ns
    #[arg(long, value_name = "FORMAT", requires = "time")]
    time_format: Option<TimeFormat>,

    /// How long after its end, in the rows' own time, a window is first written; or `end`, for
    /// when the input ends [default: 0s]
    #[arg(long, value_name = "DURATION", requires = "time")]
    lag: Option<Lag>,

    /// How long, by the clock, a closed window is kept for late rows; 0s makes windows final.
    /// A --state of files, or `watch --keep`, keeps them all and takes only 0s
    /// [default: 7d, or 100 windows if that is longer]
    #[arg(long, value_name = "DURATION", value_parser = quantity::duration, requires = "window")]
    forget: Option<Duration>,

    #[command(flatten)]
    saving: Saving,
}

fn zone(name: &str) -> Result<TimeZone, &'static str> {
    TimeZone::get(name)
        .map_err(|_| "it is no zone that this system knows; write one like Europe/Berlin")
}

impl Totals {
    /// Notes when the state was created, if there is one already.
    pub fn load(&mut self) {
        self.saving.load();
    }

    /// Whether results span files: `--every`, `--window` and `--state` each imply `--total`.
    pub fn is_total(&self) -> bool {
        self.total || self.every.is_some() || self.window.is_some() || self.saving.has_state()
    }

    /// The fields that it names.
    pub fn fields(&self) -> impl Iterator<Item = String> {
        self.time.iter().cloned()
    }

    /// The rejects and the state, which no source may take as input.
    pub fn outputs(&self, reading: &TableOptions) -> Vec<OwnOutput> {
        rejects(reading).into_iter().chain(self.saving.outputs()).collect()
    }

    pub fn spec(&self, by: Option<Vec<String>>, groups: GroupSpec) -> AggregateSpec {
        let clock = self.time.clone().map_or(Clock::Arrival, |field| Clock::Event {
            field,
            format: self.time_format.clone().unwrap_or_default(),
            lag: self.lag,
        });
        let timing = match self.window {
            Some(length) => Timing::Windowed(Windows::new(length, clock, self.tz.clone())),
            None if self.every.is_some() || self.saving.has_state() => Timing::Running(self.every),
            None if self.total => Timing::AtEnd,
            None => Timing::EachFile,
        };
        let zone = self.tz.clone().unwrap_or(TimeZone::UTC);
        AggregateSpec::new(by, GroupSpec { zone, ..groups }, timing)
    }

    /// The windows, as the input and the output make them.
    fn fit(&self, windows: &Windows, input: &Shape, around: &Surroundings) -> Windows {
        let mut windows = windows.clone();
        windows.forget = self.forget;
        windows.are_kept_by_a_ledger = self.saving.has_ledger(input) && input.units == Units::Files;
        // A document that is written once, at the end, is to have each window once.
        if let Clock::Event { lag, .. } = &mut windows.clock
            && around.is_one_document
            && input.flow != Flow::Finite
        {
            *lag = Some(Lag::UntilInputEnds);
        }
        windows
    }

    /// The stage and its options, as far as they decide what a state holds. A state keeps this text.
    fn shaping(&self, stage: &str, spec: &AggregateSpec) -> String {
        let options = [
            ("by", spec.by.as_ref().filter(|by| !by.is_empty()).map(|by| by.join(","))),
            ("window", self.window.map(|length| length.to_string())),
            ("time", self.time.clone()),
            ("tz", self.tz.as_ref().and_then(TimeZone::iana_name).map(String::from)),
        ];
        let given =
            options.into_iter().filter_map(|(name, value)| Some(format!(" --{name} {}", value?)));
        given.fold(stage.to_owned(), |all, option| all + &option)
    }

    /// Checks that an aggregate can work where it stands, and gives the shape of its results.
    pub fn output(
        &self,
        spec: &AggregateSpec,
        input: &Shape,
        around: &Surroundings,
    ) -> Result<Shape> {
        let takes_times = spec.groups.fields.iter().any(|(_, needs)| needs.takes_times());
        if self.tz.is_some() && self.window.is_none() && !takes_times {
            return Err(Error::usage("--tz needs --window, or --min or --max of times"));
        }
        let mut output = spec.output(input, around.redrawn)?;
        if let Timing::Windowed(windows) = &spec.timing {
            let windows = self.fit(windows, input, around);
            if windows.are_kept_by_a_ledger && self.forget.is_some_and(|time| !time.is_zero()) {
                return Err(Error::usage(
                    "a state of files keeps every window, so --forget can only be 0s, which makes \
                     them final",
                ));
            }
            if !windows.are_final() && !windows.wait_for_the_end(input.flow) {
                output.running = ResultMode::Amended;
            }
            output.results.lacks_closed =
                self.saving.has_state() && windows.may_close(input) && !windows.are_final();
            let could_be_saved = input.source.consumes && input.identified;
            output.partial_windows =
                self.time.is_some() && could_be_saved && !self.saving.has_state();
        }
        if around.cluster_role.is_some() && spec.reports_as_it_goes() {
            return Err(Error::usage(
                "--every and --window follow time in one process, and cannot run on a cluster",
            ));
        }
        // A mirror's one result is that of --total.
        let is_final = is_mirrored(input) && matches!(spec.timing, Timing::Running(None));
        let running = if is_final { ResultMode::Final } else { output.running };
        self.saving.output(input, Shape { running, ..output }, around)
    }

    /// `stage` is its name, with any options of its own that decide what a state holds.
    pub fn build(
        &self,
        stage: &str,
        mut spec: AggregateSpec,
        reading: &TableOptions,
        builder: &mut StageBuilder,
        around: &Surroundings,
    ) -> Result<()> {
        if let Some(report) = around.total_report.as_ref().filter(|_| !self.saving.has_state())
            && builder.output.running == ResultMode::Snapshots
        {
            SkipReported::prepare(report, builder)?;
        }
        let waits_for_the_end = !spec.is_per_unit(builder.input) && !spec.reports_as_it_goes();
        if builder.input.flow == Flow::Endless && waits_for_the_end && !around.dry {
            builder.run.note(format_args!(
                "{}: the total will be printed when the source stops; --every or --window print \
                 as it goes",
                builder.stage_name()
            ));
        }
        if let Timing::Windowed(windows) = &mut spec.timing {
            *windows = self.fit(windows, builder.input, around);
        }
        let manifest = Manifest {
            options: self.shaping(stage, &spec),
            window: self.window.map(|length| length.to_string()),
            zone: self.tz.as_ref().and_then(TimeZone::iana_name).map(String::from),
            ..Manifest::default()
        };
        let state = self
            .is_total()
            .then(|| self.saving.plan((manifest, &spec), (builder.input, builder.run), around));
        let state = state.transpose()?.flatten();
        // A mirror with one result gives that of --total, and so may go to disk as that does.
        let has_one_result = matches!(spec.timing, Timing::AtEnd | Timing::Running(None));
        if state.is_some() && has_one_result && is_mirrored(builder.input) {
            spec = AggregateSpec::new(spec.by, (*spec.groups).clone(), Timing::AtEnd);
            spec.timing = Timing::Running(None);
        }
        let bad_rows = reading.bad_rows(builder);
        spec.build(
            builder,
            builder.input,
            (bad_rows, state),
            around.cluster_role.clone(),
            around.reports.clone(),
        )
    }
}
