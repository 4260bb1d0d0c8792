//! Makes a whole corpus of an incomplete one, once the vocabulary is known.

use std::fs;
use std::path::Path;

use redian_model::layout::corpus::{
    EMBEDDINGS, FINGERPRINTS, PAPERS, TOKENS, UNREADABLE, files_in,
};
use redian_model::{Error, Manifest, Result, RowWriter};
use redian_types::TokenIds;

use crate::papers::{add_reasons, damaged};
use crate::writer::{DUPLICATES, INCOMPLETE_FILES};
use crate::{Corpus, FORMAT_VERSION};

/// The reason that a paper without a token was dropped.
pub const NO_WORD_LEFT: &str = "no word left after filtering";

/// Writes to `folder` the corpus that a [`CorpusWriter`](crate::CorpusWriter) began in `incomplete`,
/// which stays as it is. `tokens` has one item for each paper that is no duplicate.
pub fn complete(
    incomplete: &Path,
    folder: &Path,
    words: &[String],
    mut tokens: impl Iterator<Item = Result<TokenIds>>,
) -> Result<()> {
    let mut begun = Corpus::open_folder(incomplete)?;
    begun.verify(&INCOMPLETE_FILES)?;
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let embeddings = begun.header.embeddings.map(|_| EMBEDDINGS);
    for name in [FINGERPRINTS, UNREADABLE].into_iter().chain(embeddings) {
        let path = folder.join(name);
        fs::copy(incomplete.join(name), &path).map_err(Error::io("write", &path))?;
    }

    let mut duplicates = begun.rows::<(u64, String)>(DUPLICATES, begun.header.duplicates)?;
    let (mut next_duplicate, mut place) = (duplicates.next().transpose()?, 0);
    let mut token_rows = RowWriter::create(folder.join(TOKENS))?;
    add_reasons(&incomplete.join(PAPERS), &folder.join(PAPERS), || {
        let duplicate = next_duplicate.take_if(|(at, _)| *at == place);
        place += 1;
        if let Some((_, reason)) = duplicate {
            next_duplicate = duplicates.next().transpose()?;
            token_rows.push(&TokenIds::default())?;
            return Ok(reason);
        }
        let ids = (tokens.next()).ok_or_else(|| damaged(incomplete, "papers lack token ids"))??;
        token_rows.push(&ids)?;
        Ok(if ids.words.is_empty() {
            NO_WORD_LEFT
        } else {
            ""
        }
        .into())
    })?;
    token_rows.finish()?;

    begun.header.words = words.to_vec();
    begun.header.write(folder)?;
    Manifest::write(folder, FORMAT_VERSION, &files_in(folder))
}
