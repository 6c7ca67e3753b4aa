//! The fields that later stages use, so that a reader can leave the others uncut.

use super::Fields;

/// Which fields of a stream are used. The planner works it out from the last stage to the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    All,
    Only {
        /// Fields that a stage needs. It fails a unit that lacks one.
        named: Vec<String>,
        /// Fields that a stage uses where they are there, as an aggregate does `file`.
        if_present: Vec<String>,
    },
}

impl Wanted {
    /// No field, but for those of `names` that are there.
    pub fn if_present(names: &[&str]) -> Self {
        Self::Only {
            named: Vec::new(),
            if_present: names.iter().map(|&name| name.into()).collect(),
        }
    }

    /// Only these fields are used, and each of them must be there.
    pub fn named(names: &[String]) -> Self {
        Self::Only { named: names.to_vec(), if_present: Vec::new() }
    }

    /// What either wants.
    pub fn and(self, other: Self) -> Self {
        let (
            Self::Only { named, if_present },
            Self::Only { named: also_named, if_present: also_if_present },
        ) = (self, other)
        else {
            return Self::All;
        };
        let named = distinct(named.into_iter().chain(also_named));
        let if_present = if_present.into_iter().chain(also_if_present);
        Self::Only { if_present: distinct(if_present.filter(|name| !named.contains(name))), named }
    }

    /// What is wanted before a step that adds the field `name` where there is none.
    pub fn before_adding(self, name: &str) -> Self {
        let Self::Only { mut named, if_present } = self else { return self };
        named.retain(|other| !other.eq_ignore_ascii_case(name));
        Self::Only { named, if_present }.and(Self::if_present(&[name]))
    }

    /// The columns of `fields` to keep, in their order, or `None` for all.
    ///
    /// A name keeps every column that it could mean, and a name that is missing keeps them all. So
    /// the stage that looks for it finds, or says, just what it would have with every column there.
    pub fn columns(&self, fields: &Fields) -> Option<Vec<usize>> {
        let Self::Only { named, if_present } = self else { return None };
        let is_plain = named.iter().all(|name| fields.find(name).is_ok())
            && if_present.iter().all(|name| fields.look_up(name).is_ok());
        let is_wanted = |&column: &usize| {
            named.iter().chain(if_present).any(|name| fields[column].is_called(name))
        };
        is_plain.then(|| (0..fields.len()).filter(is_wanted).collect())
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuple::Field;

    fn columns(header: &str) -> Option<Vec<usize>> {
        let wanted = Wanted::named(&["city".into()]).and(Wanted::if_present(&["file"]));
        wanted.columns(&header.split(',').map(Field::text).collect())
    }

    #[test]
    fn a_name_keeps_every_column_that_it_could_mean() {
        assert_eq!(columns("age,City"), Some(vec![1]));
        assert_eq!(columns("file,CITY,age,city"), Some(vec![0, 1, 3]));
    }

    #[test]
    fn a_missing_or_ambiguous_name_keeps_all_columns_for_the_message() {
        assert_eq!(columns("age,town"), None);
        assert_eq!(columns("age,city,city"), None);
        assert_eq!(columns("age,city,file,file"), None);
    }
}
