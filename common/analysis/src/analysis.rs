//! Everything that the page, the tables, the figures and the terminal show.

use std::path::Path;

use redian_hotspots::{Namer, PASSES, Periods, RankBy, Ranking, map_in_order};
use redian_model::{Block, DocumentRow, Error};
use redian_types::{Dropped, Summary};
use serde::{Deserialize, Serialize};

use crate::{Field, History, LeftOut, Listing, RunView, ScienceMapping, Training, Vocabulary};

/// So many inputs are named, and the rest are counted.
const NAMED_INPUTS: usize = 10;

/// The user's choices that change an analysis without changing the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Without one, ranks follow distinctness and readers see the hottest first. An order that the
    /// records do not allow gives way to distinctness.
    pub order: Option<RankBy>,
    pub periods: Periods,
    /// The fields by whose groups the topics' shares are compared.
    pub compare: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Analysis {
    pub overview: Overview,
    pub training: Training,
    pub vocabulary: Vocabulary,
    /// With the user's names.
    pub ranking: Ranking,
    /// The order of the page, the figures and a terminal.
    pub display_order: RankBy,
    pub listing: Listing,
    pub left_out: LeftOut,
    pub mapping: ScienceMapping,
    pub history: History,
}

/// The size of the corpus, and where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub inputs: Vec<String>,
    pub read: Summary,
    pub documents: u64,
    pub dropped: u64,
    pub tokens: u64,
    pub vocabulary: u64,
}

impl Analysis {
    /// How often [`Self::new`] reads the documents.
    pub const PASSES: u64 = PASSES;

    /// Runs on the caller's rayon pool. `step` is called before each block of documents, and its
    /// error stops the work.
    pub fn new<E: From<Error>>(
        view: &RunView,
        settings: &Settings,
        step: &dyn Fn() -> Result<(), E>,
    ) -> Result<Self, E> {
        let trained = view.trained();
        let documents = || {
            let blocks = view.documents()?;
            Ok::<_, E>(blocks.map(|block| step().and_then(|()| Ok(block?))))
        };

        let (ranking, namer) = rank(view, settings, documents)?;
        let background = view
            .revision()
            .topic(ranking.background_topic)
            .unwrap_or_default();

        let overview = Overview::of(view);
        let mut listing = Listing::new(overview.documents);
        map_in_order(
            documents()?,
            |rows| view.list(rows, background),
            |listed| {
                listing.extend(listed);
                Ok(())
            },
        )?;
        let mut left_out = LeftOut::default();
        map_in_order(view.dropped()?, <[Dropped]>::to_vec, |records| {
            left_out.extend(records);
            Ok(())
        })?;

        step()?;
        let mapping = ScienceMapping::new(view, settings, &ranking, &namer, &mut listing)?;

        Ok(Self {
            overview,
            mapping,
            history: History::of(view)?,
            training: Training::of(trained.fitted(), trained.themes()),
            vocabulary: Vocabulary::of(trained.fitted()),
            display_order: settings.order.map_or(RankBy::Heat, |_| ranking.order),
            ranking,
            listing,
            left_out,
        })
    }

    /// [`Self::new`], for a caller that neither shows progress nor cancels.
    pub fn of(view: &RunView, settings: &Settings) -> Result<Self, Error> {
        Self::new(view, settings, &|| Ok(()))
    }
}

impl RunView {
    /// An analysis's ranking under the usual settings, at a part of its cost.
    pub fn ranking(&self) -> Result<Ranking, Error> {
        Ok(rank(self, &Settings::default(), || self.documents())?.0)
    }
}

/// The ranking with the user's names and numbers.
pub(crate) fn rank<I: Iterator<Item = Result<Block<DocumentRow>, E>>, E: From<Error>>(
    view: &RunView,
    settings: &Settings,
    documents: impl FnMut() -> Result<I, E>,
) -> Result<(Ranking, Namer), E> {
    let namer = Namer::new(view.trained())?;
    let mut ranking = Ranking::with_background(
        view.model(),
        view.revision().background(),
        &namer,
        documents,
    )?;
    let mut names = view.names(&namer);
    for hotspot in &mut ranking.hotspots {
        hotspot.name = std::mem::take(&mut names[hotspot.topic]);
    }
    ranking.sort(settings.order.unwrap_or_default());
    ranking.divide(&settings.periods);
    ranking.renumber(view.numbers());

    Ok((ranking, namer))
}

impl Overview {
    fn of(view: &RunView) -> Self {
        // A report is shared with others, so it names files without their folders.
        let file_name = |input: &String| {
            Path::new(input)
                .file_name()
                .map_or(input.clone(), |name| name.to_string_lossy().into_owned())
        };
        let mut inputs = Vec::from_iter(view.inputs.iter().take(NAMED_INPUTS).map(file_name));
        if view.inputs.len() > NAMED_INPUTS {
            inputs.push(format!("+{}", view.inputs.len() - NAMED_INPUTS));
        }
        let (saved, fitted) = (view.model(), view.trained().fitted());
        Self {
            inputs,
            read: view.read.clone(),
            documents: saved.document_count(),
            dropped: saved.dropped_count(),
            tokens: fitted.tokens(),
            vocabulary: fitted.model.words() as u64,
        }
    }
}
