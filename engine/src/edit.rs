//! `edit`: adds an edit to a RUN's log, or takes the last one off, and draws the RUN again.

use std::collections::BTreeSet;
use std::path::Path;

use redian_analysis::edits::{Edit, Part};
use redian_analysis::{Counterparts, RunView};
use redian_hotspots::Ranking;
use redian_job::{Change, Control, Error, Event, Result};
use redian_run::{OpenRun, Outcome, claim};
use redian_text::fold_term;
use redian_themes::Sample;

const MOST_PARTS: usize = 50;
/// A larger topic is split by a sample of its papers.
const MOST_PAPERS: u64 = 4000;
const LEAST_PAPERS_A_PART: usize = 2;

/// Runs on the caller's rayon pool. An edit that does not fit changes nothing.
pub fn edit(run: &Path, change: &Change, control: &Control) -> Result<Outcome> {
    let claim = claim(run, control)?;
    let mut open = OpenRun::new(run, control)?;
    open.facts.is_untimed = true;
    let pending = match change.clone() {
        Change::Merge { topics } => Some(Edit::Merge { topics, name: None }),
        Change::Split { topic, into } => Some(split(&open.whole_view()?, topic, into)?),
        Change::Drop { topic } => Some(Edit::Drop { topic }),
        Change::Rename { topic, name } => Some(Edit::Rename { topic, name }),
        Change::HideWord { words } => Some(Edit::HideWord { words }),
        Change::Move { id, topic } => Some(Edit::Move { id, topic }),
        Change::Pair { topic, counterpart } => {
            let topics = [topic, counterpart];
            check_languages(&open.whole_view()?, topics)?;
            Some(Edit::Pair { topics })
        }
        Change::Unpair { topic } => {
            check_is_paired(&open.whole_view()?, topic)?;
            Some(Edit::Unpair { topic })
        }
        _ => {
            crate::check_run(run)?;
            let undone =
                open.log.edits.pop().ok_or_else(|| {
                    Error::Failed(format!("{} has no edit to undo", run.display()))
                })?;
            control.emit(Event::Summary(format!("Undoing: {undone}")));
            None
        }
    };
    let view = open.view(pending)?;
    match change {
        Change::HideWord { words } => check_words(&view, words)?,
        Change::Move { id, .. } => check_is_shown(&view, id)?,
        _ => {}
    }
    open.redraw(view, claim, control)
}

/// In the order in which they were made.
pub fn edits(run: &Path) -> Result<Vec<Edit>> {
    crate::check_run(run)?;
    Ok(OpenRun::new(run, &Control::default())?.log.edits)
}

fn split(view: &RunView, number: usize, into: usize) -> Result<Edit> {
    if !(2..=MOST_PARTS).contains(&into) {
        return Err(Error::Usage(format!(
            "--into must be from 2 to {MOST_PARTS}"
        )));
    }
    let topic = view.revision().theme(number, "split")?;
    let corpus = view.corpus()?;
    let is_member = RunView::gather(view.model(), |_, main| main == topic)?;
    let members = Vec::from_iter(
        view.shown()
            .zip(is_member)
            .filter_map(|(document, is_member)| is_member.then_some(document)),
    );
    let mut sample = view.sample();
    for (document, words) in corpus.documents()?.enumerate() {
        if members.binary_search(&document).is_ok()
            && Sample::draws_among(document as u64, members.len() as u64, MOST_PAPERS)
        {
            sample.add(document as u64, &words?);
        }
    }
    let parts = if sample.papers() >= LEAST_PAPERS_A_PART * into {
        redian_themes::divide(&sample, into)
    } else {
        Vec::new()
    };
    if parts.len() < into || parts.iter().any(Vec::is_empty) {
        return Err(Error::Failed(format!(
            "the {} papers of topic {number} are too few or too much alike for {into} parts; ask for fewer, or move single papers",
            members.len()
        )));
    }
    let numbers = [number].into_iter().chain(view.revision().width()..);
    Ok(Edit::Split {
        topic: number,
        parts: Part::all(numbers, &parts, view.trained().fitted().pipeline.words()),
    })
}

/// A mistyped word would otherwise be hidden in vain, and be reported in the method.
fn check_words(view: &RunView, words: &[String]) -> Result<()> {
    let key =
        |word: &str| Vec::from_iter(fold_term(word).to_lowercase().split_whitespace()).join(" ");
    for word in words {
        let wanted = key(word);
        let is_known = view
            .vocabulary()
            .iter()
            .flat_map(|it| it.forms.iter().chain([&it.word]))
            .any(|form| key(form) == wanted)
            || RunView::gather(view.trained(), |row, _| {
                row.keywords.iter().any(|it| key(it) == wanted)
            })?
            .contains(&true);
        if !is_known {
            return Err(Error::Failed(format!(
                "no paper has the word \"{word}\"; vocabulary.csv and keywords.csv list the words"
            )));
        }
    }
    Ok(())
}

/// The ranking, if it has two languages and these are themes of it.
fn bilingual_ranking(view: &RunView, numbers: &[usize]) -> Result<Ranking> {
    for &number in numbers {
        view.revision().theme(number, "paired")?;
    }
    let ranking = view.ranking()?;
    if ranking.literatures.is_empty() {
        return Err(Error::Failed(
            "this run has no counterparts: they need themes in Chinese and in another language, \
             each with 30 papers at least, and no random start; mine both downloads together"
                .into(),
        ));
    }
    Ok(ranking)
}

fn check_languages(view: &RunView, topics @ [one, other]: [usize; 2]) -> Result<()> {
    let ranking = bilingual_ranking(view, &topics)?;
    let themes = ranking
        .hotspots
        .iter()
        .filter(|it| topics.contains(&it.topic));
    let languages =
        BTreeSet::from_iter(themes.map(|it| it.in_language.as_ref().map(|it| it.is_chinese)));
    if languages.len() < 2 {
        return Err(Error::Failed(format!(
            "topics {one} and {other} are in the same language, and a pair has one of each; \
             hotspots.csv gives the languages, and `merge` joins themes of one language"
        )));
    }
    Ok(())
}

fn check_is_paired(view: &RunView, topic: usize) -> Result<()> {
    let counterparts = Counterparts::of(view, &bilingual_ranking(view, &[topic])?)?;
    match counterparts.and_then(|all| all.of_topic(topic)) {
        Some(_) => Ok(()),
        None => Err(Error::Failed(format!(
            "topic {topic} has no counterpart; counterparts.csv lists the pairs"
        ))),
    }
}

fn check_is_shown(view: &RunView, id: &str) -> Result<()> {
    for block in view.dropped()? {
        if let Some(record) = block?()?.into_iter().find(|record| record.id == id) {
            return Err(Error::Failed(format!(
                "the paper \"{id}\" is left out ({}); documents.csv lists those that can be moved",
                record.reason
            )));
        }
    }
    Ok(())
}
