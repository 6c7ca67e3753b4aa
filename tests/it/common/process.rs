//! Running processes, and what they left. Nothing started here outlives its test.

use std::fmt;
use std::io::{Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::wait::holds_within;

/// A child shares every open file of the test process until it calls `exec`, and `watch` would
/// take it for a writer of another test's file. So spawning and writing files take turns.
pub static SPAWNING: Mutex<()> = Mutex::new(());

/// A line of `/proc/PID/status`, such as `VmRSS` or `VmHWM`.
pub fn memory_kib(pid: u32, figure: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(figure)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// Processes joined by pipes, each leading its own process group, and killed on drop.
pub struct Pipeline {
    script: String,
    children: Vec<Child>,
    stdin: Option<ChildStdin>,
    stdout: Capture,
    stderr: Capture,
    deadline: Duration,
}

impl Pipeline {
    pub(super) fn start(script: String, commands: Vec<Command>, deadline: Duration) -> Self {
        let (stderr, stderr_writer) = std::io::pipe().unwrap();
        let mut children: Vec<Child> = Vec::new();
        for mut command in commands {
            let input = match children.last_mut() {
                Some(previous) => previous.stdout.take().unwrap().into(),
                None => Stdio::piped(),
            };
            command.stdin(input).stdout(Stdio::piped()).stderr(stderr_writer.try_clone().unwrap());
            let _no_writing = SPAWNING.lock();
            children.push(command.process_group(0).spawn().unwrap());
        }
        let stdin = children[0].stdin.take();
        let stdout = Capture::start(children.last_mut().unwrap().stdout.take().unwrap());
        Self { script, children, stdin, stdout, stderr: Capture::start(stderr), deadline }
    }

    pub fn pid(&self, index: usize) -> u32 {
        self.children[index].id()
    }

    /// Signals one process, unless it has ended: its id may then be someone else's.
    pub fn signal(&mut self, index: usize, signal: Signal) {
        if self.is_running(index) {
            kill_process(Pid::from_child(&self.children[index]), signal).unwrap();
        }
    }

    /// Signals every process, as Ctrl-C and `systemctl stop` do.
    pub fn signal_all(&mut self, signal: Signal) {
        (0..self.children.len()).for_each(|index| self.signal(index, signal));
    }

    pub fn is_running(&mut self, index: usize) -> bool {
        self.children[index].try_wait().unwrap().is_none()
    }

    pub fn has_ended(&mut self) -> bool {
        (0..self.children.len()).all(|index| !self.is_running(index))
    }

    /// Writes to the first process's standard input, which stays open until [`Self::finish`].
    pub fn feed(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    /// The output so far.
    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    /// What all the processes have written to standard error so far.
    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    /// As `wait_for`, but a timeout shows the pipeline's output.
    #[track_caller]
    pub fn wait_until(&self, what: &str, condition: impl FnMut() -> bool) {
        assert!(holds_within(self.deadline, condition), "timed out waiting for {what}\n{self}");
    }

    #[track_caller]
    pub fn wait_for_stdout(&self, text: &str) {
        self.wait_until(&format!("{text:?} on stdout"), || self.stdout().contains(text));
    }

    #[track_caller]
    pub fn wait_for_stderr(&self, text: &str) {
        self.wait_until(&format!("{text:?} on stderr"), || self.stderr().contains(text));
    }

    /// Closes standard input, and waits for every process to end.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        self.stdin = None;
        self.wait()
    }

    /// Waits for every process to end, with standard input still open.
    #[track_caller]
    pub fn wait(mut self) -> Outcome {
        let ended = holds_within(self.deadline, || {
            self.has_ended() && self.stdout.is_closed() && self.stderr.is_closed()
        });
        assert!(ended, "timed out waiting for the end of\n{self}");
        let statuses = self.children.iter_mut().map(|child| child.wait().unwrap());
        let codes: Vec<_> = statuses
            .map(|status| status.code().unwrap_or_else(|| 128 + status.signal().unwrap()))
            .collect();
        Outcome {
            script: self.script.clone(),
            code: codes.iter().copied().rfind(|&code| code != 0).unwrap_or(0),
            codes,
            stdout: self.stdout(),
            stdout_bytes: self.stdout.bytes.lock().unwrap().clone(),
            stderr: self.stderr(),
        }
    }

    /// Sends SIGTERM to the first process, and waits for the pipeline to drain.
    #[track_caller]
    pub fn stop(mut self) -> Outcome {
        self.signal(0, Signal::TERM);
        self.finish()
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        for child in &mut self.children {
            if matches!(child.try_wait(), Ok(None)) {
                let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
                let _ = child.wait();
            }
        }
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe(f, &self.script, &self.stdout(), &self.stderr())
    }
}

/// How a script ended. The `expect_` methods chain, and show all of it when they fail.
pub struct Outcome {
    script: String,
    /// As under `pipefail`: the last code that is not 0. Death by signal N is 128 + N.
    pub code: i32,
    /// One for each process of a pipeline.
    pub codes: Vec<i32>,
    pub stdout: String,
    pub stdout_bytes: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn expect_code(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit code {code}\n{self}");
        self
    }

    #[track_caller]
    pub fn expect_codes(self, codes: &[i32]) -> Self {
        assert!(self.codes == codes, "expected exit codes {codes:?}\n{self}");
        self
    }

    #[track_caller]
    pub fn expect_stdout(self, expected: &str) -> Self {
        assert!(self.stdout == expected, "expected stdout:\n{}\n{self}", clipped(expected));
        self
    }

    /// Standard error holds each of these key words, in any letter case.
    #[track_caller]
    pub fn expect_stderr(self, words: &[&str]) -> Self {
        let message = self.stderr.to_lowercase();
        for word in words {
            assert!(message.contains(&word.to_lowercase()), "expected {word:?} on stderr\n{self}");
        }
        self
    }

    #[track_caller]
    pub fn expect_silence(self) -> Self {
        assert!(self.stderr.is_empty(), "expected nothing on stderr\n{self}");
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe(f, &self.script, &self.stdout, &self.stderr)?;
        write!(f, "--- exit codes: {:?}", self.codes)
    }
}

fn describe(f: &mut fmt::Formatter, script: &str, stdout: &str, stderr: &str) -> fmt::Result {
    writeln!(f, "$ {script}\n--- stdout:\n{}\n--- stderr:\n{}", clipped(stdout), clipped(stderr))
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(3000)]
}

/// A stream that a thread reads to its end, so that its writer never blocks.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn start(mut stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = std::thread::spawn(move || {
            let mut block = vec![0; 1 << 16];
            while let Ok(length @ 1..) = stream.read(&mut block) {
                shared.lock().unwrap().extend_from_slice(&block[..length]);
            }
        });
        Self { bytes, reader }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }

    fn is_closed(&self) -> bool {
        self.reader.is_finished()
    }
}
