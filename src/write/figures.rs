//! What a result's column stands for, as far as its name and type tell.

use crate::tuple::{COUNT, Field, Kind, is_sum};

/// Whether it holds numbers. A `count` that was read from a report has no declared type.
pub fn is_figure(field: &Field) -> bool {
    field.kind != Kind::Text || field.name == COUNT
}

/// Whether the sum of its rows means something.
pub fn adds_up(field: &Field) -> bool {
    is_figure(field) && is_sum(&field.name)
}

/// Whether it comes of a division, so that its last digits are rounded already.
pub fn is_inexact(field: &Field) -> bool {
    let statistic = field.name.rsplit_once('_').map(|(_, statistic)| statistic);
    field.kind == Kind::Float
        && (matches!(statistic, Some("mean" | "stddev"))
            || matches!(&*field.name, "share" | "tfidf"))
}

/// Whether a stage has worked it out for a group or a file.
pub fn is_computed(field: &Field) -> bool {
    let statistic = field.name.rsplit_once('_').map_or("", |(_, statistic)| statistic);
    let is_percentile = statistic.strip_prefix('p').is_some_and(|rank| rank.parse::<f64>().is_ok());
    let is_statistic = is_percentile || matches!(statistic, "min" | "max" | "median" | "distinct");
    adds_up(field)
        || is_inexact(field)
        || is_figure(field) && (is_statistic || field.name == "files")
}
