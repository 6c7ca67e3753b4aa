//! An aggregate's nodes.

use std::sync::Arc;

use super::emit::{AtEnd, Barrier, Policy, Running, Total, Windowed};
use super::partial::{LeftOut, PartialAggregate, TaskOutput};
use super::spec::{AggregateSpec, Timing};
use super::store::{ClusterRole, State};
use super::time::Frontier;
use crate::base::Result;
use crate::topology::{StageBuilder, Work};
use crate::tuple::Units;

impl AggregateSpec {
    pub fn build(
        self,
        builder: &mut StageBuilder,
        left_out: LeftOut,
        state: Option<State>,
        role: Option<ClusterRole>,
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
            PartialAggregate::new(spec.clone(), left_out, handover.clone(), frontier.clone());
        builder.main(Work::parallel(partial))?;

        fn barrier(policy: impl Policy + 'static, handover: &TaskOutput) -> Work {
            Work::actor(Barrier::new(policy, matches!(handover, TaskOutput::EachBatch)))
        }
        let total = Total::new(spec.clone(), heading, state);
        let work = match &spec.timing {
            _ if spec.is_per_unit(input) => return Ok(()),
            Timing::EachFile | Timing::AtEnd => barrier(AtEnd::new(total, role), &handover),
            Timing::Running(period) => {
                barrier(Running::new(total, *period, builder.output.running), &handover)
            }
            Timing::Windowed(windows) => {
                barrier(Windowed::new(total, windows.clone(), frontier, input), &handover)
            }
        };
        builder.conclude(work);
        Ok(())
    }
}
