//! Writes a RUN's tables, figures and page.

use std::fs;
use std::io::Write;

use redian_analysis::{Analysis, RunView};
use redian_hotspots::map_in_order;
use redian_job::files::write_file;
use redian_job::{Error, Result};
use redian_model::{StagedRun, layout};
use redian_report::{BYTE_ORDER_MARK, Language, Report, Table, figures, tables};

/// `step` is called before each block of documents.
pub fn write(
    run: &StagedRun,
    view: &RunView,
    analysis: &Analysis,
    language: Language,
    step: &dyn Fn() -> Result<()>,
) -> Result<()> {
    write_long_tables(run, view, analysis.ranking.background_topic, step)?;
    let report = &Report::of(analysis, language);
    // The workbook takes longer than all the rest.
    let (book, rest) = rayon::join(
        || {
            write_file(run, layout::WORKBOOK, |file| {
                (report.workbook())
                    .and_then(|bytes| file.write_all(&bytes))
                    .map_err(Error::Output)
            })
        },
        || {
            let vocabulary = tables::vocabulary(view.vocabulary());
            for table in tables::results(report).iter().chain([&vocabulary]) {
                write_csv(run, table, |put| put(table.csv_rows()))?;
            }
            write_figures(run, report)?;
            write_file(run, layout::REPORT, |file| {
                report.write_page(file).map_err(Error::Output)
            })
        },
    );
    rest.and(book)
}

/// These have a row for each record, so they are streamed.
fn write_long_tables(
    run: &StagedRun,
    view: &RunView,
    background: usize,
    step: &dyn Fn() -> Result<()>,
) -> Result<()> {
    write_csv(run, &tables::listed(&[]), |put| {
        let blocks = (view.documents()?).map(|block| step().and_then(|()| Ok(block?)));
        map_in_order(
            blocks,
            |rows| tables::listed(&view.list(rows, background)).csv_rows(),
            put,
        )
    })?;
    write_csv(run, &tables::dropped(&[]), |put| {
        let blocks = view.dropped()?.map(|block| Ok(block?));
        map_in_order(blocks, |records| tables::dropped(records).csv_rows(), put)
    })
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
