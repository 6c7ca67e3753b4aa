//! `watch`: the drop folder. The kills at random moments are in `crash/`.

mod deaths;
mod finishing;
mod folder;
mod history;
mod names;
mod scale;
mod system_calls;
mod taking;
mod uploader;

use crate::common::Sandbox;

const WATCH: &str = "tuplekit watch source --settle 0s";
const ONCE: &str = "tuplekit watch source --settle 0s --once";

fn inbox(files: &[(&str, &str)]) -> Sandbox {
    let dir = Sandbox::new();
    dir.mkdir("source");
    files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir
}

/// Passes an empty file, last in name order, through a running watcher. Afterwards the watcher
/// has looked at all that was there before, so a file that is still there was left on purpose.
fn await_a_scan(dir: &Sandbox, watcher: &crate::common::Pipeline) {
    let name = format!("zz-probe-{}", dir.list("finished").len());
    dir.deliver(format!("source/{name}"), "");
    watcher.wait_until("the probe", || dir.exists(format!("finished/{name}")));
}

/// Each report under `reports`, in the order of their contents.
fn reports(dir: &Sandbox) -> Vec<String> {
    let mut all: Vec<_> =
        dir.list("reports").iter().map(|name| dir.read(format!("reports/{name}"))).collect();
    all.sort();
    all
}
