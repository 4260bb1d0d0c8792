//! The tagged formats, as tables of tags for the one reader in `tagged`.

use super::{CNKI, Format, PUBMED, SCOPUS, WANFANG_VIP, WOS};
use crate::fields::Field::{
    Abstract, Addresses, Authors, Citations, Database, Doi, Downloads, Id, Institutions, Keywords,
    References, Title, Translations, Type, Venue, Year,
};
use crate::fields::{self, Slot};

pub(super) struct Dialect {
    pub format: Format,
    /// Splits a line into its tag and its value.
    pub split: fn(&str) -> Option<(&str, &str)>,
    /// The tag that opens a record. Without one, users choose the fields and their order.
    pub start: Option<&'static str>,
    pub end: Option<&'static str>,
    /// Tags that belong to the file, not to a record.
    pub outside: &'static [&'static str],
    /// If empty, tags are named like the columns of a table.
    pub tags: &'static [(&'static str, Slot)],
    /// Whether commas and slashes never separate keywords.
    pub lists_keywords: bool,
}

impl Dialect {
    pub fn slot(&self, tag: &str) -> Option<Slot> {
        if self.tags.is_empty() {
            // VIP gives the year after the journal's name.
            return fields::known(tag)
                .or_else(|| (fields::fold(tag) == "刊名").then_some(Year.rank(4)));
        }
        self.tags
            .iter()
            .find(|(known, _)| *known == tag)
            .map(|(_, slot)| *slot)
    }
}

/// In the order in which they are tried: a line of PubMed or RIS would also pass for those after,
/// and an unindented line of a RefWorks abstract for one of Web of Science.
pub(super) const DIALECTS: [&Dialect; 9] = [
    &MEDLINE,
    &RIS,
    &REFWORKS,
    &WEB_OF_SCIENCE,
    &COCHRANE,
    &ENDNOTE,
    &NOTEEXPRESS,
    &CNKI_CUSTOM,
    &BRACKETED,
];

const PLAIN: Dialect = Dialect {
    format: Format {
        name: "",
        advice: &[],
    },
    split: |_| None,
    start: None,
    end: None,
    outside: &[],
    tags: &[],
    lists_keywords: false,
};

const MEDLINE: Dialect = Dialect {
    format: Format {
        name: "PubMed",
        advice: &[PUBMED],
    },
    split: |line| dashed(line, 4),
    start: Some("PMID"),
    tags: &[
        ("PMID", Id.rank(3)),
        ("TI", Title.rank(1)),
        ("BTI", Title.rank(2)),
        ("TT", Title.rank(3)),
        ("AB", Abstract.rank(1)),
        ("OAB", Abstract.rank(2)),
        ("OT", Keywords.rank(1)),
        ("MH", Keywords.rank(3)),
        ("DP", Year.rank(1)),
        ("DEP", Year.rank(3)),
        ("LID", Doi.rank(1)),
        ("AID", Doi.rank(2)),
        ("FAU", Authors.rank(1)),
        ("AU", Authors.rank(2)),
        ("AD", Addresses.rank(1)),
        ("JT", Venue.rank(1)),
        ("TA", Venue.rank(2)),
        ("PT", Type.rank(1)),
    ],
    lists_keywords: true,
    ..PLAIN
};

const RIS: Dialect = Dialect {
    format: Format {
        name: "RIS",
        advice: &[SCOPUS, WOS],
    },
    split: |line| dashed(line, 2),
    start: Some("TY"),
    end: Some("ER"),
    tags: &[
        ("AN", Id.rank(3)),
        ("TI", Title.rank(1)),
        ("T1", Title.rank(2)),
        ("CT", Title.rank(3)),
        ("BT", Title.rank(4)),
        ("AB", Abstract.rank(1)),
        ("N2", Abstract.rank(2)),
        ("KW", Keywords.rank(1)),
        ("PY", Year.rank(1)),
        ("Y1", Year.rank(2)),
        ("DA", Year.rank(3)),
        ("N1", Citations.rank(NOTE)),
        ("DO", Doi.rank(1)),
        ("DI", Doi.rank(2)),
        ("M3", Doi.rank(3)),
        ("L3", Doi.rank(4)),
        ("AU", Authors.rank(1)),
        ("A1", Authors.rank(2)),
        ("AD", Addresses.rank(1)),
        ("C3", Institutions.rank(1)),
        ("CR", References.rank(1)),
        ("JF", Venue.rank(1)),
        ("T2", Venue.rank(1)),
        ("JO", Venue.rank(2)),
        ("JA", Venue.rank(2)),
        ("TY", Type.rank(3)),
        ("DB", Database.rank(1)),
        ("DP", Database.rank(2)),
    ],
    ..PLAIN
};

