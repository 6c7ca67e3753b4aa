//! The one node that adds units to a total, and decides when that is saved and printed.
//!
//! A unit is added only once every branch of the topology has accepted it, since one that fails
//! elsewhere is replayed. Its receipt is acked when it is saved, or else travels with the result
//! that includes it.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::{Inclusion, State};
use super::tally::{Heading, Scope, Tally};
use super::window::{Frontier, Watermark, Windows, label};
use super::{AggregateSpec, Clock, ClusterRole, Part, share};
use crate::topology::{Actor, Context, Emit, Input, Msg, Out};
use crate::tuple::{
    AckId, Answer, Cause, Error, Fault, Flow, Identity, Label, Receipt, Remedy, Result, ResultMode,
    Shape, TOTAL, Unit, Verdict,
};

pub struct Total<P> {
    spec: Arc<AggregateSpec>,
    seed: P,
    default_heading: Option<Heading>,
    shape: Shape,
    total: Tally<P>,
    /// Stand for the keys that have changed since the last save, and since the last print.
    unsaved: Tally<P>,
    unprinted: Tally<P>,
    has_news: bool,
    has_input: bool,
    open: HashMap<AckId, Tally<P>>,
    /// Sealed here, and waiting for the other branches.
    parked: VecDeque<(Tally<P>, Receipt)>,
    /// In the total, by the last pane that each has rows in.
    included: BTreeMap<i64, Vec<Receipt>>,
    state: Option<State>,
    share: Option<ClusterRole>,
    frontier: Arc<Frontier>,
    watermark: Watermark,
    /// Windows that end at or before this have been emitted.
    emitted: i64,
    /// Windows that are emitted and still saved, with the end of each.
    awaiting_ack: VecDeque<(Unit, i64)>,
}

/// The longest that saving and closing windows are put off while input keeps coming.
const TICK: Duration = Duration::from_millis(200);

impl<P: Part> Total<P> {
    pub fn new(
        spec: Arc<AggregateSpec>,
        seed: P,
        default_heading: Option<Heading>,
        shape: &Shape,
        frontier: Arc<Frontier>,
        state: Option<State>,
    ) -> Self {
        Self {
            spec,
            seed,
            default_heading,
            shape: shape.clone(),
            total: Tally::default(),
            unsaved: Tally::default(),
            unprinted: Tally::default(),
            has_news: false,
            has_input: false,
            open: HashMap::new(),
            parked: VecDeque::new(),
            included: BTreeMap::new(),
            state,
            share: None,
            frontier,
            watermark: Watermark::default(),
            emitted: -Frontier::FOREVER,
            awaiting_ack: VecDeque::new(),
        }
    }

    pub fn sharing(self, share: Option<ClusterRole>) -> Self {
        Self { share, ..self }
    }

