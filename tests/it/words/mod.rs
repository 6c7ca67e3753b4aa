//! Languages, lists and dictionaries.

mod options;
mod oracles;
mod state;
