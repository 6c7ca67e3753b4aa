//! Documents, workbooks, archives and markup as input.

mod archives;
mod fuzz;
mod limits;
pub mod make;
mod markup;
mod members;
mod real;
mod text;
mod workbooks;
