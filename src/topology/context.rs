//! A node's view of the run and of its own stage.

use std::sync::Arc;

use super::{Component, Run, Topology};

/// What a source or an actor knows of its surroundings.
#[derive(Clone)]
pub struct Context {
    pub run: Arc<Run>,
    pub topology: Arc<Topology>,
    /// The index of its own stage in the topology.
    pub(super) component: usize,
    /// The node, as the origin of the units that it opens.
    pub origin: usize,
}

impl Context {
    /// The stage that this node is part of.
    pub fn component(&self) -> &Component {
        &self.topology.components[self.component]
    }

    /// The stage that its messages are to come from.
    pub fn stage_name(&self) -> &str {
        &self.component().reported_as
    }
}
