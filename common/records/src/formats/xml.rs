//! The XML exports, as tables of paths for one reader.

use super::markup::{self, Tag, Token};
use super::{CNKI, Format, OTHER, PUBMED, WANFANG_VIP};
use crate::builder::RecordBuilder;
use crate::clean;
use crate::collector::{Collector, Place};
use crate::error::Step;
use crate::fields::Field::{
    Abstract, Addresses, Authors, Doi, Id, Keywords, References, Title, Type, Venue, Year,
};
use crate::fields::{self, Slot};
use crate::limits::{check_nesting, check_record_size};
use crate::source::Pieces;

pub(super) struct Schema {
    pub format: Format,
    /// The elements that are records.
    records: &'static [&'static str],
    /// The ends of paths within a record. If empty, its children are named like columns.
    paths: &'static [(&'static str, Slot)],
}

/// Only a major heading is used, and only where the authors gave no keywords.
const MESH: Slot = Keywords.rank(3);

/// The rank of an element that continues the value before it.
const FURTHER_PART: u8 = 100;

const SCHEMAS: [Schema; 5] = [
    Schema {
        format: Format {
            name: "CNKI E-Study",
            advice: &[CNKI],
        },
        records: &["CNKIDATA", "DATA"],
        paths: &[],
    },
    Schema {
        format: Format {
            name: "NoteFirst",
            advice: &[CNKI, WANFANG_VIP],
        },
        records: &["Bibliography"],
        paths: &[
            ("/PrimaryTitle/Title", Title.rank(1)),
            ("/Abstracts/Abstract", Abstract.rank(1)),
            ("/Keywords/Keyword", Keywords.rank(1)),
            ("/Year", Year.rank(1)),
            ("/Date", Year.rank(3)),
            ("/FullName", Authors.rank(1)),
            ("/Organization", Addresses.rank(1)),
            ("/Media/Info/Name", Venue.rank(1)),
            ("/DOI", Doi.rank(1)),
        ],
    },
    Schema {
        format: Format {
            name: "VIP XML",
            advice: &[WANFANG_VIP],
        },
        records: &["PeriodicalPaper"],
        paths: &[
            ("/Title/Text", Title.rank(1)),
            ("/Abstract/Text", Abstract.rank(1)),
            ("/Keywords/Keyword", Keywords.rank(1)),
            ("/PublishDate", Year.rank(1)),
            ("/Creator/Name", Authors.rank(1)),
            ("/Organization", Addresses.rank(1)),
            ("/Periodical/Name", Venue.rank(1)),
            ("/DOI", Doi.rank(1)),
        ],
    },
    Schema {
        format: Format {
            name: "PubMed XML",
            advice: &[PUBMED],
        },
        records: &["PubmedArticle", "PubmedBookArticle"],
        paths: &[
            ("/MedlineCitation/PMID", Id.rank(3)),
            ("/BookDocument/PMID", Id.rank(3)),
            ("/ArticleTitle", Title.rank(1)),
            ("/BookTitle", Title.rank(2)),
            ("/Abstract/AbstractText", Abstract.rank(1)),
            ("/OtherAbstract/AbstractText", Abstract.rank(2)),
            ("/VernacularTitle", Title.rank(3)),
            ("/MeshHeading/DescriptorName", MESH),
            ("/KeywordList/Keyword", Keywords.rank(1)),
            ("/PubDate/Year", Year.rank(1)),
            ("/PubDate/MedlineDate", Year.rank(2)),
            ("/ELocationID", Doi.rank(1)),
            ("/Author/LastName", Authors.rank(1)),
            ("/Author/ForeName", Authors.rank(FURTHER_PART)),
            ("/Author/AffiliationInfo/Affiliation", Addresses.rank(1)),
            ("/Journal/Title", Venue.rank(1)),
            ("/PublicationType", Type.rank(1)),
            ("/Reference/Citation", References.rank(1)),
            (
                "/Reference/ArticleIdList/ArticleId",
                References.rank(FURTHER_PART),
            ),
            ("/PubmedData/ArticleIdList/ArticleId", Doi.rank(2)),
        ],
    },
    Schema {
        format: Format {
            name: "EndNote XML",
            advice: &[OTHER],
        },
        records: &["record"],
        paths: &[
            ("/title", Title.rank(1)),
            ("/abstract", Abstract.rank(1)),
            ("/keyword", Keywords.rank(1)),
            ("/year", Year.rank(1)),
            ("/authors/author", Authors.rank(1)),
            ("/auth-address", Addresses.rank(1)),
            ("/secondary-title", Venue.rank(1)),
            ("/full-title", Venue.rank(2)),
            ("/work-type", Type.rank(1)),
            ("/electronic-resource-num", Doi.rank(1)),
        ],
    },
];

pub(super) fn detect(head: &str) -> Option<&'static Schema> {
    let opens =
        |name: &&str| head.contains(&format!("<{name}>")) || head.contains(&format!("<{name} "));
    SCHEMAS
        .iter()
        .find(|schema| schema.records.iter().any(opens))
}

