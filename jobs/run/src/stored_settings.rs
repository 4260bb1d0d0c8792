//! The settings of `--from`: the flags, over those that the run was made with.

use redian_corpus::CorpusSettings;
use redian_job::{Error, InputOptions, Options, Result, local_spec};
use redian_model::GivenTheme;
use redian_proto::{ChooseBy, JobSpec, Start, Topics};

use crate::RunFacts;

/// The settings in force, and the job that they make.
pub fn resolve(
    flags: &Options,
    earlier: &RunFacts,
    corpus: &CorpusSettings,
    given_themes: impl Fn() -> Option<Vec<GivenTheme>>,
    warn: impl Fn(String),
) -> Result<(Options, JobSpec)> {
    if flags.input != InputOptions::default() {
        warn(
            "--column, --encoding and --strict have no effect with --from, which reads no files"
                .into(),
        );
    }
    let mut options = match flags.defaults {
        true => flags.clone(),
        false => flags.or(&inherited(flags, earlier, corpus)),
    };
    if options.vocabulary.pretokenized != corpus.pretokenized {
        warn(format!(
            "the stored texts were read {} --pretokenized, which decides whether markup is removed; \
             the original files may give another model",
            if corpus.pretokenized {
                "with"
            } else {
                "without"
            }
        ));
    }
    options.defaults = false;

    // A stored list is named as it was, but its lines come from the corpus: its file may be gone.
    let mut with_new_lists = options.clone();
    let (lists, given) = (&mut with_new_lists.vocabulary, &flags.vocabulary);
    lists.dictionary.clone_from(&given.dictionary);
    lists.stop_words.clone_from(&given.stop_words);
    lists.synonyms.clone_from(&given.synonyms);
    with_new_lists.themes.clone_from(&flags.themes);
    let mut spec = local_spec(&with_new_lists)?;
    if options.themes.is_some() && flags.themes.is_none() {
        spec.fits[0].themes = given_themes().unwrap_or_default();
    }
    let text = &mut spec.text;
    for (lines, given, stored) in [
        (&mut text.dictionary, &given.dictionary, &corpus.dictionary),
        (&mut text.stop_words, &given.stop_words, &corpus.stop_words),
        (&mut text.synonyms, &given.synonyms, &corpus.synonyms),
    ] {
        if given.is_none() && !flags.defaults {
            lines.clone_from(stored);
        }
    }
    spec.validate().map_err(|problem| {
        Error::Usage(format!(
            "{problem}; --defaults leaves the run's own settings behind"
        ))
    })?;
    Ok((options, spec))
}

/// The earlier settings, without those of that machine and those that the flags rule out.
fn inherited(flags: &Options, earlier: &RunFacts, corpus: &CorpusSettings) -> Options {
    let mut stored = earlier.given.as_ref().unwrap_or(&earlier.options).clone();
    // `report` may have changed these since.
    stored.report = earlier.options.report.clone();
    stored.report.rank_by = earlier.chosen_order();
    // These name the earlier topics, or tell what to do with the earlier edits.
    (stored.report.lines, stored.no_edits) = (None, false);
    stored.vocabulary.pretokenized = corpus.pretokenized;
    (stored.threads, stored.shard_size, stored.no_corpus) = (None, None, false);
    stored.fixed_priors &= !flags.learn_beta;
    stored.learn_beta &= !flags.fixed_priors;
    stored.senses &= flags.embeddings.is_none();
    if flags
        .topics
        .as_ref()
        .is_some_and(|topics| *topics != Topics::Auto)
    {
        (stored.detail, stored.choose_by) = (None, None);
    }
    match (flags.detail, flags.choose_by) {
        (Some(_), _) | (_, Some(ChooseBy::Themes)) => {
            (stored.topics, stored.choose_by) = (None, None)
        }
        (_, Some(_)) => stored.detail = None,
        _ => {}
    }
    if flags.start == Some(Start::Random) || flags.is_embedded() {
        (stored.start, stored.resamples, stored.themes) = (None, None, None);
        stored.encoder = None;
    }
    if flags.encoder().is_some() {
        stored.start = None;
    }
    if flags.model.is_some() && flags.is_embedded() != stored.is_embedded() {
        (stored.alpha, stored.beta, stored.sweeps, stored.embeddings) = (None, None, None, None);
        (stored.fixed_priors, stored.learn_beta, stored.senses) = (false, false, false);
    }
    stored
}
