//! What a process does beside its graph: signals, the progress bar and statistics.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1};
use signal_hook::iterator::Signals;

use super::ProcessOptions;
use super::metrics::save;
use crate::base::{Error, Result, plural};
use crate::sys::signals;
use crate::topology::{ProgressDisplay, Run, Stats, Verbosity};
use crate::write::{Format, Printer, Style};

/// `timeout` and terminals often deliver one request as two signals.
const ONE_REQUEST: Duration = Duration::from_secs(1);
/// Shorter work gets no progress bar.
const LONG_WORK: Duration = Duration::from_millis(500);

/// SIGUSR1 asks for figures, and may be sent to a whole pipeline. It must not kill a process that
/// has none to give. A handler, unlike ignoring, is not passed on to children.
pub fn survive_sigusr1() {
    let _ = signal_hook::flag::register(SIGUSR1, Arc::default());
}

#[derive(Clone)]
pub struct Process {
    pub run: Arc<Run>,
    pub stats: Stats,
    pub options: ProcessOptions,
    /// What the summary calls a unit.
    pub noun: &'static str,
}

impl Process {
    /// Starts all that goes on beside the graph. A process that `drains` finishes its work on a
    /// signal, and only the one that `is_first` in its pipeline shows progress.
    pub fn start(&self, drains: bool, is_first: bool) -> Result<()> {
        let has_stats = self.options.stats || self.options.stats_file.is_some();
        // `nohup` works by leaving the signal ignored, which a handler would undo.
        let hangs_up = drains && !signals::is_ignored(SIGHUP);
        let wanted =
            [(SIGINT, drains), (SIGTERM, drains), (SIGHUP, hangs_up), (SIGUSR1, has_stats)];
        let wanted: Vec<_> = wanted
            .into_iter()
            .filter_map(|(signal, is_wanted)| is_wanted.then_some(signal))
            .collect();
        if !wanted.is_empty() {
            let signals = Signals::new(wanted)
                .map_err(|error| Error::stopped(format!("cannot handle signals: {error}")))?;
            self.spawn("signals", |process| process.on_signals(signals))?;
        }
        if let Some(path) = &self.options.stats_file {
            self.save_stats(path)?;
            self.spawn("stats", |process| {
                loop {
                    std::thread::sleep(Duration::from_secs(1));
                    process.report(false);
                }
            })?;
        }
        let process = self.clone();
        self.run.on_exit(move |_| process.report(true));
        if is_first && io::stderr().is_terminal() && self.run.verbosity > Verbosity::Quiet {
            let bar = ProgressBar::hidden();
            self.run.progress.get_or_init(|| Box::new(bar.clone()));
            let (process, finished) = (self.clone(), bar.clone());
            self.run.on_exit(move |error| {
                finished.finish_and_clear();
                process.sum_up(error);
            });
            self.spawn("progress", move |process| process.show_progress(&bar))?;
        }
        Ok(())
    }

    fn spawn(&self, name: &str, work: impl FnOnce(Self) + Send + 'static) -> Result<()> {
        let process = self.clone();
        self.run.background(name, move || work(process))
    }

    fn on_signals(&self, mut signals: Signals) {
        let mut first: Option<Instant> = None;
        for signal in &mut signals {
            if signal == SIGUSR1 {
                self.report(true);
            } else if first.get_or_insert_with(Instant::now).elapsed() < ONE_REQUEST {
                self.run.request_stop();
            } else {
                self.run.halt(Error::stopped(
                    "stopped at once by a second signal. What was not acked will be replayed",
                ));
            }
        }
    }

    fn report(&self, aloud: bool) {
        if aloud && self.options.stats {
            let table = Printer::print(Style::new(Format::Table), &self.stats.rows());
            self.run.around_bar(|| drop(io::stderr().write_all(&table)));
        }
        if let Some(Err(error)) =
            self.options.stats_file.as_ref().map(|path| self.save_stats(path)).filter(|_| aloud)
        {
            self.run.warn(error);
        }
    }

    fn save_stats(&self, path: &Path) -> Result<()> {
        static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = crate::sys::lock(&ONE_AT_A_TIME);
        save(path, &Printer::print(Style::new(Format::Csv), &self.stats.rows()))
    }

    /// The bar is drawn only while bytes are being read, so that an idle watcher is quiet.
    fn show_progress(&self, bar: &ProgressBar) {
        std::thread::sleep(LONG_WORK);
        let mut shown = self.run.bytes_read.load(Ordering::Relaxed);
        while !bar.is_finished() {
            std::thread::sleep(Duration::from_millis(100));
            let (read, expected) = (
                self.run.bytes_read.load(Ordering::Relaxed),
                self.run.bytes_expected.load(Ordering::Relaxed),
            );
            if std::mem::replace(&mut shown, read) == read
                || io::stdin().is_terminal() && read < 1 << 20
            {
                bar.set_style(
                    ProgressStyle::with_template("")
                        .unwrap_or_else(|_| ProgressStyle::default_spinner()),
                );
            } else {
                let template = if expected > 0 {
                    "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}"
                } else {
                    "{spinner} {bytes} {bytes_per_sec}"
                };
                bar.set_style(
                    ProgressStyle::with_template(template)
                        .unwrap_or_else(|_| ProgressStyle::default_bar()),
                );
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
            }
            bar.update(|state| {
                state.set_len(expected.max(read));
                state.set_pos(read);
            });
        }
    }

    fn sum_up(&self, error: Option<&Error>) {
        if error.is_none() {
            let done = plural(self.stats.units_acked(), self.noun);
            let bytes = match self.run.bytes_read.load(Ordering::Relaxed) {
                0 => String::new(),
                bytes => format!("; {}", HumanBytes(bytes)),
            };
            let failed = Some(self.run.failures())
                .filter(|&failed| failed > 0)
                .map_or(String::new(), |failed| format!(", {failed} failed"));
            self.run.note(format_args!(
                "{done} done{failed}{bytes} in {:.2}s",
                self.stats.elapsed().as_secs_f64()
            ));
        }
    }
}

impl ProgressDisplay for ProgressBar {
    fn suspend(&self, write: &mut dyn FnMut()) {
        ProgressBar::suspend(self, write);
    }
}
