//! Keeps the last value of something that takes a while to make.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::problem::Reply;

type Slot<T> = Arc<OnceLock<Reply<Arc<T>>>>;

pub struct Cache<T>(Mutex<Option<(String, Slot<T>)>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Cache<T> {
    /// Callers with one key wait for the first of them to make it. A failure is not kept.
    pub fn get(&self, key: String, make: impl FnOnce() -> Reply<T>) -> Reply<Arc<T>> {
        let held = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = {
            let mut held = held();
            held.take_if(|(other, _)| *other != key);
            held.get_or_insert((key, Slot::default())).1.clone()
        };
        slot.get_or_init(|| make().map(Arc::new))
            .clone()
            .inspect_err(|_| drop(held().take()))
    }
}
