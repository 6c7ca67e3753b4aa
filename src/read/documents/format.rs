//! What every format provides.

use crate::base::Fault;
use crate::read::extraction::Extraction;

/// One kind of file. It is found in a `Container`: a stream of bytes, or the parts of a zip file.
pub trait FileFormat<Container> {
    fn recognises(&self, container: &Container) -> bool;

    /// Gives its text, its sheets or its members to `out`.
    fn read(&self, container: Container, out: &mut Extraction) -> Result<(), Fault>;
}
