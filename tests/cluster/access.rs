//! Tokens, TLS, addresses and health.

use super::{Cluster, Process, QUICK, wait_until};
use crate::harness::{Scratch, run};

const TOKEN: &str = "a-secret-of-the-test";

#[test]
fn an_address_beyond_loopback_needs_a_token_or_insecure() {
    let scratch = Scratch::new();
    scratch.write("token", TOKEN);
    let open = "coordinator --state state --listen 0.0.0.0:0";
    let cure = ["0.0.0.0", "--token-file", "--insecure"];
    scratch.fails(open, 2, &cure);
    run(scratch.command(open).env("REDIAN_TOKEN", "")).failed(2, &cure);
    let metrics = "coordinator --state state --listen 127.0.0.1:0 --metrics-listen 0.0.0.0:0";
    scratch.fails(metrics, 2, &cure);
    scratch.write("empty", "\n");
    scratch.fails(
        &format!("{open} --token-file empty"),
        2,
        &["empty must hold a token"],
    );
    assert!(!scratch.path("state").exists());
    for flag in ["--insecure", "--token-file token"] {
        let command = scratch.command(&format!("{open} {flag}"));
        Process::start(&scratch, command).wait_for("listening on http://0.0.0.0:");
    }
}

#[test]
fn a_token_keeps_others_out_and_is_written_nowhere() {
    let scratch = Scratch::with_planted();
    scratch.write("token", format!("{TOKEN}\r\n"));
    scratch.write("wrong", format!("{TOKEN}x"));
    let mut cluster = Cluster::start(&scratch, "--token-file token");
    cluster.ok("health");
    for call in [
        "jobs list",
        "jobs watch 1",
        "worker",
        &format!("submit {QUICK}"),
    ] {
        cluster.fails(call, &["needs a token", "REDIAN_TOKEN"]);
        cluster.fails(&format!("{call} --token-file wrong"), &["token is wrong"]);
    }
    let by_variables = |arguments: &str| {
        let mut command = scratch.command(arguments);
        command
            .env("REDIAN_TOKEN", TOKEN)
            .env("REDIAN_COORDINATOR", &cluster.url);
        run(&mut command).succeeded()
    };
    assert!(!by_variables("submit --help").stdout.contains(TOKEN));
    by_variables(&format!("submit {QUICK} --detach"));

    cluster.access = "--token-file token";
    let _worker = cluster.worker("a");
    cluster
        .background(&format!("submit {QUICK}"))
        .finish()
        .succeeded();
    assert_eq!(cluster.states(), ["done", "done"]);
    let holds_it = |bytes: &[u8]| {
        bytes
            .windows(TOKEN.len())
            .any(|part| part == TOKEN.as_bytes())
    };
    let files = scratch
        .files("")
        .into_iter()
        .filter(|(_, bytes)| holds_it(bytes));
    assert_eq!(
        files.map(|(name, _)| name).collect::<Vec<_>>(),
        ["token", "wrong"]
    );
}

#[test]
fn tls_admits_those_who_trust_its_certificate() {
    let scratch = Scratch::with_planted();
    for name in ["own", "other"] {
        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        scratch.write(&format!("{name}.pem"), pair.cert.pem());
        scratch.write(&format!("{name}.key"), pair.signing_key.serialize_pem());
    }
    let start = "coordinator --state state --listen 127.0.0.1:0 --tls-cert own.pem";
    scratch.fails(start, 2, &["--tls-key"]);
    scratch.fails(
        &format!("{start} --tls-key other.key"),
        1,
        &["matching pair"],
    );

    let mut cluster = Cluster::start(&scratch, "--tls-cert own.pem --tls-key own.key");
    cluster.fails("jobs list --tls-ca other.pem", &["certificate"]);
    let plain = format!("jobs list --coordinator http://{}", cluster.address());
    scratch.fails(&plain, 1, &["https"]);
    cluster.access = "--tls-ca own.pem";
    let _worker = cluster.worker("a");
    cluster.ok("health");
    cluster.ok(&format!("submit {QUICK} --out remote"));
    scratch.ok(&format!("mine {QUICK} --out local"));
    scratch.assert_same_results("local", "remote");
}

#[test]
fn health_follows_the_coordinator_and_a_workers_connection() {
    let scratch = Scratch::with_planted();
    let mut cluster = Cluster::start(&scratch, "");
    let worker = cluster.background("worker --threads 1 --health-listen 127.0.0.1:0");
    let health = format!("health --coordinator {}", worker.wait_for("health on "));
    let wait_for_status = |status| {
        let reached = || (run(&mut scratch.command(&health)).status == Some(status)).then_some(());
        wait_until(|| format!("status {status}"), reached);
    };
    wait_for_status(0);
    assert_eq!(cluster.ok("health").stdout, "serving\n");

    cluster.coordinator.kill();
    wait_for_status(1);
    for call in ["health", "jobs watch 1", &format!("submit {QUICK}")] {
        cluster.fails(call, &["cannot reach", &cluster.url]);
    }
    cluster.restart();
    wait_for_status(0);
}
