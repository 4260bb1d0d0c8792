//! Leaves out a record's stop words, in a language other than English and Chinese.
//!
//! This happens record by record, because German "war" and French "son" are words of English too.

use crate::acronyms::definitions::Definition;
use crate::language::is_foreign_stop_word;
use crate::split::{Sink, Splitter};
use crate::{TextSettings, lists};

/// The places in the user's own terms where a foreign stop word follows a word: "analyse de".
pub(crate) fn pairs_in_terms(settings: &TextSettings) -> Vec<String> {
    let dictionary = settings
        .dictionary
        .iter()
        .filter_map(|line| Some(lists::dictionary_entry(line)?.0));
    let terms = dictionary.chain(
        settings
            .synonyms
            .iter()
            .flat_map(|line| lists::synonyms(line)),
    );
    let (splitter, mut pairs) = (Splitter::new(Vec::new()), Vec::new());
    for term in terms.filter(|term| !term.contains(redian_types::is_han)) {
        let pieces = splitter.pieces(term);
        let joined = pieces
            .windows(2)
            .filter(|pair| is_foreign_stop_word(&pair[1]));
        pairs.extend(joined.map(|pair| pair.join(" ")));
    }
    pairs.sort();
    pairs.dedup();
    pairs
}

pub(crate) struct WithoutStopWords<'a, S, F> {
    pub sink: &'a mut S,
    pub is_stop_word: F,
    /// From [`pairs_in_terms`].
    pub kept_pairs: &'a [String],
    pub previous: String,
}

impl<S: Sink, F: Fn(&str) -> bool> Sink for WithoutStopWords<'_, S, F> {
    fn piece(&mut self, piece: &str, capital: bool) {
        let is_in_term = || {
            self.kept_pairs
                .binary_search(&format!("{} {piece}", self.previous))
                .is_ok()
        };
        match (self.is_stop_word)(piece) && !is_in_term() {
            true => self.sink.pause(),
            false => self.sink.piece(piece, capital),
        }
        piece.clone_into(&mut self.previous);
    }

    fn pause(&mut self) {
        self.previous.clear();
        self.sink.pause();
    }

    fn stop(&mut self) {
        self.sink.stop();
    }

    fn compound(&mut self, text: &str) {
        self.sink.compound(text);
    }

    fn definition(&mut self, definition: Definition) {
        self.sink.definition(definition);
    }
}
