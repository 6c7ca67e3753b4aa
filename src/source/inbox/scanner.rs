//! Finds the files that are ready, in name order, and knows when to look again.

use std::collections::{HashMap, HashSet, VecDeque};

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Folder;
use super::own_folder::OWN_FOLDER;
use super::readiness::{FileStamp, Readiness, ReadyFile, examine, why_settling};
use crate::base::{Result, Shown};
use crate::sys::dir::Dir;
use crate::sys::files::changed;
use crate::topology::{Context, Feed};

/// The pause between scans that nothing prompts. They cover lost events and network mounts.
const PERIOD: Duration = Duration::from_secs(1);
/// Closing a file or dropping a lock need not raise an event.
const BUSY_PAUSE: Duration = Duration::from_millis(80);

pub struct Scanner {
    folder: Folder,
    /// The folder as the last scan opened it.
    pub dir: Dir,
    cx: Context,
    started: Instant,
    /// The names of the last scan that have yet to be looked at.
    queue: VecDeque<PathBuf>,
    /// Under `--once`, the names of the only scan that are worth another look.
    postponed: Vec<PathBuf>,
    /// When the next look is due, and the earliest that one may be.
    due: Instant,
    earliest: Instant,
    /// Each file that is not ready, and since when it has had its stamp.
    unready: HashMap<PathBuf, (Option<FileStamp>, Instant)>,
    /// Files that are still there and must not be taken again unless they change.
    passed_over: HashMap<PathBuf, (FileStamp, Option<SystemTime>)>,
    notified: Arc<AtomicBool>,
    _notifier: Option<RecommendedWatcher>,
}

impl Scanner {
    pub fn new(folder: &Folder, feed: &Feed) -> Result<Self> {
        let (notified, now) = (Arc::<AtomicBool>::default(), Instant::now());
        let notifier = (!folder.options.once).then(|| notifier(folder, feed, notified.clone()));
        let notifier = notifier.and_then(|notifier| {
            notifier
                .inspect_err(|error| {
                    feed.context().run.trace(format_args!(
                        "watch: no notifications, only periodic scans: {error}"
                    ))
                })
                .ok()
        });
        let (queue, postponed, unready, passed_over) = Default::default();
        let (folder, cx) = (folder.clone(), feed.context().clone());
        Ok(Self {
            dir: folder.open()?,
            folder,
            cx,
            started: now,
            queue,
            postponed,
            due: now,
            earliest: now,
            unready,
            passed_over,
            notified,
            _notifier: notifier,
        })
    }

    pub fn scan(&mut self) -> Result<()> {
        self.notified.store(false, Ordering::SeqCst);
        let started = Instant::now();
        self.dir = self.folder.open()?;
        let found = self.folder.rules.scan(&self.dir)?.into_iter();
        self.queue =
            found.filter_map(|(name, passed_over)| passed_over.is_none().then_some(name)).collect();
        if !self.unready.is_empty() || !self.passed_over.is_empty() {
            let present: HashSet<_> = self.queue.iter().collect();
            self.unready.retain(|name, _| present.contains(name));
            self.unready.shrink_to(2 * present.len());
            self.passed_over.retain(|name, _| present.contains(name));
        }
        // However large the folder, listing it takes a small share of the time.
        let cost = started.elapsed();
        (self.due, self.earliest) =
            (started + PERIOD.max(cost * 200), started + (cost * 4).max(Duration::from_millis(5)));
        Ok(())
    }

    /// How long until it has anything to look at. Under `--once` that may be never.
    pub fn pause(&self) -> Option<Duration> {
        if self.folder.options.once && self.queue.is_empty() && self.postponed.is_empty() {
            return None;
        }
        let is_prompted = self.notified.load(Ordering::SeqCst);
        let due = if is_prompted { self.earliest } else { self.due.max(self.earliest) };
        Some(due.saturating_duration_since(Instant::now()))
    }

    /// Whether the names of the last scan have all been looked at.
    pub fn is_between_scans(&self) -> bool {
        self.queue.is_empty()
    }

