//! Running a job for Python: without the GIL, and with its events, its errors and Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redian_engine::{Control, Event};

pyo3::import_exception!(redian._errors, Error);
pyo3::import_exception!(redian._errors, UsageError);

const POLL: Duration = Duration::from_millis(50);
/// How long to wait for a cancelled job. One that is blocked on input never notices, and is left to
/// end by itself.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn exception(error: redian_engine::Error) -> PyErr {
    match error.is_wrong_call() {
        true => UsageError::new_err(error.to_string()),
        false => Error::new_err(error.to_string()),
    }
}

enum Message<T> {
    Event(Event),
    /// Without a result, the job panicked.
    End(Option<redian_engine::Result<T>>),
}

/// The job gets a thread of its own, since Python hears of signals only on the calling one.
/// An exception from a signal's handler or from the observer cancels the job.
pub fn follow<T: Send + 'static>(
    observer: &Bound<PyAny>,
    job: impl FnOnce(&Control) -> redian_engine::Result<T> + Send + 'static,
) -> PyResult<T> {
    let py = observer.py();
    let (sender, messages) = mpsc::channel();
    let events = sender.clone();
    let control = Control::new(move |event| drop(events.send(Message::Event(event))));
    let own = control.clone();
    thread::Builder::new().spawn(move || {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(&own)));
        sender.send(Message::End(result.ok())).ok();
    })?;
    let messages = Mutex::new(messages);
    loop {
        let heard = match py.detach(|| next(&messages)) {
            Ok(Message::End(Some(result))) => return result.map_err(exception),
            Ok(Message::End(None)) => {
                return Err(Error::new_err("redian panicked; standard error says where"));
            }
            Ok(Message::Event(event)) => tell(observer, event),
            Err(_) => Ok(()),
        };
        if let Err(interruption) = heard.and_then(|()| py.check_signals()) {
            control.cancel();
            let since = Instant::now();
            let has_ended = || matches!(next(&messages), Ok(Message::End(_)));
            py.detach(|| while since.elapsed() < PATIENCE && !has_ended() {});
            return Err(interruption);
        }
    }
}

fn next<T>(messages: &Mutex<Receiver<T>>) -> Result<T, RecvTimeoutError> {
    let messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    messages.recv_timeout(POLL)
}

fn tell(observer: &Bound<PyAny>, event: Event) -> PyResult<()> {
    match event {
        Event::Stage(stage) => observer.call_method1("stage", (stage.to_string(),)),
        Event::Progress { done, total } => observer.call_method1("advance", (done, total)),
        Event::Model { topics } => observer.call_method1("model", (topics,)),
        Event::Sweep { done, limit } => observer.call_method1("sweep", (done, limit)),
        Event::Summary(text) | Event::Waiting(text) => observer.call_method1("say", (text,)),
        Event::Warning(text) => observer.call_method1("warn", (text,)),
        _ => return Ok(()),
    }
    .map(drop)
}

/// Memory that NumPy can take as its own.
pub fn floats(py: Python<'_>, values: Vec<f64>) -> PyResult<Bound<'_, PyByteArray>> {
    PyByteArray::new_with(py, size_of_val(&values[..]), |bytes| {
        for (place, value) in bytes.as_chunks_mut().0.iter_mut().zip(values) {
            *place = value.to_ne_bytes();
        }
        Ok(())
    })
}
