//! The released program and its files, and what a script does under either version.

use std::collections::BTreeMap;
use std::fmt;
use std::os::unix::fs::symlink;
use std::sync::Mutex;

use crate::common::{BINARY, Sandbox};

const COMMIT: &str = "405823c";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Old,
    New,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Old { "old" } else { "new" })
    }
}

/// What a user or a script can rely on.
#[derive(Debug, PartialEq)]
pub struct Effect {
    pub code: i32,
    pub stdout: String,
    /// What the folder holds afterwards. Of messages, timings and private formats, only the names.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Effect {
    /// How `new` differs from this, for a person to read.
    pub fn contrast(&self, new: &Self) -> String {
        let only = |a: &Self, b: &Self| {
            let files = a.files.iter().filter(|(name, bytes)| b.files.get(*name) != Some(bytes));
            let shown = |bytes: &[u8]| bytes[..bytes.len().min(300)].escape_ascii().to_string();
            String::from_iter(files.map(|(name, bytes)| format!("[{name}] {}\n", shown(bytes))))
        };
        let side = |a: &Self, b: &Self| {
            format!(
                "exit {}\n{}{}",
                a.code,
                &a.stdout[..a.stdout.floor_char_boundary(400)],
                only(a, b)
            )
        };
        format!("--- released: {}--- now: {}", side(self, new), side(new, self))
    }
}

pub struct Release {
    /// `checkout/` has the released files, `inputs/` what scripts start with, and `old/` and `new/`
    /// each version as `tuplekit`. `both/` has them as `old` and `new`.
    home: Sandbox,
}

impl Release {
    pub fn new() -> Self {
        let released = std::env::var_os("TUPLEKIT_RELEASED").expect("TUPLEKIT_RELEASED is not set");
        let released = std::fs::canonicalize(released).unwrap();
        let home = Sandbox::new();
        for (version, program) in [("old", released.as_path()), ("new", BINARY.as_ref())] {
            home.mkdir(version);
            home.mkdir("both");
            symlink(program, home.path(version).join("tuplekit")).unwrap();
            symlink(program, home.path("both").join(version)).unwrap();
        }
        assert_eq!(home.ok("old/tuplekit --version"), "tuplekit 0.1.0\n");

        let repository = shlex::try_quote(env!("CARGO_MANIFEST_DIR")).unwrap();
        home.ok(&format!(
            "set -e; mkdir checkout inputs
             git -C {repository} archive {COMMIT} README.md docs completions examples testdata \
                 tests/scripts | tar -xC checkout
             cd inputs; ln -s \"$PWD\"/../checkout/{{examples,testdata,tests/scripts}} .
             bash {repository}/tests/released/inputs.sh"
        ));
        Self { home }
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        self.home.list(format!("checkout/{folder}"))
    }

    pub fn read(&self, file: &str) -> String {
        self.home.read(format!("checkout/{file}"))
    }

    /// A folder with the files of `inputs.sh`, and the released `examples`, `testdata` and `scripts`.
    pub fn with_inputs(&self) -> Sandbox {
        self.with_copies("inputs/.")
    }

    /// A folder as the released docs assume it.
    pub fn for_docs(&self) -> Sandbox {
        self.with_copies("checkout/{examples,testdata}")
    }

    fn with_copies(&self, pattern: &str) -> Sandbox {
        let dir = Sandbox::new();
        dir.ok(&format!("cp -a {}/{pattern} .", self.home.root().display()));
        dir
    }

    /// The script, such that `tuplekit` is this version, and `old` and `new` are the two.
    pub fn under(&self, version: Version, script: &str) -> String {
        let home = self.home.root().display();
        format!(
            "export PATH={home}/{version}:{home}/both:$PATH PYTHONDONTWRITEBYTECODE=1 TZ=UTC\n{script}"
        )
    }

    pub fn effect(&self, dir: &Sandbox, version: Version, script: &str) -> Effect {
        let outcome = dir.run(&self.under(version, script));
        // The test components keep a journal and their process ids.
        let is_private = |path: &String| {
            path.contains(".tuplekit") || path.starts_with("journal/") || path.starts_with("pids/")
        };
        let is_opaque = |path: &str| {
            let ends = [
                ".error",
                ".frames",
                ".rejects",
                ".stats",
                "rejects.csv",
                "stats.csv",
                "skipped.txt",
            ];
            ends.iter().any(|end| path.ends_with(end))
        };
        let states: Vec<_> = dir
            .tree(".")
            .iter()
            .filter_map(|path| path.strip_suffix("state.toml").map(str::to_owned))
            .collect();
        let files = dir.tree(".").into_iter().filter(|path| !is_private(path));
        let files = files.filter(|path| !states.iter().any(|state| path.starts_with(state)));
        let files = files.map(|path| {
            let is_read = !is_opaque(&path) && dir.path(&path).is_file();
            let bytes = if is_read { dir.read_bytes(&path) } else { Vec::new() };
            (path, bytes)
        });
        Effect { code: outcome.code, stdout: outcome.stdout, files: files.collect() }
    }
}

/// Checks each case, a few at a time, and fails with every complaint.
#[track_caller]
pub fn check_all<T: Send>(cases: Vec<T>, complaint: impl Fn(T) -> Option<String> + Sync) {
    assert!(!cases.is_empty(), "no case was found");
    let (cases, complaints) = (Mutex::new(cases), Mutex::new(Vec::new()));
    let next = || cases.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for found in std::iter::from_fn(next).filter_map(&complaint) {
                    complaints.lock().unwrap().push(found);
                }
            });
        }
    });
    let complaints = complaints.into_inner().unwrap();
    assert!(complaints.is_empty(), "{} differ:\n\n{}", complaints.len(), complaints.join("\n"));
}
