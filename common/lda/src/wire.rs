//! The byte form of tables, plans and deltas: variable-length integers, mostly of one byte.

use crate::error::{Error, ensure};

const CUT_SHORT: Error = Error::Invalid("the bytes are cut short");

#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    #[inline]
    pub fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// Writes the gap in topic numbers since the row's last cell, and a count.
    #[inline(always)]
    pub fn cell(&mut self, gap: usize, count: i32) {
        let (gap, folded) = (gap as u64, u64::from(((count << 1) ^ (count >> 31)) as u32));
        if gap | folded < 0x80 {
            self.0.extend_from_slice(&[gap as u8, folded as u8]);
        } else {
            self.number(gap);
            self.number(folded);
        }
    }

    pub fn float(&mut self, value: f64) {
        self.number(value.to_bits());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, Error> {
        let mut value = 0;
        for shift in 0..10 {
            let Some(&byte) = self.0.split_off_first() else {
                return Err(CUT_SHORT);
            };
            value |= u64::from(byte & 0x7f) << (7 * shift);
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Error::Invalid("a number is too long"))
    }

    #[inline(always)]
    pub fn up_to(&mut self, most: usize) -> Result<usize, Error> {
        let value = self.number()?;
        ensure(value <= most as u64, "a number is out of range")?;
        Ok(value as usize)
    }

    /// A number of items that take at least a byte each, so that no header can ask for much memory.
    pub fn length(&mut self) -> Result<usize, Error> {
        self.up_to(self.0.len())
    }

    #[inline(always)]
    pub fn cell(&mut self) -> Result<(u16, i32), Error> {
        let (gap, folded) = match *self.0 {
            [gap, folded, ref rest @ ..] if gap | folded < 0x80 => {
                self.0 = rest;
                (gap.into(), folded.into())
            }
            _ => (
                self.up_to(u16::MAX.into())? as u16,
                self.up_to(u32::MAX as usize)? as u32,
            ),
        };
        Ok((gap, (folded >> 1) as i32 ^ -((folded & 1) as i32)))
    }

    pub fn float(&mut self) -> Result<f64, Error> {
        self.number().map(f64::from_bits)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.length()?;
        self.0.split_off(..length).ok_or(CUT_SHORT)
    }

    pub fn finish(self) -> Result<(), Error> {
        ensure(self.0.is_empty(), "there are bytes after the end")
    }
}
