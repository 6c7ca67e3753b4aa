//! Builds a graph from chains of steps, and runs it. A command line is one chain, and a topology
//! file is several.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use super::options::{Explain, InputOptions, OutputOptions, ProcessOptions};
use super::process::Process;
use super::{ParsedStage, ends};
use crate::frame;
use crate::sys::pipe;
use crate::topology::{Graph, Parallelism, Plan, Port, Run, Setting, Share, Source};
use crate::tuple::{Error, Flow, Result, Shape, Units};
use crate::write::{Format, Printer, Stdout, Style};

/// How a run went.
pub struct Outcome {
    pub error: Option<Error>,
    /// Whether units failed, in a run that was to end by itself.
    pub has_failures: bool,
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self { error: Some(error), has_failures: false }
    }
}

pub struct Job {
    pub run: Arc<Run>,
    pub graph: Graph,
    /// What this process does towards the first total, if it is one of a cluster.
    pub share: Option<Share>,
    options: ProcessOptions,
    /// All that the process writes, so that no source reads it.
    outputs: Vec<(&'static str, PathBuf)>,
    sources: Vec<Shape>,
    reads_frames: bool,
    writes_frames: bool,
}

impl Job {
    /// `steps` are all that the job will have. `options` are any given apart from them.
    pub fn new<'a>(
        steps: impl Iterator<Item = &'a ParsedStage> + Clone,
        options: ProcessOptions,
    ) -> Result<Self> {
        let options = steps.clone().try_fold(options, |all, step| all.merge(&step.process))?;
        let mut outputs =
            Vec::from_iter(options.stats_file.clone().map(|path| ("--stats-file", path)));
        for step in steps {
            outputs.extend(step.stage.outputs());
            outputs.extend(step.output.out.clone().map(|path| ("--out", path)));
        }
        if pipe::is_file(io::stdout()) {
            outputs.extend(
                std::fs::read_link("/proc/self/fd/1").map(|path| ("standard output", path)),
            );
        }
        let (run, graph) = (options.new_run()?, Graph::default());
        Ok(Self {
            run,
            graph,
            share: None,
            options,
            outputs,
            sources: Vec::new(),
            reads_frames: false,
            writes_frames: false,
        })
    }

    /// Runs one chain, from its input to its output.
    pub fn run_chain(steps: &[ParsedStage]) -> Outcome {
        match Self::new(steps.iter(), ProcessOptions::default()) {
            Ok(job) => job.execute(|job| job.add_chain(steps, None, Vec::new(), true).map(drop)),
            Err(error) => error.into(),
        }
    }

    /// What holds for every stage.
    pub fn setting(&self) -> Setting {
        Setting {
            dry: self.options.explain.is_some(),
            outputs: self.outputs.clone(),
            ..Setting::default()
        }
    }

