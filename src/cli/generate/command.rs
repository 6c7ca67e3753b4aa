//! The options of `generate`, and where its files go.

use std::fs;
use std::path::PathBuf;

use clap::Command;
use clap_complete::{Generator, Shell};

use super::{completions, man};
use crate::base::{Error, OrStop, Result};
use crate::cli::Outcome;
use crate::write::Stdout;

#[derive(clap::Args)]
#[command(
    about = "Write the man pages, or the completions for a shell",
    after_help = "Examples:
  tuplekit generate man --out ~/.local/share/man/man1
  tuplekit generate bash --out ~/.local/share/bash-completion/completions
  tuplekit generate fish --out ~/.config/fish/completions
  tuplekit generate zsh > ~/.zfunc/_tuplekit"
)]
pub struct Generate {
    /// What to write
    what: Generated,

    /// Write the files in this folder [default: standard output, and of the man pages only the first]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Generated {
    /// The name and the content of each file, the main one first.
    pub(super) fn files(self, root: Command) -> Result<Vec<(String, Vec<u8>)>> {
        let shell = match self {
            Self::Man => return man::pages(root).map_err(Error::stopped),
            Self::Bash => Shell::Bash,
            Self::Zsh => Shell::Zsh,
            Self::Fish => Shell::Fish,
        };
        Ok(vec![(shell.file_name(root.get_name()), completions::script(shell, root).into())])
    }
}

impl Generate {
    /// `root` is the whole command line.
    pub fn execute(self, root: Command) -> Result<Outcome> {
        self.write(root).map_err(|error| error.within("generate"))?;
        Ok(Outcome { error: None, has_failures: false })
    }

    fn write(self, root: Command) -> Result<()> {
        let files = self.what.files(root)?;
        let Some(folder) = self.out else {
            return files.iter().take(1).try_for_each(|(_, content)| Stdout::write(content));
        };
        fs::create_dir_all(&folder).or_stop("create", &folder)?;
        files.iter().try_for_each(|(name, content)| {
            let path = folder.join(name);
            fs::write(&path, content).or_stop("write", &path)
        })
    }
}
