//! How deep a Parquet file's schema nests. The library builds the schema by recursion and with no
//! limit, so this is measured before it sees the file.
//!
//! The footer is in Thrift's compact encoding. After a version it lists the schema's elements,
//! depth first, each with its number of children.

use parquet::file::reader::ChunkReader;

const STRUCT: u8 = 12;
const CHILDREN_FIELD: u64 = 5;
/// An element's type is described by structures within structures, at most this deep.
const MAX_STRUCT_DEPTH: u8 = 8;

/// None if the footer is missing or damaged.
pub(super) fn schema_depth(file: &impl ChunkReader) -> Option<usize> {
    let end = file.len().checked_sub(8)?;
    let length = u32::from_le_bytes(*file.get_bytes(end, 4).ok()?.first_chunk()?);
    let start = end.checked_sub(length.into())?;
    let footer = file.get_bytes(start, length as usize).ok()?;
    let mut thrift = Thrift(footer.strip_prefix(b"\x15")?);
    thrift.varint()?;
    thrift.0 = thrift.0.strip_prefix(b"\x19")?;
    let elements = match thrift.byte()? >> 4 {
        15 => thrift.varint()?,
        few => few.into(),
    };
    // For each open group, the children that are still to come.
    let (mut open, mut deepest) = (Vec::<u64>::new(), 0);
    for _ in 0..elements {
        deepest = deepest.max(open.len());
        if let Some(siblings) = open.last_mut() {
            *siblings -= 1;
        }
        open.push(thrift.children(0)?);
        while open.pop_if(|children| *children == 0).is_some() {}
    }
    Some(deepest)
}

struct Thrift<'a>(&'a [u8]);

impl Thrift<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn varint(&mut self) -> Option<u64> {
        let length = self.0.iter().take(10).position(|&byte| byte < 0x80)? + 1;
        let digits = self.0.split_off(..length)?.iter().rev();
        Some(digits.fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
    }

    /// An integer that is not negative: its sign is in the lowest bit.
    fn integer(&mut self) -> Option<u64> {
        Some(self.varint()? >> 1)
    }

    /// Passes over a structure, and returns its number of children if it is an element.
    fn children(&mut self, depth: u8) -> Option<u64> {
        let (mut field, mut children) = (0, 0);
        loop {
            let header = self.byte()?;
            field = match header >> 4 {
                _ if header == 0 => return Some(children),
                0 => self.integer()?,
                step => field + u64::from(step),
            };
            match header & 15 {
                // Booleans, a byte, integers, and a string.
                1 | 2 => {}
                3 => _ = self.byte()?,
                4..=6 if field == CHILDREN_FIELD => children = self.integer()?,
                4..=6 => _ = self.varint()?,
                8 => {
                    let length = self.varint()?.try_into().ok()?;
                    self.0 = self.0.get(length..)?;
                }
                STRUCT if depth < MAX_STRUCT_DEPTH => _ = self.children(depth + 1)?,
                _ => return None,
            }
        }
    }
}
