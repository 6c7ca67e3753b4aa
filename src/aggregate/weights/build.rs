//! The nodes that follow a count with weights.

use super::WeightSpec;
use super::corpus::Corpus;
use super::gather::Gather;
use super::weigh::Weigh;
use crate::topology::{Keep, StageBuilder, Work};

impl WeightSpec {
    /// Adds the nodes, behind a gate if no file's weights are known until all are counted.
    pub fn build(self, builder: &mut StageBuilder) {
        let gather = Gather::new(self.clone());
        if self.needs_every_file() {
            builder.gate(Keep::Units);
            builder.conclude(Work::actor(Corpus::new(gather)));
        } else {
            builder.prepare(Work::ordered(gather));
        }
        builder.prepare(Work::parallel(Weigh(self)));
    }
}
