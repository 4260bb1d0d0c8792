//! The addresses that the page reads from. Those that start a job are in `steps`.

mod steps;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router, middleware};
use redian_engine::Error;
use redian_report::Language;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::explore::{Explorer, Search};
use crate::home::Run;
use crate::jobs::Jobs;
use crate::problem::{Problem, Reply};
use crate::{App, access, assets, uploads};

type Shared = State<Arc<App>>;

const EXAMPLE: &[u8] = include_bytes!("../../examples/papers.jsonl");

pub fn router(app: Arc<App>) -> Router {
    let routes = [
        ("", get(async || asset("index.html"))),
        ("{name}", get(async |Path(name): Path<String>| asset(&name))),
        ("api/state", get(state)),
        ("api/uploads", put(upload).delete(remove_uploads)),
        ("api/example", post(example)),
        ("api/preview", post(steps::preview)),
        ("api/mine", post(steps::mine)),
        (
            "api/cancel",
            post(async |State(app): Shared| app.jobs.cancel()),
        ),
        (
            "api/runs/{id}",
            get(async |app, Path(id)| of_run(app, id, Explorer::summary).await.map(Json)),
        ),
        (
            "api/runs/{id}/places",
            get(async |app, Path(id)| of_run(app, id, Explorer::places).await),
        ),
        (
            "api/runs/{id}/labels",
            get(async |app, Path(id)| of_run(app, id, Explorer::labels).await.map(Json)),
        ),
        ("api/runs/{id}/search", post(search)),
        ("api/runs/{id}/papers/{paper}", get(paper)),
        ("api/runs/{id}/page", get(page)),
        ("api/runs/{id}/files/{*name}", get(file)),
        ("api/runs/{id}/steps", post(steps::change)),
    ];
    let router = (routes.into_iter()).fold(Router::new(), |router, (path, route)| {
        router.route(&format!("/{}/{path}", app.access.key), route)
    });
    router
        .layer(middleware::from_fn_with_state(app.clone(), access::guard))
        .with_state(app)
}

/// Does work that may take seconds away from the server's own threads.
async fn of_run<T: Send + 'static>(
    State(app): Shared,
    id: String,
    work: impl FnOnce(&Explorer, &Run) -> Reply<T> + Send + 'static,
) -> Reply<T> {
    let done = tokio::task::spawn_blocking(move || work(&app.explorer, &app.home.run(&id)?)).await;
    done.map_err(|_| Error::Failed("redian met a fault of its own; reload the page".into()))?
}

fn asset(name: &str) -> Reply<Response> {
    let (kind, content) = assets::find(name).ok_or_else(Problem::missing)?;
    Ok(([(header::CONTENT_TYPE, kind)], content).into_response())
}

#[derive(Deserialize)]
struct Watched {
    run: Option<String>,
}

async fn state(State(app): Shared, Query(watched): Query<Watched>) -> Json<Value> {
    // The job comes first, so that one which has ended is never seen without its results.
    let (job, runs) = (app.jobs.latest(), app.home.runs());
    Json(json!({
        "job": job,
        "version": runs.iter().find(|run| Some(&run.id) == watched.run.as_ref()).map(Run::version),
        "runs": runs,
        "uploads": app.home.uploads.list(),
        "mostBytes": uploads::MOST_BYTES,
        "home": app.home.folder.to_string_lossy(),
        "firstRun": app.first_run,
        "busyPort": app.busy_port,
    }))
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

/// A job may be reading the uploads.
fn check_idle(app: &App) -> Reply<()> {
    if app.jobs.is_running() {
        Err(Jobs::busy())
    } else {
        Ok(())
    }
}

async fn upload(
    State(app): Shared,
    Query(Named { name }): Query<Named>,
    headers: HeaderMap,
    body: Body,
) -> Reply<()> {
    check_idle(&app)?;
    let announced = headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse().ok());
    app.home
        .uploads
        .receive(&name.unwrap_or_default(), announced, body)
        .await
}

async fn example(State(app): Shared) -> Reply<()> {
    check_idle(&app)?;
    app.home
        .uploads
        .receive("example.jsonl", None, EXAMPLE.into())
        .await
}

async fn remove_uploads(State(app): Shared, Query(Named { name }): Query<Named>) -> Reply<()> {
    check_idle(&app)?;
    Ok(app.home.uploads.remove(name.as_deref())?)
}

async fn search(
    app: Shared,
    Path(id): Path<String>,
    Json(search): Json<Search>,
) -> Reply<Json<Value>> {
    of_run(app, id, move |explorer, run| explorer.search(run, &search))
        .await
        .map(Json)
}

#[derive(Deserialize)]
struct Depth {
    #[serde(default)]
    brief: bool,
}

async fn paper(
    app: Shared,
    Path((id, paper)): Path<(String, usize)>,
    Query(depth): Query<Depth>,
) -> Reply<Json<Value>> {
    of_run(app, id, move |explorer, run| {
        explorer.paper(run, paper, depth.brief)
    })
    .await
    .map(Json)
}

#[derive(Deserialize)]
struct PageRequest {
    lang: String,
    /// As JSON.
    query: String,
}

async fn page(
    app: Shared,
    Path(id): Path<String>,
    Query(request): Query<PageRequest>,
) -> Reply<Response> {
    let language = if request.lang == "zh" {
        Language::Chinese
    } else {
        Language::English
    };
    let query = serde_json::from_str(&request.query).map_err(Error::usage)?;
    let page = of_run(app, id, move |explorer, run| {
        explorer.page(run, &query, language)
    })
    .await?;
    // Users' text is escaped in the page, so these tags are all its own.
    let nonce = access::secret()?;
    let page = page
        .replace("<script>", &format!(r#"<script nonce="{nonce}">"#))
        .replacen(
            "</style>",
            ".masthead, footer, #changes > p.quiet, #changes .entry code { display: none; }</style>",
            1,
        );
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response())
}

async fn file(app: Shared, Path((id, name)): Path<(String, String)>) -> Reply<Response> {
    of_run(app, id, move |_, run| {
        let path = run
            .files()
            .contains(&name)
            .then(|| run.path.join(&name))
            .ok_or_else(Problem::missing)?;
        let bytes = std::fs::read(&path).map_err(Error::io("read", &path))?;
        let headers = [
            (header::CONTENT_TYPE, assets::media_type(&name).to_owned()),
            (
                header::CONTENT_DISPOSITION,
                format!(
                    "attachment; filename={}",
                    name.rsplit('/').next().unwrap_or_default()
                ),
            ),
            (
                header::CONTENT_SECURITY_POLICY,
                "default-src 'none'; sandbox allow-downloads".to_owned(),
            ),
        ];
        Ok((headers, bytes).into_response())
    })
    .await
}
