//! Receives a job. Nothing is left of one that does not arrive whole.

use std::time::{Duration, SystemTime};

use prost::Message;
use redian_proto::JobSpec;
use redian_proto::v1::submit_request::Part;
use redian_proto::v1::{Job, Records, State, Submission, SubmitRequest};
use redian_records::{MAX_RECORD_BYTES, Paper, YEARS};
use tokio::task::block_in_place;
use tokio::time::timeout;
use tonic::{Code, Status, Streaming};

use super::queue::Queue;
use crate::{Error, Spool};

const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_NOTE_BYTES: usize = 1 << 20;

struct UploadStream {
    incoming: Streaming<SubmitRequest>,
    received: u64,
    max_bytes: u64,
}

impl UploadStream {
    async fn next(&mut self) -> Result<Part, Status> {
        let silent = |_| Status::deadline_exceeded("the upload was silent for ten minutes");
        let message = timeout(SILENCE_TIMEOUT, self.incoming.message()).await;
        // tonic calls a message that it cannot decode the server's own fault.
        let message = message
            .map_err(silent)?
            .map_err(|status| match status.code() {
                Code::Internal => Status::invalid_argument(status.message()),
                _ => status,
            })?;
        let message = message.ok_or_else(|| wrong("the upload stopped before its `end`"))?;
        self.received += message.encoded_len() as u64;
        if self.received > self.max_bytes {
            return Err(Status::resource_exhausted(format!(
                "the upload is larger than the coordinator's limit of {} MB; \
                 submit less, or raise its --max-upload-mb",
                self.max_bytes / 1_000_000
            )));
        }
        message.part.ok_or_else(|| wrong("a message is empty"))
    }
}

pub async fn receive(
    queue: &Queue,
    incoming: Streaming<SubmitRequest>,
    max_bytes: u64,
) -> Result<Job, Status> {
    let _place = queue.reserve()?;
    let mut parts = UploadStream {
        incoming,
        received: 0,
        max_bytes,
    };
    let Part::Settings(settings) = parts.next().await? else {
        return Err(wrong("an upload starts with its `settings`"));
    };
    if let Some(field) = settings.unknown_value() {
        return Err(wrong(format!(
            "this coordinator does not know that `{field}`; upgrade it"
        )));
    }
    let spec = JobSpec::from(settings.clone());
    spec.validate().map_err(wrong)?;
    let upload = queue.store.begin_upload().map_err(Error::into_status)?;
    let spool = Spool::for_papers(&upload.work(), &spec, !settings.no_corpus);
    let mut spool = spool.map_err(Error::into_status)?;
    spool.remove_notices(spec.removes_notices(settings.keep_notices));
    let mut count = 0;
    let note = loop {
        match parts.next().await? {
            Part::Records(batch) => block_in_place(|| take(batch, &mut count, &mut spool))?,
            Part::End(end) if end.note.len() <= MAX_NOTE_BYTES => break end.note,
            Part::End(_) => return Err(wrong("the note is larger than 1 MiB")),
            Part::Settings(_) => return Err(wrong("an upload has only one `settings`")),
        }
    };
    if count == 0 {
        return Err(wrong("the upload holds no record"));
    }
    let settings = Some(settings);
    let added = block_in_place(|| {
        let notices = spool.notices();
        let spooled = spool.finish()?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let job = Job {
            state: State::Queued.into(),
            submitted: now.as_secs() as i64,
            documents: spooled.documents,
            duplicates: spooled.duplicates,
            notices,
            ..Job::default()
        };
        queue.add(upload, &Submission { settings, note }, job)
    });
    added.map_err(Error::into_status)
}

fn take(batch: Records, count: &mut u64, spool: &mut Spool) -> Result<(), Status> {
    for record in batch.records {
        *count += 1;
        if record.encoded_len() > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            let cure = "split its text into several records";
            return Err(wrong(format!(
                "record {count} is larger than {limit} MiB; {cure}"
            )));
        }
        let mut paper = Paper::from(record);
        let record = &mut paper.record;
        if record.id.is_empty() {
            record.id = count.to_string();
        }
        if record.source.is_empty() {
            record.source = format!("upload:{count}");
        }
        record.year = record.year.filter(|&year| YEARS.contains(&year.into()));
        spool.paper(paper).map_err(Error::into_status)?;
    }
    for dropped in batch.dropped {
        spool.dropped(&dropped.into()).map_err(Error::into_status)?;
    }
    if let Some(embeddings) = batch.embeddings {
        let (encoder, papers) = embeddings.unpack().map_err(wrong)?;
        spool.embeddings(&encoder, papers).map_err(wrong)?;
    }
    Ok(())
}

fn wrong(message: impl Into<String>) -> Status {
    Status::invalid_argument(message)
}
