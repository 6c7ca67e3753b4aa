//! Sends commits, one at a time, and hears how they went. One that is lost is covered by the next.

use std::time::{Duration, Instant};

use rdkafka::error::RDKafkaErrorCode as Code;

use super::member::Member;
use super::progress::{PartitionProgress, Partitions};
use super::spec::ConsumerSpec;
use crate::base::{Error, Result};
use crate::kafka::native::Offsets;
use crate::kafka::{PATIENCE, is_refusal};
use crate::topology::Context;

const PERIOD: Duration = Duration::from_millis(250);

pub struct Committer<'a> {
    spec: &'a ConsumerSpec,
    cx: &'a Context,
    due: Instant,
    /// Why the last commit failed, if it did.
    pub trouble: Option<Code>,
}

impl<'a> Committer<'a> {
    pub fn new(spec: &'a ConsumerSpec, cx: &'a Context) -> Self {
        Self { spec, cx, due: Instant::now(), trouble: None }
    }

    pub fn is_due(&self) -> bool {
        self.due <= Instant::now()
    }

    /// Whether the group lacks anything that has been acked.
    pub fn is_owed(&self, partitions: &Partitions) -> bool {
        self.spec.commits && partitions.values().any(|each| each.to_commit().is_some())
    }

    /// Commits the partitions that are ours.
    pub fn send(&mut self, member: &Member, partitions: &mut Partitions) {
        self.send_where(member, partitions, |progress| progress.is_assigned);
    }

    /// Commits also those that have moved to another member, where that has not got further.
    /// Otherwise runs that overlap could take a partition from each other for ever.
    pub fn send_last(&mut self, member: &Member, partitions: &mut Partitions) {
        let moved = partitions.iter().filter(|(_, it)| !it.is_assigned && it.to_commit().is_some());
        let Ok(known) = member.committed(&Vec::from_iter(moved.map(|(&partition, _)| partition)))
        else {
            return self.send(member, partitions);
        };
        for (partition, (offset, topic_id)) in known {
            let progress = partitions.entry(partition).or_default();
            if topic_id.is_none() || topic_id == progress.log.id {
                progress.committed = Some(offset);
            }
        }
        self.send_where(member, partitions, |_| true);
    }

    fn send_where(
        &mut self,
        member: &Member,
        partitions: &mut Partitions,
        is_wanted: fn(&PartitionProgress) -> bool,
    ) {
        let mut commits = Vec::new();
        for (&partition, progress) in partitions {
            progress.offered =
                progress.to_commit().filter(|_| self.spec.commits && is_wanted(progress));
            commits.extend(progress.offered.map(|at| (partition, (at, progress.log.id.clone()))));
        }
        let is_sent = !commits.is_empty() && member.commit(&commits).is_ok();
        self.due = Instant::now() + if is_sent { PATIENCE } else { PERIOD };
    }

    pub fn hear(
        &mut self,
        offsets: Offsets,
        code: Code,
        partitions: &mut Partitions,
    ) -> Result<()> {
        let (run, stage) = (&self.cx.run, self.cx.stage_name());
        for (topic, number, offset) in offsets {
            let partition = self.spec.partition(&topic, number);
            let progress = partitions.entry(partition).or_default();
            if progress.offered == Some(offset) {
                progress.committed = progress.committed.max(Some(offset));
                let name = self.spec.name(partition);
                run.trace(format_args!("{stage}: {name}: committed up to {offset}"));
            }
        }
        self.due = Instant::now() + PERIOD;
        self.trouble = Some(code).filter(|&code| code != Code::NoError);
        match self.trouble {
            Some(code) if is_refusal(code) => return Err(self.failure()),
            Some(code) => run.trace(format_args!("{stage}: cannot commit yet: {code}")),
            None => {}
        }
        Ok(())
    }

    pub fn failure(&self) -> Error {
        let cause = self.trouble.unwrap_or(Code::OperationTimedOut);
        Error::stopped(format!("cannot commit, so the last messages will be read again: {cause}"))
    }
}
