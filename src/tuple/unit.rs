//! Units, and the receipts by which they are answered for.
//!
//! A unit is acked when every one of its receipts is, and failed when any one is. A receipt that
//! is dropped unanswered does neither, so no mistake downstream can make a source let go. It is
//! reported instead, since the source would wait for ever.
//!
//! Before its answer a unit gets a [`Verdict`], which is what a total waits for.
//!
//! A member of an archive is a unit with a name of its own and the fate of its archive: its receipt
//! is one more of the archive's, so they fail, get their verdict and are acked as one.

use std::any::Any;
use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};

use super::{Facts, FileKey, Identity, Label, Provenance};
use crate::base::{Cause, Remedy, Shown};
use crate::sys::files::Readers;
use crate::sys::lock;

/// Names one attempt at one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AckId(pub u64);

impl Display for AckId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// Kept for a later total: stop waiting, but do not let go.
    Held,
    Ack,
    Fail(Cause),
}

/// Whether a unit's data may be used where it cannot be taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every branch, in every process, has acked or holds it.
    Accepted,
    /// Some branch has failed it.
    Rejected,
}

static DROPPED: LazyLock<(Sender<Unit>, Receiver<Unit>)> =
    LazyLock::new(crossbeam_channel::unbounded);

/// The units of this process that have lost a receipt, and so will never be answered.
pub fn dropped_receipts() -> &'static Receiver<Unit> {
    &DROPPED.1
}

/// One attempt at one unit. Cheap to clone.
#[derive(Clone)]
pub struct Unit(Arc<UnitInner>);

type Listener = Box<dyn Fn(&Unit, Answer) + Send + Sync>;

struct UnitInner {
    id: AckId,
    label: Label,
    origin: usize,
    kin: Kin,
    has_members: AtomicBool,
    facts: Mutex<Facts>,
    values: Mutex<NodeValues>,
}

/// What nodes keep for a unit, each under its own key.
type NodeValues = Vec<(u64, Arc<dyn Any + Send + Sync>)>;

enum Kin {
    Whole(Fate),
    MemberOf(Unit),
}

/// What a unit shares with its members.
struct Fate {
    listener: Listener,
    failed: AtomicBool,
    state: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    unacked: usize,
    /// Receipts that are neither acked nor held.
    undecided: usize,
    cause: Option<Box<Cause>>,
    /// The unit or member that the cause was found in.
    failed_in: Option<AckId>,
    answered: bool,
    /// Whether the process that sent it has yet to say what its other branches made of it.
    is_deferred: bool,
    verdict: Option<Verdict>,
    provenance: Provenance,
    on_verdict: Vec<Box<dyn FnOnce(Verdict) + Send>>,
}

impl Unit {
    /// Begins a unit at the node `origin`. `listener` hears `Held` at most once, and then at most
    /// one of `Ack` and `Fail`. It is called under the unit's lock, so it may use only its label.
    pub fn open(
        label: Label,
        origin: usize,
        listener: impl Fn(&Unit, Answer) + Send + Sync + 'static,
    ) -> Receipt {
        let (failed, state) = Default::default();
        let fate = Fate { listener: Box::new(listener), failed, state };
        Self::new(label, origin, Kin::Whole(fate)).receipt()
    }

    /// Begins a member of this unit, whose own receipt must still be unanswered.
    pub fn open_member(&self, label: Label) -> Receipt {
        self.0.has_members.store(true, Ordering::Release);
        Self::new(label, self.origin(), Kin::MemberOf(self.whole().clone())).receipt()
    }

