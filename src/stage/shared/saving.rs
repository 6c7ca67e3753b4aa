//! `--state`, and the options that go with it.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::aggregate::{
    AggregateSpec, ArrivalRules, Clock, Manifest, SameBytes, SameName, StateFolder, StatePlan,
    Timing,
};
use crate::base::{Error, Result, Shown};
use crate::source::{OutputKind, OwnOutput};
use crate::stage::Surroundings;
use crate::topology::Run;
use crate::tuple::{FILE, Flow, Shape, Units};

#[derive(Clone, Debug, clap::Args)]
pub struct Saving {
    /// Keep the totals in this folder, with a ledger of the files in them: add to them at every run,
    /// exactly once; over PATHs or `watch --keep`, read only what has changed
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,

    /// What a dropped file is that has a counted file's name and other bytes [default: it fails]
    #[arg(long, value_name = "WHAT", requires = "state")]
    same_name: Option<SameName>,

    /// What a dropped file is that has a counted file's bytes [default: under the same name it is
    /// skipped, and under another it fails]
    #[arg(long, value_name = "WHAT", requires = "state")]
    same_bytes: Option<SameBytes>,

    /// When the state was made, if it has been.
    #[arg(skip)]
    saved_since: Option<SystemTime>,
}

/// Whether the files of a stream stay where they are, so that a total of them follows what is there.
pub fn is_mirrored(input: &Shape) -> bool {
    input.units == Units::Files && !input.source.consumes
}

/// Whether they may also change, come and go while the run lasts.
pub fn is_followed(input: &Shape) -> bool {
    is_mirrored(input) && input.flow == Flow::Endless
}

impl Saving {
    pub fn load(&mut self) {
        self.saved_since = self.state.as_deref().and_then(StateFolder::created);
    }

    pub fn has_state(&self) -> bool {
        self.state.is_some()
    }

    /// Whether a total of this input is kept in a state, or in a ledger that lasts for the run.
    pub fn has_ledger(&self, input: &Shape) -> bool {
        self.has_state() || is_followed(input)
    }

    pub fn outputs(&self) -> impl Iterator<Item = OwnOutput> {
        self.state.iter().map(|path| OwnOutput::new("--state", OutputKind::Folder, path))
    }

    /// Checks the input, and adds what a state means for the `output` of its total.
    pub fn output(&self, input: &Shape, output: Shape, around: &Surroundings) -> Result<Shape> {
        // Frames are not read for --explain, so their source is not known.
        if !self.has_state() || around.dry {
            return Ok(output);
        }
        if !input.identified && !is_mirrored(input) {
            return Err(Error::usage(
                "--state needs input that it can recognise again: PATHs, `watch`, `kafka`, or `tail \
                 --offsets`. Standard input, `spout` and totals would be added again at every run",
            ));
        }
        let is_dropped = !is_mirrored(input) && !input.source.moves_to.is_empty();
        if !is_dropped && (self.same_name.is_some() || self.same_bytes.is_some()) {
            return Err(Error::usage(
                "--same-name and --same-bytes are for a drop folder: `watch` without --keep. Of \
                 files that stay where they are, each counts as it is now",
            ));
        }
        Ok(Shape { saved_since: self.saved_since.filter(|_| !is_mirrored(input)), ..output })
    }

    /// Checks the state of a total, if it has a ledger. `manifest` has the stage's own options and
    /// its windows.
    pub fn plan(
        &self,
        (manifest, spec): (Manifest, &AggregateSpec),
        (input, run): (&Shape, &Run),
        around: &Surroundings,
    ) -> Result<Option<StatePlan>> {
        if !self.has_ledger(input) || around.dry {
            return Ok(None);
        }
        let manifest = Manifest {
            job: Some(input.job.clone()),
            is_mirror: is_mirrored(input),
            columns: spec.groups.columns(&[]).map(|column| column.name).collect(),
            is_ranked: spec.groups.ranking.is_some(),
            ..manifest
        };
        let mut named = spec.by.iter().flatten().chain(spec.groups.fields.iter().map(|it| &it.0));
        let stages = input.job.iter().flat_map(|stage| stage.split("--lookup FILE"));
        let mut words =
            stages.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let figures_name_files = named.any(|name| name.eq_ignore_ascii_case(FILE))
            || words.any(|word| word.eq_ignore_ascii_case(FILE));
        let shown = self.state.iter().map(|path| Shown::path(path).to_string());
        let rules = ArrivalRules {
            same_name: self.same_name,
            same_bytes: self.same_bytes,
            figures_name_files,
            figures_number_files: figures_name_files && around.follows_piped_stages,
            windows_are_final: matches!(&spec.timing, Timing::Windowed(it) if it.are_final()),
            panes_follow_the_clock: matches!(
                &spec.timing,
                Timing::Windowed(windows) if matches!(windows.clock, Clock::Arrival)
            ),
            folder: shown.collect(),
        };
        let folder = self.state.as_ref().map(|path| StateFolder::check(path, &manifest));
        let source = (input, around.recipe.as_ref());
        Ok(Some(StatePlan::new((folder.transpose()?, manifest), rules, source, run)))
    }
}
