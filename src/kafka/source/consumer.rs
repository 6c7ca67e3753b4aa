//! The consumer's thread: it stays in the group, gathers messages into ranges, and commits them as
//! they are acked. It never waits long for the sender, and pauses its partitions instead.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, SendTimeoutError, Sender};
use rdkafka::error::RDKafkaErrorCode as Code;

use super::assignment::HeldPartitions;
use super::commits::Committer;
use super::lag::LagWatch;
use super::member::Member;
use super::progress::Partitions;
use super::range::{OffsetRange, Range};
use super::spec::ConsumerSpec;
use super::topics::TopicWatch;
use super::{range, topics};
use crate::base::Result;
use crate::kafka::native::{Message, Notice};
use crate::topology::Context;

/// The bytes at which a range is sent.
const RANGE_BYTES: usize = 512 << 10;
/// The longest wait for anything, and so the longest until an ack or a stop is seen.
const GLANCE: Duration = Duration::from_millis(10);
/// The longest that a message waits for others to join its range.
const LINGER: Duration = Duration::from_millis(100);
/// How long the sender may refuse ranges before the partitions are paused.
const STALL: Duration = Duration::from_millis(500);
/// The pause before joining again, so that a cluster which contradicts itself is not hammered.
const REJOIN_PAUSE: Duration = Duration::from_millis(500);

/// What the other threads tell the consumer.
pub enum SenderNews {
    Acked(OffsetRange),
    /// No more will be acked. The last commit may take until then.
    Leave(Instant),
}

/// Why a membership ends.
enum LeaveReason {
    Done,
    /// A position is no longer valid. Positions are worked out when partitions are assigned.
    Rejoin,
}

pub struct Consumer<'a> {
    spec: &'a ConsumerSpec,
    cx: &'a Context,
    reports: Receiver<SenderNews>,
    /// Dropped when there is no more to read, which tells the sender so.
    ranges: Option<Sender<Range>>,
    wake_sender: &'a dyn Fn(),
    partitions: Partitions,
    committer: Committer<'a>,
    lag: LagWatch,
    /// Ranges that the sender has had no room for.
    ready: VecDeque<Range>,
    last_handover: Instant,
    leave_by: Option<Instant>,
}

impl<'a> Consumer<'a> {
    pub fn new(
        spec: &'a ConsumerSpec,
        cx: &'a Context,
        (ranges, reports): (Sender<Range>, Receiver<SenderNews>),
        wake_sender: &'a dyn Fn(),
    ) -> Self {
        Self {
            spec,
            cx,
            reports,
            ranges: Some(ranges),
            wake_sender,
            partitions: Partitions::default(),
            committer: Committer::new(spec, cx),
            lag: LagWatch::new(cx),
            ready: VecDeque::new(),
            last_handover: Instant::now(),
            leave_by: None,
        }
    }

    pub fn run(&mut self) -> Result<()> {
        let mut member = Member::connect(self.spec, self.cx)?;
        self.partitions = topics::first_look(&member)?;
        loop {
            member.join()?;
            let reason = self.take_part(&member);
            self.committer.send(&member, &mut self.partitions);
            self.lag.publish(&member, &self.partitions);
            self.partitions.values_mut().for_each(|progress| progress.is_assigned = false);
            match reason? {
                LeaveReason::Done => return Ok(()),
                LeaveReason::Rejoin => drop(member),
            }
            std::thread::sleep(REJOIN_PAUSE);
            member = Member::connect(self.spec, self.cx)?;
        }
    }

    fn take_part(&mut self, member: &Member) -> Result<LeaveReason> {
        let (mut assignment, mut watch) = (HeldPartitions::new(member), TopicWatch::new());
        loop {
            self.hear_reports(member);
            match self.leave_by {
                Some(_) if !self.committer.is_owed(&self.partitions) => {
                    return Ok(LeaveReason::Done);
                }
                Some(deadline) if deadline < Instant::now() => {
                    return Err(self.committer.failure());
                }
                _ if !self.committer.is_due() => {}
                Some(_) => self.committer.send_last(member, &mut self.partitions),
                None => self.committer.send(member, &mut self.partitions),
            }
            assignment.take_offer(&mut self.partitions)?;
            if self.leave_by.is_none() {
                self.lag.look(member, &self.partitions);
            }
            self.hand_over();
            let is_blocked = !self.ready.is_empty();
            let is_read = self.spec.once && !is_blocked && assignment.is_read(&self.partitions);
            if is_read || self.cx.run.is_stopping() || self.leave_by.is_some() {
                self.stop_reading();
            } else if is_blocked && !assignment.is_paused() && self.last_handover.elapsed() < STALL
            {
                continue;
            }
            assignment.set_paused(is_blocked || self.ranges.is_none())?;
            let reason = self.poll(member, &mut assignment)?;
            self.close_ranges();
            if let Some(reason) = reason {
                return Ok(reason);
            }
            assignment.report_long_wait();
            if self.ranges.is_some() && watch.sees_a_change(member, &self.partitions)? {
                return Ok(LeaveReason::Rejoin);
            }
        }
    }

