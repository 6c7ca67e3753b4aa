//! The options that `count` and `summarize` have in common.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::first_times::CheckFirstTime;
use super::rejects;
use crate::aggregate::{AggregateSpec, Clock, LeftOut, Part, Ranking, Sort, State, Windows};
use crate::read::BadRows;
use crate::read::table::Reading;
use crate::source::{OutputKind, OwnOutput};
use crate::stage::Setting;
use crate::topology::{StageBuilder, Work};
use crate::tuple::time::TimeFormat;
use crate::tuple::{Error, Flow, Result, Shape, Units, quantity};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Choosing counts")]
pub struct Ranked {
    /// Show only the N highest counts of each file, or of the total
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

    /// Whether it asks for anything but the order of keys, which groups have anyway.
    pub fn needs_counts(&self) -> bool {
        self.top.is_some() || self.min_count.is_some() || self.sort == Some(Sort::Count)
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

    /// Give a result for each window of time: 1m, or 1m/10s for one that slides by 10s
    #[arg(long, value_name = "SIZE[/SLIDE]", value_parser = window)]
    window: Option<(Duration, Duration)>,

    /// The field with each row's time, as epoch seconds, RFC 3339 or a date [default: when it is read]
    #[arg(long, value_name = "FIELD", requires = "window")]
    time: Option<String>,

    /// The format of --time: a strftime format, epoch-ms, epoch-us or epoch-ns
    #[arg(long, value_name = "FORMAT", requires = "time")]
    time_format: Option<TimeFormat>,

    /// How long after its end, in the rows' own time, a window stays open [default: 0s]
    #[arg(long, value_name = "DURATION", value_parser = quantity::duration, requires = "time")]
    lag: Option<Duration>,

    /// Keep the totals in this folder, and add to them at every run, exactly once
    #[arg(long, value_name = "DIR")]
    pub state: Option<PathBuf>,

    /// When the state was made, if it has been.
    #[arg(skip)]
    saved_since: Option<SystemTime>,
}

fn window(text: &str) -> Result<(Duration, Duration), &'static str> {
    let (size, slide) = text.split_once('/').unwrap_or((text, text));
    let (size, slide) = (quantity::period(size)?, quantity::period(slide)?);
    if slide <= size {
        Ok((size, slide))
    } else {
        Err("a window cannot slide by more than its size")
    }
}

impl Totals {
    pub fn load(&mut self) {
        self.saved_since = self.state.as_deref().and_then(State::created);
    }

    pub fn is_total(&self) -> bool {
        self.total || self.every.is_some() || self.window.is_some() || self.state.is_some()
    }

    /// The fields that it names.
    pub fn fields(&self) -> impl Iterator<Item = String> {
        self.time.iter().cloned()
    }

    pub fn outputs(&self, reading: &Reading) -> Vec<OwnOutput> {
        let state =
            self.state.iter().map(|path| OwnOutput::new("--state", OutputKind::Folder, path));
        rejects(reading).into_iter().chain(state).collect()
    }

    /// `shaped_by` is the stage and its options, as far as they decide what a state would hold.
    pub fn spec(
        &self,
        input: &Shape,
        by: Option<Vec<String>>,
        ranked: &Ranked,
        mut shaped_by: String,
    ) -> AggregateSpec {
        if let Some(by) = by.as_ref().filter(|by| !by.is_empty()) {
            shaped_by += &format!(" --by {}", by.join(","));
        }
        let windows = self.window.map(|(size, slide)| {
            let (size, slide) = (size.as_millis() as i64, slide.as_millis() as i64);
            shaped_by += &format!(" --window {size}ms/{slide}ms");
            let clock = self.time.clone().map_or(Clock::Arrival, |field| {
                shaped_by += &format!(" --time {field}");
                Clock::Event {
                    field,
                    format: self.time_format.clone(),
                    lag: self.lag.unwrap_or_default(),
                }
            });
            Windows { size, slide, clock }
        });
        let is_periodic = self.every.is_some() || windows.is_some();
        AggregateSpec {
            by,
            merges_results: false,
            total: self.is_total(),
            shows_leaders: ranked.top.is_some(),
            as_it_goes: is_periodic && input.units == Units::Stream,
            every: self.every,
            windows,
            state: self.state.clone().map(|folder| (folder, shaped_by)),
        }
    }

    /// Checks that an aggregate can work where it stands, and gives the shape of its results.
    pub fn output(
        &self,
        spec: &AggregateSpec,
        seed: &impl Part,
        input: &Shape,
        setting: &Setting,
    ) -> Result<Shape> {
        let output = spec.output(seed, input, setting.redrawn)?;
        if self.state.is_some() && !setting.last {
            return Err(Error::usage(
                "--state belongs on the last stage: the save is what acks a unit",
            ));
        }
        // Frames are not read for --explain, so their identities are not known.
        if self.state.is_some() && !input.identified && !setting.dry {
            return Err(Error::usage(
                "--state needs input that it can recognise after a crash: `watch` without --keep, \
                 or `kafka`. PATHs, standard input, `spout` and totals would be added again at \
                 every run",
            ));
        }
        if setting.cluster_role.is_some() && spec.reports_as_it_goes() {
            return Err(Error::usage(
                "--every and --window follow time in one process, and cannot run on a cluster",
            ));
        }
        Ok(Shape { saved_since: self.saved_since, ..output })
    }

    pub fn build(
        spec: AggregateSpec,
        seed: impl Part,
        reading: &Reading,
        builder: &mut StageBuilder,
        setting: &Setting,
    ) -> Result<()> {
        let state = spec.state.as_ref().filter(|_| !setting.dry);
        let state = state.map(|(folder, options)| State::check(folder, options)).transpose()?;
        let waits_for_the_end = !spec.is_per_file(builder.input) && !spec.reports_as_it_goes();
        if builder.input.flow == Flow::Endless && waits_for_the_end && !setting.dry {
            builder.run.note(format_args!(
                "{}: the total will be printed when the source stops; --every or --window print \
                 as it goes",
                builder.stage_name()
            ));
        }
        if let Some(Windows { clock: Clock::Event { field, format: None, .. }, .. }) = &spec.windows
        {
            builder.prepare(Work::parallel(CheckFirstTime::new(field)));
        }
        let left_out = LeftOut {
            bad: reading.bad_rows(builder),
            late: BadRows::late(builder, reading.rejects.clone()),
        };
        spec.build(builder, seed, left_out, state, setting.cluster_role.clone())
    }
}