    fn take(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) => {
                let tally: Tally<P> = batch.into_private()?;
                if self.spec.as_it_goes {
                    self.include(&unit, tally)
                        .unwrap_or_else(|cause| unit.fail(cause.by(cx.stage_name())));
                } else {
                    self.open.insert(unit.id(), tally);
                }
            }
            Msg::Seal(mut receipt) | Msg::Abort(mut receipt) => {
                let unit = receipt.unit().clone();
                let tally = self.open.remove(&unit.id()).unwrap_or_default();
                let promised =
                    std::iter::once(&self.total).chain(self.parked.front().map(|(first, _)| first));
                let fits = promised
                    .into_iter()
                    .try_for_each(|promised| promised.admit(tally.heading.as_ref()));
                match (fits, self.state.as_ref().map(|state| state.inclusion(&unit)).transpose()?) {
                    _ if unit.is_failed() => receipt.abort(),
                    (Err(cause), _) => receipt.fail(cause.by(cx.stage_name())),
                    (_, Some(Inclusion::Overlaps(offset))) => {
                        receipt.fail(
                            Cause::new(Remedy::Cut(offset), "part of it is in the saved totals")
                                .by(cx.stage_name()),
                        );
                    }
                    (_, inclusion) => {
                        if inclusion == Some(Inclusion::Included)
                            && matches!(unit.label().identity, Some(Identity::File(_)))
                        {
                            cx.run.note(format_args!(
                                "{}: {}: it is in the saved totals already, and is not added again",
                                cx.stage_name(),
                                unit.locate(None)
                            ));
                        }
                        receipt.hold();
                        self.parked.push_back((tally, receipt));
                    }
                }
                self.include_accepted()?;
            }
            Msg::Open(_) | Msg::End => {}
        }
        Ok(())
    }

    fn include_accepted(&mut self) -> Result<()> {
        for (tally, receipt) in std::mem::take(&mut self.parked) {
            let unit = receipt.unit().clone();
            if unit.is_failed() {
                receipt.abort();
            } else if unit.verdict() != Some(Verdict::Accepted) {
                self.parked.push_back((tally, receipt));
            } else {
                let last_pane = if let Some(Scope::Pane(pane)) = tally.parts.keys().next_back() {
                    *pane
                } else {
                    i64::MIN
                };
                if self.state.as_mut().map_or(Ok(true), |state| state.record(&unit))? {
                    self.include(&unit, tally)
                        .map_err(|cause| Error::stopped(unit.describe(&cause)))?;
                }
                self.has_input = true;
                self.included.entry(last_pane).or_default().push(receipt);
            }
        }
        Ok(())
    }

    fn include(&mut self, unit: &Unit, mut tally: Tally<P>) -> Result<(), Cause> {
        self.total.admit(tally.heading.as_ref())?;
        tally.pin = None;
        tally.latest.inspect(|&time| self.watermark.observe(unit, time));
        if self.spec.windows.is_some() {
            tally.parts.remove(&Scope::Whole);
        }
        self.has_news |= !tally.parts.is_empty();
        if self.state.is_some() {
            self.unsaved.merge(tally.copy(None))?;
        }
        if self.shape.running == ResultMode::Changes {
            self.unprinted.merge(tally.copy(None))?;
        }
        self.total.merge(tally)
    }

    /// Saves what has changed, and acks the units that changed it.
    fn save(&mut self) -> Result<()> {
        let Some(state) = &mut self.state else { return Ok(()) };
        let mut written = None;
        while let Some((_, end)) = self.awaiting_ack.pop_front_if(|(window, _)| window.is_acked()) {
            written =
                self.spec.windows.as_ref().map(|windows| (end, windows.first_ending_after(end)));
        }
        if !self.included.is_empty() || written.is_some() {
            state.save(&self.total, &std::mem::take(&mut self.unsaved), written)?;
            std::mem::take(&mut self.included).into_values().flatten().for_each(Receipt::ack);
        }
        Ok(())
    }

    /// The receipts of the units that have no rows from `pane` on.
    fn receipts_before(&mut self, pane: i64) -> Vec<Receipt> {
        let later = self.included.split_off(&pane);
        std::mem::replace(&mut self.included, later).into_values().flatten().collect()
    }

    /// Prints a running total, or with `last` the final one.
    fn print(&mut self, cx: &Context, out: &mut Out, last: bool) -> Result<()> {
        self.save()?;
        let receipts = self.receipts_before(i64::MAX);
        let is_first = self.has_input && self.spec.every.is_none();
        if !(std::mem::take(&mut self.has_news) || is_first) {
            receipts.into_iter().for_each(Receipt::ack);
            return Ok(());
        }
        let tally = match self.shape.running {
            ResultMode::Changes => self.total.copy(Some(&std::mem::take(&mut self.unprinted))),
            _ if last => std::mem::take(&mut self.total),
            _ => self.total.copy(None),
        };
        self.emit(cx, out, tally, None, receipts).map(drop)
    }

    /// Emits the windows that end at or before `limit`. If they are `closed`, a state forgets them.
    fn emit_windows(
        &mut self,
        cx: &Context,
        out: &mut Out,
        windows: &Windows,
        limit: i64,
        closed: bool,
    ) -> Result<()> {
        while let Some(&Scope::Pane(earliest)) = self.total.parts.keys().next() {
            let start = windows.first_ending_after(earliest.max(self.emitted));
            let (end, next) = (start + windows.size, start + windows.slide);
            if end > limit {
                break;
            }
            let later = self.total.parts.split_off(&Scope::Pane(next));
            let finished =
                std::mem::replace(&mut self.total.parts, later).into_values().map(|(_, part)| part);
            let shared =
                self.total.parts.range(..Scope::Pane(end)).map(|(_, (_, part))| part.copy(None));
            let mut part = self.seed.empty();
            finished.chain(shared).for_each(|pane| part.merge(pane));
            let tally = Tally {
                heading: self.total.heading.clone(),
                parts: [(Scope::Whole, (0, part))].into(),
                ..Tally::default()
            };
            let receipts = self.receipts_before(next);
            let unit = self.emit(cx, out, tally, Some(start), receipts)?;
            if closed && self.state.is_some() {
                self.awaiting_ack.push_back((unit, end));
            }
            self.emitted = end;
        }
        // These added no row to any window.
        self.receipts_before(i64::MIN + 1).into_iter().for_each(Receipt::ack);
        Ok(())
    }

    fn close_windows(&mut self, cx: &Context, out: &mut Out) -> Result<()> {
        self.save()?;
        let spec = self.spec.clone();
        let Some(windows) = &spec.windows else { return Ok(()) };
        let waits_for_the_end =
            self.shape.flow == Flow::Finite && matches!(windows.clock, Clock::Event { .. });
        let watermark = self.watermark.get(&windows.clock).filter(|_| !waits_for_the_end);
        let limit = self.frontier.advance(watermark.unwrap_or(i64::MIN));
        self.emit_windows(cx, out, windows, limit, true)
    }

    fn emit(
        &self,
        cx: &Context,
        out: &mut Out,
        mut tally: Tally<P>,
        window: Option<i64>,
        included: Vec<Receipt>,
    ) -> Result<Unit> {
        let window = window.map(label);
        tally.heading = tally.heading.or_else(|| self.default_heading.clone());
        send_result(cx, out, window.as_deref().unwrap_or(TOTAL), included, |emit| {
            tally.write(&self.spec, &self.seed, window.as_deref().map(str::as_bytes), emit)
        })
    }

    fn finish_share(&mut self, cx: &Context, out: &mut Out, share: ClusterRole) -> Result<()> {
        match share {
            ClusterRole::Scatter { to, buckets } => {
                share::scatter(&self.total, self.has_input, &to, buckets)?
            }
            ClusterRole::Reduce { from, to } => share::reduce(&self.spec, &self.seed, &from, &to)
                .map_err(|fault| match fault {
                Fault::Unit(cause) => Error::Failed(cause.message),
                Fault::Run(error) => error,
            })?,
            ClusterRole::Merge { from } => {
                let (mut preface, files) = share::open_all(&from)?;
                preface.heading = preface.heading.or_else(|| self.default_heading.clone());
                if preface.has_input {
                    send_result(cx, out, TOTAL, Vec::new(), |emit| {
                        Ok(share::merge(&self.spec, &self.seed, &preface, files, emit)?)
                    })?;
                }
            }
        }
        self.receipts_before(i64::MAX).into_iter().for_each(Receipt::ack);
        Ok(())
    }

    fn end(&mut self, cx: &Context, out: &mut Out) -> Result<()> {
        self.parked.iter().for_each(|(_, receipt)| receipt.unit().await_verdict());
        self.include_accepted()?;
        if let Some(share) = self.share.take() {
            return self.finish_share(cx, out, share);
        }
        let spec = self.spec.clone();
        if spec.as_it_goes && !self.has_input {
            // Standard input failed half way, and what it had added is no result.
            return Ok(());
        }
        let Some(windows) = &spec.windows else { return self.print(cx, out, true) };
        self.close_windows(cx, out)?;
        self.emit_windows(cx, out, windows, Frontier::FOREVER, false)
    }
}

