//! `run`: a graph of stages from a TOML file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::base::{Error, OrStop, Result, Shown};
use crate::cli::{self, Job, Outcome, ParsedStage, ProcessOptions};
use crate::plan::{Link, Plan, StepId};
use crate::read::Decoding;
use crate::sys::files::resolve;
use crate::topology::{Grouping, Stream};
use crate::tuple::Units;

#[derive(clap::Args)]
#[command(
    about = "Run a graph of stages from a TOML file",
    long_about = "Run a graph that a pipe cannot express: fan-out, fan-in, several sources, named \
        streams. Each [stages.NAME] has `run`, a stage as it is written on the command line, and \
        `from`, the stage or the list of stages that it reads. Every subscriber gets every tuple, \
        and a unit is acked when every branch has acked it. Paths are relative to the file.",
    after_help = r#"Examples:
  tuplekit run topology.toml
  tuplekit run topology.toml --explain=dot | dot -Tsvg > topology.svg

A topology file:
  [stages.lines]
  run = "watch ./source --once"

  [stages.words]
  run = "count -j 4 --out reports"
  from = [{ stage = "lines", stream = "default", grouping = "shuffle" }]"#
)]
pub struct RunFile {
    /// The topology
    #[arg(value_name = "FILE")]
    file: PathBuf,

