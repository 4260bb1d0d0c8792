//! Takes in a job's records, removes duplicates and notices, and cuts the rest into shards.

mod embeddings;
pub(super) mod parts;
mod removals;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use redian_corpus::{CorpusSettings, CorpusWriter};
use redian_proto::JobSpec;
use redian_proto::parts::Screening;
use redian_records::{Dropped, DuplicateGroups, Duplicates, Fingerprint, Notice, Paper, Record};
use redian_text::recurring::RecurringSentences;
use serde::{Deserialize, Serialize};

use self::embeddings::Embeddings;
use self::removals::Removals;
use super::frame_file::{FrameReader, FrameWriter};
use super::{DROPPED, GIVEN_WORDS, PAPERS, RECORDS, RECURRING, SHARDS, write_value};
use crate::{Error, Result};

/// By default the number of shards is a multiple of this, which 2, 3, 4 and 6 workers share evenly.
const SHARD_MULTIPLE: usize = 12;
/// The default range of the number of documents in a shard.
const SHARD_DOCUMENTS: Range<usize> = 64..8192;
/// A shard ends early once its texts take this much, so that long documents fit in memory.
const SHARD_BYTES: u64 = 16 << 20;
/// A size that is asked for is raised rather than make more shards than this.
const MAX_SHARDS_ASKED_FOR: usize = 4096;

#[derive(Serialize, Deserialize)]
pub(super) struct Shard {
    pub documents: u32,
    pub bytes: Range<u64>,
}

pub struct Spool {
    folder: PathBuf,
    records: FrameWriter,
    dropped: FrameWriter,
    count: usize,
    duplicates: Option<Duplicates>,
    removes_notices: bool,
    /// By their places among the records.
    notices: BTreeMap<usize, Notice>,
    unselected: BTreeMap<usize, String>,
    sentences: RecurringSentences,
    corpus: Option<CorpusWriter>,
    embeddings: Option<Embeddings>,
    shard_size: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spooled {
    pub documents: u64,
    pub duplicates: u64,
}

impl Spool {
    /// `folder` exists and is empty.
    pub fn create(folder: &Path, spec: &JobSpec) -> Result<Self> {
        Ok(Self {
            folder: folder.to_owned(),
            records: FrameWriter::open(folder.join(RECORDS))?,
            dropped: FrameWriter::open(folder.join(DROPPED))?,
            count: 0,
            duplicates: spec.removes_duplicates().then(Duplicates::default),
            removes_notices: false,
            notices: BTreeMap::new(),
            unselected: BTreeMap::new(),
            sentences: RecurringSentences::default(),
            corpus: None,
            embeddings: None,
            shard_size: spec.shard_size,
        })
    }

    /// A spool that also keeps every paper for the job's corpus, if `keeps_corpus`.
    pub fn for_papers(folder: &Path, spec: &JobSpec, keeps_corpus: bool) -> Result<Self> {
        let begin = || {
            let settings = CorpusSettings {
                pretokenized: spec.text.pretokenized,
                dictionary: spec.text.dictionary.clone(),
                stop_words: spec.text.stop_words.clone(),
                synonyms: spec.text.synonyms.clone(),
            };
            CorpusWriter::create(&folder.join(PAPERS), settings, Fingerprint::VERSION)
        };
        Ok(Self {
            corpus: keeps_corpus.then(begin).transpose()?,
            ..Self::create(folder, spec)?
        })
    }

    /// A spool for documents that are lists of word ids below `words`, and no records.
    pub fn for_token_ids(folder: &Path, spec: &JobSpec, words: usize) -> Result<Self> {
        write_value(&folder.join(GIVEN_WORDS), &words)?;
        Ok(Self {
            duplicates: None,
            ..Self::create(folder, spec)?
        })
    }

    /// Whether the papers that follow are screened for notices and recurring sentences. At first they are not.
    pub fn remove_notices(&mut self, removes: bool) {
        self.removes_notices = removes;
    }

    /// How many records so far are left out as notices.
    pub fn notices(&self) -> u64 {
        self.notices.len() as u64
    }

    pub fn record(&mut self, record: &Record) -> Result<()> {
        self.paper(record.clone().into())
    }

    pub fn paper(&mut self, paper: Paper) -> Result<()> {
        let screening = Screening::of(&paper, self.removes_notices);
        self.add(paper, None, screening)
    }

    /// Every record comes in here. `fingerprint` is given for one whose text stayed with a worker.
    fn add(
        &mut self,
        paper: Paper,
        fingerprint: Option<Fingerprint>,
        Screening {
            notice,
            sentences,
            unselected,
        }: Screening,
    ) -> Result<()> {
        self.sentences.observe(sentences);
        self.notices
            .extend(notice.map(|notice| (self.count, notice)));
        self.unselected
            .extend(unselected.map(|reason| (self.count, reason)));
        self.count += 1;
        self.records.write(&redian_model::encode(&paper.record))?;
        if self.duplicates.is_none() && self.corpus.is_none() {
            return Ok(());
        }
        let fingerprint = fingerprint.unwrap_or_else(|| Fingerprint::of(&paper.record));
        if let Some(duplicates) = &mut self.duplicates {
            // An erratum may bear its paper's DOI, and must not be kept in its place.
            duplicates.observe_fingerprint(match notice {
                Some(_) => Fingerprint::of(&Record::default()),
                None => fingerprint,
            });
        }
        if let Some(corpus) = &mut self.corpus {
            corpus.paper(paper, fingerprint.to_bytes())?;
        }
        Ok(())
    }

    pub fn token_ids(&mut self, document: &[u32]) -> Result<()> {
        self.count += 1;
        self.records.write(&redian_model::encode(document))
    }