impl<P: Part> Actor for Total<P> {
    fn start(&mut self, _: &Context) -> Result<()> {
        if let Some(state) = &mut self.state {
            let closed;
            (self.total, closed) = state.load(&self.seed)?;
            self.emitted = self.frontier.advance(closed.unwrap_or(i64::MIN));
            // The run before may have died between saving a key and printing it.
            self.has_news = !self.total.parts.is_empty();
            if self.shape.running == ResultMode::Changes {
                self.unprinted = self.total.copy(None);
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        while !self.awaiting_ack.is_empty() {
            std::thread::sleep(Duration::from_millis(2));
            self.save()?;
        }
        // Closed before the run may end, or the next would have to recover it.
        self.state = None;
        Ok(())
    }

    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let period = self.spec.every;
        let (mut tick, mut print) =
            (Instant::now() + TICK, period.map(|period| Instant::now() + period));
        loop {
            let mut msg = input.ready();
            if msg.is_none() {
                self.include_accepted()?;
                self.save()?;
                out.flush()?;
                let wait =
                    print.unwrap_or(tick).min(tick).saturating_duration_since(Instant::now());
                msg = input.next(if self.parked.is_empty() {
                    wait
                } else {
                    wait.min(Duration::from_millis(2))
                })?;
            }
            match msg {
                Some(Msg::End) => return self.end(cx, out),
                Some(msg) => self.take(cx, msg)?,
                None => {}
            }
            if Instant::now() >= tick {
                self.watermark.tick();
                self.close_windows(cx, out)?;
                out.flush()?;
                tick = Instant::now() + TICK;
            }
            if print.is_some_and(|time| Instant::now() >= time) {
                self.print(cx, out, false)?;
                out.flush()?;
                print = period.map(|period| Instant::now() + period);
            }
        }
    }
}

/// Sends a result as a unit of its own, whose ack is that of the units in it.
fn send_result(
    cx: &Context,
    out: &mut Out,
    name: &str,
    included: Vec<Receipt>,
    write: impl FnOnce(&mut Emit) -> Result<(), Fault>,
) -> Result<Unit> {
    let run = cx.run.clone();
    let label = Label { report: name.replace([':', '-'], "").into(), ..Label::named(name) };
    let mut receipt = Unit::open(label, cx.origin, move |unit, answer| {
        if let Answer::Fail(cause) = answer {
            run.halt(Error::Failed(unit.describe(&cause)));
        }
    });
    included.into_iter().for_each(|other| receipt.join(other));
    let unit = receipt.unit().clone();
    out.send(Msg::Open(unit.clone()))?;
    let stage = cx.component();
    let written = write(&mut |batch| {
        stage.meters[0].emit(batch.tuples(), stage.streams[0].deliveries);
        out.send(Msg::Data(unit.clone(), batch))
    });
    match written {
        Ok(()) => {}
        Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
        Err(Fault::Run(error)) => return Err(error),
    }
    out.send(Msg::close(receipt)).map(|()| unit)
}
