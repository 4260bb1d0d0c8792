//! The coordinator's half of learning a vocabulary: what to ask, and what to make of the sums.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::acronyms::Acronyms;
use crate::builder::VocabularyBuilder;
use crate::fold::script;
use crate::interner::Counter;
use crate::phrases::Candidates;
use crate::survey::{Ask, Sample, Uses};
use crate::terms::NOTHING;
use crate::{
    Cut, Error, Findings, Lexicon, Origin, Pipeline, Question, Tally, TextSettings,
    VocabularyEntry, nouns,
};

/// Collocations are sought in about this many pieces of text: some 15,000 abstracts.
const SAMPLE_PIECES: u64 = 2_500_000;

/// Learns a vocabulary in one to four rounds. In each, every shard's answer to
/// [`question`](Self::question) goes to [`absorb`](Self::absorb) once, in any order.
pub struct Learner {
    settings: TextSettings,
    documents: u64,
    min_df: u32,
    round: Round,
    question: Option<Arc<Question>>,
    sums: Sums,
    builder: VocabularyBuilder,
    findings: Findings,
    with_words: u64,
}

enum Round {
    Census,
    /// Counts the pieces as a census does, but no terms are sought afterwards.
    PlainCensus,
    Terms {
        candidates: Candidates,
        acronyms: Acronyms,
        has_keywords: [bool; 2],
    },
    Words,
    /// Counts again, without the terms that longer ones left too rare.
    Recount,
    Done,
}

#[derive(Default)]
struct Sums {
    pieces: Counter<Uses>,
    keywords: Counter<u64>,
    compounds: Counter<u64>,
    definitions: Counter<u64>,
    languages: Counter<u64>,
    removed: Counter<u64>,
    with_keywords: [u64; 2],
    values: Vec<Uses>,
    with_words: u64,
    sample: Vec<Vec<u32>>,
}

/// A corpus's vocabulary.
pub struct Learned {
    pub pipeline: Pipeline,
    /// The kept words by id, then the cut ones, the commonest first.
    pub entries: Vec<VocabularyEntry>,
    /// An upper bound on the documents with a word left: it also counts those whose words
    /// were all cut.
    pub documents: u64,
    /// The exact number of word ids in the encoded corpus.
    pub tokens: u64,
    /// The cuts that were used.
    pub min_df: u32,
    pub max_df: f64,
    /// For the user.
    pub warning: Option<String>,
}

impl Learner {
    /// `documents` is the number of records in all shards.
    pub fn new(settings: &TextSettings, documents: u64) -> Self {
        Self {
            settings: settings.clone(),
            documents,
            min_df: settings.min_df_for(documents),
            round: Round::Census,
            question: Some(Arc::new(Question(Ask::Census))),
            sums: Sums::default(),
            builder: VocabularyBuilder::default(),
            findings: Findings::default(),
            with_words: 0,
        }
    }

    /// Learns words for a classifier, which finds out for itself which of them matter: it seeks no
    /// terms but the user's, and keeps numbers and the academic stop words.
    pub(crate) fn plain(settings: &TextSettings, documents: u64) -> Self {
        Self {
            round: Round::PlainCensus,
            ..Self::new(settings, documents)
        }
    }

    /// None when there are no more rounds.
    pub fn question(&self) -> Option<Arc<Question>> {
        self.question.clone()
    }

    pub fn absorb(&mut self, mut tally: Tally) {
        let sums = &mut self.sums;
        sums.pieces.merge(&tally.pieces);
        sums.keywords.merge(&tally.keywords);
        sums.compounds.merge(&tally.compounds);
        sums.definitions.merge(&tally.definitions);
        sums.languages.merge(&tally.languages);
        sums.removed.merge(&tally.removed);
        sums.with_keywords =
            [0, 1].map(|script| sums.with_keywords[script] + tally.with_keywords[script]);
        sums.with_words += tally.with_words;
        sums.sample.append(&mut tally.sample);
        for (value, uses) in tally.values {
            if let Some(sum) = sums.values.get_mut(value as usize) {
                *sum += uses;
            }
        }
    }

    pub fn end_round(&mut self) {
        let sums = std::mem::take(&mut self.sums);
        self.question = None;
        self.with_words = sums.with_words;
        if matches!(self.round, Round::Census | Round::PlainCensus) {
            self.findings = Findings::new(&sums.languages, &sums.removed);
        }
        match std::mem::replace(&mut self.round, Round::Done) {
            Round::Census | Round::PlainCensus if self.settings.pretokenized => {
                self.builder = VocabularyBuilder::verbatim(&sums.pieces, &self.settings)
            }
            Round::Census => self.ask_for_terms(&sums),
            Round::PlainCensus => {
                let splitter = Lexicon::new(&self.settings).splitter();
                self.builder = VocabularyBuilder::new(&sums.pieces, &self.settings, &splitter);
                for entry in &mut self.builder.entries {
                    (entry.cut).take_if(|cut| matches!(cut, Cut::AcademicStopWord | Cut::Number));
                }
                self.ask_for_words(Round::Recount);
            }
            Round::Terms {
                candidates,
                acronyms,
                has_keywords,
            } => {
                candidates.accept_frequent(
                    &mut self.builder,
                    &sums.values,
                    &sums.sample,
                    has_keywords,
                    self.min_df.into(),
                );
                acronyms.join(&mut self.builder);
                self.ask_for_words(Round::Words);
            }
            Round::Words => {
                self.record(&sums.values);
                if self.drop_rare_terms() {
                    self.ask_for_words(Round::Recount);
                }
            }
            Round::Recount => self.record(&sums.values),
            Round::Done => {}
        }
    }

