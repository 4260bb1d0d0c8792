//! Values as compact bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

const MIB: usize = 1 << 20;

/// Encodes a value. Equal values give equal bytes, unless they hold a hash map.
///
/// # Panics
/// If the type needs a self-describing format, as `#[serde(flatten)]` does.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("saved types have a fixed shape")
}

/// Decodes all of `bytes`, which may come from anywhere.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    // bincode allocates what a damaged length asks for, up to a limit fixed at compile time,
    // against which a byte of input may count 16 times. So the input's size picks the limit.
    match bytes.len() / MIB {
        0 => decode_within::<T, { 16 * MIB }>(bytes),
        1..64 => decode_within::<T, { 1024 * MIB }>(bytes),
        _ => decode_within::<T, { MIB.saturating_mul(64 * 1024) }>(bytes),
    }
}

fn decode_within<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T> {
    let config = bincode::config::standard().with_limit::<LIMIT>();
    match bincode::serde::decode_from_slice(bytes, config) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok((_, used)) => Err(Error::Malformed(format!(
            "{} bytes are left over",
            bytes.len() - used
        ))),
        Err(error) => Err(Error::Malformed(error.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_at_every_size() {
        for length in [0, MIB - 16, MIB + 16] {
            let value = ("热点".to_owned(), vec![7u64; length]);
            assert_eq!(
                decode::<(String, Vec<u64>)>(&encode(&value)).unwrap(),
                value
            );
        }
    }

    #[test]
    fn cut_padded_and_boastful_bytes_are_refused() {
        let bytes = encode("topic");
        assert!(decode::<String>(&bytes[..bytes.len() - 1]).is_err());
        assert!(decode::<String>(&[&bytes[..], &[0]].concat()).is_err());
        assert!(decode::<String>(&encode(&(1u64 << 50))).is_err());
        assert!(decode::<Vec<u64>>(&encode(&u64::MAX)).is_err());
    }
}
