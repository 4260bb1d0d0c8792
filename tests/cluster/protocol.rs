//! The service as somebody's own client meets it.

use redian_proto::net::{Connection, Dialer, MAX_MESSAGE_BYTES};
use redian_proto::v1::jobs_client::JobsClient;
use redian_proto::v1::submit_request::Part;
use redian_proto::v1::workers_client::WorkersClient;
use redian_proto::v1::*;
use tokio_stream::wrappers::ReceiverStream;
use tonic::codec::CompressionEncoding;
use tonic::{Code, Request, Status};
use tonic_reflection::pb::v1 as reflection;

use super::{Cluster, QUICK, names, wait_until};
use crate::harness::{Scratch, column};

fn dial(cluster: &Cluster) -> Connection {
    Dialer::new(&cluster.url, None, None).unwrap().dial()
}

fn message(part: Part) -> SubmitRequest {
    SubmitRequest { part: Some(part) }
}

fn settings(topics: &[u32]) -> Part {
    let fit = |&topics| Fit {
        size: Some(redian_proto::v1::fit::Size::Topics(topics)),
        sweeps: Some(40),
        ..Fit::default()
    };
    Part::Settings(Settings {
        fits: topics.iter().map(fit).collect(),
        pretokenized: true,
        ..Settings::default()
    })
}

fn records(lines: &str) -> Part {
    let record = |text: &str| Record {
        text: text.into(),
        ..Record::default()
    };
    Part::Records(Records {
        records: lines.lines().map(record).collect(),
        ..Records::default()
    })
}

fn end() -> Part {
    Part::End(End::default())
}

