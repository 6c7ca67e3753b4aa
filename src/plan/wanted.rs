//! The backward pass: which fields of each step's output are used.

use super::step::{Intake, Plan, PlanStep, grouping_fields};
use crate::stage::Adapter;
use crate::tuple::{FILE, Wanted};

/// What is wanted of each step. All is wanted of one that no other reads.
pub fn wanted_fields(plan: &Plan) -> Vec<Wanted> {
    let mut wanted: Vec<Option<Wanted>> = vec![None; plan.steps.len()];
    for (index, step) in plan.steps.iter().enumerate().rev() {
        let own = wanted[index].clone().unwrap_or_default();
        for intake in &step.intakes {
            let read = read_from(step, intake, &own);
            for link in &intake.links {
                let others = wanted[link.from.0].take();
                wanted[link.from.0] = Some(others.into_iter().fold(read.clone(), Wanted::and));
            }
        }
    }
    wanted.into_iter().map(Option::unwrap_or_default).collect()
}

fn read_from(step: &PlanStep, intake: &Intake, wanted: &Wanted) -> Wanted {
    // A row that is rejected is kept whole.
    if step.description.reading.rejects.is_some() {
        return Wanted::All;
    }
    let read = Wanted::named(&step.description.fields)
        .and(Wanted::named(&grouping_fields(&intake.links)))
        .and(step.stage.reads(wanted));
    if intake.adapters.contains(&Adapter::NameFile) { read.before_adding(FILE) } else { read }
}
