//! Finding duplicates among records that are held elsewhere.

use serde::{Deserialize, Serialize};

use super::{Duplicates, Fingerprint};
use crate::Record;

/// All that [`Duplicates`] needs of a record.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Print(Fingerprint);

impl Print {
    /// Rises whenever a record would get other bytes, so that stored ones are known to be stale.
    pub const VERSION: u32 = 1;

    pub fn to_bytes(&self) -> [u8; 32] {
        let print = &self.0;
        let fields: [&[u8]; 7] = [
            &print.doi.to_le_bytes(),
            &print.title.to_le_bytes(),
            &print.abstract_start.to_le_bytes(),
            &print.abstract_end.to_le_bytes(),
            &print.fullness.to_le_bytes(),
            &print.year.to_le_bytes(),
            &[print.common_title.into(), print.telling_abstract.into()],
        ];
        fields
            .concat()
            .try_into()
            .expect("the fields take 32 bytes")
    }
}

impl Duplicates {
    pub fn print(record: &Record) -> Print {
        Print(Fingerprint::of(record))
    }

    /// In place of [`observe`](Self::observe).
    pub fn observe_print(&mut self, print: Print) {
        if self.prints.len() == self.prints.capacity() {
            // Doubling would pass 100 bytes a record while the old copy is still there.
            self.prints.reserve_exact(self.prints.len() / 4 + 16);
        }
        self.prints.push(print.0);
    }
}
