//! A Word document's styles and lists, which are parts of their own.

use std::collections::HashMap;
use std::str::FromStr;

use super::lists::ListLabels;
use super::package::Package;
use super::styles::TextStyles;
use super::xml::Tag;
use crate::base::Fault;

/// All that the body's formatting refers to. Slides have the default, which is nothing.
#[derive(Default)]
pub struct WordStyles {
    pub styles: TextStyles,
    labels: ListLabels,
    /// The definition that each list follows, in the levels that it does not define itself.
    definitions: HashMap<u32, String>,
}

impl WordStyles {
    pub fn read_styles(&mut self, package: &mut Package, part: &str) -> Result<(), Fault> {
        let styles = &mut self.styles;
        package.list(part, |name, tag| match name {
            "style" => styles.begin(tag.get("styleId").as_deref()),
            "basedOn" => styles.set_parent(tag.get("val").as_deref()),
            "vanish" => styles.current().hides = Some(is_on(&tag)),
            "numId" => styles.current().list = number(&tag, "val"),
            "ilvl" => styles.current().level = number(&tag, "val"),
            _ => {}
        })
    }

    pub fn read_lists(&mut self, package: &mut Package, part: &str) -> Result<(), Fault> {
        let definition = |id: Option<u32>| format!("definition {}", id.unwrap_or(0));
        let (mut list, mut level, mut has_numbers) = (0, 0, true);
        package.list(part, |name, tag| match name {
            "abstractNum" => self.labels.begin(&definition(number(&tag, "abstractNumId"))),
            "num" => {
                list = number(&tag, "numId").unwrap_or(0);
                self.labels.begin(&list.to_string());
            }
            "abstractNumId" => drop(self.definitions.insert(list, definition(number(&tag, "val")))),
            "lvl" => (level, has_numbers) = (number(&tag, "ilvl").unwrap_or(0), true),
            "numFmt" => has_numbers = tag.get("val").is_none_or(|format| format != "none"),
            "lvlText" => {
                // `%1` stands for the number at the first level.
                let label = tag.get("val").unwrap_or_default();
                let is_shown = |c: &char| has_numbers || !matches!(c, '%' | '0'..='9');
                self.labels.set(level, &String::from_iter(label.chars().filter(is_shown)));
            }
            _ => {}
        })
    }

    /// The words in the label of an item. The list 0 is no list.
    pub fn label_words(&self, list: u32, level: u8) -> u64 {
        let Some(definition) = self.definitions.get(&list).filter(|_| list > 0) else { return 0 };
        let own = self.labels.words(&list.to_string(), level);
        own.or_else(|| self.labels.words(definition, level)).unwrap_or(1)
    }
}

/// A switch is on unless its value says otherwise.
pub fn is_on(tag: &Tag) -> bool {
    tag.get("val").is_none_or(|value| !matches!(&*value, "0" | "false" | "off"))
}

/// An attribute that is a number.
pub fn number<T: FromStr>(tag: &Tag, attribute: &str) -> Option<T> {
    tag.get(attribute)?.parse().ok()
}
