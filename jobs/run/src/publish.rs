//! From a saved model to a whole RUN. Every job that makes or redraws one ends here.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use redian_hotspots::{NoTrends, PASSES, Ranking, map_in_order};
use redian_job::files::{Followed, write_file};
use redian_job::{Control, Error, Event, Order, Result, Stage};
use redian_model::{BLOCK_ROWS, DocumentRow, SavedModel, StagedRun, layout};
use redian_report::{
    BYTE_ORDER_MARK, Language, LeftOut, Listed, Listing, Overview, Report, Table, figures, tables,
    workbook, write_page,
};
use redian_types::Dropped;

use crate::doubts::doubts;
use crate::run_json::{self, RunFacts};

/// The inputs that the report names; the rest are counted.
const NAMED_INPUTS: usize = 10;

/// A finished RUN.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub folder: PathBuf,
    pub ranking: Ranking,
    /// The order that the ranking has, which is `Distinct` if the records allow no other.
    pub order: Order,
    pub documents: u64,
    pub dropped: u64,
}

/// Ranks the model that is in place in `run`, writes the tables, the figures, the page and
/// `run.json`, and commits. Runs on the caller's rayon pool.
pub fn publish(run: StagedRun, facts: &RunFacts, control: &Control) -> Result<Outcome> {
    let saved = SavedModel::open(&run.model_dir())?;
    publish_opened(run, &saved, facts, control)
}

/// [`publish`], for a model that is open already.
pub fn publish_opened(
    run: StagedRun,
    saved: &SavedModel,
    facts: &RunFacts,
    control: &Control,
) -> Result<Outcome> {
    let started = Instant::now();
    control.emit(Event::Stage(Stage::Report));
    let fitted = saved.fitted();
    let blocks = saved.document_count().div_ceil(BLOCK_ROWS);
    let progress = Followed::new(control, blocks * (PASSES + 1));
    let documents = || Ok::<_, Error>(progress.steps(saved.documents()?));

    let mut ranking = Ranking::new(fitted, documents)?;
    let facts = &arrange(&mut ranking, facts, control);

    let mut listing = Listing::new(saved.document_count());
    write_csv(&run, &tables::listed(&[]), |put| {
        let block = |rows: &[DocumentRow]| {
            let listed = Vec::from_iter(rows.iter().map(|row| Listed::new(&fitted.model, row)));
            let csv = tables::listed(&listed).csv_rows();
            (csv, listed)
        };
        map_in_order(documents()?, block, |(csv, listed)| {
            listing.extend(listed);
            put(csv)
        })
    })?;
    let mut left_out = LeftOut::default();
    write_csv(&run, &tables::dropped(&[]), |put| {
        let block = |records: &[Dropped]| (tables::dropped(records).csv_rows(), records.to_vec());
        let blocks = saved.dropped()?.map(|block| Ok(block?));
        map_in_order(blocks, block, |(csv, records)| {
            left_out.extend(records);
            put(csv)
        })
    })?;

    let overview = overview(saved, facts);
    let language = facts
        .options
        .report
        .lang
        .map_or_else(|| Language::of(&ranking), Into::into);
    let report = Report::new(&ranking, fitted, &overview, language);
    // The workbook takes longer than all the rest.
    let (book, rest) = rayon::join(
        || {
            write_file(&run, layout::WORKBOOK, |file| {
                workbook(&report, &listing, &left_out)
                    .and_then(|bytes| file.write_all(&bytes))
                    .map_err(Error::Output)
            })
        },
        || {
            let vocabulary = tables::vocabulary(&fitted.vocabulary);
            for table in tables::results(&report).iter().chain([&vocabulary]) {
                write_csv(&run, table, |put| put(table.csv_rows()))?;
            }
            write_figures(&run, &report)?;
            write_file(&run, layout::REPORT, |file| {
                write_page(file, &report, &listing, &left_out).map_err(Error::Output)
            })
        },
    );
    rest.and(book)?;
    let json = run_json::describe(facts, fitted, &overview, &ranking, started.elapsed());
    write_file(&run, layout::RUN_JSON, |file| {
        writeln!(file, "{json}").map_err(Error::Output)
    })?;

    control.check()?;
    let folder = run.out().to_owned();
    run.commit()?;
    Ok(Outcome {
        folder,
        ranking,
        order: facts.options.report.rank_by.unwrap_or_default(),
        documents: overview.documents,
        dropped: overview.dropped,
    })
}

/// Orders and names the topics as the user asked. Returns the facts with the order that was used.
fn arrange(ranking: &mut Ranking, facts: &RunFacts, control: &Control) -> RunFacts {
    let mut facts = facts.clone();
    let order = facts.options.report.rank_by.unwrap_or_default();
    if !ranking.can_rank_by(order.into()) {
        let why = match (order, ranking.no_trends) {
            (Order::Impact, _) => {
                "impact, since there are no counts of citations or downloads to compare"
            }
            (_, Some(NoTrends::NoYears)) => "growth, since no record has a year",
            (_, Some(NoTrends::OneYear)) => "growth, since the records are all of one year",
            _ => "growth, since under 20 records have a year",
        };
        let warning = format!("cannot rank by {why}; the order is `distinct`");
        control.emit(Event::Warning(warning));
        facts.options.report.rank_by = Some(Order::Distinct);
    }
    ranking.sort(order.into());
    for hotspot in &mut ranking.hotspots {
        if let Some(name) = facts.names.get(&hotspot.topic) {
            hotspot.name.clone_from(name);
        }
    }
    for doubt in doubts(ranking) {
        control.emit(Event::Warning(doubt));
    }
    facts
}

type Put<'a> = dyn FnMut(Vec<u8>) -> Result<()> + 'a;

/// Writes the table's header, and then the blocks of rows that `rows` puts.
fn write_csv(
    run: &StagedRun,
    table: &Table,
    rows: impl FnOnce(&mut Put) -> Result<()>,
) -> Result<()> {
    write_file(run, table.file, |file| {
        file.write_all(BYTE_ORDER_MARK)
            .and_then(|()| file.write_all(&table.csv_header()))
            .map_err(Error::Output)?;
        rows(&mut |block| file.write_all(&block).map_err(Error::Output))
    })
}

fn write_figures(run: &StagedRun, report: &Report) -> Result<()> {
    fs::create_dir(run.path().join(layout::FIGURES))
        .map_err(Error::io("create", &run.out().join(layout::FIGURES)))?;
    figures(report).try_for_each(|(name, svg)| {
        write_file(run, name, |file| {
            file.write_all(svg.as_bytes()).map_err(Error::Output)
        })
    })
}

fn overview(saved: &SavedModel, facts: &RunFacts) -> Overview {
    // A report is passed around, and need not tell where its author keeps things.
    let file_name = |input: &String| {
        Path::new(input)
            .file_name()
            .map_or(input.clone(), |name| name.to_string_lossy().into_owned())
    };
    let mut inputs: Vec<String> = facts
        .inputs
        .iter()
        .take(NAMED_INPUTS)
        .map(file_name)
        .collect();
    if facts.inputs.len() > NAMED_INPUTS {
        inputs.push(format!("+{}", facts.inputs.len() - NAMED_INPUTS));
    }
    let fitted = saved.fitted();
    Overview {
        inputs,
        read: facts.read.clone(),
        documents: saved.document_count(),
        dropped: saved.dropped_count(),
        tokens: fitted.tokens(),
        vocabulary: fitted.model.words() as u64,
    }
}
