//! A file's profile, put over the options of the stage that reads it as a table.

use super::options::TableOptions;
use super::spec::TableSpec;
use crate::read::overridden;
use crate::tuple::{Field, Profile};

/// Checks a profile by itself, so that a mistake in it takes no file.
pub fn check_profile(profile: &Profile) -> Result<(), String> {
    spec_with(&TableOptions::default(), profile).map(drop)
}

/// The spec for the files of one profile, where the stage's `reading` gave it `own`.
pub fn spec(
    own: &TableSpec,
    reading: &TableOptions,
    profile: &Profile,
) -> Result<TableSpec, String> {
    let mut spec = spec_with(reading, profile)?;
    // Later stages were planned for those.
    if own.fields.is_some() && own.fields != spec.fields {
        return Err(
            "it has other fields than the stage declares; declare them only in profiles".into()
        );
    }
    spec.want(own.wanted.clone(), &own.named);
    Ok(spec)
}

fn spec_with(reading: &TableOptions, profile: &Profile) -> Result<TableSpec, String> {
    let own = overridden(TableOptions::default(), &profile.options)?;
    // Options that answer one question give way together.
    let mut given = reading.clone();
    if own.regex.is_some() || own.delimiter.is_some() || own.from.is_some() {
        (given.regex, given.delimiter, given.from) = (None, None, None);
    }
    if own.decimal_comma || own.decimal_point {
        (given.decimal_comma, given.decimal_point, given.thousands) = (false, false, None);
    }
    if own.day_first || own.month_first {
        (given.day_first, given.month_first) = (false, false);
    }
    let reading = overridden(given, &profile.options)?;
    let mut spec = TableSpec::new(&reading, Vec::new()).map_err(|error| error.to_string())?;
    let renames = profile.rename.iter().map(|(old, new)| (Field::text(old), new.clone()));
    spec.renames = renames.collect();
    Ok(spec)
}
