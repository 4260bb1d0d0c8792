//! The learned pipeline, as it is saved and applied.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::interner::Lines;
use crate::terms::{Matcher, NOTHING, TermTable, compact};
use crate::{Findings, Lexicon, RecordRules, Segmented, Sentences, TextSettings, Wording};

/// All that turns a record into word ids. Stop words, terms, synonyms and cuts are resolved into
/// its table, so a later change to the built-in lists cannot touch a saved model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub(crate) lexicon: Lexicon,
    pub(crate) words: Vec<String>,
    pub(crate) table: TermTable,
    pub(crate) findings: Findings,
}

/// A [`Pipeline`] as plain values, for the code that stores it.
pub struct PipelineParts {
    pub pretokenized: bool,
    /// The user's Chinese words, with their frequencies for jieba.
    pub dictionary: Vec<(String, Option<u64>)>,
    pub words: Vec<String>,
    /// Every known spelling, each followed by a line feed.
    pub spellings: String,
    /// Each spelling's unit.
    pub units: Vec<u32>,
    /// Each unit's word id, or `u32::MAX` if it gives no word.
    pub values: Vec<u32>,
    /// Runs of units in sorted order, with their word ids.
    pub terms: Vec<(Vec<u32>, u32)>,
}

impl Pipeline {
    pub(crate) fn new(lexicon: Lexicon, words: Vec<String>, table: TermTable) -> Self {
        Self {
            lexicon,
            words,
            table,
            findings: Findings::default(),
        }
    }

    pub fn rules(&self) -> &RecordRules {
        &self.lexicon.rules
    }

    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Gives a pipeline that was made [`from_parts`](Self::from_parts) what those lack.
    pub fn complete(&mut self, rules: RecordRules, findings: Findings) {
        (self.lexicon.rules, self.findings) = (rules, findings);
    }

    pub fn to_parts(&self) -> PipelineParts {
        let Self {
            lexicon,
            words,
            table,
            ..
        } = self.clone();
        PipelineParts {
            pretokenized: lexicon.pretokenized,
            dictionary: lexicon.words,
            words,
            spellings: table.spellings.0,
            units: table.units,
            values: table.values,
            terms: table.terms,
        }
    }

    /// `None` if the parts name a unit or a word that they do not hold.
    pub fn from_parts(parts: PipelineParts) -> Option<Self> {
        let lexicon = Lexicon {
            pretokenized: parts.pretokenized,
            words: parts.dictionary,
            rules: RecordRules::default(),
        };
        let table = TermTable {
            spellings: Lines(parts.spellings),
            units: parts.units,
            values: parts.values,
            terms: parts.terms,
        };
        (table.is_sound(parts.words.len())).then(|| Self::new(lexicon, parts.words, table))
    }

    /// The pipeline of a job whose documents arrive as token ids. It knows no word.
    pub fn for_token_ids() -> Self {
        let lexicon = Lexicon::new(&TextSettings::default());
        Self::new(lexicon, Vec::new(), TermTable::default())
    }

    pub fn is_for_token_ids(&self) -> bool {
        self.words.is_empty()
    }

    /// By id, the commonest first.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Gives the words other names, and adds ids that no text is encoded to.
    ///
    /// # Panics
    /// If there are fewer than before.
    pub fn show_as(&mut self, words: Vec<String>) {
        assert!(words.len() >= self.words.len());
        self.words = words;
    }

    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    pub fn is_pretokenized(&self) -> bool {
        self.lexicon.pretokenized
    }
}

impl Serialize for Pipeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.lexicon, &self.words, &self.table, &self.findings).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (lexicon, words, table, findings): (Lexicon, Vec<String>, TermTable, Findings) =
            Deserialize::deserialize(deserializer)?;
        if !table.is_sound(words.len()) {
            return Err(serde::de::Error::custom(
                "the text pipeline names words that it does not hold",
            ));
        }
        Ok(Self {
            lexicon,
            words,
            table,
            findings,
        })
    }
}

/// Applies a [`Pipeline`] to shards that were segmented with its lexicon.
pub struct Encoder {
    pub(crate) matcher: Matcher,
    pub(crate) pretokenized: bool,
}

impl Encoder {
    pub fn new(pipeline: &Pipeline) -> Self {
        Self {
            matcher: Matcher::new(&pipeline.table),
            pretokenized: pipeline.lexicon.pretokenized,
        }
    }

    /// Each record's word ids, in reading order.
    pub fn encode(&self, shard: &Segmented) -> Vec<Vec<u32>> {
        let numbering = self.numbering(shard);
        let (mut units, mut words) = (Vec::new(), Vec::new());
        let encode = |record| {
            shard.read(record, &numbering, &mut units);
            self.matcher.read(&units, &mut words);
            words.clone()
        };
        (0..shard.len()).map(encode).collect()
    }

    /// The same words, by sentence. A term that spans the end of one belongs to it.
    pub fn sentences(&self, shard: &Segmented) -> Vec<Sentences> {
        let numbering = self.numbering(shard);
        let (mut units, mut words) = (Vec::new(), Vec::new());
        let encode = |record| {
            shard.read(record, &numbering, &mut units);
            self.matcher.read_in_place(&units, &mut words);
            let stops = shard.stops(record).iter().map(|&stop| stop as usize);
            let mut start = 0;
            let lengths = stops.chain([words.len()]).map(|end| {
                let pieces = &words[std::mem::replace(&mut start, end)..end];
                pieces.iter().filter(|&&word| word != NOTHING).count()
            });
            let lengths = lengths.filter(|&length| length > 0).collect();
            compact(&mut words);
            Sentences {
                words: words.clone(),
                lengths,
            }
        };
        (0..shard.len()).map(encode).collect()
    }

    /// The text of selected [`sentences`](Self::sentences). `is_wanted` is given a record's index
    /// and the index of the sentence's first word in that record.
    pub fn wordings<'a>(
        &self,
        shard: &'a Segmented,
        is_wanted: impl Fn(usize, usize) -> bool,
    ) -> Vec<Wording<'a>> {
        let (numbering, spellings) = (self.numbering(shard), Vec::from_iter(shard.pieces.iter()));
        let own_numbers = Vec::from_iter(0..spellings.len() as u32);
        let (mut pieces, mut units, mut words) = (Vec::new(), Vec::new(), Vec::new());
        let mut wordings = Vec::new();
        for record in 0..shard.len() {
            shard.read(record, &own_numbers, &mut pieces);
            shard.read(record, &numbering, &mut units);
            self.matcher.read_in_place(&units, &mut words);
            let mut word_ends = Vec::from_iter(1..=units.len());
            (self.matcher).terms(&units, |start, end, _| word_ends[start] = end);
            let (mut start, mut first_word) = (0, 0);
            let stops = shard.stops(record).iter().map(|&stop| stop as usize);
            for end in stops.chain([words.len()]) {
                let starts = (start..end).filter(|&at| words[at] != NOTHING);
                let spans =
                    Vec::from_iter(starts.map(|at| at - start..word_ends[at].min(end) - start));
                let count = spans.len();
                if count > 0 && is_wanted(record, first_word) {
                    let pieces = pieces[start..end].iter().map(|&it| spellings[it as usize]);
                    wordings.push(Wording {
                        record,
                        pieces: pieces.collect(),
                        first_word,
                        words: spans,
                    });
                }
                (start, first_word) = (end, first_word + count);
            }
        }
        wordings
    }

    /// The unit of each of the shard's pieces.
    fn numbering(&self, shard: &Segmented) -> Vec<u32> {
        (self.matcher).units(&self.matcher.spellings(shard, !self.pretokenized))
    }
}
