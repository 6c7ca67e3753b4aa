//! One seed: a graph that is run, and run again, until all its input is answered.

use std::collections::BTreeSet;
use std::fmt::Write;

use std::time::Duration;

use fastrand::Rng;

use super::check::{Answers, check_document, check_reports};
use super::graph::{Graph, Node, Stream};
use super::inputs::{Input, inputs};
use super::operation::{Operation, SourceKind};
use super::outlet::Outlet;
use super::processes::{self, Interruption, Subject};
use super::render::invocation;
use super::{generate, model};
use crate::common::{Sandbox, Signal};

/// What is said when a reader is refused for starting late, as on a loaded machine any may be.
const TOO_LATE: [&str; 2] = ["--to frames", "connected to ack the frames"];

/// How one run went.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    Completed,
    /// It was asked to stop, and finished what it had taken.
    Drained,
    Killed(usize),
    TotalFailed,
    ReaderTooLate,
}

impl Course {
    fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed run",
            Self::Drained => "drain",
            Self::Killed(_) => "kill",
            Self::TotalFailed => "failed total",
            Self::ReaderTooLate => "refused reader",
        }
    }
}

struct Trial<'a> {
    subject: &'a Subject,
    graph: Graph,
    inputs: Vec<Input>,
    dir: Sandbox,
    #[cfg(feature = "kafka")]
    topic: Option<super::outlet::Topic>,
    /// The inputs that the next run is to take.
    pending: BTreeSet<usize>,
    /// All that have been given to any run.
    given: BTreeSet<usize>,
    runs: usize,
    events: BTreeSet<&'static str>,
    /// What has been run and what it said, for a failure's message.
    log: String,
}

/// Gives what the trial covered, or what went wrong.
pub fn run(seed: u64, subject: &Subject) -> Result<BTreeSet<&'static str>, String> {
    let mut rng = Rng::with_seed(seed);
    let mut graph = generate::graph(&mut rng);
    let inputs = inputs(&mut rng, &graph);
    let streams = model::expect(&graph, &inputs, &(0..inputs.len()).collect()).streams;
    generate::outlets(&mut rng, &mut graph, &streams);
    #[cfg(feature = "kafka")]
    let topic = graph.nodes.iter().any(|node| node.output.0 == Outlet::Topic).then(|| {
        let (topic, stage) = super::outlet::Topic::start();
        graph.produce = stage;
        topic
    });
    let events = features(&graph, &inputs);
    if inputs.iter().any(|input| input.rows.len() > 1000) {
        // Tiny blocks would only make a large file slow.
        graph.processes.iter_mut().for_each(|process| process.block_size *= 16);
    }
    let (pending, given, log) = Default::default();
    let dir = Sandbox::new();
    let mut trial = Trial {
        subject,
        graph,
        inputs,
        dir,
        #[cfg(feature = "kafka")]
        topic,
        pending,
        given,
        runs: 0,
        events,
        log,
    };
    match trial.all_runs(&mut rng) {
        Ok(()) => Ok(trial.events),
        Err(problem) => Err(format!("{problem}\n{}", trial.log)),
    }
}

fn features(graph: &Graph, inputs: &[Input]) -> BTreeSet<&'static str> {
    let most_readers = (0..graph.nodes.len()).map(|node| graph.readers_of(node).len()).max();
    let processes = &graph.processes;
    let structure = [
        ("fan-out", most_readers > Some(1)),
        ("fan-in", graph.nodes.iter().any(|node| node.from.len() > 1)),
        ("archive", inputs.iter().any(|input| input.members.is_some())),
        ("--memory", processes.iter().any(|process| !process.options.is_empty())),
        ("several processes", processes.len() > 1),
        ("late reader", processes.iter().any(|process| !process.starts_after.is_zero())),
    ];
    let structure = structure.into_iter().filter_map(|(name, has)| has.then_some(name));
    let outputs = (0..graph.nodes.len()).filter(|&node| graph.has_results(node));
    let outputs = outputs.map(|node| &graph.nodes[node].output);
    let outputs = outputs.flat_map(|(outlet, format)| [outlet.name(), format.name()]);
    graph.nodes.iter().map(|node| node.operation.name()).chain(structure).chain(outputs).collect()
}

