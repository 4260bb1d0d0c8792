//! `update`: adds papers to a RUN. It is `mine` on all the papers, started from the topics that the
//! earlier ones have.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use redian_analysis::{RunView, Update};
use redian_coordinator::{JobFolder, Spool};
use redian_hotspots::Namer;
use redian_job::input::{Input, for_each_input};
use redian_job::{Control, Error, Event, InputOptions, Options, Result, Selection, Stage};
use redian_model::{StagedRun, Themes};
use redian_proto::{EarlierModel, Fit, Start};
use redian_records::{Record, Summary, UniqueIds};
use redian_run::{OpenRun, Outcome, Request, claim, publish_view};
use redian_train::LocalJob;

/// The earlier papers start where a whole training left them, so a few sweeps settle the model.
const SWEEPS: u32 = 12;
const EXAMPLES: usize = 10;

#[derive(Args, Clone, Debug, Default)]
pub struct UpdateOptions {
    /// Train on the papers of these years (2015..2025), or all [default: as the run was mined]
    #[arg(long, value_name = "YEARS")]
    pub years: Option<String>,
    /// Threads to use; never changes the result [default: one a core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub input: InputOptions,
}

/// None if the files hold no paper that the RUN lacks, which then stays as it is.
pub fn update(
    run: &Path,
    inputs: &[PathBuf],
    flags: &UpdateOptions,
    control: &Control,
) -> Result<Option<Outcome>> {
    let pool = Arc::new(redian_job::thread_pool(flags.threads)?);
    pool.install(|| {
        let claim = claim(run, control)?;
        let mut open = OpenRun::new(run, control)?;
        let old = open.whole_view()?;
        let corpus = old.corpus()?;
        let themes = keep_names(&old, &mut open)?;
        inputs.iter().try_for_each(|input| StagedRun::check_spared(run, input))?;
        let stored = Options { from: Some(run.to_owned()), no_edits: true, ..Options::default() };
        let request = Request::new(&[], None, &stored, &Control::default())?;
        let mut embedder = request.embedder(control)?;
        let (mut spec, mut options) = (request.spec, request.facts.options);
        let before = Selection::default().changed_by(&options.report.selection());
        let selection = before.changed_by(&Selection { years: flags.years.clone(), ..Selection::default() });
        let filter = selection.filter().map_err(Error::Usage)?;
        if flags.input != InputOptions::default() {
            options.input = flags.input.clone();
        }
        let staged = StagedRun::begin(run)?.holding(Some(claim));

        control.emit(Event::Stage(Stage::Read));
        let mut spool = Spool::for_papers(&staged.scratch_dir(), &spec, true)?;
        spool.remove_notices(spec.removes_notices(options.keep_notices));
        let earlier_topics = RunView::gather(old.trained(), |row, topic| (row.id.clone(), topic))?;
        let (mut known, mut topics, mut clusters) = (Known::default(), earlier_topics.iter(), Vec::new());
        for record in corpus.unreadable()? {
            let mut record = record?;
            known.is_new(&mut record.id, (&record.source, &record.reason), true);
            spool.dropped(&record)?;
        }
        for row in corpus.papers()? {
            control.check()?;
            let (mut paper, reason) = row?;
            known.is_new_record(&mut paper.record, true);
            clusters.push(reason.is_empty().then(|| topics.next()).flatten().map(|(_, topic)| *topic as u16 - 1));
            paper.unselected = filter.objection(&paper);
            embedder.offer_paper(&paper, false);
            spool.paper(paper)?;
        }
        let (mut added, mut unselected) = (Summary::default(), 0);
        let read = for_each_input(inputs, &options.read_options(), control, |input| {
            match input {
                Input::Paper(mut paper) => {
                    if known.is_new_record(&mut paper.record, false) {
                        added.count_record(&paper.record);
                        paper.unselected = filter.objection(&paper);
                        unselected += u64::from(paper.unselected.is_some());
                        embedder.offer_paper(&paper, true);
                        spool.paper(paper)?;
                    }
                }
                Input::Dropped(mut record) => {
                    if known.is_new(&mut record.id, (&record.source, &record.reason), false) {
                        added.dropped += 1;
                        spool.dropped(&record)?;
                    }
                }
            }
            Ok(())
        })?;
        let (new, stored) = (added.records, read.records - added.records);
        control.emit(Event::Summary(format!("Records that are new: {new}; already stored: {stored}")));
        if unselected > 0 {
            control.emit(Event::Warning(format!("{unselected} of the new records lie outside the run's selection ({selection}); --years widens its years")));
        }
        if new == 0 && selection == before {
            return Ok(None);
        }

        embedder.finish(control, |id, papers| spool.embeddings(id, papers).map_err(Error::Failed))?;
        let mut facts = open.facts;
        facts.read.add_part(&added);
        for (kind, (files, _)) in read.kinds {
            let sum = facts.read.kinds.entry(kind).or_default();
            *sum = (sum.0 + files, sum.1);
        }
        facts.read.notices = spool.notices();
        facts.inputs.extend(inputs.iter().map(|input| input.display().to_string()));
        facts.options.report.select(selection);
        let (spooled, places) = spool.finish_with_places()?;
        facts.read.duplicates = spooled.duplicates;
        let clusters = places.map(|place| clusters.get(place).copied().flatten()).collect();
        let earlier = EarlierModel { themes, clusters, next_number: old.revision().width() as u16 };
        let trained = &old.trained().fitted().settings;
        spec.fits = vec![Fit {
            seed: Some(trained.seed),
            seeds: Some(1),
            sweeps: Some(SWEEPS),
            alpha: spec.fits[0].alpha,
            beta: Some(trained.beta),
            start: Some(Start::Themes),
            earlier: Some(Arc::new(earlier)),
            ..Fit::default()
        }];

        let folder = JobFolder::open(&staged.scratch_dir(), vec![staged.model_dir()])?.with_corpus(staged.corpus_dir());
        let timing = LocalJob::new(spec, &pool, control)?.fit(&options, folder)?;
        (facts.seconds.text, facts.seconds.train) = (timing.text.as_secs_f64(), timing.train.as_secs_f64());
        facts.seconds.report = timing.documents.as_secs_f64();
        let view = RunView::with_log(&staged.model_dir(), open.log, None)?;
        facts.updates.push(describe(&old, &view, earlier_topics.into_iter().collect(), inputs)?);
        publish_view(staged, view, &facts, control).map(Some)
    })
}

