//! A temporary folder in which scripts run with the built binary first on `PATH`.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::process::SPAWNING;
use super::{DEADLINE, Outcome, Pipeline};

pub const BINARY: &str = env!("CARGO_BIN_EXE_tuplekit");

pub struct Sandbox {
    root: tempfile::TempDir,
    /// `TMPDIR` for the scripts. It is apart from `root`, so listings show only the test's files.
    scratch: tempfile::TempDir,
    deadline: Duration,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = || tempfile::Builder::new().prefix("tk").tempdir().unwrap();
        Self { root: folder(), scratch: folder(), deadline: DEADLINE }
    }

    /// Allows each script this long, for tests that do a great deal of work.
    pub fn with_deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn mkdir(&self, name: impl AsRef<Path>) {
        fs::create_dir_all(self.path(name)).unwrap();
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _no_spawning = SPAWNING.lock();
        fs::write(path, content).unwrap();
    }

    /// Makes a file appear that a writer still has open, until the result is dropped.
    pub fn open_for_writing(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> fs::File {
        self.write(".delivery", content);
        let file = fs::File::options().append(true).open(self.path(".delivery")).unwrap();
        fs::rename(self.path(".delivery"), self.path(name)).unwrap();
        file
    }

    /// Makes a file appear whole, by a rename, for a folder that is being watched.
    pub fn deliver(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.write(".delivery", content);
        fs::rename(self.path(".delivery"), self.path(name)).unwrap();
    }

    /// Copies a file or folder of the repository, such as `testdata/sample`, to `name`.
    pub fn copy_in(&self, from_repository: &str, name: impl AsRef<Path>) {
        let from = Path::new(env!("CARGO_MANIFEST_DIR")).join(from_repository);
        for entry in walkdir::WalkDir::new(&from) {
            let entry = entry.unwrap();
            let below = entry.path().strip_prefix(&from).unwrap();
            let to: PathBuf = self.path(&name).components().chain(below.components()).collect();
            if entry.file_type().is_dir() {
                fs::create_dir_all(to).unwrap();
            } else if entry.file_type().is_symlink() {
                std::os::unix::fs::symlink(fs::read_link(entry.path()).unwrap(), to).unwrap();
            } else {
                fs::create_dir_all(to.parent().unwrap()).unwrap();
                fs::copy(entry.path(), to).unwrap();
            }
        }
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_bytes(&self, name: impl AsRef<Path>) -> Vec<u8> {
        match fs::read(self.path(&name)) {
            Ok(bytes) => bytes,
            Err(error) => panic!("{:?}: {error}; there are {:?}", name.as_ref(), self.tree(".")),
        }
    }

    /// True for a dangling link too.
    pub fn exists(&self, name: impl AsRef<Path>) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    /// The sorted names in a folder, without hidden ones. A missing folder has none.
    pub fn list(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let entries = match fs::read_dir(self.path(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Vec::new(),
            entries => entries.unwrap(),
        };
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .filter(|name| !name.starts_with('.'))
            .collect();
        names.sort();
        names
    }

    /// The sorted paths of everything but folders below a folder, hidden ones too.
    pub fn tree(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let folder = self.path(folder);
        let mut paths: Vec<_> = walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| entry.path().strip_prefix(&folder).unwrap().to_string_lossy().into_owned())
            .collect();
        paths.sort();
        paths
    }

    /// `bash -o pipefail -c SCRIPT` in the sandbox, for tests that wire up the streams themselves.
    pub fn command(&self, script: &str) -> Command {
        let mut path = OsString::from(Path::new(BINARY).parent().unwrap());
        path.push(":");
        path.push(std::env::var_os("PATH").unwrap_or_default());
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", script]).current_dir(self.root());
        command.env("PATH", path).env("TMPDIR", self.scratch()).env("LC_ALL", "C");
        command.env_remove("XDG_RUNTIME_DIR").env_remove("NO_COLOR").env_remove("BASH_ENV");
        command
    }

    /// Runs a script to its end. Standard input is an empty pipe, and both outputs are pipes.
    #[track_caller]
    pub fn run(&self, script: &str) -> Outcome {
        self.spawn(script).finish()
    }

    /// Runs a script that must succeed with nothing on standard error, and gives its output.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        self.run(script).expect_code(0).expect_silence().stdout
    }

    /// Starts a script in the background. To signal tuplekit itself, use [`Self::pipeline`].
    pub fn spawn(&self, script: &str) -> Pipeline {
        Pipeline::start(script.to_owned(), vec![self.command(script)], self.deadline)
    }

    /// Starts simple commands joined by pipes. Each is `exec`ed, so it can be signalled by index.
    pub fn pipeline(&self, commands: &[&str]) -> Pipeline {
        let each = commands.iter().map(|command| self.command(&format!("exec {command}")));
        Pipeline::start(commands.join(" | "), each.collect(), self.deadline)
    }

    /// Runs a script with all three streams on a terminal. What it showed is the `stdout`.
    #[track_caller]
    pub fn on_terminal(&self, script: &str) -> Outcome {
        self.spawn_on_terminal(script).wait()
    }

    /// Starts a script on a terminal of 100 columns, at which `feed` types.
    pub fn spawn_on_terminal(&self, script: &str) -> Pipeline {
        let relay = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/terminal.py");
        let relay = shlex::try_join(["exec", "python3", relay, script]).unwrap();
        Pipeline::start(script.to_owned(), vec![self.command(&relay)], self.deadline)
    }
}

/// A temporary folder that a rename from a sandbox cannot reach.
pub fn other_file_system() -> tempfile::TempDir {
    let device = |path: &Path| path.metadata().map(|about| about.dev()).ok();
    let places = ["/dev/shm", env!("CARGO_TARGET_TMPDIR")].map(Path::new);
    let elsewhere = |place: &&Path| ![None, device(&std::env::temp_dir())].contains(&device(place));
    tempfile::tempdir_in(places.into_iter().find(elsewhere).expect("a second file system")).unwrap()
}
