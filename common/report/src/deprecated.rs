//! The entry points of version 0.1, which took the parts of an analysis one by one.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::LazyLock;

use redian_analysis::{History, ScienceMapping, Training, Vocabulary};
use redian_hotspots::Ranking;
use redian_model::Fitted;

use crate::report::by_topic;
use crate::{Language, LeftOut, Listing, Overview, Report};

static NO_RECORDS: LazyLock<(Listing, LeftOut)> =
    LazyLock::new(|| (Listing::new(0), LeftOut::default()));

static NO_CORPUS: LazyLock<(ScienceMapping, History)> = LazyLock::new(Default::default);

impl<'a> Report<'a> {
    #[deprecated(note = "use `Report::of`")]
    pub fn new(
        ranking: &'a Ranking,
        fitted: &'a Fitted,
        overview: &'a Overview,
        language: Language,
    ) -> Self {
        Self {
            ranking,
            overview,
            training: Cow::Owned(Training::of(fitted, None)),
            vocabulary: Cow::Owned(Vocabulary::of(fitted)),
            listing: &NO_RECORDS.0,
            left_out: &NO_RECORDS.1,
            mapping: &NO_CORPUS.0,
            history: &NO_CORPUS.1,
            presentation: Default::default(),
            language,
            by_topic: by_topic(ranking),
            order: ranking.order,
            shown: ranking.hotspots.iter().collect(),
        }
    }

    fn with_records(&self, listing: &'a Listing, left_out: &'a LeftOut) -> Self {
        Self {
            listing,
            left_out,
            ..self.clone()
        }
    }
}

#[deprecated(note = "use `Report::write_page`")]
pub fn write_page(
    out: &mut impl Write,
    report: &Report,
    listing: &Listing,
    left_out: &LeftOut,
) -> io::Result<()> {
    Report::with_records(report, listing, left_out).write_page(out)
}

#[deprecated(note = "use `Report::workbook`")]
pub fn workbook(report: &Report, listing: &Listing, left_out: &LeftOut) -> io::Result<Vec<u8>> {
    Report::with_records(report, listing, left_out).workbook()
}
