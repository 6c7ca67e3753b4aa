//! A process group that does not outlive tuplekit.
//!
//! Its leader is a shell that waits on a pipe from tuplekit, and kills the group when that closes,
//! as it does even under `kill -9`. A parent-death signal would reach a child but not its children.
//! Being in a group of their own also keeps Ctrl-C from them, so that a run can drain.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// Dropping it kills every process in it.
pub struct ProcessGroup {
    /// Waited for only on drop, so until then its id cannot become another group's.
    leader: Child,
}

impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        // Scripts often clean up with `kill 0`, which must spare the leader.
        shell.args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0"]).env_clear();
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { leader: shell.process_group(0).spawn()? })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.id().as_raw_pid()).spawn()
    }

    /// Whether the leader is still there to end the group with tuplekit.
    pub fn has_leader(&self) -> bool {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        matches!(waitid(WaitId::Pid(self.id()), peek), Ok(None))
    }

    /// Whether the kernel has stopped the group because one of it used the terminal, as a prompt
    /// for a password does. It would wait for ever.
    pub fn wants_terminal(&self) -> bool {
        let peek = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.id()), peek).ok().flatten();
        let signal = status.and_then(|status| Signal::from_named_raw(status.stopping_signal()?));
        matches!(signal, Some(Signal::TTIN | Signal::TTOU))
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = kill_process_group(self.id(), Signal::KILL);
        let _ = self.leader.wait();
    }
}
