//! The papers, packed for the page's script to search.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::language::say;
use crate::numbers::grouped;
use crate::{Listed, Report};

/// Characters of an id, a title or a paper's keywords.
const LONGEST_TEXT: usize = 300;
/// Higher levels take twice the time for a few percent.
const LEVEL: u32 = 3;

pub struct Search {
    /// Base64 of zlib of JSON: a list of columns, which compresses better than rows.
    pub index: String,
    /// A notice, if the index holds only a sample.
    pub limit: Option<String>,
}

pub fn index(report: &Report) -> io::Result<Search> {
    let listing = report.listing;
    let all = &listing.documents;
    let texts = |text: fn(&Listed) -> &str| Vec::from_iter(all.iter().map(text).map(clip));
    let strongest = || all.iter().map(|paper| paper.topics[0].unwrap_or_default());
    let json = serde_json::to_vec(&(
        texts(|paper| &paper.id),
        texts(|paper| &paper.title),
        texts(|paper| &paper.keywords),
        Vec::from_iter(all.iter().map(|paper| paper.year)),
        Vec::from_iter(all.iter().map(|paper| paper.citations)),
        Vec::from_iter(strongest().map(|(topic, _)| topic)),
        Vec::from_iter(strongest().map(|(_, weight)| (100.0 * weight).round() as u8)),
        Vec::from_iter(
            all.iter()
                .map(|paper| clip(&paper.citation.authors.join("; ")).to_owned()),
        ),
        texts(|paper| paper.citation.venue.as_deref().unwrap_or_default()),
        texts(|paper| paper.citation.doi.as_deref().unwrap_or_default()),
    ))?;
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(LEVEL));
    packer.write_all(&json)?;

    let (held, total) = (grouped(all.len() as u64), grouped(listing.total));
    let limit = say!(
        report.language,
        "To keep this file small, the search holds an evenly spaced sample of {held} of the {total} documents. documents.csv has all.",
        "为控制文件大小，检索只收录从 {total} 篇文献中等距抽取的 {held} 篇。全部文献见 documents.csv。",
    );
    Ok(Search {
        index: BASE64_STANDARD.encode(packer.finish()?),
        limit: (!listing.is_whole()).then_some(limit),
    })
}

fn clip(text: &str) -> &str {
    if text.len() <= LONGEST_TEXT {
        return text;
    }
    let end = text.char_indices().nth(LONGEST_TEXT);
    end.map_or(text, |(end, _)| &text[..end])
}