const WEB_OF_SCIENCE: Dialect = Dialect {
    format: Format {
        name: "Web of Science",
        advice: &[WOS],
    },
    split: |line| spaced(line).filter(|(tag, _)| is_code(tag)),
    start: Some("PT"),
    end: Some("ER"),
    outside: &["FN", "VR", "EF"],
    tags: &[
        ("UT", Id.rank(3)),
        ("TI", Title.rank(1)),
        ("Z1", Title.rank(2)),
        ("AB", Abstract.rank(1)),
        ("Z4", Abstract.rank(2)),
        ("DE", Keywords.rank(1)),
        ("Z5", Keywords.rank(2)),
        ("ID", Keywords.rank(3)),
        ("PY", Year.rank(1)),
        ("EA", Year.rank(3)),
        ("TC", Citations.rank(1)),
        ("Z9", Citations.rank(2)),
        ("U2", Downloads.rank(2)),
        ("DI", Doi.rank(1)),
        ("AF", Authors.rank(1)),
        ("AU", Authors.rank(2)),
        ("C1", Addresses.rank(1)),
        ("RP", Addresses.rank(2)),
        ("C3", Institutions.rank(1)),
        ("CR", References.rank(1)),
        ("SO", Venue.rank(1)),
        ("DT", Type.rank(1)),
    ],
    lists_keywords: true,
};

/// Abstracts run on without indenting, so a line that starts with "AI " must not pass for a tag.
const REFWORKS_TAGS: &str = "RT SR ID A1 A2 A3 A4 A5 A6 T1 T2 T3 JF JO YR FD VO vo IS SP OP K1 AB NO ED \
    PB PP U1 U2 U3 U4 U5 SN AV AD AN LA CL SF OT LK DO CN DB DS IP RD ST SL LL CR WT WV WP OL UL";

const REFWORKS: Dialect = Dialect {
    format: Format {
        name: "RefWorks",
        advice: &[CNKI, WANFANG_VIP],
    },
    split: |line| {
        spaced(line).filter(|(tag, _)| {
            let mut known = REFWORKS_TAGS.as_bytes().chunks(3);
            let is_retweet = line.starts_with("RT @");
            known.any(|known| known.starts_with(tag.as_bytes())) && !is_retweet
        })
    },
    start: Some("RT"),
    tags: &[
        ("T1", Title.rank(1)),
        // Wanfang's English title.
        ("T2", Translations.rank(1)),
        ("AB", Abstract.rank(1)),
        ("K1", Keywords.rank(1)),
        ("YR", Year.rank(1)),
        ("FD", Year.rank(3)),
        ("A1", Authors.rank(1)),
        ("AD", Addresses.rank(1)),
        ("CR", References.rank(1)),
        ("JF", Venue.rank(1)),
        ("JO", Venue.rank(2)),
        ("RT", Type.rank(1)),
        ("DS", Database.rank(1)),
        ("DB", Database.rank(2)),
        ("DO", Doi.rank(1)),
    ],
    ..PLAIN
};

const COCHRANE: Dialect = Dialect {
    format: Format {
        name: "Cochrane Library text",
        advice: &[
            "Cochrane Library: Export selected citations > RIS, with Include abstract ticked",
        ],
    },
    split: |line| match line.strip_prefix("Record #") {
        Some(number) => Some(("Record", number)),
        None => line
            .split_once(':')
            .filter(|(tag, _)| (tag.len() == 2 && is_code(tag)) || *tag == "DOI"),
    },
    start: Some("Record"),
    tags: &[
        ("ID", Id.rank(3)),
        ("TI", Title.rank(1)),
        ("AB", Abstract.rank(1)),
        ("KY", Keywords.rank(1)),
        ("AU", Authors.rank(1)),
        ("SO", Venue.rank(1)),
        ("PT", Type.rank(1)),
        ("YR", Year.rank(1)),
        ("DOI", Doi.rank(1)),
    ],
    lists_keywords: true,
    ..PLAIN
};

/// The tags that head Ovid's tables, besides those that it shares with Web of Science.
const OVID_COLUMNS: [(&str, Slot); 9] = [
    ("IN", Addresses.rank(1)),
    ("JN", Venue.rank(1)),
    ("DB", Database.rank(1)),
    ("UI", Id.rank(3)),
    ("KW", Keywords.rank(1)),
    ("KF", Keywords.rank(1)),
    ("MH", Keywords.rank(4)),
    ("YR", Year.rank(1)),
    ("DO", Doi.rank(1)),
];

pub(super) fn is_title_tag(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("TI")
}

/// The slot of a column in a table that is headed by tags.
pub(super) fn column_slot(name: &str) -> Option<Slot> {
    let mut tags = WEB_OF_SCIENCE.tags.iter().chain(&OVID_COLUMNS);
    Some(
        tags.find(|(tag, _)| tag.eq_ignore_ascii_case(name.trim()))?
            .1,
    )
}