    /// Begins another round, if one is due, and says so.
    pub fn refresh(&mut self) -> Result<bool> {
        if !self.queue.is_empty() || self.pause() != Some(Duration::ZERO) {
            return Ok(false);
        }
        if self.folder.options.once {
            self.queue = std::mem::take(&mut self.postponed).into();
            self.due = Instant::now() + PERIOD;
        } else {
            self.scan()?;
        }
        Ok(true)
    }

    /// The next file of this round that is ready.
    pub fn next(&mut self) -> Option<ReadyFile> {
        while let Some(name) = self.queue.pop_front() {
            let is_as_it_was = |&(stamp, time): &(FileStamp, Option<SystemTime>)| {
                self.dir.metadata(&name).is_ok_and(|about| {
                    FileStamp::of(&about) == stamp
                        && time.is_none_or(|time| changed(&about) == time)
                })
            };
            if self.passed_over.get(&name).is_some_and(is_as_it_was) {
                continue;
            }
            let known = self.unready.get(&name).copied();
            let since = |stamp| {
                known
                    .filter(|(seen, _)| *seen == stamp)
                    .map_or_else(Instant::now, |(_, since)| since)
            };
            let (stamp, pause, longest_wait, why) =
                match examine(&self.folder, &self.dir, &name, |stamp| since(Some(stamp)).elapsed())
                {
                    Readiness::Ready(ready) => {
                        self.unready.remove(&name);
                        return Some(ready);
                    }
                    Readiness::Gone | Readiness::Unmarked => continue,
                    Readiness::Busy(why) => (None, BUSY_PAUSE, 4 * BUSY_PAUSE, why.to_owned()),
                    Readiness::Settling { stamp, left, settle, unseen } => {
                        (Some(stamp), left, 3 * settle, why_settling(settle, unseen))
                    }
                };
            let is_unchanged = known.is_none_or(|(seen, _)| seen == stamp);
            self.unready.insert(name.clone(), (stamp, since(stamp)));
            self.due = self.due.min(Instant::now() + pause);
            if known.is_none() {
                self.cx.run.trace(format_args!(
                    "{}: {}: waiting: {why}",
                    self.cx.stage_name(),
                    Shown::path(&name)
                ));
            }
            if !self.folder.options.once {
                continue;
            }
            if stamp.is_some() && is_unchanged {
                // Waiting here keeps the results of a cron run in name order.
                (self.due, self.earliest) = (Instant::now() + pause, Instant::now());
                self.queue.push_front(name);
                return None;
            } else if known.is_none() || self.started.elapsed() < longest_wait {
                self.postponed.push(name);
            } else {
                self.cx.run.trace(format_args!(
                    "{}: {}: left for the next run: {why}",
                    self.cx.stage_name(),
                    Shown::path(&name)
                ));
            }
        }
        None
    }

    /// Passes over a file that stays in the folder, for as long as it keeps this stamp, and any time
    /// at which it last `changed`.
    pub fn pass_over(&mut self, name: PathBuf, stamp: FileStamp, changed: Option<SystemTime>) {
        self.passed_over.insert(name, (stamp, changed));
    }

    /// Looks again at a file that was taken too early.
    pub fn reconsider(&mut self, name: PathBuf) {
        self.passed_over.remove(&name);
        self.due = Instant::now();
        if self.folder.options.once {
            self.unready.insert(name.clone(), (None, Instant::now()));
            self.postponed.push(name);
        }
    }
}

/// Notifications only prompt a scan, so what they say does not matter, and neither does an
/// overflow.
fn notifier(
    folder: &Folder,
    feed: &Feed,
    notified: Arc<AtomicBool>,
) -> notify::Result<RecommendedWatcher> {
    let wake = feed.waker();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_own = |path: &PathBuf| path.iter().any(|part| part == OWN_FOLDER);
        let is_own_doing =
            event.is_ok_and(|event| !event.paths.is_empty() && event.paths.iter().all(is_own));
        if !is_own_doing && !notified.swap(true, Ordering::SeqCst) {
            wake();
        }
    };
    // Without the mask, the scan's own opening of files would prompt the next one.
    let config =
        notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut notifier = RecommendedWatcher::new(on_event, config)?;
    let mode = if folder.options.recursive {
        RecursiveMode::Recursive
    } else {
        RecursiveMode::NonRecursive
    };
    notifier.watch(&crate::sys::files::resolve(folder.dir()), mode)?;
    Ok(notifier)
}