/// The stored records, so that the same file adds nothing a second time and no id is used twice.
#[derive(Default)]
struct Known {
    hasher: RandomState,
    contents: HashSet<u64>,
    ids: UniqueIds,
}

impl Known {
    fn is_new(&mut self, id: &mut String, content: impl std::hash::Hash, is_stored: bool) -> bool {
        let hash = self.hasher.hash_one(content);
        let is_new = if is_stored {
            self.contents.insert(hash)
        } else {
            !self.contents.contains(&hash)
        };
        if is_new || is_stored {
            self.ids.claim(id, || "update".into());
        }
        is_new
    }

    /// Counts of citations change from one download to the next, and make no new paper.
    fn is_new_record(&mut self, record: &mut Record, is_stored: bool) -> bool {
        let content = (
            &record.title,
            &record.r#abstract,
            &record.text,
            &record.keywords,
            record.year,
            &record.doi,
        );
        self.is_new(&mut record.id, content, is_stored)
    }
}

/// The trained themes with the names and numbers that they are to keep. The log keeps the names of
/// those that edits have made.
fn keep_names(old: &RunView, open: &mut OpenRun) -> Result<Themes> {
    let mut themes = old.trained().themes().cloned().ok_or_else(|| {
        Error::Failed(
            "only a model that started from themes can be updated, and this one started at random; \
             run `redian mine --from RUN --start themes` first, or mine all the files together"
                .into(),
        )
    })?;
    let namer = Namer::new(old.trained())?;
    themes.names = namer.names(old.trained()).into_iter().map(Some).collect();
    if themes.numbers.is_empty() {
        themes.numbers = (0..themes.names.len() as u16).collect();
    }
    if old.revision().model.is_some() {
        for (topic, name) in old
            .automatic_names(&namer)
            .into_iter()
            .enumerate()
            .filter(|(topic, _)| old.revision().unchanged(*topic).is_none())
        {
            open.log.keep_name(old.numbers()[topic], name);
        }
    }
    Ok(themes)
}

/// `earlier` has each earlier document's trained topic, by its id.
fn describe(
    old: &RunView,
    new: &RunView,
    earlier: HashMap<String, usize>,
    inputs: &[PathBuf],
) -> Result<Update> {
    let stayed = RunView::gather(new.trained(), |row, topic| {
        earlier.get(&row.id) == Some(&topic)
    })?;
    let mut gains = BTreeMap::new();
    for topic in RunView::gather(new.model(), |row, topic| {
        (!earlier.contains_key(&row.id)).then_some(topic)
    })?
    .into_iter()
    .flatten()
    {
        *gains.entry(new.numbers()[topic]).or_default() += 1;
    }
    let kept = old.vocabulary().iter().filter(|entry| entry.cut.is_none());
    let known = HashSet::<&String>::from_iter(
        kept.flat_map(|entry| entry.forms.iter().chain([&entry.word])),
    );
    let words = Vec::from_iter(
        new.trained()
            .fitted()
            .pipeline
            .words()
            .iter()
            .filter(|word| !known.contains(word)),
    );
    Ok(Update {
        inputs: inputs
            .iter()
            .take(EXAMPLES)
            .map(|input| input.file_name().unwrap_or_default().display().to_string())
            .collect(),
        before: old.trained().document_count(),
        after: new.trained().document_count(),
        stayed: stayed.into_iter().filter(|&stayed| stayed).count() as u64,
        new_words: words.len() as u64,
        examples: words.into_iter().take(EXAMPLES).cloned().collect(),
        new_topics: new
            .numbers()
            .iter()
            .copied()
            .filter(|&number| number >= old.revision().width())
            .collect(),
        gains,
    })
}