    fn new(label: Label, origin: usize, kin: Kin) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = AckId(NEXT.fetch_add(1, Ordering::Relaxed));
        let (has_members, facts, values) = Default::default();
        Self(Arc::new(UnitInner { id, label, origin, kin, has_members, facts, values }))
    }

    fn fate(&self) -> &Fate {
        match &self.0.kin {
            Kin::Whole(fate) => fate,
            Kin::MemberOf(archive) => archive.fate(),
        }
    }

    /// The archive that it is a member of, or else itself.
    pub fn whole(&self) -> &Self {
        match &self.0.kin {
            Kin::Whole(_) => self,
            Kin::MemberOf(archive) => archive,
        }
    }

    /// Whether it is a file within an archive, and so succeeds or fails with that archive.
    pub fn is_member(&self) -> bool {
        matches!(self.0.kin, Kin::MemberOf(_))
    }

    /// Whether it is an archive, which has no data and no result of its own. Known by its seal.
    pub fn has_members(&self) -> bool {
        self.0.has_members.load(Ordering::Acquire)
    }

    /// What is known of its file so far. A member has facts of its own.
    pub fn facts(&self) -> Facts {
        lock(&self.0.facts).clone()
    }

    /// Adds to its facts. Do so before sending the batch, or the seal, for which they must be known.
    pub fn learn(&self, change: impl FnOnce(&mut Facts)) {
        change(&mut lock(&self.0.facts));
    }

    pub(super) fn values(&self) -> &Mutex<NodeValues> {
        &self.0.values
    }

    /// Notes that something has gone into it which only these may read.
    pub fn restrict(&self, readers: Readers) {
        self.add_provenance(&Provenance { readers, files: Vec::new() });
    }

    /// Notes that these files have gone into it, and narrows who may read its result.
    pub fn add_provenance(&self, provenance: &Provenance) {
        lock(&self.fate().state).provenance.add(provenance);
    }

    /// Who may read all that has gone into it so far.
    pub fn readers(&self) -> Readers {
        lock(&self.fate().state).provenance.readers
    }

    /// Names this attempt. The same input, sent again, has another id.
    pub fn id(&self) -> AckId {
        self.0.id
    }

    /// What the unit is called, and how a replay of it is known.
    pub fn label(&self) -> &Label {
        &self.0.label
    }

    /// The index in the graph of the node that opened it.
    pub fn origin(&self) -> usize {
        self.0.origin
    }

    /// One more receipt. The caller must know that another is still unanswered.
    pub fn receipt(&self) -> Receipt {
        Receipt { own: Obligation::new(self, false), joined: Vec::new() }
    }

    /// Dooms the unit: wherever its seal has yet to pass, it passes as an abort.
    ///
    /// Tasks find faults in any order, so the earliest place wins, and the message does not
    /// depend on `-j`. Bad input outranks trouble that could pass.
    pub fn fail(&self, mut cause: Cause) {
        if self.is_member() && cause.member.is_none() && !cause.remote {
            cause.member = Some(self.locate(None).into());
        }
        let mut state = lock(&self.fate().state);
        let wins = state.cause.as_ref().is_none_or(|known| {
            let earlier = if cause.member == known.member {
                cause.place.zip(known.place).is_some_and(|(new, old)| new < old)
            } else {
                self.is_member() && Some(self.id()) < state.failed_in
            };
            match (known.remedy, cause.remedy) {
                (Remedy::None, Remedy::None) => earlier,
                (_, Remedy::None) | (Remedy::Resend, Remedy::Retry) => true,
                _ => false,
            }
        });
        if wins && !state.answered {
            state.failed_in = Some(self.id());
            state.cause = Some(Box::new(cause));
            self.fate().failed.store(true, Ordering::Release);
        }
    }

    /// Dooms the unit for a reason that explains any other, as its source alone can know.
    pub fn fail_at_source(&self, cause: Cause) {
        lock(&self.fate().state).cause = Some(Box::new(cause));
        self.fate().failed.store(true, Ordering::Release);
    }

    /// Whether it is doomed, so that work on it can be skipped. It takes no lock.
    pub fn is_failed(&self) -> bool {
        self.fate().failed.load(Ordering::Acquire)
    }

    /// Whether the unit has failed for good, so that sending the rest of it serves nothing.
    pub fn is_hopeless(&self) -> bool {
        self.cause().is_some_and(|cause| cause.remedy == Remedy::None)
    }

    /// Why it is doomed, or `None` if it is not. A better cause may yet replace this one.
    pub fn cause(&self) -> Option<Cause> {
        self.is_failed().then(|| lock(&self.fate().state).cause.as_deref().cloned()).flatten()
    }

    /// `None` while a branch has yet to ack, hold or fail it, or the verdict is put off.
    pub fn verdict(&self) -> Option<Verdict> {
        lock(&self.fate().state).verdict
    }

    /// Calls `act` with the verdict: now, or on the thread that brings it about. It must not block,
    /// nor use the unit.
    pub fn on_verdict(&self, act: impl FnOnce(Verdict) + Send + 'static) {
        let mut state = lock(&self.fate().state);
        match state.verdict {
            Some(verdict) => act(verdict),
            None => state.on_verdict.push(Box::new(act)),
        }
    }

    /// Blocks until there is a verdict. The caller must not keep a receipt that it depends on.
    pub fn await_verdict(&self) {
        let (sender, decided) = crossbeam_channel::bounded::<()>(0);
        self.on_verdict(move |_| drop(sender));
        let _ = decided.recv();
    }

    /// Puts the verdict off until [`Unit::set_upstream_verdict`]. Its answers are not put off, since the
    /// sender's verdict depends on them.
    pub fn defer_verdict(&self) {
        lock(&self.fate().state).is_deferred = true;
    }

    /// Ends [`Unit::defer_verdict`] with the sender's verdict. A rejection dooms the unit here too.
    pub fn set_upstream_verdict(&self, verdict: Verdict) {
        if verdict == Verdict::Rejected {
            self.fail(Cause {
                remote: true,
                ..Cause::new(Remedy::Resend, "another branch failed it")
            });
        }
        self.settle(|state| state.is_deferred = false);
    }

    /// Whether every receipt has been acked. One that is only held does not count.
    pub fn is_acked(&self) -> bool {
        lock(&self.fate().state).unacked == 0 && !self.is_failed()
    }

    /// "name: line 3", or as much of that as is known.
    pub fn locate(&self, place: Option<u64>) -> String {
        let name = Shown(&self.label().name);
        match (place, &self.label().identity) {
            (None, _) => name.to_string(),
            (Some(offset), Some(Identity::Range { .. })) => format!("{name}: offset {offset}"),
            (Some(line), _) => format!("{name}: line {line}"),
        }
    }

    /// "stage: name: line 3: message".
    pub fn describe(&self, cause: &Cause) -> String {
        let place = match (&cause.member, cause.place) {
            (Some(member), Some(line)) => format!("{member}: line {line}"),
            (Some(member), None) => member.to_string(),
            (None, place) => self.locate(place),
        };
        format!("{}: {place}: {}", cause.stage, cause.message)
    }

    /// Changes the state, then tells the listener what has come of it. The listener is called
    /// under the lock, so that it cannot hear `Held` after `Ack`.
    fn settle(&self, change: impl FnOnce(&mut Progress)) {
        let mut state = lock(&self.fate().state);
        let was_undecided = state.undecided > 0;
        change(&mut state);
        state.reach_verdict();
        let answer = match &state.cause {
            _ if state.answered => return,
            Some(cause) => Answer::Fail(Cause::clone(cause)),
            None if state.unacked == 0 => Answer::Ack,
            None if state.undecided == 0 && was_undecided => Answer::Held,
            None => return,
        };
        state.answered = !matches!(answer, Answer::Held);
        (self.fate().listener)(self.whole(), answer);
    }
}