async fn submit(cluster: &Cluster<'_>, parts: Vec<Part>) -> Result<Job, Status> {
    let stream = tokio_stream::iter(parts.into_iter().map(message));
    Ok(JobsClient::new(dial(cluster))
        .submit(stream)
        .await?
        .into_inner())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_job_of_two_fits_gives_the_rankings_of_mine() {
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    let _worker = cluster.worker("a");
    let parts = vec![
        settings(&[5, 8]),
        records(&scratch.read("planted.txt")),
        end(),
    ];
    let id = submit(&cluster, parts).await.unwrap().id;
    cluster.ok(&format!("jobs watch {id}"));

    let mut client = JobsClient::new(dial(&cluster));
    let result = |fit| ResultRequest {
        id: id.clone(),
        fit,
    };
    for (fit, topics) in [(0, 5), (1, 8)] {
        scratch.ok(&format!(
            "mine planted.txt --pretokenized --sweeps 40 --topics {topics}"
        ));
        let table = scratch.table("hotspots/hotspots.csv");
        let hotspots = client
            .get_ranking(result(fit))
            .await
            .unwrap()
            .into_inner()
            .hotspots;
        let cells = |cell: fn(&Hotspot) -> String| hotspots.iter().map(cell).collect::<Vec<_>>();
        assert_eq!(
            cells(|hotspot| hotspot.topic.to_string()),
            column(&table, "topic")
        );
        assert_eq!(
            cells(|hotspot| hotspot.words.join("; ")),
            column(&table, "words")
        );
        assert_eq!(
            cells(|hotspot| format!("{:.6}", hotspot.heat)),
            column(&table, "heat")
        );
        assert_eq!(
            cells(|hotspot| hotspot
                .heat_rank
                .map_or(String::new(), |rank| rank.to_string())),
            column(&table, "heat_rank")
        );
    }
    assert_eq!(
        client.get_ranking(result(2)).await.unwrap_err().code(),
        Code::NotFound
    );
    cluster.ok(&format!("jobs fetch {id} --out fetched"));
    assert_eq!(scratch.json("fetched/run.json")["topics"], 5);
    assert_eq!(
        column(&scratch.table("fetched/documents.csv"), "id")[..2],
        ["1", "2"]
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn an_upload_may_be_compressed_and_its_messages_are_limited_as_they_unpack() {
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    let submit = async |lines: &str| {
        let parts = [settings(&[2]), records(lines), end()].map(message);
        let mut jobs = JobsClient::new(dial(&cluster)).send_compressed(CompressionEncoding::Zstd);
        jobs.submit(tokio_stream::iter(parts)).await
    };
    assert_eq!(
        submit("a b\nc d\ne f").await.unwrap().get_ref().documents,
        3
    );
    let refused = submit(&"a".repeat(MAX_MESSAGE_BYTES + 1))
        .await
        .unwrap_err();
    assert!(refused.message().contains("limit"), "{refused}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_wrong_upload_gets_its_status_and_leaves_nothing() {
    use Code::{InvalidArgument, OutOfRange, ResourceExhausted};
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "--max-upload-mb 18");
    let (start, some) = (|| settings(&[2]), || records("a b\nc d"));
    let long = |bytes: usize| records(&"x".repeat(bytes));
    let unknown_model = Part::Settings(Settings {
        model: 99,
        ..Settings::default()
    });
    for (parts, code, phrase) in [
        (
            vec![unknown_model, some(), end()],
            InvalidArgument,
            "`model`",
        ),
        (vec![], InvalidArgument, "before its `end`"),
        (vec![start(), some()], InvalidArgument, "before its `end`"),
        (vec![some(), end()], InvalidArgument, "starts with"),
        (vec![start(), start()], InvalidArgument, "only one"),
        (vec![start(), end()], InvalidArgument, "no record"),
        (
            vec![settings(&[0]), some(), end()],
            InvalidArgument,
            "topics",
        ),
        (
            vec![settings(&[u32::MAX]), some(), end()],
            InvalidArgument,
            "topics",
        ),
        (
            vec![settings(&[2; 65]), some(), end()],
            InvalidArgument,
            "64 fits",
        ),
        (
            vec![start(), some(), long(16 << 20), end()],
            InvalidArgument,
            "record 3",
        ),
        (
            vec![start(), long(MAX_MESSAGE_BYTES), end()],
            OutOfRange,
            "too large",
        ),
        (
            vec![start(), long(10 << 20), long(10 << 20), end()],
            ResourceExhausted,
            "18 MB",
        ),
    ] {
        let status = submit(&cluster, parts).await.unwrap_err();
        assert!(
            status.code() == code && status.message().contains(phrase),
            "{status}"
        );
    }

    // The field that is `settings` in the right message holds bytes that are none.
    let malformed = tokio_stream::once(JobRequest {
        id: "\u{7f}\u{7f}".into(),
    });
    let mut grpc = tonic::client::Grpc::new(dial(&cluster));
    grpc.ready().await.unwrap();
    let path = "/redian.v1.Jobs/Submit".parse().unwrap();
    let codec = tonic_prost::ProstCodec::<JobRequest, Job>::default();
    let reply = grpc
        .client_streaming(Request::new(malformed), path, codec)
        .await;
    assert_eq!(reply.unwrap_err().code(), InvalidArgument);

    assert!(cluster.jobs().is_empty());
    assert!(
        names(&scratch, "state/uploads").is_empty() && names(&scratch, "state/jobs").is_empty()
    );
    let _worker = cluster.worker("a");
    cluster.ok(&format!("submit {QUICK}"));
}

#[test]
fn a_client_that_dies_in_its_upload_leaves_nothing() {
    let scratch = Scratch::new();
    let cluster = Cluster::start(&scratch, "");
    let mut command = scratch.command(&cluster.call("submit - --pretokenized --detach"));
    command.stdin(std::process::Stdio::piped());
    let mut client = super::Process::start(&scratch, command);
    let wait_for_uploads = |count| {
        let reached = || (names(&scratch, "state/uploads").len() == count).then_some(());
        wait_until(|| format!("{count} uploads"), reached);
    };
    wait_for_uploads(1);
    client.kill();
    wait_for_uploads(0);
    assert!(cluster.jobs().is_empty());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_worker_of_another_release_is_told_so_and_one_that_talks_nonsense_spoils_no_model() {
    use from_worker::Message;
    let scratch = Scratch::with_planted();
    let cluster = Cluster::start(&scratch, "");
    let attend = async |release: &str| {
        let (sender, stream) = tokio::sync::mpsc::channel(16);
        let message = Some(Message::Hello(Hello {
            release: release.into(),
            name: "odd\n\"one".into(),
            ..Hello::default()
        }));
        sender.send(FromWorker { message }).await.unwrap();
        let mut client = WorkersClient::new(dial(&cluster));
        let reply = client.attend(ReceiverStream::new(stream)).await;
        reply.map(|reply| (sender, reply.into_inner()))
    };
    let release = env!("CARGO_PKG_VERSION");
    let status = attend("0.0.1").await.unwrap_err();
    assert_eq!(status.code(), Code::FailedPrecondition);
    assert!(status.message().contains("0.0.1") && status.message().contains(release));

    let (sender, mut tasks) = attend(release).await.unwrap();
    tokio::spawn(async move {
        while let Ok(Some(ToWorker { message })) = tasks.message().await {
            let message = Some(match message {
                Some(to_worker::Message::Task(chunk)) => Message::Result(chunk),
                _ => Message::Heartbeat(Heartbeat {}),
            });
            sender.send(FromWorker { message }).await.ok();
        }
    });
    // Alone, it fails every try. Beside a sound worker, it is left out.
    cluster.fails(
        &format!("submit {QUICK}"),
        &["job 1 failed", "5 times", "odd__one"],
    );
    let _worker = cluster.worker("a");
    cluster.ok(&format!("submit {QUICK} --out remote"));
    assert!(
        cluster
            .coordinator
            .wait_for("a task failed")
            .contains("odd__one")
    );
    scratch.ok(&format!("mine {QUICK} --out local"));
    scratch.assert_same_results("local", "remote");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn reflection_lists_the_services() {
    use reflection::server_reflection_request::MessageRequest::ListServices;
    use reflection::server_reflection_response::MessageResponse::ListServicesResponse;
    let scratch = Scratch::new();
    let cluster = Cluster::start(&scratch, "");
    let mut client =
        reflection::server_reflection_client::ServerReflectionClient::new(dial(&cluster));
    let request = tokio_stream::once(reflection::ServerReflectionRequest {
        host: String::new(),
        message_request: Some(ListServices(String::new())),
    });
    let mut replies = client
        .server_reflection_info(request)
        .await
        .unwrap()
        .into_inner();
    let reply = replies.message().await.unwrap().unwrap().message_response;
    let Some(ListServicesResponse(list)) = reply else {
        panic!("{reply:?}");
    };
    for name in [
        "redian.v1.Jobs",
        "redian.v1.Workers",
        "grpc.health.v1.Health",
    ] {
        assert!(
            list.service.iter().any(|service| service.name == name),
            "{list:?}"
        );
    }
}
