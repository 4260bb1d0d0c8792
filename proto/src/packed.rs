//! Plans and deltas travel in the sampler's own compact form, compressed.

use std::io::Read;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use redian_lda::Plan;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// A table of a thousand million filled cells. Whatever unpacks to more is cut short, and so refused.
const MOST_BYTES: u64 = 4 << 30;

/// The bytes are small numbers with few repeats, so nearly all the gain is from zstd's entropy coding.
/// The search for repeats, which would take most of the time, looks only at every thousandth byte.
fn compress(bytes: Vec<u8>) -> Vec<u8> {
    let compress = || {
        let mut compressor = Compressor::new(1)?;
        compressor.set_parameter(CParameter::MinMatch(7))?;
        compressor.set_parameter(CParameter::TargetLength(1000))?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        compressor.compress(&bytes)
    };
    compress().expect("compressing in memory cannot fail")
}

fn decompress<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let mut bytes = Vec::new();
    zstd::Decoder::with_buffer(&*Bytes::deserialize(deserializer)?)
        .and_then(|decoder| decoder.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(Error::custom)?;
    Ok(bytes)
}

/// A sweep's plan, encoded at most once however many workers it goes to.
#[derive(Clone)]
pub struct SharedPlan {
    plan: Arc<Plan>,
    encoded: Arc<OnceLock<Vec<u8>>>,
}

impl From<Arc<Plan>> for SharedPlan {
    fn from(plan: Arc<Plan>) -> Self {
        let encoded = Arc::default();
        Self { plan, encoded }
    }
}

impl Deref for SharedPlan {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.plan
    }
}

impl Serialize for SharedPlan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.encoded.get_or_init(|| compress(self.plan.to_bytes())))
    }
}

impl<'de> Deserialize<'de> for SharedPlan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let plan = Plan::from_bytes(&decompress(deserializer)?).map_err(Error::custom)?;
        Ok(Arc::new(plan).into())
    }
}

pub(crate) mod delta {
    use redian_lda::Delta;

    use super::*;

    pub fn serialize<S: Serializer>(delta: &Delta, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&compress(delta.to_bytes()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Delta, D::Error> {
        Delta::from_bytes(&decompress(deserializer)?).map_err(Error::custom)
    }
}