impl Progress {
    fn reach_verdict(&mut self) {
        let verdict = match self.verdict {
            Some(_) => return,
            None if self.cause.is_some() => Verdict::Rejected,
            None if self.undecided == 0 && !self.is_deferred => Verdict::Accepted,
            None => return,
        };
        self.verdict = Some(verdict);
        self.on_verdict.drain(..).for_each(|act| act(verdict));
    }
}

/// One of the answers that a unit is waiting for.
struct Obligation {
    unit: Unit,
    held: bool,
    is_met: bool,
}

impl Obligation {
    fn new(unit: &Unit, held: bool) -> Self {
        let mut state = lock(&unit.fate().state);
        state.unacked += 1;
        state.undecided += usize::from(!held);
        Self { unit: unit.clone(), held, is_met: false }
    }

    fn ack(mut self) {
        self.is_met = true;
        self.unit.settle(|state| {
            state.unacked -= 1;
            state.undecided -= usize::from(!self.held);
        });
    }

    fn abort(mut self) {
        self.is_met = true;
        self.unit.settle(|_| ());
    }
}

impl Drop for Obligation {
    fn drop(&mut self) {
        if !self.is_met && !lock(&self.unit.fate().state).answered {
            let _ = DROPPED.0.send(self.unit.clone());
        }
    }
}

/// The duty to answer for a unit, and for any others whose results travel in it.
#[must_use = "a receipt that is dropped stops the run"]
pub struct Receipt {
    own: Obligation,
    joined: Vec<Obligation>,
}

impl Receipt {
    /// Its own unit, and not those that were joined to it.
    pub fn unit(&self) -> &Unit {
        &self.own.unit
    }

