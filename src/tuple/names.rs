//! The names that mean the same to every stage.

/// The field that text has.
pub const LINE: &str = "line";
/// The field that `split` makes.
pub const WORD: &str = "word";
/// The column that names a result's scope.
pub const FILE: &str = "file";
/// The column that holds a count.
pub const COUNT: &str = "count";
/// The name of a total, and so of its report.
pub const TOTAL: &str = "total";
/// The start of the window that a row is for.
pub const WINDOW: &str = "window";
/// The columns of `measure`.
pub const MEASURES: [&str; 6] =
    ["words", "characters", "nonspace", "lines", "office_words", "asian"];

/// Whether a result's column of this name is a sum, so that its rows add up.
pub fn is_sum(name: &str) -> bool {
    name == COUNT || name.ends_with("_sum") || MEASURES.contains(&name)
}
