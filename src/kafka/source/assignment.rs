//! Which partitions are this member's. Each is taken on at an offset that was checked against the
//! cluster, so that no break in a partition is passed over in silence.

use std::fmt::Display;
use std::time::{Duration, Instant};

use rdkafka::error::RDKafkaErrorCode as Code;

use super::member::Member;
use super::progress::{Discontinuity, Partitions};
use super::range::Partition;
use super::spec::FirstOffset;
use crate::base::{Error, Result};

/// A wait for the group is reported this often. It outlasts a dead member's session.
const LONG_WAIT: Duration = Duration::from_secs(60);

pub struct HeldPartitions<'a> {
    member: &'a Member<'a>,
    /// Partitions that the group has offered, and that have yet to be taken on.
    pub offer: Option<Vec<Partition>>,
    is_settled: bool,
    /// When it last changed, or a wait for it was last reported.
    since: Instant,
    is_paused: bool,
}

impl<'a> HeldPartitions<'a> {
    pub fn new(member: &'a Member<'a>) -> Self {
        Self { member, offer: None, is_settled: false, since: Instant::now(), is_paused: false }
    }

    /// Answers the offer, if there is one and the cluster can say where its partitions stand.
    pub fn take_offer(&mut self, partitions: &mut Partitions) -> Result<()> {
        let (member, Some(offer)) = (self.member, &self.offer) else { return Ok(()) };
        let surveys = match member.survey(offer) {
            Ok(surveys) => surveys,
            Err(error) => return member.wait_out(&error),
        };
        let (start, mut starts) = (member.spec.start, Vec::new());
        for (&partition, survey) in offer.iter().zip(surveys) {
            let name = member.spec.name(partition);
            let progress = partitions.entry(partition).or_default();
            if start == FirstOffset::Nowhere && survey.commit.is_none() && progress.read.is_none() {
                return Err(no_reset(&name, "the group has no offset"));
            }
            if let Some(found) = progress.assign(survey, start) {
                if start == FirstOffset::Nowhere {
                    progress.is_assigned = false;
                    return Err(no_reset(&name, found));
                }
                let message = format!("{name}: {found}; going on from the earliest message");
                match found {
                    Discontinuity::Deleted(_) => member.report_loss(message),
                    Discontinuity::MadeAgain | Discontinuity::PastTheEnd { .. } => {
                        member.warn(message)
                    }
                }
            }
            starts.push((partition, progress.read));
        }
        (self.offer, self.is_settled, self.since) = (None, true, Instant::now());
        let assigned = member.assign(&starts);
        assigned.and_then(|()| member.set_paused(self.is_paused)).map_err(Error::stopped)
    }

    pub fn give_back(&mut self, revoked: &[Partition], partitions: &mut Partitions) -> Result<()> {
        for &partition in revoked {
            partitions.entry(partition).or_default().is_assigned = false;
        }
        self.is_settled &= self.member.is_incremental();
        (self.offer, self.since) = (None, Instant::now());
        self.member.revoke(revoked).map_err(Error::stopped)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) -> Result<()> {
        if std::mem::replace(&mut self.is_paused, is_paused) == is_paused {
            return Ok(());
        }
        self.member.set_paused(is_paused).map_err(Error::stopped)
    }

    /// Whether every partition has been read to its end, or is another member's to read. Where
    /// partitions come a few at a time, only a long wait tells those from the ones still to come.
    pub fn is_read(&self, partitions: &Partitions) -> bool {
        let is_whole = || self.since.elapsed() > LONG_WAIT || !self.member.is_incremental();
        let mut behind = partitions.values().filter(|progress| progress.is_behind());
        self.is_settled && behind.all(|progress| !progress.is_assigned && is_whole())
    }

    pub fn report_long_wait(&mut self) {
        if !self.is_settled && self.since.elapsed() > LONG_WAIT {
            self.since = Instant::now();
            self.member.warn(
                "still waiting for the group to assign partitions; a member that died holds them \
                 until its session times out",
            );
        }
    }
}

impl Drop for HeldPartitions<'_> {
    /// The client cannot leave while the group awaits its answer.
    fn drop(&mut self) {
        if self.offer.is_some() {
            let _ = self.member.assign(&[]);
        }
    }
}

fn no_reset(partition: &str, why: impl Display) -> Error {
    Error::stopped(format!("{partition}: {why}: {}", Code::AutoOffsetReset))
}
