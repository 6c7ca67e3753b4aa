//! The forward pass: each stage is checked against its input, after the steps that it implies.

use super::checks;
use super::implied::{Implied, adapters, implied};
use super::step::{Intake, Link, Parallelism, Plan, PlanStep, StepId, Written, grouping_fields};
use crate::base::Result;
use crate::stage::{Description, Scheme, Split, Stage, Surroundings, Workers};
use crate::sys::cores;
use crate::topology::{Grouping, StageOrigin, Stream};
use crate::tuple::Shape;

/// A stage that is to be added to a plan.
pub struct StepRequest {
    pub stage: Box<dyn Stage>,
    pub origin: StageOrigin,
    /// The stage that the user wrote, which this one is or serves.
    pub written_as: String,
    /// What a later state records of it, after any stage that it implies.
    pub wording: Option<String>,
    /// The topology file and its line, for mistakes that show only when it is built.
    pub place: Option<String>,
    pub parallelism: Parallelism,
    pub around: Surroundings,
    /// Empty for a source.
    pub links: Vec<Link>,
}

impl Plan {
    /// Adds a stage that has been loaded, and any that it implies.
    pub fn add(&mut self, request: StepRequest) -> Result<StepId> {
        let name = match request.origin {
            StageOrigin::Named | StageOrigin::Implied => request.written_as.clone(),
            StageOrigin::Input => "input".to_owned(),
            StageOrigin::Output => "output".to_owned(),
        };
        let stage = request.written_as.clone();
        self.add_step(&name, request).map_err(|error| error.within(stage))
    }

    fn add_step(&mut self, name: &str, mut request: StepRequest) -> Result<StepId> {
        let description = request.stage.describe();
        let links = std::mem::take(&mut request.links);
        let arrivals = match description.workers {
            _ if links.is_empty() => Vec::new(),
            Workers::Multilang => links.into_iter().map(|link| vec![link]).collect(),
            Workers::Threads | Workers::Commands => vec![links],
        };
        let intakes = arrivals.into_iter().map(|links| self.intake(&request, &description, links));
        let intakes: Vec<Intake> = intakes.collect::<Result<_>>()?;
        let shapes = intakes.iter().map(|intake| intake.shape.clone());
        let mut input =
            shapes.reduce(|all, shape| all.merged(&shape)).unwrap_or_else(Shape::nothing);
        input.job.extend(request.wording);
        let output = request.stage.output(&input, &request.around)?;
        let mut streams = request.stage.streams()?;
        streams.insert(0, Stream::new(Stream::DEFAULT, output.visible_fields()));

        let name = self.unused_name(name);
        let before = intakes.iter().flat_map(|intake| &intake.links).next();
        let before = before.map(|link| self.step(link.from));
        let (reported_as, (threads, tasks)) = match (request.origin, before) {
            // Formatting takes the threads of the stage before, and so fuses with it.
            (StageOrigin::Output, Some(before)) => {
                (before.reported_as.clone(), (before.threads, before.tasks))
            }
            (origin, _) => (
                if origin == StageOrigin::Named {
                    name.clone()
                } else {
                    request.written_as.clone()
                },
                size(request.parallelism, &description, before.is_none()),
            ),
        };
        self.steps.push(PlanStep {
            name,
            reported_as,
            origin: request.origin,
            written: Written { stage: request.written_as, place: request.place },
            stage: request.stage,
            description,
            around: request.around,
            threads,
            tasks,
            intakes,
            input,
            output,
            streams,
        });
        Ok(StepId(self.steps.len() - 1))
    }

    /// Makes `links` into the input that a stage describes.
    fn intake(
        &mut self,
        request: &StepRequest,
        description: &Description,
        mut links: Vec<Link>,
    ) -> Result<Intake> {
        let input = checks::joined(self, &links)?;
        let reading = description.reading.clone();
        links = match implied(description, &input, &grouping_fields(&links))? {
            Implied::Nothing => links,
            Implied::Scheme => {
                let scheme = Scheme::new(reading, description.fields.clone());
                self.imply("scheme", Box::new(scheme), request, links)?
            }
            Implied::Split(words) => {
                self.imply("split", Box::new(Split::new(words, reading)), request, links)?
            }
        };
        let input = checks::joined(self, &links)?;
        let adapters = adapters(description, &input, &links);
        if description.workers == Workers::Multilang {
            for link in &mut links {
                link.grouping.get_or_insert(Grouping::Shuffle);
            }
        }
        let shape = adapters.iter().fold(input, |shape, adapter| adapter.output(&shape));
        let intake = Intake { links, adapters, shape };
        checks::has_fields(description, &intake)?;
        checks::groupings_suit(description, &intake.links)?;
        Ok(intake)
    }

    /// Puts `stage` between `links` and the stage that implies it. It has that one's threads, and
    /// the grouping applies after it.
    fn imply(
        &mut self,
        name: &str,
        stage: Box<dyn Stage>,
        implier: &StepRequest,
        mut links: Vec<Link>,
    ) -> Result<Vec<Link>> {
        let grouping = links.iter_mut().filter_map(|link| link.grouping.take()).last();
        let request = StepRequest {
            stage,
            origin: StageOrigin::Implied,
            written_as: implier.written_as.clone(),
            wording: None,
            place: implier.place.clone(),
            parallelism: Parallelism { tasks: None, ..implier.parallelism },
            around: Surroundings { last: false, cluster_role: None, ..implier.around.clone() },
            links,
        };
        let step = self.add_step(name, request)?;
        Ok(vec![Link { grouping, ..self.link(step) }])
    }

    /// `name`, with a number after it if another step has it.
    fn unused_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = std::iter::once(name.to_owned()).chain(numbered);
        names.find(|name| self.steps.iter().all(|step| step.name != *name)).unwrap_or_default()
    }
}

/// A step's threads and tasks.
fn size(asked: Parallelism, stage: &Description, is_source: bool) -> (usize, usize) {
    let usual = if stage.workers == Workers::Threads && !is_source { cores() } else { 1 };
    let threads = asked.threads.unwrap_or(usual);
    let tasks = asked.tasks.unwrap_or(threads);
    (threads.min(tasks), tasks)
}
