//! The steps that run as jobs. Each is one call of the engine, with the flags of its command.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use redian_engine::{Change, Options, ReportOptions, UpdateOptions};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::command::{self, Settings};
use crate::jobs::Job;
use crate::problem::{Problem, Reply};

pub async fn preview(State(app): Shared) -> Reply<Json<Job>> {
    let (inputs, scratch) = ([app.home.uploads.waiting()], app.home.uploads.scratch()?);
    let work = move |control: &_| {
        Ok(json!(redian_engine::preview(
            &inputs,
            &Options::default(),
            scratch.path(),
            control
        )?))
    };
    app.jobs
        .start("preview", None, String::new(), work)
        .map(Json)
}

#[derive(Deserialize)]
pub struct Mining {
    name: String,
    settings: Settings,
}

pub async fn mine(State(app): Shared, Json(mining): Json<Mining>) -> Reply<Json<Job>> {
    let (run, inputs, mut flags) = (
        app.home.new_run(&mining.name),
        [app.home.uploads.waiting()],
        command::flags(&mining.settings)?,
    );
    let options: Options = command::parse(&flags)?;
    flags.extend(["--out".into(), run.path.to_string_lossy().into_owned()]);
    let (line, own) = (command::line("mine", &inputs[0], &flags), app.clone());
    let work = move |control: &_| {
        redian_engine::mine(&inputs, &run.path, &options, control)?;
        own.home.uploads.mark_used().map(|()| Value::Null)
    };
    app.jobs.start("mine", Some(run.id), line, work).map(Json)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Edit(Change),
    Report(Settings),
    Train(Settings),
    Update {},
}

#[derive(Deserialize)]
pub struct Request {
    /// Of the RUN as the page shows it.
    version: String,
    step: Step,
}

pub async fn change(
    State(app): Shared,
    Path(id): Path<String>,
    Json(request): Json<Request>,
) -> Reply<Json<Job>> {
    let run = app.home.run(&id)?;
    if request.version != run.version() {
        return Err(Problem::new(
            StatusCode::CONFLICT,
            "This run was changed in another tab or by a command, so nothing was done. Look at it again, and repeat the step if it still fits.",
            "此结果已在其他标签页或通过命令被修改，本步骤未执行。请查看最新内容后再试。",
        ));
    }
    let (path, id, jobs) = (run.path, Some(id), &app.jobs);
    let started = match request.step {
        Step::Edit(change) => {
            let line = command::line("edit", &path, &command::arguments(&change));
            jobs.start("edit", id, line, move |control| {
                redian_engine::edit(&path, &change, control).map(|_| Value::Null)
            })
        }
        Step::Report(settings) => {
            let flags = command::flags(&settings)?;
            let (options, line): (ReportOptions, _) = (
                command::parse(&flags)?,
                command::line("report", &path, &flags),
            );
            jobs.start("report", id, line, move |control| {
                redian_engine::report(&path, &options, None, control).map(|_| Value::Null)
            })
        }
        Step::Train(settings) => {
            let flags = command::flags(&settings)?;
            let (options, line) = (
                Options {
                    from: Some(path.clone()),
                    ..command::parse(&flags)?
                },
                command::line("mine --from", &path, &flags),
            );
            jobs.start("train", id, line, move |control| {
                redian_engine::mine(&[], &path, &options, control).map(|_| Value::Null)
            })
        }
        Step::Update {} => {
            let (inputs, own) = ([app.home.uploads.waiting()], app.clone());
            let line = command::line("update", &path, &[inputs[0].to_string_lossy().into_owned()]);
            jobs.start("update", id, line, move |control| {
                let outcome =
                    redian_engine::update(&path, &inputs, &UpdateOptions::default(), control)?;
                own.home.uploads.mark_used()?;
                Ok(json!(
                    outcome
                        .as_ref()
                        .and_then(|it| it.analysis.history.updates.last())
                ))
            })
        }
    };
    started.map(Json)
}
