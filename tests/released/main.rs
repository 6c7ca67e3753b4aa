//! Today's program against the released one, which `TUPLEKIT_RELEASED` names.
//!
//! `.ci/install released` builds that from git history. Its docs, samples and scripts are taken from
//! history too, so that no later edit can weaken the comparison. Messages are not compared.

#[path = "../common/mod.rs"]
mod common;

mod corrected;
mod mixed;
mod release;
mod scripts;
mod stored;
