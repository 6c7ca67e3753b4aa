//! The backward pass: which fields of each step's output are used.

use super::step::{Intake, Plan, PlanStep, grouping_fields};
use crate::stage::{Adapter, InputForm};
use crate::topology::StageOrigin;
use crate::tuple::{Content, FILE, Wanted};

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

/// For each step that only table readers read, the columns of its tables that they use.
pub fn table_columns(plan: &Plan, wanted: &[Wanted]) -> Vec<Option<Wanted>> {
    let mut columns = vec![Some(Wanted::if_present(&[])); plan.steps.len()];
    for (step, wanted) in plan.steps.iter().zip(wanted) {
        let links = step.intakes.iter().flat_map(|intake| &intake.links);
        let is_grouped = links.clone().any(|link| link.grouping.is_some());
        for link in links {
            let used = step.stage.table_columns(wanted).filter(|_| !is_grouped);
            let others = columns[link.from.0].take();
            columns[link.from.0] = others.zip(used).map(|(others, used)| others.and(used));
        }
    }
    columns
}

/// For each step, the fields that go into the statistics of its one reader, and nowhere else.
pub fn only_summarized(plan: &Plan) -> Vec<Vec<String>> {
    let mut fields: Vec<Option<Vec<String>>> = vec![None; plan.steps.len()];
    for step in &plan.steps {
        for link in step.links() {
            let is_alone = fields[link.from.0].is_none() && link.grouping.is_none();
            let own = is_alone.then(|| step.description.only_summarized.clone());
            fields[link.from.0] = Some(own.unwrap_or_default());
        }
    }
    fields.into_iter().map(Option::unwrap_or_default).collect()
}

/// Whether no step needs the source of markup. One that writes frames asks its readers later.
pub fn takes_only_words(plan: &Plan) -> bool {
    let reads_text =
        |step: &&PlanStep| step.links().any(|link| link.shape.content == Content::Text);
    if plan.sources().any(|source| source.whole_records) {
        return false;
    }
    plan.steps.iter().filter(reads_text).all(|step| match step.description.takes {
        InputForm::Anything => step.origin == StageOrigin::Output,
        form => form == InputForm::Prose,
    })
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
