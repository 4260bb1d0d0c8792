//! A worker that brings its own documents to a [`Host`](super::Host). This is a task's side on Spark.

use std::path::Path;
use std::sync::{Arc, mpsc};

use rayon::ThreadPool;
use redian_coordinator::server::HostedInput;
use redian_job::input::{Input, for_each_input};
use redian_job::{Control, Error, Event, Result, memory};
use redian_model::DocumentRow;
use redian_proto::chunks::{self, Joiner};
use redian_proto::net::{self, Dialer, RELEASE, Token};
use redian_proto::parts::{Entry, Fault, Offer, Rank, Screening};
use redian_proto::v1::Chunk;
use redian_proto::v1::parts_client::PartsClient;
use redian_proto::{Numbering, TokenCounts};
use redian_records::{Fingerprint, Paper, ReadError, ReadOptions, Record, Summary};
use redian_train::counts::Matrix;
use redian_worker::{Link, Pinned};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, Streaming};

use crate::host::Ticket;
use crate::services::{CLOSING_TIMEOUT, unique};
use crate::spill::SpillFile;
use crate::{cancelled, runtime};

/// The name of a part's file of records, by which ids and messages call a row: `rows:7`.
pub(crate) const ROWS: &str = "rows";

pub struct Partition {
    ticket: Ticket,
    spill: SpillFile,
    counts: TokenCounts,
    read: Summary,
    warnings: Vec<String>,
    fault: Option<Fault>,
}

impl Partition {
    /// Its documents wait in `scratch`, in a file that cannot outlive the process.
    pub fn new(ticket: &str, scratch: &Path) -> Result<Self> {
        let ticket: serde_json::Value = serde_json::from_str(ticket).map_err(Error::usage)?;
        if ticket["release"] != RELEASE {
            return Err(Error::Failed(format!(
                "the driver has redian {} and this executor has \"{RELEASE}\"; install the same release on both",
                ticket["release"]
            )));
        }
        Ok(Self {
            ticket: serde_json::from_value(ticket).map_err(Error::usage)?,
            spill: SpillFile::new(scratch)?,
            counts: TokenCounts::default(),
            read: Summary::default(),
            warnings: Vec::new(),
            fault: None,
        })
    }

    pub fn add_counts(&mut self, matrix: &Matrix) -> Result<()> {
        matrix.documents().try_for_each(|document| {
            self.counts.add(&document);
            self.spill.document(&document)
        })
    }

    /// Makes the job fail with this message. A second try would end no better.
    pub fn refuse(&mut self, message: String) {
        self.fault = Some(Fault {
            message,
            is_wrong_call: true,
        });
    }

    /// Reads the file `rows` in `folder`: JSON Lines, which follow `before` lines of other parts.
    pub fn add_records(&mut self, folder: &Path, before: u64) -> Result<()> {
        let (sender, warnings) = mpsc::channel();
        let control = Control::new(move |event| {
            if let Event::Warning(text) = event {
                sender.send(text).ok();
            }
        });
        let (ticket, spill, mut dropped) = (&self.ticket, &mut self.spill, 0);
        let filter = ticket.selection.filter().map_err(Error::Usage)?;
        let add = |input| match input {
            Input::Paper(mut paper) => {
                paper.unselected = filter.objection(&paper);
                let screening = Screening::of(&paper, ticket.removes_notices);
                let Paper {
                    record, details, ..
                } = paper;
                let fingerprint = (ticket.removes_duplicates).then(|| Fingerprint::of(&record));
                let listed = match ticket.input {
                    HostedInput::Corpus => record.clone(),
                    _ => without_texts(&record),
                };
                spill.list(Entry::Record(Box::new(listed), fingerprint))?;
                spill.describe(
                    screening,
                    (ticket.input == HostedInput::Corpus).then_some(details),
                );
                spill.document(&record)
            }
            Input::Dropped(record) => {
                dropped += 1;
                spill.list(Entry::Dropped(record))
            }
        };
        let reading = ReadOptions {
            lines_before: before,
            ..ticket.reading.clone()
        };
        match for_each_input(&[folder.join(ROWS)], &reading, &control, add) {
            Ok(summary) => self.read = summary,
            // A partition without records is no error, since others may have some.
            Err(Error::Read(ReadError::NoRecords { .. })) => self.read.dropped = dropped,
            Err(Error::Read(ReadError::Option(message))) => self.refuse(message),
            Err(Error::Read(ReadError::File { place, reason })) => {
                // The temporary folder's path would mean nothing to the user.
                let place = Path::new(&place).file_name().unwrap_or_default();
                self.fault = Some(Fault {
                    message: format!("{}: {reason}", place.display()),
                    is_wrong_call: false,
                });
            }
            Err(error) => return Err(error),
        }
        self.warnings.extend(warnings.try_iter());
        Ok(())
    }

