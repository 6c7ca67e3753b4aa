//! The usage checks on how steps are joined. A stage checks its own options in `Stage::output`.

use std::collections::BTreeSet;

use super::step::{Intake, Link, Plan, StepId, grouping_fields};
use crate::base::{Error, Result};
use crate::stage::{Description, Workers};
use crate::topology::Grouping;
use crate::tuple::{Content, Shape};

/// The stream in which `links` arrive together.
pub fn joined(plan: &Plan, links: &[Link]) -> Result<Shape> {
    let Some((first, others)) = links.split_first() else { return Ok(Shape::nothing()) };
    if others.iter().any(|link| link.shape.content != first.shape.content) {
        return Err(Error::usage("some of its inputs are plain text and some are not"));
    }
    // Two copies of one unit's blocks would be cut into lines as one text.
    let mut seen = BTreeSet::new();
    let origins_of = |link: &Link| origins(plan, link.from);
    let mut origins = links.iter().flat_map(origins_of);
    if first.shape.content == Content::Text && origins.any(|origin| !seen.insert(origin)) {
        return Err(Error::usage("it subscribes to the same text twice"));
    }
    let cannot_join = |a: &Link, b: &Link| {
        !origins_of(a).is_disjoint(&origins_of(b))
            && weighers(plan, a.from) != weighers(plan, b.from)
    };
    if links.iter().any(|a| links.iter().any(|b| cannot_join(a, b))) {
        return Err(Error::usage(
            "`--with files` and `tfidf` give their rows after the last file, so those cannot be \
             joined with other rows of the same files",
        ));
    }
    Ok(others.iter().fold(first.shape.clone(), |all, link| all.merged(&link.shape)))
}

/// The steps that open the units which leave this one.
fn origins(plan: &Plan, id: StepId) -> BTreeSet<StepId> {
    let step = plan.step(id);
    if step.intakes.is_empty() || step.stage.is_total() || step.output.units != step.input.units {
        return BTreeSet::from([id]);
    }
    step.links().flat_map(|link| origins(plan, link.from)).collect()
}

/// The steps up to this one that hold every file to the end, and send each on as a new unit.
fn weighers(plan: &Plan, id: StepId) -> BTreeSet<StepId> {
    let step = plan.step(id);
    let earlier = step.links().flat_map(|link| weighers(plan, link.from));
    earlier.chain(step.stage.needs_every_file().then_some(id)).collect()
}

/// Checks that an intake has the fields that its stage and its groupings name, as far as its
/// fields are known.
pub fn has_fields(stage: &Description, intake: &Intake) -> Result<()> {
    let shapes = match intake.adapters[..] {
        [] => intake.links.iter().map(|link| &link.shape).collect(),
        _ => vec![&intake.shape],
    };
    let names = [stage.fields.clone(), grouping_fields(&intake.links)].concat();
    for fields in shapes.into_iter().filter_map(Shape::visible_fields) {
        for name in &names {
            fields.find(name).map_err(Error::Usage)?;
        }
    }
    Ok(())
}

pub fn groupings_suit(stage: &Description, links: &[Link]) -> Result<()> {
    let copies_tuples = links.iter().any(|link| link.grouping == Some(Grouping::All));
    if copies_tuples && stage.workers != Workers::Multilang {
        return Err(Error::usage(
            "the `all` grouping is for `exec` only: here each tuple would count once for each task",
        ));
    }
    Ok(())
}
