//! The kinds of markup. Each is valid text, so it is known by its name, and stripped only on request.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MarkupChoice {
    /// Read the prose: no tags, scripts, styles, link targets or time codes
    Strip,
    /// Read the source as it is
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Html,
    Markdown,
    SubRip,
    WebVtt,
    Rtf,
    Mail,
}

impl Markup {
    pub fn of(name: &Path, head: &[u8]) -> Option<Self> {
        if head.starts_with(br"{\rtf") {
            return Some(Self::Rtf);
        }
        match name.extension()?.to_ascii_lowercase().to_str()? {
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "srt" => Some(Self::SubRip),
            "vtt" => Some(Self::WebVtt),
            "eml" | "mbox" => Some(Self::Mail),
            "gz" | "zst" | "xz" | "bz2" => Self::of(name.file_stem()?.as_ref(), b""),
            _ => None,
        }
    }

    pub fn can_be_stripped(self) -> bool {
        !matches!(self, Self::Rtf | Self::Mail)
    }

    /// What to tell a user who has not said what is to become of it.
    pub fn advice(self) -> String {
        let name = match self {
            Self::Html => "HTML",
            Self::Markdown => "Markdown",
            Self::SubRip | Self::WebVtt => "subtitles",
            Self::Rtf => "RTF",
            Self::Mail => "mail",
        };
        let remedy = if self.can_be_stripped() {
            "--markup strip reads only the prose"
        } else {
            "--convert names a program that gives only the prose"
        };
        format!(
            "it is {name}, and its markup is read as text; {remedy}, and --markup keep reads it \
             all with no note"
        )
    }
}
