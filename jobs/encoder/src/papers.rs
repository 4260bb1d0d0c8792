//! Draws the papers of the graph while they are read, and then embeds them.
//!
//! The papers with the least hashes of their texts are drawn. That needs neither their number nor
//! their duplicates, so a cluster's client draws what `mine` does, and added papers displace few.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use redian_job::input::Input;
use redian_job::{Control, Error, Event, Result, Stage};
use redian_text::{Language, for_encoder};
use redian_types::{EmbeddedPaper, Embedding, EncoderId, Paper};
use xxhash_rust::xxh3::xxh3_64;

use crate::given::Given;
use crate::model::{Encoder, Unloaded};

/// So many of all papers are drawn, and so many more of those that an update adds.
const MOST_PAPERS: [usize; 2] = [16_000, 5000];
/// Progress is shown, and embeddings are handed on, after so many papers.
const PAPERS_A_ROUND: usize = 128;

/// Without a source it does nothing.
#[derive(Default)]
pub struct PaperEmbedder {
    source: Option<Source>,
    /// Those of an earlier job, by their keys.
    stored: HashMap<u64, Embedding>,
    /// By the hash of the text and the place. The second is of an update's new papers.
    drawn: [BTreeMap<(u64, u64), Drawn>; 2],
    papers: u64,
    unreadable: usize,
}

enum Source {
    Model(Box<Unloaded>),
    Given(Given),
    /// The user gave embeddings to an earlier job, which stored them.
    Stored,
}

struct Drawn {
    text: String,
    language: Language,
    /// Among all records, the unreadable ones too.
    row: usize,
}

impl PaperEmbedder {
    /// `source` is what `--encoder` names. `stored` is set if the papers come from a RUN.
    pub fn new(
        source: &Path,
        stored: Option<Vec<(u64, Embedding)>>,
        control: &Control,
    ) -> Result<Self> {
        let source = match (Given::is_named_by(source), &stored) {
            (false, _) => Source::Model(Box::new(Unloaded::open(source, control)?)),
            (true, None) => Source::Given(Given::read(source)?),
            (true, Some(_)) => Source::Stored,
        };
        Ok(Self {
            source: Some(source),
            stored: stored.into_iter().flatten().collect(),
            ..Self::default()
        })
    }

    /// Whether `--encoder` names a file of embeddings, and no model.
    pub fn is_given(source: &Path) -> bool {
        Given::is_named_by(source)
    }

    /// Must see all that the job's spool does, in the same order.
    pub fn offer(&mut self, input: &Input) {
        match input {
            Input::Paper(paper) => self.offer_paper(paper, false),
            Input::Dropped(_) => self.unreadable += 1,
        }
    }

    /// `is_added` marks the new papers of an update, which must be seen to found a theme.
    pub fn offer_paper(&mut self, paper: &Paper, is_added: bool) {
        let place = self.papers;
        self.papers += 1;
        if self.source.is_none() || paper.unselected.is_some() {
            return;
        }
        let text = for_encoder::text(&paper.record);
        let order = (xxh3_64(text.as_bytes()), place);
        for (drawn, most) in self
            .drawn
            .iter_mut()
            .zip(MOST_PAPERS)
            .take(1 + usize::from(is_added))
        {
            if drawn.len() == most && drawn.last_key_value().is_some_and(|last| order < *last.0) {
                drawn.pop_last();
            }
            if drawn.len() < most {
                let (language, row) = (
                    Language::of(&paper.record),
                    place as usize + self.unreadable,
                );
                drawn.insert(
                    order,
                    Drawn {
                        text: text.clone(),
                        language,
                        row,
                    },
                );
            }
        }
    }

    /// Hands `each` the embeddings, a few at a time. Runs on the caller's rayon pool.
    pub fn finish(
        self,
        control: &Control,
        mut each: impl FnMut(&EncoderId, Vec<EmbeddedPaper>) -> Result<()>,
    ) -> Result<()> {
        let [mut drawn, added] = self.drawn;
        drawn.extend(added);
        let (encoder, given) = match self.source {
            None => return Ok(()),
            Some(Source::Stored) => (None, None),
            Some(Source::Given(given)) => {
                given.check_rows(self.papers as usize + self.unreadable)?;
                (None, Some(given))
            }
            Some(Source::Model(model)) => {
                let texts =
                    Vec::from_iter(drawn.values().map(|it| (it.language, it.text.as_str())));
                model.check_languages(&texts, control)?;
                (Some(model.load(control)?), None)
            }
        };
        let id = encoder.as_ref().map(|it| it.id.clone()).unwrap_or_default();
        let key = |paper: &Drawn| for_encoder::key(&paper.text, &id);
        let (drawn, mut known) = (Vec::from_iter(drawn), self.stored);
        let is_missing = |paper: &&((u64, u64), Drawn)| !known.contains_key(&key(&paper.1));
        let missing = drawn.iter().filter(is_missing).count();
        let (mut done, total) = (0, Some(missing as u64));
        if encoder.is_some() {
            control.emit(Event::Stage(Stage::Encode));
        }
        for round in drawn.chunks(PAPERS_A_ROUND) {
            control.check()?;
            if let Some(encoder) = &encoder {
                done += embed_missing(encoder, round.iter().map(|it| &it.1), &mut known)?;
                control.emit(Event::Progress { done, total });
            }
            let mut papers = Vec::new();
            for &((_, place), ref paper) in round {
                let own = given.as_ref().map(|it| it.row(paper.row)).transpose()?;
                let key = key(paper);
                let embedding = own.or_else(|| known.get(&key).cloned());
                papers.extend(embedding.map(|embedding| EmbeddedPaper {
                    place,
                    key,
                    embedding,
                }));
            }
            each(&id, papers)?;
        }
        if encoder.is_some() {
            let stored = drawn.len() - missing;
            control.emit(Event::Summary(format!(
                "Papers read by the encoder: {missing}; already stored: {stored}"
            )));
        } else if given.is_none() && missing > 0 {
            control.emit(Event::Warning(format!(
                "{missing} papers have none of the embeddings that this run was given, so only their \
                 words place them; to give them some, mine all the papers again"
            )));
        }
        Ok(())
    }
}

/// Returns how many texts were read.
fn embed_missing<'a>(
    encoder: &Encoder,
    papers: impl Iterator<Item = &'a Drawn>,
    known: &mut HashMap<u64, Embedding>,
) -> Result<u64> {
    let key = |text: &str| for_encoder::key(text, &encoder.id);
    let mut texts = Vec::from_iter(
        papers
            .map(|it| it.text.as_str())
            .filter(|it| !known.contains_key(&key(it))),
    );
    texts.dedup();
    let overflow = || {
        Error::Failed(format!(
            "the numbers in {} overflow; use another encoder",
            encoder.id.name
        ))
    };
    for (text, embedding) in texts.iter().zip(encoder.embed_texts(&texts)) {
        known.insert(key(text), embedding.ok_or_else(overflow)?);
    }
    Ok(texts.len() as u64)
}
