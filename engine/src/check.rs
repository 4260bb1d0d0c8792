//! `check`: a random sample of each theme's papers for the user to judge, and the record of the answers.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;

use redian_analysis::RunView;
use redian_analysis::edits::Checked;
use redian_hotspots::Namer;
use redian_job::{Control, Error, Result};
use redian_report::{BYTE_ORDER_MARK, tables, unguard};
use redian_run::{OpenRun, Outcome, claim};

use crate::sheet;

const YES: [&str; 9] = ["y", "yes", "1", "true", "是", "对", "符合", "√", "✓"];
const NO: [&str; 9] = ["n", "no", "0", "false", "否", "错", "不符合", "×", "✗"];

/// Writes up to `size` papers of each theme as CSV. The same RUN gives the same sample. Runs on the
/// caller's rayon pool.
pub fn sample_to_check(
    run: &Path,
    size: usize,
    out: &mut dyn Write,
    control: &Control,
) -> Result<()> {
    let view = OpenRun::new(run, control)?.view(None)?;
    let (names, background) = (view.names(&Namer::new(view.trained())?), view.background()?);
    let mut by_topic = BTreeMap::<usize, Vec<_>>::new();
    for (document, (topic, id, title)) in view
        .shown()
        .zip(RunView::gather(view.model(), |row, topic| {
            (topic, row.id.clone(), row.title.clone())
        })?)
    {
        // Any fixed constant keeps this draw apart from those of training.
        by_topic.entry(topic).or_default().push((
            redian_graph::mix(document as u64 ^ 0xc4ec << 32),
            id,
            title,
        ));
    }
    let mut rows = Vec::new();
    for (topic, mut papers) in by_topic
        .into_iter()
        .filter(|(topic, _)| *topic != background)
    {
        papers.sort_unstable();
        rows.extend(papers.into_iter().take(size).map(|(_, id, title)| {
            (
                view.numbers()[topic],
                [names[topic].clone(), id, title, String::new()],
            )
        }));
    }
    // A RUN without its papers still has their titles.
    if let Ok(corpus) = view.corpus() {
        let places = HashMap::<String, usize>::from_iter(
            rows.iter()
                .enumerate()
                .map(|(place, row)| (row.1[1].clone(), place)),
        );
        for paper in corpus.papers_with(&|column| ["id", "abstract", "text"].contains(&column))? {
            let record = paper?.0.record;
            if let Some(&place) = places.get(&record.id) {
                rows[place].1[3] = record.r#abstract + &record.text;
            }
        }
    }
    let table = tables::to_check(&rows);
    out.write_all(&[BYTE_ORDER_MARK, &table.csv_header(), &table.csv_rows()].concat())
        .map_err(Error::Output)
}

/// Takes the answers in the sample's column `fits`, in place of any earlier ones, and draws the RUN again.
pub fn record_check(run: &Path, answers: &Path, control: &Control) -> Result<Outcome> {
    let rows = sheet::rows(&sheet::text(answers)?, [["id", "编号"], ["topic", "主题"], ["fits", "相符"]]).ok_or_else(|| {
        Error::Failed(format!("{} lacks the columns id, topic and fits; fill in the CSV file that `redian check` wrote", answers.display()))
    })?;
    let claim = claim(run, control)?;
    let mut open = OpenRun::new(run, control)?;
    let view = open.whole_view()?;
    let topics =
        HashMap::<String, usize>::from_iter(RunView::gather(view.model(), |row, topic| {
            (row.id.clone(), view.numbers()[topic])
        })?);
    let mut checked = BTreeMap::new();
    for (line, [id, topic, answer]) in rows
        .into_iter()
        .filter(|(_, [.., answer])| !answer.is_empty())
    {
        let refuse =
            |problem: String| Error::Failed(format!("{}:{line}: {problem}", answers.display()));
        let (id, answer) = (unguard(&id).to_owned(), answer.to_lowercase());
        if !YES.iter().chain(&NO).any(|word| *word == answer) {
            return Err(refuse(format!(
                "\"{answer}\" is no answer; write yes or no under fits, or leave it empty"
            )));
        }
        let Some(topic) = topic
            .parse()
            .ok()
            .filter(|topic| topics.get(&id) == Some(topic))
        else {
            return Err(refuse(format!(
                "topic {topic} has no paper with the id \"{id}\"; if the run has changed, draw a new sample"
            )));
        };
        checked.insert(
            (topic, id.clone()),
            Checked {
                id,
                topic,
                fits: YES.contains(&&*answer),
            },
        );
    }
    if checked.is_empty() {
        return Err(Error::Failed(format!(
            "{} has no answer; write yes or no under fits",
            answers.display()
        )));
    }
    open.log.checked = checked.into_values().collect();
    let view = open.view(None)?;
    open.redraw(view, claim, control)
}
