//! Making a RUN on this machine, and using one.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redian_engine::{self as engine, thread_pool};

use crate::call::{exception, floats, follow};
use crate::flags::{self, Editing, Flags, Reading, Reporting};

#[pyfunction]
pub fn mine(
    inputs: Vec<PathBuf>,
    out: PathBuf,
    flags: Flags,
    observer: &Bound<PyAny>,
) -> PyResult<()> {
    let options = flags::options(flags)?;
    follow(observer, move |control| {
        engine::mine(&inputs, &out, &options, control).map(drop)
    })
}

#[pyfunction]
pub fn check_run(py: Python, run: PathBuf) -> PyResult<()> {
    // Here and below, the pool is the call's own: rayon's global one would not survive a fork.
    py.detach(|| thread_pool(None)?.install(|| engine::check_run(&run)))
        .map_err(exception)
}

/// Returns JSON Lines.
#[pyfunction]
pub fn papers(run: PathBuf, observer: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    follow(observer, move |control| {
        let mut lines = Vec::new();
        engine::papers(&run, &mut lines, control).map(|()| lines)
    })
}

/// Returns CSV.
#[pyfunction]
pub fn infer(
    run: PathBuf,
    inputs: Vec<PathBuf>,
    flags: Flags,
    observer: &Bound<PyAny>,
) -> PyResult<Vec<u8>> {
    let Reading { threads, options } = flags::parse(flags)?;
    follow(observer, move |control| {
        let mut csv = Vec::new();
        thread_pool(threads)?
            .install(|| engine::infer(&run, &inputs, &options, &mut csv, control))?;
        Ok(csv)
    })
}

#[pyfunction]
pub fn topic_weights<'py>(
    run: PathBuf,
    inputs: Vec<PathBuf>,
    flags: Flags,
    observer: &Bound<'py, PyAny>,
) -> PyResult<(usize, Bound<'py, PyByteArray>)> {
    let Reading { threads, options } = flags::parse(flags)?;
    let (topics, weights) = follow(observer, move |control| {
        thread_pool(threads)?.install(|| engine::topic_weights(&run, &inputs, &options, control))
    })?;
    Ok((topics, floats(observer.py(), weights)?))
}

#[pyfunction]
pub fn document_lengths<'py>(
    run: PathBuf,
    observer: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyByteArray>> {
    let lengths = follow(observer, move |control| {
        thread_pool(None)?.install(|| engine::document_lengths(&run, control))
    })?;
    floats(observer.py(), lengths)
}

#[pyfunction]
pub fn export(run: PathBuf, out: PathBuf, observer: &Bound<PyAny>) -> PyResult<()> {
    follow(observer, move |control| {
        thread_pool(None)?.install(|| engine::export(&run, &out, control))
    })
}

#[pyfunction]
pub fn report(run: PathBuf, flags: Flags, observer: &Bound<PyAny>) -> PyResult<()> {
    let Reporting { names, options } = flags::parse(flags)?;
    follow(observer, move |control| {
        let report = || engine::report(&run, &options, names.as_deref(), control);
        thread_pool(None)?.install(report).map(drop)
    })
}

#[pyfunction]
pub fn edit(run: PathBuf, words: Flags, observer: &Bound<PyAny>) -> PyResult<()> {
    let Editing { change } = flags::parse(words)?;
    follow(observer, move |control| {
        thread_pool(None)?
            .install(|| engine::edit(&run, &change, control))
            .map(drop)
    })
}

#[pyfunction]
pub fn edits(run: PathBuf, observer: &Bound<PyAny>) -> PyResult<Vec<String>> {
    let edits = follow(observer, move |_| {
        thread_pool(None)?.install(|| engine::edits(&run))
    })?;
    Ok(edits.iter().map(ToString::to_string).collect())
}

#[pyfunction]
pub fn update(
    run: PathBuf,
    inputs: Vec<PathBuf>,
    flags: Flags,
    observer: &Bound<PyAny>,
) -> PyResult<()> {
    let options = flags::parse(flags)?;
    follow(observer, move |control| {
        engine::update(&run, &inputs, &options, control).map(drop)
    })
}

/// Returns CSV.
#[pyfunction]
pub fn sample_to_check(run: PathBuf, size: usize, observer: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    follow(observer, move |control| {
        let mut csv = Vec::new();
        thread_pool(None)?.install(|| engine::sample_to_check(&run, size, &mut csv, control))?;
        Ok(csv)
    })
}

#[pyfunction]
pub fn record_check(run: PathBuf, answers: PathBuf, observer: &Bound<PyAny>) -> PyResult<()> {
    follow(observer, move |control| {
        thread_pool(None)?
            .install(|| engine::record_check(&run, &answers, control))
            .map(drop)
    })
}
