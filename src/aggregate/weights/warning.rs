//! Says when counts are about to be merged by their weights, which would keep equal keys apart.

use std::sync::{Arc, Once};

use super::WeightColumn;
use crate::base::Fault;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, Unit};

/// For a stage that takes every column but `count` and `file` for a key.
pub fn warn_of_weights(builder: &mut StageBuilder) {
    let (run, stage) = (builder.run.clone(), builder.stage_name().to_owned());
    builder.prepare(Work::parallel(WeightWarning { run, stage, once: Arc::new(Once::new()) }));
}

#[derive(Clone)]
struct WeightWarning {
    run: Arc<Run>,
    stage: String,
    once: Arc<Once>,
}

impl Task for WeightWarning {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let mut names = WeightColumn::ALL.into_iter().map(|weight| weight.field().name);
        if let Some(name) = names.find(|name| rows.fields.has(name)) {
            self.once.call_once(|| {
                self.run.warn(format_args!(
                    "{}: `{name}` is taken for a part of the key; if it is a weight from `count \
                     --with`, name the keys with --by",
                    self.stage
                ));
            });
        }
        Ok(emit(Batch::Rows(rows))?)
    }
}