struct OpenRecord {
    place: Place,
    builder: RecordBuilder,
    /// The open elements, each after a slash.
    path: String,
    /// The field being read, and the length of the path to its element.
    field: Option<(Slot, String, usize)>,
    bytes: usize,
    /// The MeSH heading being read, and whether it or one of its qualifiers is major.
    heading: (String, bool),
}

impl OpenRecord {
    fn note_heading(&mut self, tag: &Tag) {
        match tag.name {
            "DescriptorName" | "QualifierName" => {
                self.heading.1 |= tag.attribute("MajorTopicYN") == Some("Y")
            }
            "MeshHeading" => {
                if let (name, true) = std::mem::take(&mut self.heading) {
                    self.builder.keywords_are_listed = true;
                    self.builder.set(MESH, name);
                }
            }
            _ => {}
        }
    }

    fn tag(&mut self, tag: &Tag, schema: &Schema, out: &Collector) -> Step {
        if let Some((slot, value, depth)) = &mut self.field {
            // Markup inside a field is for cleaning to judge; EndNote wraps all text in styles.
            if !(tag.closes && self.path[..*depth].rsplit('/').next() == Some(tag.name)) {
                if tag.name != "style" {
                    value.push_str(&format!("<{}>", tag.inner));
                }
                return Ok(());
            }
            match value.trim().to_owned() {
                name if *slot == MESH && tag.name == "DescriptorName" => self.heading.0 = name,
                part if slot.rank == FURTHER_PART => {
                    if slot.field == Authors || part.starts_with("10.") {
                        self.builder.details.extend_last(slot.field, &part);
                    }
                }
                item if slot.field.is_list() => {
                    self.builder.set(*slot, clean::one_line(item) + "\n")
                }
                value => self.builder.set(*slot, value),
            }
            self.field = None;
        }
        self.note_heading(tag);
        if tag.closes {
            let closed = self
                .path
                .rmatch_indices('/')
                .find(|(at, _)| self.path[at + 1..].split('/').next() == Some(tag.name));
            self.path
                .truncate(closed.map_or(self.path.len(), |(at, _)| at));
        } else if !tag.is_empty() && tag.name.len() <= fields::MAX_NAME_BYTES {
            self.path.push('/');
            self.path.push_str(tag.name);
            check_nesting(self.path.matches('/').count(), self.place.line())?;
            let by_path = || {
                schema
                    .paths
                    .iter()
                    .find(|(end, _)| self.path.ends_with(end))
                    .map(|(_, slot)| *slot)
            };
            let known = if schema.paths.is_empty() {
                fields::known(tag.name)
            } else {
                by_path()
            };
            // NoteFirst gives translations beside the Chinese.
            let translated = tag
                .attribute("lang")
                .is_some_and(|language| language.starts_with("en"));
            let known = known.map(|slot| slot.field.rank(slot.rank + u8::from(translated)));
            let slot = out.columns.chosen(tag.name).or(known);
            self.field = slot.map(|slot| (slot, String::new(), self.path.len()));
        }
        Ok(())
    }
}

pub(super) fn read(pieces: Pieces, schema: &Schema, out: &mut Collector) -> Step {
    const UNCLOSED: &str = "an element of the record is not closed";
    let mut open: Option<OpenRecord> = None;
    let (mut number, mut root, mut root_closed) = (0, None, false);
    markup::scan(pieces, schema.records[0], |token, line| {
        match (token, &mut open) {
            (Token::Tag(tag), _) if schema.records.contains(&tag.name) => {
                match open.take() {
                    Some(record) if tag.closes && record.field.is_none() => {
                        out.record(record.place, record.builder)?
                    }
                    Some(record) => out.broken(record.place, UNCLOSED)?,
                    None if tag.closes => {
                        number += 1;
                        out.broken(
                            Place::Numbered { number, line },
                            "the record has no opening tag",
                        )?;
                    }
                    None => {}
                }
                if !tag.closes && !tag.is_empty() {
                    number += 1;
                    let place = Place::Numbered { number, line };
                    open = Some(OpenRecord {
                        place,
                        builder: RecordBuilder::default(),
                        path: String::new(),
                        field: None,
                        bytes: 0,
                        heading: Default::default(),
                    });
                }
            }
            (Token::Tag(tag), Some(record)) => {
                record.bytes += tag.inner.len();
                check_record_size(record.bytes, record.place.line())?;
                record.tag(&tag, schema, out)?;
            }
            (Token::Text(text), Some(record)) => {
                record.bytes += text.len();
                check_record_size(record.bytes, record.place.line())?;
                if let Some((_, value, _)) = &mut record.field {
                    value.push_str(text);
                }
            }
            (Token::Tag(tag), None) if number == 0 && root.is_none() => {
                root = Some(tag.name.to_owned())
            }
            (Token::Tag(tag), None) if root.as_deref() == Some(tag.name) => {
                root_closed = tag.closes
            }
            _ => {}
        }
        Ok(())
    })?;
    match open {
        Some(record) => out.cut_off(record.place),
        None if root.is_some() && !root_closed => {
            out.damaged("the file is cut off after its last whole record; download it again")
        }
        None => Ok(()),
    }
}
