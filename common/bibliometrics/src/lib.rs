//! Who publishes in a field, where, and what they cite, and the networks of these.
//!
//! A [`Collector`] takes the papers and settles one name for each thing. [`Bibliometrics`] is then a
//! pure function of those [`Indexes`] and of each paper's year, citations and topic.

mod clusters;
mod index;
mod lists;
mod names;
mod network;
mod summary;
mod tables;

pub use clusters::KeywordCluster;
pub use index::{Collector, Index, Indexes, Rules};
pub use lists::Lists;
pub use names::short_reference;
pub use network::{Link, MOST_COAUTHORS, MOST_NODES, Network, Node};
pub use summary::MainFigures;
pub use tables::{Item, Leader, ReferenceBurst, Table};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Keyword,
    Author,
    Institution,
    Country,
    Venue,
    Reference,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Keyword,
        Self::Author,
        Self::Institution,
        Self::Country,
        Self::Venue,
        Self::Reference,
    ];
}

/// What the counts need of a paper, besides its names.
#[derive(Clone, Copy, Debug, Default)]
pub struct PaperFacts {
    pub year: Option<i32>,
    pub citations: Option<u32>,
    /// Its main one.
    pub topic: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bibliometrics {
    pub figures: MainFigures,
    /// Of the kinds that the papers have.
    pub tables: Vec<Table>,
    /// Of the kinds that have links.
    pub networks: Vec<Network>,
    /// One for each cluster of the keywords' network.
    pub keyword_clusters: Vec<KeywordCluster>,
    /// The strongest first.
    pub reference_bursts: Vec<ReferenceBurst>,
    /// Too few papers have their authors' keywords, so the databases' index terms count too.
    pub has_index_terms: bool,
}

impl Bibliometrics {
    /// Runs on the caller's rayon pool.
    pub fn new(indexes: &Indexes, papers: &[PaperFacts]) -> Self {
        let present = Kind::ALL
            .into_par_iter()
            .filter(|&kind| !indexes.of(kind).names.is_empty());
        let describe = |kind| {
            let table = Table::new(kind, indexes.of(kind), papers);
            (Network::new(&table, indexes.of(kind)), table)
        };
        let (networks, tables): (Vec<_>, Vec<_>) = present.map(describe).unzip();
        let mut found = Self {
            figures: MainFigures::new(indexes, papers),
            tables,
            networks: networks.into_iter().flatten().collect(),
            keyword_clusters: Vec::new(),
            reference_bursts: tables::bursts(indexes.of(Kind::Reference), papers),
            has_index_terms: indexes.has_index_terms,
        };
        if let Some(network) = found.network(Kind::Keyword) {
            found.keyword_clusters = clusters::of(network, indexes.of(Kind::Keyword), papers);
        }
        found
    }

    pub fn table(&self, kind: Kind) -> Option<&Table> {
        self.tables.iter().find(|table| table.kind == kind)
    }

    pub fn network(&self, kind: Kind) -> Option<&Network> {
        self.networks.iter().find(|network| network.kind == kind)
    }
}