impl Trial<'_> {
    fn all_runs(&mut self, rng: &mut Rng) -> Result<(), String> {
        self.lay_out();
        self.deliver(false);
        let mut is_done = false;
        for _ in 0..rng.choice([0, 0, 0, 1, 1, 2]).unwrap() {
            is_done = self.run_once(Some(self.interruption(rng)))?;
        }
        if self.inputs.iter().any(|input| input.comes_later) {
            if !is_done && rng.bool() {
                self.run_once(None)?;
            }
            self.deliver(true);
            is_done = false;
        }
        // Only a child's one-time trouble or a late reader ends a run early now.
        for _ in 0..8 {
            is_done = is_done || self.run_once(None)?;
        }
        if is_done { Ok(()) } else { Err("no run gets to the end".into()) }
    }

    fn lay_out(&mut self) {
        for (index, process) in self.graph.processes.iter().enumerate() {
            let invocation = invocation(&self.graph, index);
            let reads = process.reads.map(|node| self.graph.nodes[node].process);
            let (after, block) = (process.starts_after, process.block_size);
            let _ = writeln!(
                self.log,
                "process {index}, from {reads:?}, after {after:?}, blocks of {block}:"
            );
            let _ = writeln!(self.log, "tuplekit {}", invocation.arguments);
            if let Some((name, text)) = invocation.run_file {
                self.log += &text;
                self.dir.write(name, text);
            }
        }
        self.inputs.iter().for_each(|input| self.dir.mkdir(format!("in{}", input.source)));
    }

    fn deliver(&mut self, later: bool) {
        for (index, input) in self.inputs.iter().enumerate() {
            if input.comes_later == later {
                self.dir
                    .write(format!("in{}/{}", input.source, input.file_name()), input.content());
                self.pending.insert(index);
                self.given.insert(index);
            }
        }
    }

    fn interruption(&self, rng: &mut Rng) -> Interruption {
        let drains = self.inputs.iter().all(|input| input.kind == SourceKind::Watch);
        Interruption {
            process: rng.usize(..self.graph.processes.len()),
            signal: if drains && rng.u8(..4) == 0 { Signal::TERM } else { Signal::KILL },
            after: Duration::from_micros(1000 << rng.u8(1..8)).mul_f64(1.0 + rng.f64()),
        }
    }

    /// How many children have made their one-time trouble with a total, which stops a run.
    fn failed_totals(&self) -> usize {
        let has_failed = |(index, node): &(usize, &Node)| {
            node.stream.has_totals && self.dir.exists(format!("trouble{index}"))
        };
        self.graph.nodes.iter().enumerate().filter(has_failed).count()
    }

    /// Runs the graph, checks what it left, and says whether all input is answered.
    fn run_once(&mut self, interruption: Option<Interruption>) -> Result<bool, String> {
        let (course, codes) = self.run_processes(interruption)?;
        let answers = Answers::find(&self.dir, &self.inputs, &self.given, &self.pending)?;
        let answered: BTreeSet<_> = answers.acked.union(&answers.failed).copied().collect();
        let taken = if course == Course::Drained { &answered } else { &self.pending };
        let is_whole = matches!(course, Course::Completed | Course::Drained);
        let is_done = is_whole && *taken == self.pending;

        let expected = model::expect(&self.graph, &self.inputs, taken);
        answers.check(&self.inputs, &expected.rejected, is_whole.then_some(taken))?;
        let misled = self.misled(course, &codes, &answers);
        let worst = i32::from(!expected.rejected.is_empty());
        if is_whole && codes.iter().max() != Some(&worst) {
            return Err(format!("the worst exit code should be {worst}"));
        } else if (0..codes.len()).any(|process| codes[process] == 2 && !misled.contains(&process))
        {
            return Err("it reports a usage error".into());
        }
        #[cfg(feature = "kafka")]
        self.dir.write("produced", self.topic.as_mut().map_or(Vec::new(), |topic| topic.take()));
        for (index, Node { stream, process, output: (outlet, format), .. }) in
            self.graph.nodes.iter().enumerate()
        {
            // A state prints more than the run's own input, and a running total prints less.
            let is_due = if stream.is_saved {
                is_done
            } else {
                (is_whole || !stream.is_running) && !self.resumes_a_log(stream)
            };
            let folder = format!("reports{index}");
            let is_due = is_due && self.graph.has_results(index) && !misled.contains(process);
            if is_due && *outlet != Outlet::Reports && course == Course::Completed {
                self.check_document(index, &expected)?;
            } else if is_due && *outlet == Outlet::Reports {
                // A file that a drain has left for the next run may have a report of its own already.
                let covered = match (stream.is_saved, stream.has_totals) {
                    (true, _) => &self.given,
                    (false, true) => taken,
                    (false, false) => &self.pending,
                };
                let expected = model::expect(&self.graph, &self.inputs, covered);
                let is_owed = |input: &usize| {
                    !expected.rejected.contains(input) && (is_done || answers.acked.contains(input))
                };
                check_reports(
                    &self.dir,
                    &folder,
                    (stream, *format),
                    &expected.streams[index],
                    is_owed,
                )?;
            }
            let _ = std::fs::remove_dir_all(self.dir.path(folder));
            let _ = std::fs::remove_file(self.dir.path(format!("answers{index}")));
        }

        self.events.insert(course.name());
        self.events.extend((!expected.rejected.is_empty()).then_some("failed unit"));
        let is_consumed = |input: &usize| self.inputs[*input].kind == SourceKind::Watch;
        self.pending.retain(|input| !(is_consumed(input) && answered.contains(input)));
        Ok(is_done)
    }

    /// Checks a sink that has written all of a completed run's results as one.
    fn check_document(&self, node: usize, expected: &model::Expected) -> Result<(), String> {
        let Node { stream, process, output: (outlet, format), .. } = &self.graph.nodes[node];
        let folder = format!("reports{node}");
        let files = match outlet {
            Outlet::StandardOutput => vec![format!("stdout{process}")],
            Outlet::Topic => vec!["produced".to_owned()],
            _ => self.dir.list(&folder).iter().map(|name| format!("{folder}/{name}")).collect(),
        };
        let document = Vec::from_iter(files.iter().flat_map(|file| self.dir.read_bytes(file)));
        let tables = &expected.streams[node];
        // Rows that are printed as they come cannot be taken back if their own branch then fails.
        let may_repeat = *outlet == Outlet::StandardOutput
            && !format.is_whole()
            && (self.graph.follows_trouble(node) || tables.iter().any(|table| table.has_failed));
        let is_accepted = |table: &&model::Table| {
            !table.has_failed && table.inputs.is_disjoint(&expected.rejected)
        };
        let accepted = Vec::from_iter(tables.iter().filter(is_accepted));
        check_document(&document, (stream, *format), &accepted, may_repeat)
            .map_err(|problem| format!("the {} of n{node}: {problem}", outlet.name()))
    }

    /// Whether an earlier run may have taken some lines for good, and nothing shows which.
    fn resumes_a_log(&self, stream: &Stream) -> bool {
        let remembers = |&source: &usize| {
            matches!(
                self.graph.nodes[source].operation,
                Operation::Source(SourceKind::Tail { remembers: true })
            )
        };
        self.runs > 1 && stream.sources.iter().any(remembers)
    }

    fn run_processes(
        &mut self,
        interruption: Option<Interruption>,
    ) -> Result<(Course, Vec<i32>), String> {
        self.runs += 1;
        let failed_totals = self.failed_totals();
        let ending = processes::run(&self.graph, &self.dir, self.subject, interruption);
        let interruption = interruption.filter(|_| ending.was_signalled);
        let _ = writeln!(self.log, "--- {interruption:?}: exit codes {:?}", ending.codes);
        for (index, said) in ending.said.iter().enumerate() {
            said.lines().rev().take(6).for_each(|line| self.log += &format!("{index}: {line}\n"));
        }
        let codes: Vec<i32> = ending.codes.into_iter().collect::<Option<_>>().ok_or("it hangs")?;
        let said = |text: &str| ending.said.iter().any(|said| said.contains(text));
        if said("bug in tuplekit") {
            return Err("it reports a bug".into());
        }
        let course = match interruption {
            Some(sent) if codes[sent.process] > 128 => Course::Killed(sent.process),
            _ if self.failed_totals() > failed_totals => Course::TotalFailed,
            _ if codes.contains(&3) && TOO_LATE.into_iter().any(said) => Course::ReaderTooLate,
            Some(sent) if sent.signal == Signal::TERM => Course::Drained,
            _ => Course::Completed,
        };
        if course == Course::ReaderTooLate {
            self.graph.processes.iter_mut().for_each(|late| late.starts_after = Duration::ZERO);
        }
        Ok((course, codes))
    }

    /// The processes after one that was killed before it could touch its pipe, or after a `tee`
    /// that ended before it had copied anything. No reader can tell that from empty input.
    fn misled(&self, course: Course, codes: &[i32], answers: &Answers) -> BTreeSet<usize> {
        let mut misled = BTreeSet::new();
        for (index, process) in self.graph.processes.iter().enumerate() {
            let Some(writer) = process.reads.map(|node| &self.graph.nodes[node]) else { continue };
            let is_its_input =
                |&input: &usize| writer.stream.sources.contains(&self.inputs[input].source);
            let saw_nothing = codes[index] != 3 && !answers.acked.iter().any(is_its_input);
            let readers = self.graph.processes.iter().filter(|other| other.reads == process.reads);
            let was_cut_off = matches!(course, Course::Killed(killed) if killed == writer.process || readers.count() > 1);
            if misled.contains(&writer.process) || (was_cut_off && saw_nothing) {
                misled.insert(index);
            }
        }
        misled
    }
}