    /// Ranges that were never sent stay unacked, and so uncommitted.
    fn stop_reading(&mut self) {
        self.ready.clear();
        if self.ranges.take().is_some() {
            (self.wake_sender)();
        }
    }

    fn hear_reports(&mut self, member: &Member) {
        while let Ok(report) = self.reports.try_recv() {
            match report {
                SenderNews::Acked(OffsetRange { partition, generation, offsets }) => {
                    let progress = self.partitions.entry(partition).or_default();
                    if progress.generation == generation {
                        progress.ack(offsets);
                    }
                }
                SenderNews::Leave(deadline) => {
                    self.leave_by = Some(deadline);
                    self.committer.send_last(member, &mut self.partitions);
                }
            }
        }
    }

    /// Gives the sender what it has room for, waiting a moment for that.
    fn hand_over(&mut self) {
        let Some(ranges) = &self.ranges else { return };
        while let Some(range) = self.ready.pop_front() {
            if let Err(SendTimeoutError::Timeout(range)) = ranges.send_timeout(range, GLANCE) {
                return self.ready.push_front(range);
            }
            (self.wake_sender)();
            self.last_handover = Instant::now();
        }
    }

    /// Reads events until there are none, a range is full, or the first message has lingered.
    fn poll(
        &mut self,
        member: &Member,
        assignment: &mut HeldPartitions,
    ) -> Result<Option<LeaveReason>> {
        let (started, mut wait) = (Instant::now(), GLANCE);
        let mut events = 0_u32;
        while let Some(mut event) = member.connection.queue.poll(std::mem::take(&mut wait)) {
            match event.notice() {
                Notice::Fetched(message) => {
                    if self.add(&message) {
                        break;
                    }
                }
                Notice::End { topic, partition, offset } => {
                    let partition = self.spec.partition(&topic, partition);
                    let progress = self.partitions.entry(partition).or_default();
                    let limit = if self.spec.once { progress.end } else { Some(offset) };
                    if self.ranges.is_some() && progress.is_assigned {
                        progress.reach(offset.min(limit.unwrap_or(0)));
                    }
                }
                Notice::Assign(offsets) => {
                    assignment.offer = Some(member.partitions(&offsets));
                    break;
                }
                Notice::Revoke(offsets) => {
                    self.committer.send(member, &mut self.partitions);
                    assignment.give_back(&member.partitions(&offsets), &mut self.partitions)?;
                }
                Notice::Committed(offsets, code) => {
                    self.committer.hear(offsets, code, &mut self.partitions)?;
                }
                Notice::Trouble { code: Code::AutoOffsetReset | Code::LogTruncation, .. }
                    if self.ranges.is_none() => {}
                Notice::Trouble { code: Code::AutoOffsetReset, .. } => {
                    return Ok(Some(LeaveReason::Rejoin));
                }
                Notice::Trouble { code: Code::LogTruncation, reason, .. } => {
                    member.report_loss(format_args!("messages may be lost: {reason}"));
                    return Ok(Some(LeaveReason::Rejoin));
                }
                notice => member.connection.hear(notice)?,
            }
            events += 1;
            if events.is_multiple_of(256) && started.elapsed() > LINGER {
                break;
            }
        }
        Ok(None)
    }

    /// Takes a message, and says whether its partition's range is now full.
    #[inline]
    fn add(&mut self, message: &Message) -> bool {
        let ConsumerSpec { topics, extras, decoding, once, .. } = self.spec;
        let partition = match topics.len() {
            1 => (0, message.partition()),
            _ => self.spec.partition(&message.topic(), message.partition()),
        };
        let progress = self.partitions.entry(partition).or_default();
        let end = if *once { progress.end.unwrap_or(0) } else { i64::MAX };
        if self.ranges.is_none() || !progress.is_assigned || progress.read > Some(message.offset())
        {
            return false;
        }
        if message.offset() < end {
            range::push(&mut progress.rows, message, extras, *decoding);
        }
        progress.reach(end.min(message.offset() + 1));
        progress.rows.data.len() + progress.rows.cells.len() >= RANGE_BYTES
    }

    fn close_ranges(&mut self) {
        if self.ready.is_empty() {
            self.last_handover = Instant::now();
        }
        for (&partition, progress) in &mut self.partitions {
            let Some((offsets, mut rows)) = progress.take_range() else { continue };
            self.cx.run.bytes_read.fetch_add(rows.data.len() as u64, Ordering::Relaxed);
            let mut log = progress.log.clone();
            // Beyond the old position, a state's own new ranges would look like the old log's.
            log.rewound_from.take_if(|position| offsets.start as u64 >= *position);
            self.ready.push_back(Range {
                extent: OffsetRange { partition, generation: progress.generation, offsets },
                log,
                rows: rows.finish(&self.spec.fields),
            });
        }
    }
}