    /// A record that could not be read.
    pub fn dropped(&mut self, dropped: &Dropped) -> Result<()> {
        if let Some(corpus) = &mut self.corpus {
            corpus.unreadable(dropped)?;
        }
        self.dropped.write(&redian_model::encode(dropped))
    }

    pub fn finish(self) -> Result<Spooled> {
        Ok(self.finish_with_places()?.0)
    }

    /// Also tells each document's place among the records that came in.
    pub fn finish_with_places(mut self) -> Result<(Spooled, impl Iterator<Item = usize>)> {
        let (folder, asked, count) = (self.folder.clone(), self.shard_size, self.count);
        let embeddings = self.embeddings.take();
        if let Some((corpus, embeddings)) = self.corpus.as_mut().zip(embeddings.as_ref()) {
            corpus.embeddings(embeddings.papers.values())?;
        }
        let (spooled, removals) = self.screen()?;
        if let Some(embeddings) = embeddings {
            embeddings.write(
                &folder,
                (0..count).filter(|&place| removals.of(place).is_none()),
            )?;
        }
        write_shards(&folder, spooled.documents as usize, asked)?;
        Ok((
            spooled,
            (0..count).filter(move |&place| removals.of(place).is_none()),
        ))
    }

    /// Ends the two files, with the duplicates and notices moved from one to the other.
    fn screen(mut self) -> Result<(Spooled, Removals)> {
        if self.count == 0 {
            let message = "there is no record to model; give at least two with a title or a text";
            return Err(Error::failed(message));
        }
        if self.count == self.notices.len() {
            return Err(Error::failed(
                "every record is a notice, such as a call for papers or an erratum; \
                 add --keep-notices to model them",
            ));
        }
        self.records.finish()?;
        let recurring = self.sentences.find();
        if !recurring.is_empty() {
            write_value(&self.folder.join(RECURRING), &recurring)?;
            if let Some(duplicates) = &mut self.duplicates {
                (self.sentences.trimmed(&recurring))
                    .for_each(|it| duplicates.trim_abstract(it.record, it.ends, it.is_emptied));
            }
        }
        let path = self.folder.join(RECORDS);
        let removals = Removals {
            groups: self.duplicates.map(Duplicates::finish),
            notices: self.notices,
            unselected: self.unselected,
        };
        let duplicates = (removals.groups.as_ref()).map_or(0, DuplicateGroups::duplicates);
        let removed = (0..self.count)
            .filter(|&place| removals.of(place).is_some())
            .count();
        if self.count - removed < 2 && !removals.unselected.is_empty() {
            return Err(Error::failed(format!(
                "--years, --include and --exclude leave {} of the {} papers; loosen them",
                self.count - removed,
                self.count
            )));
        }
        if removed > 0 {
            removals.for_each(&path, self.count, |place, dropped| {
                if let Some(corpus) = &mut self.corpus {
                    corpus.duplicate(place as u64, &dropped.reason)?;
                }
                self.dropped.write(&redian_model::encode(&dropped))
            })?;
            removals.remove_from(&path)?;
        }
        self.dropped.finish()?;
        self.corpus.map(CorpusWriter::finish).transpose()?;
        let spooled = Spooled {
            documents: (self.count - removed) as u64,
            duplicates: duplicates as u64,
        };
        Ok((spooled, removals))
    }
}

/// Makes the list of shards again, from the records alone.
pub fn cut_again(folder: &Path, spec: &JobSpec) -> Result<()> {
    let documents = cut(folder.join(RECORDS), SHARD_DOCUMENTS.end)?;
    let documents = documents.iter().map(|shard| shard.documents as usize).sum();
    write_shards(folder, documents, spec.shard_size)
}

fn write_shards(folder: &Path, documents: usize, asked: Option<NonZeroUsize>) -> Result<()> {
    let shards = cut(folder.join(RECORDS), shard_size(documents, asked))?;
    write_value(&folder.join(SHARDS), &shards)
}

fn shard_size(documents: usize, asked: Option<NonZeroUsize>) -> usize {
    if let Some(size) = asked {
        return size.get().max(documents.div_ceil(MAX_SHARDS_ASKED_FOR));
    }
    let fewest = documents.div_ceil(SHARD_DOCUMENTS.end);
    let size = documents.div_ceil(fewest.next_multiple_of(SHARD_MULTIPLE));
    size.max(SHARD_DOCUMENTS.start)
}

fn cut(path: PathBuf, size: usize) -> Result<Vec<Shard>> {
    let mut reader = FrameReader::open(path)?;
    let mut shards = Vec::new();
    loop {
        let (start, mut documents) = (reader.position, 0);
        while (documents as usize) < size
            && reader.position - start < SHARD_BYTES
            && reader.next_body()?.is_some()
        {
            documents += 1;
        }
        if documents == 0 {
            return Ok(shards);
        }
        let bytes = start..reader.position;
        shards.push(Shard { documents, bytes });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_corpora_get_several_shards_and_large_ones_large_shards() {
        assert_eq!(shard_size(200, None), 64);
        assert_eq!(3_498usize.div_ceil(shard_size(3_498, None)), 12);
        for documents in (50_000..100_000_000).step_by(48_311) {
            assert!((4096..=8192).contains(&shard_size(documents, None)));
        }
    }

    #[test]
    fn a_size_that_is_asked_for_holds_until_the_shards_are_too_many() {
        assert_eq!(shard_size(200, NonZeroUsize::new(1)), 1);
        assert_eq!(shard_size(409_600, NonZeroUsize::new(1)), 100);
    }
}
