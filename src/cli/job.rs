//! Plans chains of stages, and runs them. A command line is one chain, and a topology file is
//! several.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use super::metrics::MetricsFile;
use super::options::{Explain, ProcessOptions};
use super::output::OutputStage;
use super::places::check_places;
use super::process::Process;
use super::{InputStage, ParsedStage};
use crate::aggregate::{ClusterRole, Recipe, ReportFolder};
use crate::base::{Error, Result};
use crate::frame;
use crate::plan::{Link, Parallelism, Plan, StepId, StepRequest};
use crate::source::{OutputKind, OwnOutput};
use crate::stage::{Stage, Surroundings};
use crate::sys::pipe;
use crate::topology::{Run, StageOrigin};
use crate::tuple::{Flow, TOTAL, Units};
use crate::write::{Format, Printer, Stdout, Style};

/// How a run went.
pub struct Outcome {
    pub error: Option<Error>,
    /// Whether input was lost, or units failed in a run that was to end by itself.
    pub has_failures: bool,
}

impl Outcome {
    /// The one place that decides exit codes.
    pub fn exit_code(&self) -> u8 {
        match self.error {
            None | Some(Error::Closed) => self.has_failures.into(),
            Some(Error::Failed(_)) => 1,
            Some(Error::Usage(_)) => 2,
            Some(Error::Stopped(_)) => 3,
        }
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self { error: Some(error), has_failures: false }
    }
}

/// One process's work, from its first planned stage to its exit.
pub struct Job {
    pub run: Arc<Run>,
    pub plan: Plan,
    /// What this process does towards the first total, if it is one of a cluster.
    pub cluster_role: Option<ClusterRole>,
    /// The topology file and line of the stages that are being added.
    pub place: Option<String>,
    options: ProcessOptions,
    outputs: Vec<OwnOutput>,
    /// That of the stages so far, unless a state among them must be sent every file.
    recipe: Option<Recipe>,
    reads_frames: bool,
    follows_piped_stages: bool,
    writes_frames: bool,
}

