//! Documents, workbooks, archives and markup as input.

mod archives;
mod fuzz;
mod hidden;
mod limits;
pub mod make;
mod markup;
mod members;
mod pdf;
mod real;
mod text;
mod workbooks;
