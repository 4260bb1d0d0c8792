//! What a call of `mine` or `submit` asks for: its settings, and where its papers come from.

use std::path::{Path, PathBuf};
use std::time::Instant;

use redian_corpus::Corpus;
use redian_encoder::PaperEmbedder;
use redian_job::input::{Input, RECORDS_AN_EVENT, alongside, for_each_input};
use redian_job::{Control, Error, Event, FigureFormat, Lang, Options, Result, local_spec};
use redian_model::{SavedModel, StagedRun, layout};
use redian_proto::JobSpec;
use redian_report::Painter;
use redian_types::Summary;

use crate::{OpenRun, RunFacts, stored_settings};

pub struct Request {
    pub spec: JobSpec,
    /// With the settings in force.
    pub facts: RunFacts,
    source: Source,
}

enum Source {
    Files(Vec<PathBuf>),
    Stored(Box<Corpus>),
}

impl Request {
    /// Refuses a wrong call before any work is done. `out` is where the RUN will go, if it is known.
    pub fn new(
        inputs: &[PathBuf],
        out: Option<&Path>,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        if let Some(out) = out {
            let lists = &options.vocabulary;
            let named = [
                &lists.dictionary,
                &lists.stop_words,
                &lists.synonyms,
                &options.embeddings,
                &options.themes,
            ];
            (inputs.iter().chain(named.into_iter().flatten()))
                .try_for_each(|input| StagedRun::check_spared(out, input))?;
        }
        if options
            .report
            .figure_format
            .iter()
            .any(|&format| format != FigureFormat::Svg)
        {
            Painter::check(options.report.lang == Some(Lang::Zh)).map_err(Error::Failed)?;
        }
        // `infer` and `update` may be run from another folder.
        let folder = options.encoder().filter(|path| path.is_dir());
        let options = &Options {
            encoder: folder
                .and_then(|it| std::path::absolute(it).ok())
                .or(options.encoder.clone()),
            ..options.clone()
        };
        match &options.from {
            Some(_) if options.encoder().is_some_and(PaperEmbedder::is_given) => Err(Error::usage(
                "your own embeddings go with the records that they were made from; mine those, without --from",
            )),
            None if options.defaults => Err(Error::usage("--defaults needs --from; leave it out")),
            None => Ok(Self {
                spec: local_spec(options)?,
                facts: RunFacts::new(inputs, options),
                source: Source::Files(inputs.to_vec()),
            }),
            Some(_) if !inputs.is_empty() => Err(Error::usage(
                "--from trains on a run's stored papers, and reads no files; give one or the other",
            )),
            Some(run) if options.no_corpus && out.is_some_and(|out| is_same(out, run)) => {
                Err(Error::usage(
                    "--no-corpus would delete the papers that --from reads; name another folder with --out",
                ))
            }
            Some(run) => Self::of_run(run, options, control),
        }
    }

    fn of_run(run: &Path, flags: &Options, control: &Control) -> Result<Self> {
        let corpus = Corpus::open(run)?;
        let warn = |text| control.emit(Event::Warning(text));
        let earlier = RunFacts::of_run(run).unwrap_or_else(|cause| {
            warn(format!(
                "{cause}; the settings are those that the model tells"
            ));
            let mut facts = RunFacts::default();
            if let Ok(saved) = SavedModel::of_run(run) {
                facts.options.adopt(saved.fitted());
                facts
                    .options
                    .adopt_start(saved.themes(), saved.fitted().choice.as_ref());
            }
            facts
        });
        if !flags.no_edits && run.join(layout::EDITS).exists() {
            // A mistake in the log should show before training, and not after it.
            OpenRun::new(run, &Control::default())?.whole_view()?;
        }
        let given_themes = || Some(SavedModel::of_run(run).ok()?.themes()?.given.clone());
        let (options, spec) =
            stored_settings::resolve(flags, &earlier, corpus.settings(), given_themes, warn)?;
        let mut facts = RunFacts::new(&[], &options);
        (facts.inputs, facts.read) = (earlier.inputs, earlier.read);
        Ok(Self {
            spec,
            facts,
            source: Source::Stored(Box::new(corpus)),
        })
    }

    pub fn options(&self) -> &Options {
        &self.facts.options
    }

    /// Refuses a wrong encoder before any paper is read.
    pub fn embedder(&self, control: &Control) -> Result<PaperEmbedder> {
        let Some(source) = self.options().encoder() else {
            return Ok(PaperEmbedder::default());
        };
        let stored = match &self.source {
            Source::Files(_) => None,
            Source::Stored(corpus) => Some(corpus.embeddings().unwrap_or_else(|error| {
                control.emit(Event::Warning(format!(
                    "the stored embeddings are passed over: {error}"
                )));
                Vec::new()
            })),
        };
        PaperEmbedder::new(source, stored, control)
    }

    /// Hands `each` every paper and every unreadable record, and notes what was read.
    pub fn read(
        &mut self,
        control: &Control,
        mut each: impl FnMut(Input) -> Result<()>,
    ) -> Result<()> {
        let started = Instant::now();
        let filter = self
            .options()
            .report
            .selection()
            .filter()
            .map_err(Error::Usage)?;
        let each = |mut input| {
            if let Input::Paper(paper) = &mut input {
                paper.unselected = filter.objection(paper);
            }
            each(input)
        };
        match &self.source {
            Source::Files(inputs) => {
                let reading = self.options().read_options();
                self.facts.read = for_each_input(inputs, &reading, control, each)?;
            }
            Source::Stored(corpus) => {
                let counted = replay(corpus, control, each)?;
                // The earlier summary also tells the files' formats, unless it is lost.
                if self.facts.read.records != counted.records {
                    self.facts.read = counted;
                }
            }
        }
        self.facts.seconds.read = started.elapsed().as_secs_f64();
        Ok(())
    }

    /// [`Self::read`], with `each` on another thread of the pool, if it has one.
    pub fn read_alongside(
        &mut self,
        control: &Control,
        each: impl FnMut(Input) -> Result<()> + Send,
    ) -> Result<()> {
        alongside(|pass_on| self.read(control, pass_on), each)
    }
}

fn replay(
    corpus: &Corpus,
    control: &Control,
    mut each: impl FnMut(Input) -> Result<()>,
) -> Result<Summary> {
    let (papers, mut summary) = (corpus.papers()?, Summary::default());
    for record in corpus.unreadable()? {
        summary.dropped += 1;
        each(Input::Dropped(record?))?;
    }
    for row in papers {
        control.check()?;
        let (paper, _) = row?;
        let record = &paper.record;
        summary.count_record(record);
        summary.without_abstract +=
            u64::from(record.r#abstract.is_empty() && record.text.is_empty());
        if summary.records.is_multiple_of(RECORDS_AN_EVENT) {
            let (done, total) = (summary.records, Some(corpus.paper_count()));
            control.emit(Event::Progress { done, total });
        }
        each(Input::Paper(paper))?;
    }
    summary.kinds.insert("Parquet".into(), (1, summary.records));
    Ok(summary)
}

fn is_same(one: &Path, other: &Path) -> bool {
    (redian_model::real_path(one).ok())
        .is_some_and(|one| redian_model::real_path(other).is_ok_and(|other| one == other))
}
