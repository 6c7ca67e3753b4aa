//! What a document's styles say that bears on its words.

use std::collections::HashMap;

/// A chain of parents may be a circle.
const LONGEST_CHAIN: usize = 32;
/// These bound the memory, and are far beyond what any program writes.
pub const MOST_STYLES: usize = 100_000;
pub const LONGEST_NAME: usize = 256;

/// A document's styles, as they are read in turn.
#[derive(Default)]
pub struct TextStyles {
    styles: HashMap<String, TextStyle>,
    current: String,
}

/// What one style says. What it leaves open is as its parent has it.
#[derive(Default)]
pub struct TextStyle {
    parent: Option<String>,
    pub hides: Option<bool>,
    /// The list that its paragraphs are items of, and their level in it.
    pub list: Option<u32>,
    pub level: Option<u8>,
}

impl TextStyles {
    /// Makes this style the current one.
    pub fn begin(&mut self, name: Option<&str>) {
        let has_room = |name: &&str| name.len() <= LONGEST_NAME && self.styles.len() < MOST_STYLES;
        self.current = name.filter(has_room).unwrap_or_default().to_owned();
    }

    pub fn current(&mut self) -> &mut TextStyle {
        self.styles.entry(self.current.clone()).or_default()
    }

    pub fn set_parent(&mut self, parent: Option<&str>) {
        self.current().parent = parent.filter(|name| name.len() <= LONGEST_NAME).map(String::from);
    }

    /// What the style says of something, or else the nearest of its parents that says anything.
    pub fn find<T>(&self, name: &str, setting: impl Fn(&TextStyle) -> Option<T>) -> Option<T> {
        let chain = std::iter::successors(self.styles.get(name), |style| {
            self.styles.get(style.parent.as_ref()?)
        });
        chain.take(LONGEST_CHAIN).find_map(setting)
    }
}
