//! Where in a chain each stage and each common option may stand.

use super::ParsedStage;

use crate::base::{Error, Result};
use crate::stage::Role;

/// Checks that each stage, and each option, is where it can work.
pub fn check_places(steps: &[ParsedStage], is_root: bool, is_leaf: bool) -> Result<()> {
    for (index, step) in steps.iter().enumerate() {
        let misplaced_output =
            step.output.first_given().filter(|_| index + 1 < steps.len() || !is_leaf);
        let problem = match misplaced_output {
            Some(option) if is_leaf => {
                format!("{option} belongs to the last stage, `{}`", steps[steps.len() - 1].name)
            }
            Some(option) => {
                format!("{option} belongs to a last stage, and others read from this one")
            }
            None if step.role == Role::Sink && (index + 1 < steps.len() || !is_leaf) => {
                "a sink emits nothing, so no stage can follow it".to_owned()
            }
            None if index == 0 && is_root => continue,
            None if step.role.is_source() && index == 0 => {
                "a source takes no input, so it has no `from`".to_owned()
            }
            None if step.role.is_source() => {
                "a source takes no input, so it comes first".to_owned()
            }
            None if !step.input.paths.is_empty() => "only the first stage reads PATHs".to_owned(),
            None => {
                let Some(option) = step.input.first_given() else { continue };
                let first = if is_root { format!(", `{}`", steps[0].name) } else { String::new() };
                format!("{option} belongs to the first stage{first}, which reads the bytes")
            }
        };
        return Err(Error::usage(problem).within(step.name));
    }
    Ok(())
}
