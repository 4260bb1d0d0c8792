//! The two sides of a job on Spark: the driver's coordinator, and a task's worker.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use redian_engine::cluster::{self, HostOptions, Rank};
use redian_engine::thread_pool;

use crate::call::{Error, exception, follow};
use crate::counts::{Matrix, Model};
use crate::flags::{self, Flags};

fn closed() -> PyErr {
    Error::new_err("the job is over")
}

#[pyclass(module = "redian._native")]
pub struct Host(Option<Arc<cluster::Host>>);

impl Host {
    fn open(&self) -> PyResult<Arc<cluster::Host>> {
        self.0.clone().ok_or_else(closed)
    }
}

#[pymethods]
impl Host {
    #[new]
    fn new(
        flags: Flags,
        listen: (String, u16),
        name: String,
        token: String,
        checkpoint_every: Option<u32>,
        counts: bool,
    ) -> PyResult<Self> {
        let options = HostOptions {
            listen,
            name,
            token,
            checkpoint_every,
            counts,
        };
        let host = cluster::Host::start(&flags::options(flags)?, &options).map_err(exception)?;
        Ok(Self(Some(Arc::new(host))))
    }

    #[getter]
    fn ticket(&self) -> PyResult<String> {
        Ok(self.open()?.ticket().to_owned())
    }

    fn mine(&self, out: PathBuf, observer: &Bound<PyAny>) -> PyResult<()> {
        let host = self.open()?;
        follow(observer, move |control| host.mine(&out, control).map(drop))
    }

    fn fit(&self, observer: &Bound<PyAny>) -> PyResult<Model> {
        let host = self.open()?;
        follow(observer, move |control| host.fit(control).map(Model::from))
    }

    fn give_up(&self) {
        self.0.iter().for_each(|host| host.give_up());
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

#[pyclass(module = "redian._native")]
pub struct Partition(Option<cluster::Partition>);

impl Partition {
    fn open(&mut self) -> PyResult<&mut cluster::Partition> {
        self.0.as_mut().ok_or_else(closed)
    }
}

#[pymethods]
impl Partition {
    #[new]
    fn new(ticket: &str, scratch: PathBuf) -> PyResult<Self> {
        let part = cluster::Partition::new(ticket, &scratch).map_err(exception)?;
        Ok(Self(Some(part)))
    }

    fn add_counts(&mut self, matrix: &Matrix) -> PyResult<()> {
        self.open()?.add_counts(&matrix.0).map_err(exception)
    }

    fn add_records(&mut self, folder: PathBuf, before: u64, threads: NonZeroUsize) -> PyResult<()> {
        let (part, pool) = (self.open()?, thread_pool(Some(threads)).map_err(exception)?);
        (pool.install(|| part.add_records(&folder, before))).map_err(exception)
    }

    fn refuse(&mut self, message: String) -> PyResult<()> {
        self.open().map(|part| part.refuse(message))
    }

    fn work(
        &mut self,
        rank: (u64, u32, u32),
        width: u32,
        threads: NonZeroUsize,
        observer: &Bound<PyAny>,
    ) -> PyResult<()> {
        let (attempt, part, parts) = rank;
        let rank = Rank {
            attempt,
            part,
            parts,
        };
        let own = self.0.take().ok_or_else(closed)?;
        follow(observer, move |control| {
            own.work(rank, width, thread_pool(Some(threads))?, control)
        })
    }
}
