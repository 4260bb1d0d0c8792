//! All that an analysis draws from the stored papers: who and where, networks, evolution and the map.

use std::collections::{BTreeMap, HashSet};

use redian_bibliometrics::{Bibliometrics, Collector, Indexes, PaperFacts, Rules};
use redian_corpus::Corpus;
use redian_hotspots::{Namer, Ranking};
use redian_model::{Error, Result};
use redian_types::Paper;
use serde::{Deserialize, Serialize};

use crate::comparison::{self, Groups};
use crate::{
    Citation, Comparison, Counterparts, Evolution, Field, Listing, Point, RunView, Settings,
    Suggestion, evolution, paper_map,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScienceMapping {
    /// False if the RUN stores no papers, or they are damaged.
    pub has_corpus: bool,
    /// Why a stored corpus could not be used.
    pub damage: Option<String>,
    pub bibliometrics: Bibliometrics,
    pub evolution: Option<Evolution>,
    /// Set if the themes are in two languages.
    pub counterparts: Option<Counterparts>,
    /// Of the fields that give two groups at least.
    pub comparisons: Vec<Comparison>,
    /// Those of the shown papers that the map was laid out from.
    pub points: Vec<Point>,
    pub suggestions: Vec<Suggestion>,
    /// By id, of the papers that the hotspots list.
    pub citations: BTreeMap<String, Citation>,
    /// The readable records of each database. An empty name stands for files that name none.
    pub databases: BTreeMap<String, u64>,
}

impl ScienceMapping {
    /// Also gives the listed documents their authors, venues and DOIs.
    pub(crate) fn new(
        view: &RunView,
        settings: &Settings,
        ranking: &Ranking,
        namer: &Namer,
        listing: &mut Listing,
    ) -> Result<Self> {
        let papers = RunView::gather(view.model(), |row, topic| PaperFacts {
            year: row
                .year
                .filter(|&year| ranking.stray_years.iter().all(|stray| stray.year != year)),
            citations: row.citations,
            topic: view.numbers()[topic],
        })?;
        let (periods, mut groups) = (evolution::periods(ranking), Groups::new(&settings.compare));
        let from_corpus = view.corpus().and_then(|corpus| {
            let (from_fields, from_words) = rayon::join(
                || Self::of_fields(view, &corpus, ranking, &papers, listing, &mut groups),
                || {
                    let (mut samples, mut sample) = (
                        evolution::Samples::new(view, &periods, &papers),
                        paper_map::Drawn::new(view),
                    );
                    let mut count = 0;
                    for (document, words) in corpus.documents()?.enumerate() {
                        let words = words?;
                        sample.offer(document, &words);
                        samples.offer(document, words);
                        count += 1;
                    }
                    if count != view.trained().document_count() {
                        return Err(corpus.mismatch());
                    }
                    let (evolution, map) = rayon::join(
                        || samples.finish(namer),
                        || sample.describe(&papers, ranking),
                    );
                    Ok((evolution, map?))
                },
            );
            let (evolution, (points, suggestions)) = from_words?;
            Ok(Self {
                evolution,
                points,
                suggestions,
                ..from_fields?
            })
        });
        let mut mapping = match from_corpus {
            Ok(mapping) => mapping,
            Err(Error::NoCorpus(_) | Error::NoModel(_)) => Self::default(),
            Err(error @ (Error::DamagedCorpus { .. } | Error::NewerCorpus { .. })) => {
                groups = Groups::new(&settings.compare);
                Self {
                    damage: Some(error.to_string()),
                    ..Self::default()
                }
            }
            Err(error) => return Err(error),
        };
        mapping.counterparts = Counterparts::of(view, ranking)?;
        let periods = match ranking.periods.is_empty() {
            true => periods,
            false => ranking
                .periods
                .iter()
                .map(|it| (it.start, it.end))
                .collect(),
        };
        for &field in &settings.compare {
            mapping
                .comparisons
                .extend(comparison::of(view, field, &groups, &periods, &papers)?);
        }
        Ok(mapping)
    }

    fn of_fields(
        view: &RunView,
        corpus: &Corpus,
        ranking: &Ranking,
        papers: &[PaperFacts],
        listing: &mut Listing,
        groups: &mut Groups,
    ) -> Result<Self> {
        let mut mapping = Self {
            has_corpus: true,
            ..Self::default()
        };
        let cited = ranking
            .hotspots
            .iter()
            .flat_map(|it| it.typical.iter().chain(&it.most_cited));
        let cited = HashSet::<&String>::from_iter(cited.map(|paper| &paper.id));
        let mut listed = listing.documents.iter_mut().peekable();
        let mut columns = vec!["doi", "database"];
        columns.extend(groups.fields().flat_map(Field::columns));
        let indexes = view.index(corpus, &columns, |paper, is_shown| {
            *mapping
                .databases
                .entry(paper.details.database.clone().unwrap_or_default())
                .or_default() += 1;
            if !is_shown {
                return;
            }
            if cited.contains(&paper.record.id) {
                mapping
                    .citations
                    .insert(paper.record.id.clone(), Citation::of(paper));
            }
            if let Some(listed) = listed.next_if(|listed| listed.id == paper.record.id) {
                listed.citation = Citation::of(paper);
            }
            groups.add(paper);
        })?;
        groups.add_indexes(&indexes);
        mapping.bibliometrics = Bibliometrics::new(&indexes, papers);
        Ok(mapping)
    }
}

impl RunView {
    /// The names in each shown paper. `each` sees every stored paper, with the indexed fields and
    /// these `columns`, and whether it is shown.
    pub fn index(
        &self,
        corpus: &Corpus,
        columns: &[&str],
        mut each: impl FnMut(&Paper, bool),
    ) -> Result<Indexes> {
        let mut collector = Collector::default();
        let is_wanted =
            |column: &str| Collector::COLUMNS.contains(&column) || columns.contains(&column);
        self.each_paper(corpus, &is_wanted, |paper, reason, is_shown| {
            each(&paper, is_shown);
            match reason.strip_prefix("duplicate of ") {
                Some(kept) => collector.add_duplicate(kept, paper),
                None if is_shown => collector.add(paper),
                None => {}
            }
        })?;
        let revision = self.revision();
        Ok(collector.finish(&Rules {
            synonyms: &corpus.settings().synonyms,
            vocabulary: self.vocabulary(),
            hides: &|word| revision.hides(word),
        }))
    }
}
