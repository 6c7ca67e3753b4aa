//! Runs a graph's processes once, joined by real pipes.

use std::fs::File;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::graph::Graph;
use super::render::invocation;
use crate::common::{SPAWNING, Sandbox};

/// The program that is being tried.
pub struct Subject {
    pub binary: PathBuf,
    pub deadline: Duration,
}

/// A signal for one process, unless it has ended by then.
#[derive(Clone, Copy, Debug)]
pub struct Interruption {
    pub process: usize,
    pub signal: Signal,
    pub after: Duration,
}

pub struct Ending {
    /// For each process. Death by signal N is 128 + N, and `None` is a hang.
    pub codes: Vec<Option<i32>>,
    /// Each one's standard error.
    pub said: Vec<String>,
    pub was_signalled: bool,
}

enum Life {
    Waiting(Command),
    Running(Child),
    Ended(i32),
}

pub fn run(
    graph: &Graph,
    dir: &Sandbox,
    subject: &Subject,
    mut interruption: Option<Interruption>,
) -> Ending {
    let mut lives = Vec::from_iter(commands(graph, dir, subject).into_iter().map(Life::Waiting));
    let (started, mut was_signalled) = (Instant::now(), false);
    while lives.iter().any(|life| !matches!(life, Life::Ended(_)))
        && started.elapsed() < subject.deadline
    {
        for (index, life) in lives.iter_mut().enumerate() {
            let starts_after = graph.processes[index].starts_after;
            match life {
                Life::Waiting(command) if started.elapsed() >= starts_after => {
                    let _no_writing = SPAWNING.lock();
                    *life = Life::Running(command.spawn().unwrap());
                }
                Life::Running(child) => {
                    let is_due = |planned: &mut Interruption| {
                        planned.process == index
                            && started.elapsed() >= starts_after + planned.after
                    };
                    if let Some(status) = child.try_wait().unwrap() {
                        let code = status.code().unwrap_or_else(|| 128 + status.signal().unwrap());
                        *life = Life::Ended(code);
                    } else if let Some(due) = interruption.take_if(is_due) {
                        kill_process(Pid::from_child(child), due.signal).unwrap();
                        was_signalled = true;
                    }
                }
                Life::Waiting(_) | Life::Ended(_) => {}
            }
        }
        let pause =
            (started.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(25));
        std::thread::sleep(pause);
    }
    let code = |life| match life {
        Life::Ended(code) => Some(code),
        Life::Waiting(_) => None,
        Life::Running(mut child) => {
            kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
            child.wait().map(|_| None).unwrap()
        }
    };
    let said = (0..lives.len()).map(|index| dir.read(format!("stderr{index}"))).collect();
    Ending { said, codes: lives.into_iter().map(code).collect(), was_signalled }
}

fn commands(graph: &Graph, dir: &Sandbox, subject: &Subject) -> Vec<Command> {
    let command = |index: usize| {
        let mut command = Command::new(&subject.binary);
        command.args(shlex::split(&invocation(graph, index).arguments).unwrap());
        command.current_dir(dir.root()).process_group(0).stdin(Stdio::null());
        command.stdout(File::create(dir.path(format!("stdout{index}"))).unwrap());
        command.stderr(File::create(dir.path(format!("stderr{index}"))).unwrap());
        command.env("TUPLEKIT_BLOCK_SIZE", graph.processes[index].block_size.to_string());
        command.env("TMPDIR", dir.scratch()).env_remove("XDG_RUNTIME_DIR");
        command
    };
    let mut commands = Vec::from_iter((0..graph.processes.len()).map(command));
    for writer in 0..commands.len() {
        let mut inlets = Vec::new();
        for (reader, process) in graph.processes.iter().enumerate() {
            if process.reads.is_some_and(|node| graph.nodes[node].process == writer) {
                let (outlet, inlet) = std::io::pipe().unwrap();
                commands[reader].stdin(outlet);
                inlets.push(inlet);
            }
        }
        if inlets.len() > 1 {
            let (outlet, inlet) = std::io::pipe().unwrap();
            let copies = std::mem::replace(&mut inlets, vec![inlet]);
            std::thread::spawn(move || tee(outlet, copies));
        }
        if let Some(inlet) = inlets.pop() {
            commands[writer].stdout(inlet);
        }
    }
    commands
}

/// As `tee` does, it ends at the first write that fails.
fn tee(mut input: PipeReader, mut outputs: Vec<PipeWriter>) {
    let mut block = [0; 8192];
    while let Ok(length @ 1..) = input.read(&mut block) {
        if outputs.iter_mut().any(|output| output.write_all(&block[..length]).is_err()) {
            return;
        }
    }
}
