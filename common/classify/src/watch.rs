//! How a caller follows long work, and stops it.

use std::sync::Mutex;

/// The caller asked for the work to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Called with the number of steps done and their total.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    pub const NONE: Watch<'static> = Watch {
        progress: &|_, _| {},
        is_cancelled: &|| false,
    };

    /// For work that is one step of something larger.
    pub fn muted(self) -> Self {
        Self {
            progress: &|_, _| {},
            ..self
        }
    }

    pub(crate) fn check(self) -> Result<(), Stopped> {
        if (self.is_cancelled)() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Returns what any thread calls when it has done one of `total` steps.
    pub(crate) fn steps(self, total: usize) -> impl Fn() + Sync {
        let done = Mutex::new(0);
        move || {
            let mut done = done.lock().expect("no observer panics");
            *done += 1;
            (self.progress)(*done, total as u64);
        }
    }
}