    /// Works until the job ends, well or not. It fails only if the worker should be started again.
    pub fn work(
        mut self,
        rank: Rank,
        width: u32,
        pool: ThreadPool,
        control: &Control,
    ) -> Result<()> {
        let Ticket { url, token, .. } = &self.ticket;
        let dialer = Dialer::new(url, Token::new(token), None).map_err(Error::Failed)?;
        let explain = |status: Status| match net::is_transient(&status) {
            true => Error::Failed(format!(
                "cannot reach the driver at {url}: {}; if a firewall is between, set spark.redian.port to an open port",
                net::root_cause(&status)
            )),
            false => Error::Failed(status.message().to_owned()),
        };
        let (shards, digest) = self.spill.close()?;
        let offer = Offer {
            seat: rank,
            shards,
            digest,
            width,
            read: self.read,
            warnings: self.warnings,
            fault: self.fault,
        };
        let (spill, runtime) = (self.spill, runtime(1)?);
        let attend = async {
            let mut answers = bring(&dialer, &offer, &self.counts, &spill)
                .await?
                .map_err(explain)?;
            let Some(placements) = whole(&mut answers).await.map_err(explain)? else {
                return Ok(());
            };
            let (file, spans) = spill.into_records();
            let (placements, tokens): (Vec<_>, _) = redian_model::decode(&placements)?;
            let numbering =
                (self.ticket.input == HostedInput::Tokens).then(|| Numbering::new(tokens));
            let pinned =
                Pinned::new(rank.part, file, spans.zip(placements)).with_numbering(numbering);
            let worker = redian_train::worker(Arc::new(pool))?.with_pinned(pinned);
            let name = format!("part-{}", rank.part);
            let link = Link::new(worker, dialer.clone(), unique(), name, memory::limit()?);
            // The job is over, so the connection is dropped without handing over shards.
            tokio::select! {
                refused = link.serve(std::future::pending()) => refused.map_err(Error::Failed),
                end = answers.message() => end.map(drop).map_err(explain),
            }
        };
        let result = runtime.block_on(async {
            tokio::select! {
                result = attend => result,
                () = cancelled(control) => Err(Error::Cancelled),
            }
        });
        runtime.shutdown_timeout(CLOSING_TIMEOUT);
        result
    }
}

/// The outer error is this disk's, and the inner one the coordinator's.
async fn bring(
    dialer: &Dialer,
    offer: &Offer,
    counts: &TokenCounts,
    spill: &SpillFile,
) -> Result<Result<Streaming<Chunk>, Status>> {
    let (sender, outgoing) = tokio::sync::mpsc::channel(2);
    let send = async move {
        let messages = [redian_model::encode(offer), redian_model::encode(counts)]
            .into_iter()
            .map(Ok);
        for message in messages.chain(spill.listings()) {
            for chunk in chunks::split(message?.into()) {
                sender.send(chunk).await.ok();
            }
        }
        Ok::<_, Error>(())
    };
    let mut client = PartsClient::new(dialer.dial());
    let mut call = std::pin::pin!(client.bring(ReceiverStream::new(outgoing)));
    let response = tokio::select! {
        response = &mut call => response,
        sent = send => {
            sent?;
            call.await
        }
    };
    Ok(response.map(tonic::Response::into_inner))
}

/// None if the stream ends first.
async fn whole(answers: &mut Streaming<Chunk>) -> Result<Option<Vec<u8>>, Status> {
    let mut joiner = Joiner::default();
    while let Some(chunk) = answers.message().await? {
        if let Some(bytes) = joiner.push(chunk)? {
            return Ok(Some(bytes.into()));
        }
    }
    Ok(None)
}

/// The fields of a record that a RUN without a corpus keeps.
fn without_texts(record: &Record) -> Record {
    let row = DocumentRow::new(record, Default::default());
    Record {
        id: row.id,
        title: row.title,
        keywords: row.keywords,
        year: row.year,
        label: row.label,
        citations: row.citations,
        downloads: row.downloads,
        source: record.source.clone(),
        ..Record::default()
    }
}