    fn plan(
        &mut self,
        name: &str,
        setting: Setting,
        parallelism: Parallelism,
        inputs: Vec<Port>,
    ) -> Plan<'_> {
        Plan::new(&mut self.graph, &self.run, setting, name, parallelism, inputs)
    }

    /// Adds an input that the caller has made itself.
    pub fn add_source(
        &mut self,
        stage: &str,
        source: impl Source + 'static,
        shape: Shape,
    ) -> Result<Port> {
        self.sources.push(shape.clone());
        let mut plan = self
            .plan("input", self.setting(), Parallelism::default(), Vec::new())
            .speaking_for(stage);
        plan.source(source, shape).and_then(|()| plan.finish())
    }

    /// Adds a chain that reads `inputs`, or with none its own input. `name` is for its last stage.
    /// It gives the chain's output, which is written if the chain `is_leaf`.
    pub fn add_chain(
        &mut self,
        steps: &[ParsedStage],
        name: Option<&str>,
        mut inputs: Vec<Port>,
        is_leaf: bool,
    ) -> Result<Port> {
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
            return Err(Error::usage("it has no stage"));
        };
        self.writes_frames |= is_leaf && last.output.forces_frames(last.is_source);
        check_places(steps, inputs.is_empty(), is_leaf)?;
        if inputs.is_empty() && !first.is_source {
            let is_total = steps.iter().any(|step| step.stage.is_total());
            let input = self.add_input(first, &last.output, is_total);
            inputs.push(input.map_err(|error| error.within(first.name))?);
        }
        let mut port = self.add_stages(steps, name, inputs, is_leaf)?;
        port.grouping = None;
        if is_leaf {
            self.add_output(last, port.clone())?;
        }
        Ok(port)
    }

    /// Adds the stages alone, without the ends.
    pub fn add_stages(
        &mut self,
        steps: &[ParsedStage],
        name: Option<&str>,
        mut inputs: Vec<Port>,
        is_leaf: bool,
    ) -> Result<Port> {
        for (index, step) in steps.iter().enumerate() {
            let (is_last, output) = (index + 1 == steps.len(), &step.output);
            let last = is_last && is_leaf;
            let preview = last
                && step.is_source
                && output.first_given().is_none()
                && io::stdout().is_terminal();
            if preview && self.options.explain.is_none() {
                self.run.warn(format_args!(
                    "{}: this is a preview, and consumes nothing; add a stage, as in `then count`, \
                     or --to",
                    step.name
                ));
            }
            for port in &mut inputs {
                port.grouping = port.grouping.take().or_else(|| step.grouping.clone());
            }
            let share = self.share.take_if(|_| step.stage.is_total());
            let name = name.filter(|_| is_last).unwrap_or(step.name);
            let setting = Setting {
                last,
                preview,
                redrawn: last && output.redraws(),
                share,
                ..self.setting()
            };
            let mut plan = self.plan(name, setting, step.parallelism, inputs);
            let port = step
                .stage
                .plan(&mut plan)
                .and_then(|()| plan.finish())
                .map_err(|error| error.within(name))?;
            self.sources.extend(step.is_source.then(|| port.shape.clone()));
            inputs = vec![port];
        }
        inputs.pop().ok_or_else(|| Error::usage("it has no stage"))
    }

    fn add_input(
        &mut self,
        first: &ParsedStage,
        output: &OutputOptions,
        is_total: bool,
    ) -> Result<Port> {
        let mut plan = self
            .plan("input", self.setting(), Parallelism::default(), Vec::new())
            .speaking_for(first.name);
        let reads_frames = ends::plan_input(&mut plan, &first.input, output, is_total)?;
        let port = plan.finish()?;
        self.reads_frames |= reads_frames;
        self.sources.push(port.shape.clone());
        Ok(port)
    }

    pub fn add_output(&mut self, last: &ParsedStage, port: Port) -> Result<()> {
        if port.shape.fields.as_ref().is_some_and(|fields| fields.is_empty()) {
            return Ok(());
        }
        let plan = self.plan("output", self.setting(), Parallelism::default(), vec![port]);
        ends::plan_output(plan, &last.output, last.is_source)
            .map_err(|error| error.within(last.name))
    }

    /// Has `build` add to the graph, then explains or runs it, and cleans up.
    pub fn execute(mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Outcome {
        let built = build(&mut self);
        let (run, writes_frames) = (self.run.clone(), self.writes_frames);
        let is_endless = self.sources.iter().any(|source| source.flow == Flow::Endless);
        let error = built.and_then(|()| self.explain_or_run()).err();
        if error.as_ref().is_some_and(|error| *error != Error::Closed) {
            frame::cut_short(writes_frames);
        }
        run.exit(error.as_ref());
        Outcome { error, has_failures: run.failures() > 0 && !is_endless }
    }

    fn explain_or_run(self) -> Result<()> {
        match self.options.explain {
            Some(Explain::Dot) => Stdout::write(self.graph.explain_as_dot().as_bytes()),
            Some(Explain::Table) => {
                Stdout::write(&Printer::print(Style::new(Format::Table), &self.graph.explain()))
            }
            None => {
                let engine = self.graph.wire(&self.run)?;
                // Input that a later run can read again is not worth draining.
                let is_saved = self.reads_frames && pipe::is_file(io::stdin());
                let drains = !is_saved
                    && self.sources.iter().any(|source| {
                        source.acked || source.consumes || source.flow == Flow::Endless
                    });
                let noun = if self.sources.iter().all(|source| source.units == Units::Files) {
                    "file"
                } else {
                    "unit"
                };
                let process =
                    Process { run: self.run, stats: engine.stats(), options: self.options, noun };
                process.start(drains, !self.reads_frames)?;
                engine.run()
            }
        }
    }
}

/// Checks that each stage, and each option, is where it can work.
fn check_places(steps: &[ParsedStage], is_root: bool, is_leaf: bool) -> Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let misplaced_output =
            step.output.first_given().filter(|_| index + 1 < steps.len() || !is_leaf);
        let problem = match misplaced_output {
            Some(option) if is_leaf => {
                format!("{option} belongs to the last stage, `{}`", steps[steps.len() - 1].name)
            }
            Some(option) => {
                format!("{option} belongs to a last stage, and others read from this one")
            }
            None if index == 0 && is_root => continue,
            None if step.is_source && index == 0 => {
                "a source takes no input, so it has no `from`".to_owned()
            }
            None if step.is_source => "a source takes no input, so it comes first".to_owned(),
            None if !step.input.paths.is_empty() => "only the first stage reads PATHs".to_owned(),
            None if step.input != InputOptions::default() => {
                let first = if is_root { format!(", `{}`", steps[0].name) } else { String::new() };
                format!(
                    "--encoding and --lossy belong to the first stage{first}, which reads the bytes"
                )
            }
            None => continue,
        };
        return Err(Error::usage(problem).within(step.name));
    }
    Ok(())
}
