//! Which of a document's styles hide their text.

use std::collections::HashMap;

/// A chain of parents may be a circle.
const LONGEST_CHAIN: usize = 32;
/// These bound the memory, and are far beyond what any program writes.
const MOST_STYLES: usize = 100_000;
const LONGEST_NAME: usize = 256;

/// What styles say, as they are read one after another.
#[derive(Default)]
pub struct HidingStyles {
    styles: HashMap<String, HidingStyle>,
    current: String,
}

#[derive(Default)]
struct HidingStyle {
    parent: Option<String>,
    hides: Option<bool>,
}

impl HidingStyles {
    /// What is set from now on is of this style.
    pub fn begin(&mut self, name: Option<&str>) {
        let has_room = |name: &&str| name.len() <= LONGEST_NAME && self.styles.len() < MOST_STYLES;
        self.current = name.filter(has_room).unwrap_or_default().to_owned();
    }

    pub fn set_parent(&mut self, parent: Option<&str>) {
        let parent = parent.filter(|parent| parent.len() <= LONGEST_NAME);
        self.styles.entry(self.current.clone()).or_default().parent = parent.map(String::from);
    }

    pub fn set_hides(&mut self, hides: bool) {
        self.styles.entry(self.current.clone()).or_default().hides = Some(hides);
    }

    /// What the style says, or else the nearest of its parents that says anything.
    pub fn hides(&self, name: &str) -> Option<bool> {
        let chain = std::iter::successors(self.styles.get(name), |style| {
            self.styles.get(style.parent.as_ref()?)
        });
        chain.take(LONGEST_CHAIN).find_map(|style| style.hides)
    }
}
