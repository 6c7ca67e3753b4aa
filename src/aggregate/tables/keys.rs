pub use crate::keys::*;
