//! The part of a large corpus that an early sweep draws. Topics take shape as well on an eighth of
//! the documents, and the others join in steps as the warm-up goes on.

use crate::error::{Error, ensure};
use crate::random::GOLDEN_RATIO;
use crate::wire::{Reader, Writer};

pub(crate) const ALL: u8 = 8;

/// Of the documents, in eighths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sample {
    /// What the sweep before drew. Zero if that was none, and this one is not whole.
    pub before: u8,
    pub now: u8,
}

impl Sample {
    pub const WHOLE: Self = Self {
        before: ALL,
        now: ALL,
    };

    /// Multiples of the golden ratio spread each eighth evenly over the corpus, however it is sorted.
    #[inline(always)]
    fn eighth(document: u64) -> u8 {
        (document.wrapping_mul(GOLDEN_RATIO) >> 61) as u8
    }

    #[inline(always)]
    pub fn has(self, document: u64) -> bool {
        Self::eighth(document) < self.now
    }

    pub fn grows(self) -> bool {
        self.before < self.now
    }

    #[inline(always)]
    pub fn is_joined_by(self, document: u64) -> bool {
        (self.before..self.now).contains(&Self::eighth(document))
    }

    /// Whether the plan's table lacks this document, whose random start then counts for nothing.
    #[inline(always)]
    pub fn is_new(self, document: u64) -> bool {
        self.before > 0 && self.is_joined_by(document)
    }

    pub fn write(self, writer: &mut Writer) {
        writer.number(self.before.into());
        writer.number(self.now.into());
    }

    pub fn read(reader: &mut Reader) -> Result<Self, Error> {
        let before = reader.up_to(ALL.into())? as u8;
        let now = reader.up_to(ALL.into())? as u8;
        ensure(before <= now && now > 0, "the sample is out of range")?;
        Ok(Self { before, now })
    }
}
