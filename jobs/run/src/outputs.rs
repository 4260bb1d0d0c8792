//! Writes a RUN's tables, figures and page.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};

use rayon::prelude::*;
use redian_analysis::RunView;
use redian_hotspots::map_in_order;
use redian_job::files::write_file;
use redian_job::{Error, FigureFormat, Result};
use redian_model::{StagedRun, layout};
use redian_report::{BYTE_ORDER_MARK, FigureFile, Painter, Report, Table, figure_files, tables};
use redian_text::{Cut, VocabularyEntry};

/// `step` is called before each block of documents.
pub fn write(
    run: &StagedRun,
    view: &RunView,
    report: &Report,
    formats: &[FigureFormat],
    step: &dyn Fn() -> Result<()>,
) -> Result<()> {
    write_long_tables(
        run,
        view,
        view.revision()
            .topic(report.background())
            .unwrap_or_default(),
        step,
    )?;
    let save = |name: &str, bytes: io::Result<Vec<u8>>| {
        write_file(run, name, |file| {
            bytes
                .and_then(|bytes| file.write_all(&bytes))
                .map_err(Error::Output)
        })
    };
    if !view.log().is_empty() {
        save(layout::EDITS, Ok(view.log().to_toml().into()))?;
    }
    let parts: [&(dyn Fn() -> Result<()> + Sync); 6] = [
        &|| save(layout::WORKBOOK, report.workbook()),
        &|| {
            write_file(run, layout::REPORT, |file| {
                report.write_page(file).map_err(Error::Output)
            })
        },
        &|| save(layout::DRAFT, report.draft()),
        &|| write_figures(run, report, formats),
        &|| {
            let words = vocabulary(view);
            let all = tables::results(report)
                .into_iter()
                .chain([tables::vocabulary(&words)]);
            Vec::from_iter(all)
                .iter()
                .try_for_each(|table| write_csv(run, table, |put| put(table.csv_rows())))
        },
        &|| {
            report.network_files().try_for_each(|(name, content)| {
                create_folder(run, layout::NETWORKS)?;
                save(&name, Ok(content.into()))
            })
        },
    ];
    parts.par_iter().with_max_len(1).try_for_each(|part| part())
}

/// A hidden word keeps its row, since the rows are the model's columns.
fn vocabulary(view: &RunView) -> Cow<'_, [VocabularyEntry]> {
    let mut entries = Cow::from(view.vocabulary());
    for (place, entry) in view.vocabulary().iter().enumerate() {
        if entry.cut.is_none() && view.hides(&entry.word) {
            entries.to_mut()[place].cut = Some(Cut::UserStopWord);
        }
    }
    entries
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

fn create_folder(run: &StagedRun, name: &str) -> Result<()> {
    fs::create_dir_all(run.path().join(name)).map_err(Error::io("create", &run.out().join(name)))
}

fn write_figures(run: &StagedRun, report: &Report, formats: &[FigureFormat]) -> Result<()> {
    create_folder(run, layout::FIGURES)?;
    let save = |name: &str, bytes: &[u8]| {
        write_file(run, name, |file| {
            file.write_all(bytes).map_err(Error::Output)
        })
    };
    let figures = figure_files(report);
    figures
        .iter()
        .try_for_each(|figure| save(figure.name, figure.svg.as_bytes()))?;
    let captions = figures.iter().map(|it| {
        format!(
            "{}\n{}\n{}\n\n",
            it.name.trim_start_matches("figures/"),
            it.title,
            it.caption
        )
    });
    save(
        layout::CAPTIONS,
        &[BYTE_ORDER_MARK, String::from_iter(captions).as_bytes()].concat(),
    )?;
    if formats.iter().all(|&format| format == FigureFormat::Svg) {
        return Ok(());
    }
    let painter = Painter::new(&figures).map_err(Error::Failed)?;
    figures.par_iter().try_for_each(|figure| {
        let paint =
            |format, extension, paint: fn(&Painter, &FigureFile) -> Result<Vec<u8>, String>| {
                let name = figure.name.replace("svg", extension);
                match formats.contains(&format).then(|| paint(&painter, figure)) {
                    Some(Ok(bytes)) => save(&name, &bytes),
                    Some(Err(cause)) => Err(Error::Failed(format!(
                        "cannot draw {name}: {cause}; use --figure-format svg"
                    ))),
                    None => Ok(()),
                }
            };
        paint(FigureFormat::Png, "png", Painter::png)
            .and_then(|()| paint(FigureFormat::Pdf, "pdf", Painter::pdf))
    })
}
