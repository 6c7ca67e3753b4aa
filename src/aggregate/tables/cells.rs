//! The flat storage of a table's figures: the same few integers for each group.
//!
//! A group's integers lie side by side. With many groups a row then costs one cache miss, not one
//! for each figure.

#[derive(Clone, Default)]
pub struct Cells {
    all: Vec<i128>,
    /// The integers of a group with no rows.
    blank: Vec<i128>,
}

impl Cells {
    /// Gives every group further integers, and says where they are among its own. There must be no
    /// groups yet.
    pub fn add_column(&mut self, blank: &[i128]) -> usize {
        self.blank.extend_from_slice(blank);
        self.blank.len() - blank.len()
    }

    pub fn groups(&self) -> usize {
        self.all.len().checked_div(self.blank.len()).unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<i128>()
    }

    pub fn grow(&mut self, groups: usize) {
        (self.groups()..groups).for_each(|_| self.all.extend(self.blank.iter().copied()));
    }

    #[inline(always)]
    pub fn get<const N: usize>(&self, column: usize, group: usize) -> [i128; N] {
        let cells = &self.all[group * self.blank.len() + column..][..N];
        std::array::from_fn(|index| cells[index])
    }

    #[inline(always)]
    pub fn prefetch(&self, group: usize) {
        let reach = size_of_val(&self.blank[..]).wrapping_sub(1);
        crate::sys::vector::prefetch_from(&self.all, group.wrapping_mul(self.blank.len()), reach);
    }

    /// Calls `change` with the `N` integers at `column` of each item's group.
    #[inline(always)]
    pub fn update<const N: usize, T>(
        &mut self,
        column: usize,
        items: impl Iterator<Item = (usize, T)>,
        mut change: impl FnMut(usize, &mut [i128; N], T),
    ) {
        let (all, stride) = (&mut self.all[..], self.blank.len());
        for (group, item) in items {
            if let Some(cells) = all[group * stride + column..].first_chunk_mut() {
                change(group, cells, item);
            }
        }
    }
}
