//! Documents, workbooks, archives and markup as input.

#[path = "../common/mod.rs"]
mod common;

mod archives;
mod fuzz;
mod limits;
mod make;
mod markup;
mod members;
mod real;
mod text;
mod workbooks;
