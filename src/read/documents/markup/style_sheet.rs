//! What a page's own styles hide. Selectors are not weighed against each other: a class or an id
//! is hidden only if a rule says just that, and no rule that names it displays anything.

use std::collections::HashSet;

/// The value that a list of declarations gives a property.
pub fn declared<'a>(declarations: &'a str, property: &str) -> Option<&'a str> {
    let mut pairs = declarations.rsplit(';').filter_map(|rule| rule.split_once(':'));
    let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(property))?;
    value.split('!').next().map(str::trim)
}

/// Each name is `.class` or `#id`.
#[derive(Default)]
pub struct StyleSheet {
    hidden: HashSet<String>,
    displayed: HashSet<String>,
}

impl StyleSheet {
    /// Adds the text of a `style` element. Rules for some media only, such as print, hide nothing.
    pub fn add(&mut self, css: &str, is_for_all_media: bool) {
        let mut parts = css.split("/*");
        let first = parts.next();
        let css = String::from_iter(
            first.into_iter().chain(parts.flat_map(|it| Some(it.split_once("*/")?.1))),
        );
        let mut selectors = Vec::new();
        for part in css.split_inclusive(['{', '}']) {
            if let Some(before) = part.strip_suffix('{') {
                selectors.push(before.rsplit(';').next().unwrap_or_default());
            } else if let Some(list) = selectors.pop()
                && let Some(display) = declared(part.trim_end_matches('}'), "display")
            {
                if !display.eq_ignore_ascii_case("none") {
                    self.displayed.extend(names_in(list).map(String::from));
                } else if is_for_all_media && selectors.is_empty() {
                    let is_simple = |selector: &&str| names_in(selector).next() == Some(*selector);
                    let simple = list.split(',').map(str::trim).filter(is_simple);
                    self.hidden.extend(simple.map(String::from));
                }
            }
        }
    }

    /// Whether it hides an element that has these attributes.
    pub fn hides(&self, classes: &str, id: &str) -> bool {
        let classes = classes.split_ascii_whitespace().map(|class| format!(".{class}"));
        let mut names = classes.chain(std::iter::once_with(|| format!("#{id}")));
        !self.hidden.is_empty()
            && names.clone().any(|name| self.hidden.contains(&name))
            && !names.any(|name| self.displayed.contains(&name))
    }
}

fn names_in(selectors: &str) -> impl Iterator<Item = &str> {
    selectors.match_indices(['.', '#']).map(|(start, _)| {
        let mut rest =
            selectors[start + 1..].split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        &selectors[start..start + 1 + rest.next().map_or(0, str::len)]
    })
}
