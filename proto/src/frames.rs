//! Values laid end to end, each after its length. The spool holds records so, and a shard's
//! texts travel as a slice of it, which the coordinator never has to decode.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The length is a little-endian `u32`.
pub const HEADER_BYTES: usize = 4;

pub fn write(out: &mut impl Write, body: &[u8]) -> io::Result<()> {
    let length = u32::try_from(body.len()).map_err(io::Error::other)?;
    out.write_all(&length.to_le_bytes())?;
    out.write_all(body)
}

/// # Panics
/// If a value takes 4 GiB, which the limit on a record's size rules out.
pub fn encode_all<T: Serialize>(values: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        write(&mut bytes, &redian_model::encode(&value)).expect("a value is under 4 GiB");
    }
    bytes
}

pub fn decode_all<T: DeserializeOwned>(bytes: &[u8]) -> redian_model::Result<Vec<T>> {
    bodies(bytes)
        .map(|body| redian_model::decode(body?))
        .collect()
}

/// Each value's bytes, not decoded. It ends after an error.
pub fn bodies(mut bytes: &[u8]) -> impl Iterator<Item = redian_model::Result<&[u8]>> {
    std::iter::from_fn(move || {
        let unread = Some(std::mem::take(&mut bytes)).filter(|unread| !unread.is_empty())?;
        let split = unread
            .split_first_chunk::<HEADER_BYTES>()
            .and_then(|(header, rest)| rest.split_at_checked(u32::from_le_bytes(*header) as usize));
        let Some((body, rest)) = split else {
            return Some(Err(redian_model::Error::Malformed(
                "a record is cut short".into(),
            )));
        };
        bytes = rest;
        Some(Ok(body))
    })
}
