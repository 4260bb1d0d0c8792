//! The one text pipeline: records in, word ids out.
//!
//! A [`Segmenter`] reads each text once and leaves it as *pieces*: words of an alphabet, and the
//! words of jieba's dictionary. All that depends on the corpus then works on integers. A
//! [`Learner`] puts a few [`Question`]s to every shard and decides, from the summed [`Tally`]s,
//! which spellings are one *unit* (singular and plural), which runs of units are one *term*
//! (keywords, compounds, collocations, acronyms), and what is cut. The outcome is a [`Pipeline`], by which
//! an [`Encoder`] turns any segmented text into word ids.

mod acronyms;
mod builder;
mod collocations;
mod entry;
mod error;
mod findings;
mod fold;
pub mod for_encoder;
mod foreign;
mod grams;
mod interner;
mod language;
mod learner;
mod lists;
mod markup;
mod nouns;
mod phrases;
mod pipeline;
mod plurals;
pub mod recurring;
mod segment;
mod sentences;
mod settings;
mod split;
mod stop;
mod survey;
mod terms;
mod tokenizer;
mod unseen;
mod wording;

pub use entry::{Cut, Origin, VocabularyEntry};
pub use error::Error;
pub use findings::Findings;
pub use fold::shown as fold_term;
pub use grams::{Gram, GramEncoder, learn_grams};
pub use language::Language;
pub use learner::{Learned, Learner};
pub use lists::{WordList, read_word_list, synonymous_names};
pub use pipeline::{Encoder, Pipeline, PipelineParts};
pub use segment::{Lexicon, RecordRules, Segmented, Segmenter};
pub use sentences::Sentences;
pub use settings::TextSettings;
pub use survey::{Question, Survey, Tally};
pub use tokenizer::{Tokenizer, Tokens};
pub use unseen::CutWords;
pub use wording::Wording;