impl Job {
    /// `steps` are all that the job will have. `options` are any given apart from them.
    pub fn new<'a>(
        steps: impl Iterator<Item = &'a ParsedStage> + Clone,
        options: ProcessOptions,
    ) -> Result<Self> {
        let options = steps.clone().try_fold(options, |all, step| all.merge(&step.process))?;
        let file = |option, path| OwnOutput::new(option, OutputKind::File, path);
        let reports = |path| OwnOutput::new("--out", OutputKind::Reports, path);
        let mut outputs =
            Vec::from_iter(options.stats_file.clone().map(|path| file("--stats-file", path)));
        outputs.extend(options.metrics.clone().map(|path| file("--metrics", path)));
        for step in steps.clone() {
            outputs.extend(step.stage.outputs());
            outputs.extend(step.output.out.clone().map(reports));
        }
        if pipe::is_file(io::stdout()) {
            let path = std::fs::read_link("/proc/self/fd/1");
            outputs.extend(path.map(|path| file("standard output", path)));
        }
        let is_source = |step: &&ParsedStage| step.role.is_source() || !step.input.paths.is_empty();
        let has_one_source = steps.clone().filter(is_source).count() == 1;
        for (option, path) in steps.flat_map(|step| &step.option_paths) {
            if outputs.iter().all(|output| output.option != option) {
                OwnOutput::check_unwritten(&outputs, path)?;
            }
        }
        Ok(Self {
            run: options.new_run()?,
            plan: Plan::default(),
            cluster_role: None,
            place: None,
            options,
            outputs,
            recipe: has_one_source.then(Recipe::default),
            reads_frames: false,
            follows_piped_stages: false,
            writes_frames: false,
        })
    }

    /// Runs one chain, from its input to its output.
    pub fn run_chain(steps: Vec<ParsedStage>) -> Outcome {
        match Self::new(steps.iter(), ProcessOptions::default()) {
            Ok(job) => job.execute(|job| job.add_chain(steps, None, Vec::new(), true).map(drop)),
            Err(error) => error.into(),
        }
    }

    /// What holds for every stage.
    pub fn surroundings(&self) -> Surroundings {
        Surroundings {
            dry: self.options.explain.is_some(),
            outputs: self.outputs.clone(),
            recipe: self.recipe.clone(),
            follows_piped_stages: self.follows_piped_stages,
            ..Surroundings::default()
        }
    }

    /// Adds a chain that reads `inputs`, or with none its own input. `name` is for its last stage,
    /// whose output is written if the chain `is_leaf`. It gives that stage.
    pub fn add_chain(
        &mut self,
        steps: Vec<ParsedStage>,
        name: Option<&str>,
        mut inputs: Vec<Link>,
        is_leaf: bool,
    ) -> Result<StepId> {
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
            return Err(Error::usage("it has no stage"));
        };
        self.writes_frames |= is_leaf && last.output.forces_frames(last.role.is_source());
        check_places(&steps, inputs.is_empty(), is_leaf)?;
        let (last_name, output) = (last.name, OutputStage::after(last).named(name));
        if is_leaf && output.is_negotiated() && self.options.explain.is_none() {
            frame::promise_output();
        }
        if inputs.is_empty() && !first.role.is_source() {
            let input = if first.input.is_stdin() {
                InputStage::stdin(&first.input, &self.run, &self.surroundings())
            } else {
                let one_report = steps.iter().rev().find_map(|step| step.stage.one_report());
                InputStage::paths(&first.input, &last.output, one_report, &self.surroundings())
            };
            let input = input.map_err(|error| error.within(first.name))?;
            inputs.push(self.add_input(first.name, input)?);
        }

        let step = self.add_stages(steps, name, inputs, is_leaf)?;
        if is_leaf {
            self.add_output(last_name, output, self.plan.link(step))?;
        }
        Ok(step)
    }

    /// Adds the input of the stage `first`.
    pub fn add_input(&mut self, first: &str, input: InputStage) -> Result<Link> {
        self.reads_frames |= input.reads_frames;
        let step = self.plan.add(self.request(first, StageOrigin::Input, Box::new(input)))?;
        let link = self.plan.link(step);
        self.follows_piped_stages |= !link.shape.job.is_empty();
        Ok(link)
    }

    /// Adds the stages alone, without the ends, and gives the last.
    pub fn add_stages(
        &mut self,
        steps: Vec<ParsedStage>,
        name: Option<&str>,
        mut links: Vec<Link>,
        is_leaf: bool,
    ) -> Result<StepId> {
        let output = steps.last().map(|last| &last.output).filter(|_| is_leaf);
        let is_one_document = output.is_some_and(|it| it.is_whole_document() && it.out.is_none());
        let mut steps = steps.into_iter().peekable();
        while let Some(mut step) = steps.next() {
            let is_last = steps.peek().is_none();
            let name = name.filter(|_| is_last).unwrap_or(step.name);
            self.add_to_recipe(&mut step, &links);
            let around =
                Surroundings { is_one_document, ..self.surroundings_of(&step, is_last && is_leaf) };
            step.stage.load(&self.run).map_err(|error| error.within(name))?;
            for link in &mut links {
                link.grouping = link.grouping.take().or_else(|| step.grouping.clone());
            }
            let request = self.request(name, StageOrigin::Named, step.stage);
            let added = self.plan.add(StepRequest {
                wording: step.wording.job,
                parallelism: step.parallelism,
                around,
                links,
                ..request
            })?;
            if is_last {
                return Ok(added);
            }
            links = vec![self.plan.link(added)];
        }
        Err(Error::usage("it has no stage"))
    }

    /// Adds the output of the stage `last`, if that has any.
    pub fn add_output(&mut self, last: &str, output: OutputStage, link: Link) -> Result<()> {
        if link.shape.has_output() {
            let request = self.request(last, StageOrigin::Output, Box::new(output));
            self.plan.add(StepRequest { links: vec![link], ..request })?;
        } else if output.is_negotiated() {
            frame::cancel_output();
        }
        Ok(())
    }

    /// A source can pass over files only for a state that alone gets them, and gets each by itself.
    fn add_to_recipe(&mut self, step: &mut ParsedStage, inputs: &[Link]) {
        let is_branched = inputs.iter().any(|link| link.shape.branched);
        self.recipe.take_if(|_| is_branched || self.reads_frames || step.stage.needs_every_file());
        if let Some(recipe) = &mut self.recipe {
            recipe.words.append(&mut step.wording.recipe.words);
            recipe.files.append(&mut step.wording.recipe.files);
        }
    }

    fn request(&self, written_as: &str, origin: StageOrigin, stage: Box<dyn Stage>) -> StepRequest {
        StepRequest {
            stage,
            origin,
            written_as: written_as.to_owned(),
            wording: None,
            place: self.place.clone(),
            parallelism: Parallelism::default(),
            around: self.surroundings(),
            links: Vec::new(),
        }
    }

    fn surroundings_of(&mut self, step: &ParsedStage, last: bool) -> Surroundings {
        let preview = last
            && step.role.is_source()
            && step.output.first_given().is_none()
            && io::stdout().is_terminal();
        if preview && self.options.explain.is_none() {
            self.run.warn(format_args!(
                "{}: this is a preview, and consumes nothing; add a stage, as in `then count`, or \
                 --to",
                step.name
            ));
        }
        let cluster_role = self.cluster_role.take_if(|_| step.stage.is_total());
        let redrawn = last && step.output.redraws();
        let extension = step.output.to.unwrap_or(Format::Csv).extension();
        let total_report =
            step.output.out.as_ref().map(|out| out.join(TOTAL).with_extension(extension));
        let style = || format!("{:?}", step.output);
        let reports = step.output.out.clone().map(|path| ReportFolder { path, style: style() });
        let around = self.surroundings();
        Surroundings { last, preview, redrawn, total_report, reports, cluster_role, ..around }
    }

    /// Has `plan` add the stages, then explains or runs them, and cleans up.
    pub fn execute(mut self, plan: impl FnOnce(&mut Self) -> Result<()>) -> Outcome {
        let planned = plan(&mut self);
        let (run, writes_frames) = (self.run.clone(), self.writes_frames);
        let is_endless = self.plan.sources().any(|source| source.flow == Flow::Endless);
        let metrics = self.options.metrics.clone().filter(|_| self.options.explain.is_none());
        let metrics = metrics.map(|path| MetricsFile::new(path, run.clone()));
        let error = planned.and_then(|()| self.explain_or_run(metrics.as_ref())).err();
        if error.as_ref().is_some_and(|error| *error != Error::Closed) {
            frame::cut_short(writes_frames);
        }
        run.exit(error.as_ref());
        let has_failures = run.failures() > 0 && !is_endless || run.has_lost_input();
        let outcome = Outcome { error, has_failures };
        metrics.into_iter().for_each(|metrics| metrics.finish(outcome.exit_code()));
        outcome
    }

    fn explain_or_run(self, metrics: Option<&MetricsFile>) -> Result<()> {
        // Input that a later run can read again is not worth draining.
        let is_saved = self.reads_frames && pipe::is_file(io::stdin());
        let drains = !is_saved
            && self.plan.sources().any(|shape| {
                shape.source.acked || shape.source.consumes || shape.flow == Flow::Endless
            });
        let are_files = self.plan.sources().all(|source| source.units == Units::Files);
        let graph = self.plan.build(&self.run)?;
        match self.options.explain {
            Some(Explain::Dot) => Stdout::write(graph.explain_as_dot().as_bytes()),
            Some(Explain::Table) => {
                Stdout::write(&Printer::print(Style::new(Format::Table), &graph.explain()))
            }
            None => {
                let engine = graph.wire(&self.run)?;
                let noun = if are_files { "file" } else { "unit" };
                let process =
                    Process { run: self.run, stats: engine.stats(), options: self.options, noun };
                process.start(drains, !self.reads_frames)?;
                metrics.map_or(Ok(()), |metrics| metrics.start(engine.stats()))?;
                engine.run()
            }
        }
    }
}
