//! Plans and deltas travel in the sampler's own compact form.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use redian_lda::Plan;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
        serializer.serialize_bytes(self.encoded.get_or_init(|| self.plan.to_bytes()))
    }
}

impl<'de> Deserialize<'de> for SharedPlan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let plan = Plan::from_bytes(&Bytes::deserialize(deserializer)?).map_err(Error::custom)?;
        Ok(Arc::new(plan).into())
    }
}

pub(crate) mod delta {
    use redian_lda::Delta;

    use super::*;

    pub fn serialize<S: Serializer>(delta: &Delta, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&delta.to_bytes())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Delta, D::Error> {
        Delta::from_bytes(&Bytes::deserialize(deserializer)?).map_err(Error::custom)
    }
}
