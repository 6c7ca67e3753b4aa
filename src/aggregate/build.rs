//! An aggregate's nodes.

use std::sync::Arc;

use super::emit::{
    AtEnd, Barrier, Policy, ReportFolder, Running, SavedTotal, TemporaryPanes, Total, Windowed,
};
use super::ledger::{SavedPanes, StatePlan};
use super::panes::PaneStore;
use super::partial::{PartialAggregate, TaskOutput};
use super::shuffle::ClusterRole;
use super::spec::{AggregateSpec, Timing};
use super::time::Frontier;
use crate::base::Result;
use crate::check::BadRows;
use crate::topology::{StageBuilder, Work};
use crate::tuple::{Shape, Units};

impl AggregateSpec {
    /// Adds the nodes that make its results of `input`: the stage's own, or what it has made of that.
    pub fn build(
        self,
        builder: &mut StageBuilder,
        input: &Shape,
        (bad_rows, state): (Arc<BadRows>, Option<StatePlan>),
        role: Option<ClusterRole>,
        reports: Option<ReportFolder>,
    ) -> Result<()> {
        let spec = Arc::new(self);
        let heading = spec.default_heading(input)?;
        let handover = if spec.is_per_unit(input) {
            TaskOutput::Result(heading.clone())
        } else if spec.reports_as_it_goes() && input.units == Units::Stream {
            TaskOutput::EachBatch
        } else {
            TaskOutput::EachUnit
        };
        let frontier = Arc::<Frontier>::default();
        let partial =
            PartialAggregate::new(spec.clone(), bad_rows, handover.clone(), frontier.clone());
        if builder.has_main() {
            builder.prepare(Work::parallel(partial));
        } else {
            builder.main(Work::parallel(partial))?;
        }
        if let Some(state) = &state {
            builder.prepare(Work::parallel(state.keep_parts()));
        }

        fn barrier(policy: impl Policy + 'static, handover: &TaskOutput) -> Work {
            Work::actor(Barrier::new(policy, matches!(handover, TaskOutput::EachBatch)))
        }
        let (total, mode) = (Total::new(spec.clone(), heading.clone()), builder.output.running);
        let work = match (&spec.timing, state) {
            _ if spec.is_per_unit(input) => return Ok(()),
            (Timing::Windowed(windows), state) => {
                let store: Box<dyn PaneStore> = match state {
                    Some(state) => Box::new(SavedPanes::new(spec.groups.clone(), state)),
                    None => Box::new(TemporaryPanes::new(spec.groups.clone())),
                };
                let spec = (spec.clone(), windows.clone());
                barrier(Windowed::new(spec, store, frontier, input, reports)?, &handover)
            }
            (Timing::Running(period), Some(state)) => {
                barrier(SavedTotal::new(spec.clone(), heading, state, (*period, mode)), &handover)
            }
            (Timing::Running(Some(period)), None) => {
                barrier(Running::new(total, *period, mode), &handover)
            }
            _ => barrier(AtEnd::new(total, role), &handover),
        };
        builder.conclude(work);
        Ok(())
    }
}