    /// That of its unit, and of the others whose results travel in it.
    pub fn provenance(&self) -> Provenance {
        let mut all = lock(&self.unit().fate().state).provenance.clone();
        for Obligation { unit, .. } in &self.joined {
            if unit.id() != self.unit().id() && !unit.is_member() {
                all.add(&lock(&unit.fate().state).provenance);
                all.files.extend(FileKey::of(unit.label()));
            }
        }
        all
    }

    /// A second receipt, for a second branch. Both must be acked.
    pub fn split(&self) -> Self {
        let copy = |obligation: &Obligation| Obligation::new(&obligation.unit, obligation.held);
        Self { own: copy(&self.own), joined: self.joined.iter().map(copy).collect() }
    }

    /// Makes `other` wait for this receipt's answer.
    pub fn join(&mut self, other: Self) {
        self.joined.push(other.own);
        self.joined.extend(other.joined);
    }

    /// Promises that this branch will not fail the unit, though its result is not safe yet.
    pub fn hold(&mut self) {
        for obligation in self.joined.iter_mut().chain([&mut self.own]) {
            if !std::mem::replace(&mut obligation.held, true) {
                obligation.unit.settle(|state| state.undecided -= 1);
            }
        }
    }

    /// Tells that this branch's result is safe, for its own unit and for all that were joined.
    pub fn ack(self) {
        self.joined.into_iter().chain([self.own]).for_each(Obligation::ack);
    }

    /// Dooms its unit for `cause`, and answers as [`Receipt::abort`] does.
    pub fn fail(self, cause: Cause) {
        self.unit().fail(cause);
        self.abort();
    }

    /// Answers for a unit that has been doomed, and fails those joined to it. Those that were held are not
    /// at fault: their source stops, and the next run replays them.
    pub fn abort(self) {
        let Some(cause) = self.unit().cause() else { return };
        self.own.abort();
        for other in self.joined {
            let remedy = if other.held { Remedy::Resend } else { Remedy::Retry };
            other.unit.fail(Cause { remedy, place: None, ..cause.clone() });
            other.abort();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open() -> (Receipt, impl Fn() -> String) {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = heard.clone();
        let receipt = Unit::open(Label::default(), 0, move |_, answer| {
            lock(&log).push(match answer {
                Answer::Fail(cause) => cause.message,
                other => format!("{other:?}"),
            });
        });
        (receipt, move || lock(&heard).join(" "))
    }

    #[test]
    fn a_unit_is_held_and_acked_only_when_every_branch_agrees() {
        let (mut total, heard) = open();
        let report = total.split();
        total.hold();
        assert_eq!(heard(), "");
        report.ack();
        assert_eq!(heard(), "Held");
        total.ack();
        assert_eq!(heard(), "Held Ack");
    }

    #[test]
    fn the_verdict_waits_for_the_sender_and_the_answer_does_not() {
        for verdict in [Verdict::Accepted, Verdict::Rejected] {
            let (mut receipt, heard) = open();
            let unit = receipt.unit().clone();
            unit.defer_verdict();
            receipt.hold();
            assert_eq!((&*heard(), unit.verdict()), ("Held", None));
            unit.set_upstream_verdict(verdict);
            assert_eq!(unit.verdict(), Some(verdict));
            receipt.ack();
        }
    }

    #[test]
    fn an_archive_and_its_members_share_one_fate() {
        let (archive, heard) = open();
        let [mut first, second] =
            ["a", "b"].map(|name| archive.unit().open_member(Label::named(name)));
        let kept = first.unit().clone();
        archive.ack();
        first.hold();
        assert_eq!((&*heard(), kept.verdict()), ("", None));
        second.fail(Cause::bad("bad").at(2).by("count"));
        assert_eq!((&*heard(), kept.verdict()), ("bad", Some(Verdict::Rejected)));
        assert_eq!(kept.whole().describe(&kept.cause().unwrap()), "count: b: line 2: bad");
        first.abort();
    }

    #[test]
    fn the_earliest_fault_is_the_one_reported_and_only_once() {
        let (receipt, heard) = open();
        let other = receipt.split();
        receipt.unit().fail(Cause::bad("late").at(9));
        receipt.fail(Cause::bad("early").at(2));
        other.ack();
        assert_eq!(heard(), "early");
    }
}
