//! One history's folder, job and processes. It starts them without a shell, since there are many.

use std::ffi::OsString;
use std::fmt::Display;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::recount::{Content, Job};
use crate::common::{BINARY, DEADLINE, SPAWNING, Sandbox};
use crate::ledger::body;

pub struct Trial {
    pub dir: Sandbox,
    pub rng: Rng,
    pub job: Job,
    pub kills: u64,
    /// How long the last undisturbed run took.
    usual: Duration,
    /// What has happened so far, for the message of a failure.
    story: String,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (job, story) = (Job::random(&mut rng), format!("LEDGER_SEED={seed}\n"));
        Self { dir: Sandbox::new(), rng, job, kills: 0, usual: Duration::from_millis(20), story }
    }

    pub fn tell(&mut self, event: impl Display) {
        self.story += &format!("{event}\n");
    }

    #[track_caller]
    pub fn expect(&self, holds: bool, what: impl Display) {
        assert!(holds, "{}--- {what}", self.story);
    }

    pub fn write(&mut self, path: &str, content: &Content) {
        self.tell(format_args!("{path} gets {}", content.bytes().escape_ascii()));
        self.dir.write(path, content.bytes());
    }

    /// Runs `source` and the job, chained, piped or from a run file. Often a kill comes first.
    pub fn run_job(&mut self, source: &str, options: &str) -> (i32, String) {
        let stage = format!("{} --state st {options}", self.job.stage());
        let line = match self.rng.u8(..4) {
            _ if source.is_empty() => stage,
            0 => format!("{source} | {stage}"),
            1 => {
                let stages = format!("a.run = '{source}'\nb = {{ run = '{stage}', from = 'a' }}");
                self.dir.write("job.toml", format!("[stages]\n{stages}\n"));
                format!("run job.toml # {stage}")
            }
            _ => format!("{source} then {stage}"),
        };
        if self.rng.bool() {
            self.run_and_kill(&line);
        }
        let started = Instant::now();
        let outcome = self.run(&line);
        self.usual = started.elapsed();
        outcome
    }

    fn run_and_kill(&mut self, line: &str) {
        let mut children = self.start(line);
        // This pause picks the moment of the kill.
        std::thread::sleep(self.usual.mul_f64(self.rng.f64()));
        let victim = self.rng.usize(..children.len());
        self.kills += u64::from(is_running(&mut children[victim]));
        children[victim].kill().unwrap();
        self.tell(format_args!("process {victim} is killed"));
        self.finish(children);
    }

    /// Gives the exit code and the output of processes that ` | ` joins. The code is 0 or 1.
    pub fn run(&mut self, line: &str) -> (i32, String) {
        let children = self.start(line);
        let code = self.finish(children);
        self.expect(code <= 1, format_args!("exit code {code}"));
        (code, self.dir.read("stdout"))
    }

    fn start(&mut self, line: &str) -> Vec<Child> {
        self.tell(format_args!("$ {line}"));
        let binary = std::env::var_os("LEDGER_BINARY").unwrap_or(OsString::from(BINARY));
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| std::fs::File::create(self.dir.path(name)).unwrap());
        let mut commands = line.split(" | ").peekable();
        let mut children = Vec::<Child>::new();
        while let Some(words) = commands.next() {
            let mut command = Command::new(std::path::absolute(&binary).unwrap());
            command.args(shlex::split(words).unwrap()).current_dir(self.dir.root());
            command.env("TMPDIR", self.dir.scratch()).env_remove("XDG_RUNTIME_DIR");
            let input = children.last_mut().and_then(|earlier| earlier.stdout.take());
            command
                .stdin(input.map_or(Stdio::null(), Stdio::from))
                .stderr(stderr.try_clone().unwrap());
            command.stdout(
                commands.peek().map_or(stdout.try_clone().unwrap().into(), |_| Stdio::piped()),
            );
            let _no_writing = SPAWNING.lock();
            children.push(command.spawn().unwrap());
        }
        children
    }

    fn finish(&mut self, mut children: Vec<Child>) -> i32 {
        let started = Instant::now();
        while children.iter_mut().any(is_running) && started.elapsed() < DEADLINE {
            std::thread::sleep(Duration::from_millis(1));
        }
        let hangs = children.iter_mut().any(is_running);
        let code = |child: &mut Child| child.kill().and_then(|()| child.wait()).unwrap().code();
        let code = children.iter_mut().map(|child| code(child).unwrap_or(137)).max().unwrap();
        let said = self.dir.read("stderr");
        self.story += &said;
        self.expect(!hangs, "it does not end");
        self.expect(
            !["panicked", "damaged", "a bug"].iter().any(|it| said.contains(it)),
            "a fault",
        );
        code
    }

    /// Checks printed tables against a recount of `files`.
    #[track_caller]
    pub fn expect_recount(&self, tables: &[String], files: &[(&str, &Content)]) {
        let rows = Vec::from_iter(tables.iter().flat_map(|table| body(table)));
        if let Err(difference) = self.job.check(&rows, files) {
            self.expect(false, difference);
        }
    }
}

fn is_running(child: &mut Child) -> bool {
    child.try_wait().unwrap().is_none()
}
