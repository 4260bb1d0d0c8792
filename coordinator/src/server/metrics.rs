//! Prometheus metrics.

use std::sync::Arc;

use axum::http::header::CONTENT_TYPE;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};
use redian_proto::Work;
use redian_proto::v1::State;
use tokio::net::TcpListener;

use super::queue::Queue;
use crate::scheduler::Notice;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labelled<M> = Family<[(&'static str, String); 1], M>;

#[derive(Clone, Copy)]
pub enum Traffic {
    Sweep,
    Checkpoint,
    Other,
}

impl Traffic {
    pub fn of(work: &Work) -> Self {
        match work {
            Work::Sweep(_) => Self::Sweep,
            Work::Save => Self::Checkpoint,
            _ => Self::Other,
        }
    }

    fn label(self) -> [(&'static str, String); 1] {
        let kind = match self {
            Self::Sweep => "sweep",
            Self::Checkpoint => "checkpoint",
            Self::Other => "other",
        };
        [("kind", kind.into())]
    }
}

pub struct Metrics {
    pub workers: Gauge,
    jobs: Labelled<Gauge>,
    sent: Labelled<Counter>,
    received: Labelled<Counter>,
    sampled: Labelled<Counter>,
    sweeps: Counter,
    checkpoints: Counter,
    rollbacks: Counter,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Default + Clone>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("redian");
        let all = &mut registry;
        Self {
            workers: add(all, "workers", "Workers that are connected"),
            jobs: add(all, "jobs", "Jobs in each state"),
            sent: add(all, "worker_sent_bytes", "Tasks sent to workers"),
            received: add(all, "worker_received_bytes", "Results from workers"),
            sampled: add(all, "sampled_tokens", "Tokens that each worker sampled"),
            sweeps: add(all, "sweeps", "Sweeps merged, repeated ones included"),
            checkpoints: add(all, "checkpoints", "Checkpoints taken"),
            rollbacks: add(all, "rollbacks", "Returns to a checkpoint"),
            registry,
        }
    }

    pub fn sent(&self, traffic: Traffic, bytes: usize) {
        let counter = self.sent.get_or_create(&traffic.label());
        counter.inc_by(bytes as u64);
    }

    pub fn received(&self, traffic: Traffic, bytes: usize) {
        let counter = self.received.get_or_create(&traffic.label());
        counter.inc_by(bytes as u64);
    }

    pub fn note(&self, notice: Notice) {
        match notice {
            Notice::Sampled { worker, tokens } => {
                (self.sampled.get_or_create(&[("worker", worker)])).inc_by(tokens)
            }
            Notice::Swept => self.sweeps.inc(),
            Notice::Checkpointed => self.checkpoints.inc(),
            Notice::RolledBack => self.rollbacks.inc(),
            Notice::Warning(_) => 0,
        };
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener, queue: Arc<Queue>) {
        let page = move || std::future::ready(([(CONTENT_TYPE, OPEN_METRICS)], self.page(&queue)));
        let router = axum::Router::new().route("/metrics", axum::routing::get(page));
        axum::serve(listener, router).await.ok();
    }

    fn page(&self, queue: &Queue) -> String {
        use State::{Cancelled, Done, Failed, Queued, Running};
        for state in [Queued, Running, Done, Failed, Cancelled] {
            let gauge = self.jobs.get_or_create(&[("state", state.word().into())]);
            gauge.set(queue.count(state) as i64);
        }
        let mut page = String::new();
        prometheus_client::encoding::text::encode(&mut page, &self.registry)
            .expect("a string takes any text");
        page
    }
}