const ENDNOTE: Dialect = Dialect {
    format: Format {
        name: "EndNote",
        advice: &[CNKI, WANFANG_VIP],
    },
    split: |line| {
        let (tag, value) = line.split_at_checked(2)?;
        // VIP writes "%+:".
        (tag.starts_with('%') && (value.is_empty() || value.starts_with([' ', ':', '\t'])))
            .then(|| (tag, value.trim_start_matches(':')))
    },
    start: Some("%0"),
    tags: &[
        ("%T", Title.rank(1)),
        ("%X", Abstract.rank(1)),
        ("%K", Keywords.rank(1)),
        ("%D", Year.rank(1)),
        ("%8", Year.rank(3)),
        ("%Z", Citations.rank(NOTE)),
        ("%R", Doi.rank(1)),
        ("%A", Authors.rank(1)),
        ("%+", Addresses.rank(1)),
        ("%J", Venue.rank(1)),
        ("%B", Venue.rank(2)),
        ("%0", Type.rank(1)),
        ("%W", Database.rank(1)),
    ],
    ..PLAIN
};

const NOTEEXPRESS: Dialect = Dialect {
    format: Format {
        name: "NoteExpress",
        advice: &[CNKI, WANFANG_VIP],
    },
    split: |line| {
        let (tag, rest) = line.strip_prefix('{')?.split_once('}')?;
        Some((tag, rest.trim_start().strip_prefix([':', '：'])?))
    },
    start: Some("Reference Type"),
    tags: &[
        ("Title", Title.rank(1)),
        ("Translated Title", Title.rank(2)),
        ("Abstract", Abstract.rank(1)),
        ("Keywords", Keywords.rank(1)),
        ("Year", Year.rank(1)),
        ("Date", Year.rank(2)),
        ("Author", Authors.rank(1)),
        ("Author Address", Addresses.rank(1)),
        ("Journal", Venue.rank(1)),
        ("Secondary Title", Venue.rank(2)),
        ("Reference Type", Type.rank(1)),
        ("Database Provider", Database.rank(1)),
        ("DOI", Doi.rank(1)),
    ],
    ..PLAIN
};

const CNKI_CUSTOM: Dialect = Dialect {
    format: Format {
        name: "CNKI custom text",
        advice: &[CNKI],
    },
    split: |line| {
        let (tag, value) = line.split_once([':', '：'])?;
        // Prose may start with "X-射线衍射表明:".
        let is_tag = tag.len() <= 40
            && fields::cnki_name(tag)?.len() > 1
            && !tag.contains([',', '，', '。', '\t']);
        is_tag.then_some((tag, value))
    },
    ..PLAIN
};

/// The text exports of VIP, Wanfang and CSSCI.
const BRACKETED: Dialect = Dialect {
    format: Format {
        name: "Wanfang, VIP or CSSCI text",
        advice: &[WANFANG_VIP],
    },
    split: |line| {
        let (tag, value) = line.strip_prefix('【')?.split_once('】')?;
        let heads_a_section = ["目的", "方法", "结果", "结论", "背景", "意义", "局限"]
            .iter()
            .any(|word| tag.contains(word));
        (!heads_a_section).then(|| (tag, value.trim_start_matches([':', '：'])))
    },
    ..PLAIN
};

/// What the code after RIS's TY stands for.
pub(super) fn ris_type(code: &str) -> &str {
    match code {
        "JOUR" | "EJOUR" => "Journal Article",
        "CONF" | "CPAPER" => "Conference Paper",
        "BOOK" | "EBOOK" => "Book",
        "CHAP" | "ECHAP" => "Book Chapter",
        "THES" => "Thesis",
        "RPRT" => "Report",
        "NEWS" => "Newspaper Article",
        _ => "",
    }
}

/// The rank of a note, which may mention a count of citations among other things.
pub(super) const NOTE: u8 = 9;

fn is_code(tag: &str) -> bool {
    tag.starts_with(|c: char| c.is_ascii_uppercase())
        && tag
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// `TI  - value`, with a tag of up to `longest` characters.
fn dashed(line: &str, longest: usize) -> Option<(&str, &str)> {
    let dash = line.bytes().take(5).position(|byte| byte == b'-')?;
    let (tag, value) = (line[..dash].trim_end(), &line[dash + 1..]);
    // "CO-based" and "COVID-19" are words.
    let set_off = (dash > tag.len() || dash == 4)
        && (value.is_empty() || value.starts_with(' ') || dash == 4 && tag.len() < 4);
    ((2..=longest).contains(&tag.len()) && is_code(tag) && set_off).then_some((tag, value))
}

/// `TI value`.
fn spaced(line: &str) -> Option<(&str, &str)> {
    line.split_at_checked(2)
        .filter(|(_, value)| value.is_empty() || value.starts_with(' '))
}
