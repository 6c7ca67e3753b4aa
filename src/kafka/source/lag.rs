//! How far each partition is behind, for `--metrics`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rdkafka::Offset;

use super::member::Member;
use super::progress::Partitions;
use super::range::Partition;
use crate::base::SourceBacklog;
use crate::sys::lock;
use crate::topology::Context;

const PERIOD: Duration = Duration::from_secs(5);

/// It asks the cluster for the ends, since a partition that is paused learns nothing from fetches.
pub struct LagWatch {
    /// None, if nobody wants to know.
    next_look: Option<Instant>,
    ends: HashMap<Partition, i64>,
    lags: Arc<Mutex<Vec<SourceBacklog>>>,
}

impl LagWatch {
    pub fn new(cx: &Context) -> Self {
        let lags = Arc::<Mutex<Vec<SourceBacklog>>>::default();
        let shared = lags.clone();
        cx.run.metrics.add_probe(cx.stage_name(), move || lock(&shared).clone());
        Self {
            next_look: cx.run.metrics.are_wanted().then(Instant::now),
            ends: HashMap::new(),
            lags,
        }
    }

    /// Asks for the ends if that is due. In an outage the last answer stands.
    pub fn look(&mut self, member: &Member, partitions: &Partitions) {
        if self.next_look.is_some_and(|time| time <= Instant::now()) {
            let own = partitions.iter().filter(|(_, progress)| progress.is_assigned);
            let own = Vec::from_iter(own.map(|(partition, _)| *partition));
            if !own.is_empty() {
                self.ends.extend(member.offsets(&own, Offset::End).unwrap_or_default());
                self.next_look = Some(Instant::now() + PERIOD);
            }
            self.publish(member, partitions);
        }
    }

    pub fn publish(&self, member: &Member, partitions: &Partitions) {
        let lag = |(&(topic, number), &end): (&Partition, &i64)| {
            let progress =
                partitions.get(&(topic, number)).filter(|progress| progress.is_assigned)?;
            let messages = (end.max(progress.read?) - progress.acked()?) as u64;
            Some(SourceBacklog::Partition {
                topic: member.spec.topics[topic].clone(),
                number,
                messages,
            })
        };
        *lock(&self.lags) = self.ends.iter().filter_map(lag).collect();
    }
}
