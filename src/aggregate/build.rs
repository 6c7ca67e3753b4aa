//! An aggregate's nodes.

use std::sync::Arc;

use super::emit::{AtEnd, Barrier, Policy, ReportFolder, Running, TemporaryPanes, Total, Windowed};
use super::panes::PaneStore;
use super::partial::{PartialAggregate, TaskOutput};
use super::spec::{AggregateSpec, Timing};
use super::store::{ClusterRole, SavedPanes, State};
use super::time::Frontier;
use crate::base::Result;
use crate::check::BadRows;
use crate::topology::{StageBuilder, Work};
use crate::tuple::Units;

impl AggregateSpec {
    pub fn build(
        self,
        builder: &mut StageBuilder,
        bad_rows: Arc<BadRows>,
        state: Option<State>,
        role: Option<ClusterRole>,
        reports: Option<ReportFolder>,
    ) -> Result<()> {
        let (spec, input) = (Arc::new(self), builder.input);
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
        builder.main(Work::parallel(partial))?;

        fn barrier(policy: impl Policy + 'static, handover: &TaskOutput) -> Work {
            Work::actor(Barrier::new(policy, matches!(handover, TaskOutput::EachBatch)))
        }
        let total = |state| Total::new(spec.clone(), heading, state);
        let work = match &spec.timing {
            _ if spec.is_per_unit(input) => return Ok(()),
            Timing::EachFile | Timing::AtEnd => barrier(AtEnd::new(total(state), role), &handover),
            Timing::Running(period) => {
                barrier(Running::new(total(state), *period, builder.output.running), &handover)
            }
            Timing::Windowed(windows) => {
                let store: Box<dyn PaneStore> = match state {
                    Some(state) => Box::new(SavedPanes::new(spec.clone(), state)),
                    None => Box::new(TemporaryPanes::new(spec.groups.clone())),
                };
                let spec = (spec.clone(), windows.clone());
                barrier(Windowed::new(spec, store, frontier, input, reports)?, &handover)
            }
        };
        builder.conclude(work);
        Ok(())
    }
}
