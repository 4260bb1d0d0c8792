//! From a saved model to a whole RUN. Every job that makes or redraws one ends here.

use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use redian_analysis::{Analysis, RunView};
use redian_hotspots::Ranking;
use redian_job::files::write_file;
use redian_job::{Control, Error, Event, Order, Result, Stage};
use redian_model::{StagedRun, layout};
use redian_report::{Language, Report};

use crate::run_json::{self, RunFacts};
use crate::{carry, embedded, opening, outputs, users_files, warnings};

/// A finished RUN.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub folder: PathBuf,
    /// What the page and the tables of topics were drawn from. The fields below repeat parts of it.
    pub analysis: Arc<Analysis>,
    pub ranking: Ranking,
    /// The order that the ranking has, which is `Distinct` if the records allow no other.
    pub order: Order,
    pub documents: u64,
    pub dropped: u64,
}

/// Analyses the model that is in place in `run`, writes the tables, the figures, the page and
/// `run.json`, and commits. Runs on the caller's rayon pool.
pub fn publish(run: StagedRun, facts: &RunFacts, control: &Control) -> Result<Outcome> {
    let run = match run.has_claim() {
        true => run,
        false => {
            let claim = opening::claim(run.out(), control)?;
            run.holding(Some(claim))
        }
    };
    let mut log = carry::log_for(&run, &facts.options, control);
    log.edits.extend(opening::names_edit(facts));
    let view = RunView::with_log(&run.model_dir(), log, None)?;
    publish_view(run, view, facts, control)
}

/// [`publish`], for a RUN that is open already.
pub fn publish_view(
    run: StagedRun,
    mut view: RunView,
    facts: &RunFacts,
    control: &Control,
) -> Result<Outcome> {
    let started = Instant::now();
    control.emit(Event::Stage(Stage::Report));
    facts.apply_to(&mut view);
    embedded::store_terms(&run, &view, facts.options.encoder(), control)?;
    // Writing documents.csv is one more pass.
    let (done, total) = (
        Cell::new(0),
        view.document_blocks() * (Analysis::PASSES + 1) + 1,
    );
    let step = || {
        control.check()?;
        done.set(done.get() + 1);
        let (done, total) = (done.get(), Some(total));
        control.emit(Event::Progress { done, total });
        Ok(())
    };

    let mut facts = facts.clone();
    let settings = facts.analysis_settings()?;
    let options = &mut facts.options.report;
    let analysis = Analysis::new(&view, &settings, &step)?;
    for warning in warnings::of(&analysis.ranking, &settings)
        .into_iter()
        .chain(warnings::of_mapping(&analysis, &settings))
    {
        control.emit(Event::Warning(warning));
    }
    if analysis.ranking.order != settings.order.unwrap_or_default() {
        options.rank_by = Some(Order::Distinct);
    }
    let order = options.rank_by.unwrap_or_default();

    let language = (options.lang).map_or_else(|| Language::of(&analysis.ranking), Into::into);
    let report = Report::of(&analysis, language).presented(options.presentation()?);
    outputs::write(&run, &view, &report, &options.figure_format, &step)?;
    facts.written = users_files::keep(&run, control)?;
    (facts.names, facts.edits) = (view.revision().names().clone(), view.log().edits.len());
    let json = run_json::describe(&facts, view.trained(), &analysis, started.elapsed());
    write_file(&run, layout::RUN_JSON, |file| {
        writeln!(file, "{json}").map_err(Error::Output)
    })?;

    control.check()?;
    let folder = run.out().to_owned();
    // Windows does not move a folder in which a file is open.
    drop(view);
    run.commit()?;
    Ok(Outcome {
        folder,
        ranking: analysis.ranking.clone(),
        order,
        documents: analysis.overview.documents,
        dropped: analysis.overview.dropped,
        analysis: Arc::new(analysis),
    })
}
