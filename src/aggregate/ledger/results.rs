//! The two forms in which a ledger's figures are shown, beside that of any total.

use crate::aggregate::subtotal::RowWriter;
use crate::aggregate::tables::{Figure, GroupRecord, GroupSpec, Part, RowOutput, Statistic};
use crate::base::Fault;
use crate::tuple::{Fields, Rows};

/// Writes the keys of `changed` as they are in `now`. Those that are gone come last, with no rows.
pub fn write_changes(
    groups: &GroupSpec,
    now: &mut Part,
    mut changed: Part,
    writer: &mut RowWriter,
) -> Result<(), Fault> {
    now.copy_of(&mut changed)?.write(writer.key_width, writer)?;
    let mut gone = Vec::new();
    changed.export(&mut |key, record| {
        if matches!(record, GroupRecord::Figures { .. }) && !now.has(key)? {
            gone.push(key.to_vec());
        }
        Ok(())
    })?;
    gone.sort_unstable();
    let nothing = groups.figures.iter().map(|figure| match figure {
        Figure::Count | Figure::Of(Statistic::Distinct, _) => &b"0"[..],
        Figure::Of(..) => b"",
    });
    Ok(gone.iter().try_for_each(|key| writer.write(key, nothing.clone()))?)
}

/// A sheet is saved as a count of its whole rows. This gives the rows back, each as often as it came.
pub fn sheet_rows(counted: Rows) -> Rows {
    let width = counted.width() - 1;
    let times = |row| str::from_utf8(counted.value(row, width)).ok()?.parse().ok();
    let repeated = (0..counted.len()).flat_map(|row| vec![row; times(row).unwrap_or(0)]);
    let fields: Fields = counted.fields[..width].iter().cloned().collect();
    counted.pick(&Vec::from_iter(repeated)).project(&Vec::from_iter(0..width), fields)
}
