//! Why a cell could not be read.

/// Why a cell is not the number or the time that it is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It is none in any notation. That makes a bad row.
    Other,
    /// It is one only in another notation than its column's. That makes a bad row.
    Contradicts,
    /// It is a time in a zone such as `EST`, which is not known to be one zone. That makes a bad row.
    UnknownZone,
    /// Two readings fit, and differ. That fails its file, since leaving out every such row would
    /// give a result that looks whole.
    InDoubt,
}