    #[command(flatten)]
    process: ProcessOptions,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTopology {
    /// The version of this file format.
    version: Option<Spanned<u32>>,
    stages: BTreeMap<Spanned<String>, WrittenStage>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStage {
    run: Spanned<String>,
    from: Option<Spanned<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenInput {
    stage: String,
    stream: Option<String>,
    grouping: Option<String>,
}

struct Vertex {
    name: String,
    steps: Vec<ParsedStage>,
    from: Vec<WrittenInput>,
    /// Where `run` and `from` are in the file.
    run_at: Range<usize>,
    from_at: Range<usize>,
}

struct TopologyFile {
    path: PathBuf,
    text: String,
}

impl RunFile {
    pub fn execute(mut self) -> Result<Outcome> {
        let run = self.process.new_run()?;
        let topology =
            TopologyFile { text: Decoding::read_option_file(&self.file, &run)?, path: self.file };
        let vertices = topology.in_order(topology.parse()?)?;
        for path in self.process.stats_file.iter_mut().chain(&mut self.process.metrics) {
            *path = std::path::absolute(&path).or_stop("find", path)?;
        }
        if let Some(folder) = topology.path.parent().filter(|folder| !folder.as_os_str().is_empty())
        {
            std::env::set_current_dir(folder).or_stop("enter", folder)?;
        }
        let job = Job::new(vertices.iter().flat_map(|vertex| &vertex.steps), self.process)?;
        Ok(job.execute(|job| topology.plan(job, vertices)))
    }
}

impl TopologyFile {
    fn place(&self, at: &Range<usize>) -> String {
        let line = self.text.bytes().take(at.start).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}: line {line}", Shown::path(&self.path))
    }

    fn error(&self, at: &Range<usize>, problem: impl Display) -> Error {
        Error::usage(problem).within(self.place(at))
    }

    fn parse(&self) -> Result<Vec<Vertex>> {
        let written: WrittenTopology = toml::from_str(&self.text)
            .map_err(|error| self.error(&error.span().unwrap_or_default(), error.message()))?;
        if let Some(version) = written.version.filter(|version| *version.get_ref() != 1) {
            return Err(self.error(
                &version.span(),
                format_args!(
                    "this tuplekit reads topology files of version 1, not {}",
                    version.get_ref()
                ),
            ));
        }
        let mut stages = Vec::from_iter(written.stages);
        stages.sort_by_key(|(name, _)| name.span().start);
        let vertex = |(name, WrittenStage { run, from }): (Spanned<String>, WrittenStage)| {
            let words = shlex::split(run.get_ref()).filter(|words| !words.is_empty());
            let words = words.ok_or_else(|| {
                self.error(&run.span(), "`run` is empty, or has a quote that is left open")
            })?;
            let steps = cli::parse_chain(
                &mut cli::stages(),
                &Vec::from_iter(words.into_iter().map(OsString::from)),
            );
            let steps = steps.map_err(|error| {
                self.error(&run.span(), error.to_string().trim_start_matches("error: ").trim_end())
            })?;
            let from_at = from.as_ref().map_or(run.span(), Spanned::span);
            let from = from
                .map_or(Ok(Vec::new()), |from| subscriptions(from.into_inner()))
                .map_err(|error| self.error(&from_at, error.message()))?;
            Ok(Vertex { name: name.into_inner(), steps, from, run_at: run.span(), from_at })
        };
        let vertices: Vec<Vertex> = stages.into_iter().map(vertex).collect::<Result<_>>()?;
        if vertices.is_empty() {
            Err(self.error(&(0..0), "there is no stage"))
        } else {
            Ok(vertices)
        }
    }

    /// Puts each stage after those that it reads from.
    fn in_order(&self, mut waiting: Vec<Vertex>) -> Result<Vec<Vertex>> {
        let names: Vec<_> = waiting.iter().map(|vertex| vertex.name.clone()).collect();
        for vertex in &waiting {
            if let Some(unknown) = vertex.from.iter().find(|from| !names.contains(&from.stage)) {
                return Err(self.error(
                    &vertex.from_at,
                    format_args!(
                        "there is no stage `{}`; the stages are {}",
                        unknown.stage,
                        names.join(", ")
                    ),
                ));
            }
        }
        let mut placed = Vec::new();
        while !waiting.is_empty() {
            let awaited = |vertex: &Vertex| {
                vertex
                    .from
                    .iter()
                    .find_map(|from| waiting.iter().position(|other| other.name == from.stage))
            };
            let Some(next) = waiting.iter().position(|vertex| awaited(vertex).is_none()) else {
                // After as many steps as there are stages, the walk is sure to be on a cycle.
                let walk = |start| {
                    std::iter::successors(Some(start), |&index: &usize| awaited(&waiting[index]))
                };
                let start = walk(0).nth(waiting.len()).unwrap_or(0);
                let cycle = walk(start).skip(1).take_while(|&index| index != start).chain([start]);
                let names: Vec<_> = cycle.map(|index| &*waiting[index].name).collect();
                return Err(self.error(
                    &waiting[start].from_at,
                    format_args!("these stages form a cycle: {}", names.join(", ")),
                ));
            };
            placed.push(waiting.remove(next));
        }
        Ok(placed)
    }

    fn plan(&self, job: &mut Job, vertices: Vec<Vertex>) -> Result<()> {
        let subscribed = || vertices.iter().flat_map(|vertex| &vertex.from);
        let read: HashSet<String> = subscribed().map(|from| from.stage.clone()).collect();
        let is_branched = read.len() < subscribed().count();
        let (mut planned, mut users) = (HashMap::new(), HashMap::new());
        for Vertex { name, steps, from, run_at, from_at } in vertices {
            let mut reserve = |used: Exclusive| match users.insert(used.clone(), name.clone()) {
                Some(other) => {
                    Err(self.error(&run_at, format!("`{other}` and `{name}` would both {used}")))
                }
                None => Ok(()),
            };
            let link =
                |from: &WrittenInput| from.link(&job.plan, planned[&from.stage], is_branched);
            let links = from.iter().map(link).collect::<Result<Vec<_>, String>>();
            let links = links.map_err(|problem| self.error(&from_at, problem))?;
            let reads_stdin =
                |first: &ParsedStage| !first.role.is_source() && first.input.is_stdin();
            if links.is_empty() && steps.first().is_some_and(reads_stdin) {
                reserve(Exclusive::Stdin)?;
            }
            let (is_leaf, out) =
                (!read.contains(&name), steps.last().and_then(|last| last.output.out.clone()));
            job.place = Some(self.place(&run_at));
            let step =
                job.add_chain(steps, Some(&name), links, is_leaf).map_err(|error| match error {
                    Error::Usage(problem) => self.error(&run_at, problem),
                    other => other,
                })?;
            match out {
                // Messages go to a file that is called after the stage.
                Some(_) if job.plan.link(step).shape.units == Units::Messages => {}
                Some(folder) => reserve(Exclusive::Reports(resolve(&folder)))?,
                None if is_leaf && job.plan.link(step).shape.has_output() => {
                    reserve(Exclusive::Stdout)?;
                }
                None => {}
            }
            planned.insert(name, step);
        }
        Ok(())
    }
}

impl WrittenInput {
    fn link(&self, plan: &Plan, from: StepId, is_branched: bool) -> Result<Link, String> {
        let mut link =
            plan.link_to_stream(from, self.stream.as_deref().unwrap_or(Stream::DEFAULT))?;
        link.shape.branched |= is_branched;
        link.grouping = self.grouping.as_deref().map(str::parse::<Grouping>).transpose()?;
        Ok(link)
    }
}

/// What only one stage of a topology may use.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Exclusive {
    Stdin,
    Stdout,
    Reports(PathBuf),
}

impl Display for Exclusive {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Stdin => "read standard input; give one `from` or a PATH",
            Self::Stdout => "write to standard output; give one --out",
            Self::Reports(_) => "write reports of the same names; give each its own --out",
        })
    }
}

/// `from` is a name, a table, or a list of either.
fn subscriptions(from: Value) -> Result<Vec<WrittenInput>, toml::de::Error> {
    let one = |value| match value {
        Value::String(stage) => Ok(WrittenInput { stage, stream: None, grouping: None }),
        table => table.try_into(),
    };
    match from {
        Value::Array(list) => list.into_iter().map(one).collect(),
        single => Ok(vec![one(single)?]),
    }
}
