//! Ctrl-C and SIGTERM let a job clear up after itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use redian_engine::{Control, Error};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const POLL: Duration = Duration::from_millis(20);
/// A job that waits for input never sees that it is cancelled. Ending it at any moment is safe.
pub const PATIENCE: Duration = Duration::from_secs(3);

/// The process ends anyway after `patience`, and at once on a second signal.
pub fn cancel_on_signal(control: &Control, patience: Duration) {
    let signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&signalled))
            .and_then(|_| flag::register(signal, Arc::clone(&signalled)))
            .expect("these signals can be caught");
    }
    let control = control.clone();
    thread::spawn(move || {
        while !signalled.load(Ordering::Relaxed) {
            thread::sleep(POLL);
        }
        control.cancel();
        thread::sleep(patience);
        redian_engine::discard_unfinished();
        crate::progress::say(&format!("error: {}", Error::Cancelled));
        std::process::exit(1);
    });
}

/// Makes a write past `ulimit -f` fail as on a full disk, instead of killing the process.
pub fn survive_the_file_size_limit() {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
        .expect("this signal can be caught");
}