    fn ask_for_terms(&mut self, census: &Sums) {
        let splitter = Lexicon::new(&self.settings).splitter();
        self.builder = VocabularyBuilder::new(&census.pieces, &self.settings, &splitter);
        let candidates = Candidates::new(
            &mut self.builder,
            &splitter,
            &census.keywords,
            &census.compounds,
            self.min_df.into(),
        );
        // The number of documents in a script is estimated by that of its commonest piece.
        let mut written = [0; 2];
        for (piece, uses) in census.pieces.iter().filter(|(piece, _)| !piece.is_empty()) {
            written[script(piece)] = uses.documents.max(written[script(piece)]);
        }
        let has_keywords = [0, 1].map(|script| census.with_keywords[script] * 2 >= written[script]);
        let sample = Sample {
            size: if has_keywords == [true; 2] {
                0
            } else {
                SAMPLE_PIECES
            },
            of: census.pieces.iter().map(|(_, uses)| uses.count).sum(),
        };
        self.question = Some(Arc::new(Question(Ask::Terms(
            candidates.table(&self.builder),
            sample,
        ))));
        self.sums.values = vec![Uses::default(); candidates.len()];
        self.round = Round::Terms {
            candidates,
            acronyms: Acronyms::new(
                &self.builder,
                &splitter,
                &census.definitions,
                &census.pieces,
            ),
            has_keywords,
        };
    }

    fn ask_for_words(&mut self, round: Round) {
        self.question = Some(Arc::new(Question(Ask::Words(self.builder.table()))));
        self.sums.values = vec![Uses::default(); self.builder.entries.len()];
        self.round = round;
    }

    fn record(&mut self, uses: &[Uses]) {
        for (entry, uses) in self.builder.entries.iter_mut().zip(uses) {
            (entry.count, entry.documents) = (uses.count, uses.documents);
        }
    }

    /// Returns whether that changes any count, so that another round is needed.
    fn drop_rare_terms(&mut self) -> bool {
        let VocabularyBuilder {
            terms,
            entries,
            rare_terms,
            units,
            ..
        } = &mut self.builder;
        let is_rare = |entry: &VocabularyEntry| {
            let found = matches!(
                entry.origin,
                Origin::Keyword | Origin::Compound | Origin::Collocation
            );
            found && entry.documents < self.min_df.into()
        };
        terms.retain(|_, &mut id| (id as usize) < units.len() || !is_rare(&entries[id as usize]));
        let before = rare_terms.len();
        rare_terms.extend(
            entries[units.len()..]
                .iter()
                .filter(|entry| is_rare(entry) && entry.count > 0)
                .cloned(),
        );
        rare_terms.len() > before
    }

    /// Makes the frequency cuts, after the last round.
    pub fn finish(self) -> Result<Learned, Error> {
        let documents = self.documents;
        let learned = self.cut();
        let count = |cut| {
            learned
                .entries
                .iter()
                .filter(|entry| entry.cut == Some(cut))
                .count()
        };
        match (learned.tokens, count(Cut::Rare), count(Cut::Common)) {
            (1.., ..) => Ok(learned),
            _ if count(Cut::NoNoun) > 0 => Err(Error::NoNouns),
            (_, 0, 0) => Err(Error::OnlyStopWords),
            (_, rare, common) => Err(Error::AllCut {
                documents,
                rare,
                common,
                min_df: learned.min_df,
                max_df: learned.max_df,
            }),
        }
    }

    pub(crate) fn cut(self) -> Learned {
        let (min_df, max_df) = (self.min_df, self.settings.max_df_for(self.documents));
        let table = self.builder.table();
        let mut ids = vec![NOTHING; self.builder.entries.len()];
        let rare_terms = self
            .builder
            .rare_terms
            .into_iter()
            .map(|entry| VocabularyEntry {
                cut: Some(Cut::RareTerm),
                ..entry
            });
        let mut rows: Vec<(usize, VocabularyEntry)> = self
            .builder
            .entries
            .into_iter()
            .chain(rare_terms)
            .enumerate()
            .filter(|(_, entry)| entry.count > 0)
            .collect();
        for (_, entry) in &mut rows {
            let rare = (entry.documents < min_df.into()).then_some(Cut::Rare);
            let common =
                (entry.documents as f64 / self.documents as f64 > max_df).then_some(Cut::Common);
            entry.cut = entry.cut.or(rare).or(common);
            entry.forms.sort_unstable();
            entry.forms.dedup();
            entry.forms.retain(|form| *form != entry.word);
        }
        if self.settings.nouns {
            let splitter = Lexicon::new(&self.settings).splitter();
            nouns::cut_others(rows.iter_mut().map(|(_, entry)| entry), &splitter);
        }
        let rank = |entry: &VocabularyEntry| (entry.cut.is_some(), Reverse(entry.count));
        rows.sort_by(|(_, a), (_, b)| (rank(a), &a.word).cmp(&(rank(b), &b.word)));

        let (mut words, mut tokens) = (Vec::new(), 0);
        for (index, entry) in rows.iter().take_while(|(_, entry)| entry.cut.is_none()) {
            ids[*index] = words.len() as u32;
            words.push(entry.word.clone());
            tokens += entry.count;
        }
        let table = table.revalued(|entry| ids.get(entry as usize).copied().unwrap_or(NOTHING));
        let entries = Vec::from_iter(rows.into_iter().map(|(_, entry)| entry));
        Learned {
            pipeline: Pipeline {
                findings: self.findings,
                ..Pipeline::new(Lexicon::new(&self.settings), words, table)
            },
            warning: nouns::warning(&entries).filter(|_| self.settings.nouns),
            entries,
            documents: self.with_words.min(tokens),
            tokens,
            min_df,
            max_df,
        }
    }
}
