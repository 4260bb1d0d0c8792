//! Turns what a database wrote of authors, addresses, venue and references into a paper's details.

mod authors;
mod countries;
mod institutions;

use std::collections::HashSet;

use redian_types::is_han;

use crate::fields::{Field, Slot, fold};
use crate::{Details, clean};

const WEB_OF_SCIENCE: &str = "Web of Science";

/// Each database's name, and what its ids, its own tag or the name of its format start with, folded.
const DATABASES: [(&str, &[&str]); 11] = [
    (
        WEB_OF_SCIENCE,
        &["wos0", "wosa", "isi0", "isia", "webofscience"],
    ),
    ("Scopus", &["2s20", "scopus"]),
    ("CNKI", &["cnki", "中国知网"]),
    ("Wanfang", &["万方", "北京万方", "wanfangdata"]),
    ("VIP", &["重庆维普", "维普", "vipxml"]),
    ("CSSCI", &["cssci"]),
    ("PubMed", &["pubmed", "medline"]),
    ("OpenAlex", &["httpsopenalex", "openalex"]),
    ("Embase", &["embase"]),
    ("Cochrane Library", &["cochranelibrary"]),
    ("ProQuest", &["proquest"]),
];

/// The values that a reader has found. One that ends in a line feed is a single item of a list.
#[derive(Default)]
pub(crate) struct DetailValues([Vec<String>; Field::COUNT - Field::Authors as usize]);

impl DetailValues {
    fn of(&mut self, field: Field) -> &mut Vec<String> {
        &mut self.0[field as usize - Field::Authors as usize]
    }

    /// Returns whether the value was of use.
    pub fn store(&mut self, slot: Slot, mut value: String, replaces: bool) -> bool {
        if slot.field == Field::Venue && slot.rank > 2 {
            // A column "source" may hold a whole citation, the database's name, or our `file:line`.
            let is_place = (value.rsplit_once(':')).is_some_and(|(file, line)| {
                line.parse::<u64>().is_ok()
                    && !file.ends_with(|c: char| c == ')' || c.is_ascii_digit())
            });
            if is_place || DATABASES.iter().any(|(name, _)| *name == value.trim()) {
                return false;
            }
            value.truncate(venue_length(&value));
        }
        if replaces {
            self.of(slot.field).clear();
        }
        self.of(slot.field).push(value);
        true
    }

    /// For a value that a format gives in parts, such as a surname and then a forename.
    pub fn extend_last(&mut self, field: Field, more: &str) {
        if let Some(last) = self.of(field).last_mut() {
            *last = format!("{}, {more}\n", last.trim_end());
        }
    }

    pub fn finish(mut self, id: &str, title: &str, format: &str) -> Details {
        let mut single = |field| {
            let values = self
                .of(field)
                .drain(..)
                .map(tidy)
                .filter(|it| !clean::is_placeholder(it));
            Some(Vec::from_iter(values).join("; ")).filter(|value| !value.is_empty())
        };
        let [venue, r#type, named, keyword_source] = [
            Field::Venue,
            Field::Type,
            Field::Database,
            Field::KeywordSource,
        ]
        .map(&mut single);
        let database = match named {
            Some(name) => Some(database(&name).map_or(name, String::from)),
            None => database(id)
                .filter(|_| id.contains([':', '.']))
                .or_else(|| database(format))
                .map(String::from),
        };
        let is_wos = database.as_deref() == Some(WEB_OF_SCIENCE);

        let [listed, addresses] = [Field::Institutions, Field::Addresses]
            .map(|field| institutions::addresses(self.of(field)));
        let institutions = match listed.is_empty() {
            true => unique(addresses.iter().flat_map(|it| institutions::of(it, is_wos))),
            false => unique(listed.iter().flat_map(|it| institutions::of(it, false))),
        };
        let given = self
            .of(Field::Countries)
            .iter()
            .flat_map(|cell| cell.split(SEPARATORS));
        let mut countries = unique(given.flat_map(countries::listed));
        for addresses in [addresses, listed] {
            if countries.is_empty() {
                countries = unique(
                    addresses
                        .iter()
                        .filter_map(|it| countries::of_address(it))
                        .map(String::from),
                );
            }
        }
        Details {
            authors: authors::split(self.of(Field::Authors), is_wos),
            institutions,
            countries,
            references: references(self.of(Field::References)),
            venue,
            r#type,
            database,
            keyword_source,
            translations: translations(title, self.of(Field::Translations)),
        }
    }
}

/// Of a Chinese paper's other titles and keywords, those in Latin letters.
fn translations(title: &str, cells: &[String]) -> Vec<String> {
    let is_chinese = |text: &str| text.chars().any(is_han);
    if !is_chinese(title) {
        return Vec::new();
    }
    let items = cells.iter().flat_map(|cell| cell.split([';', '；']));
    let latin =
        items.filter(|it| !is_chinese(it) && it.contains(|c: char| c.is_ascii_alphabetic()));
    unique(latin.map(|it| tidy(it.into())))
}

const SEPARATORS: [char; 4] = [';', '；', '|', '\n'];

fn tidy(text: String) -> String {
    clean::one_line(clean::strip_markup(text))
}

fn database(text: &str) -> Option<&'static str> {
    let folded = fold(&String::from_iter(text.chars().take(24)));
    let known = DATABASES
        .iter()
        .find(|(_, starts)| starts.iter().any(|start| folded.starts_with(start)));
    Some(known?.0)
}

/// The name ends where the year or the volume begins: "Lancet (2019) 4", "Lancet. 4 (1)", "学报2019 4".
fn venue_length(citation: &str) -> usize {
    let before_digit = |(at, _): &(usize, &str)| {
        let rest = citation[*at..].trim_start_matches(['.', ',', '，', '(', ' ']);
        rest.starts_with(|c: char| c.is_ascii_digit())
    };
    let marks = citation.match_indices(['.', ',', '，', '(']).take(100);
    let after_mark = marks.into_iter().find(before_digit).map(|(at, _)| at);
    let is_year = |(at, _): &(usize, &str)| {
        citation[..*at].trim_end().ends_with(redian_types::is_han)
            && citation
                .get(*at..at + 4)
                .is_some_and(|year| year.parse::<u16>().is_ok())
    };
    let after_chinese = citation
        .match_indices(['1', '2'])
        .take(100)
        .find(is_year)
        .map(|(at, _)| at);
    after_mark
        .into_iter()
        .chain(after_chinese)
        .min()
        .unwrap_or(citation.len())
}

fn unique(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = names.filter(|name| !clean::is_placeholder(name));
    names
        .filter(|name| seen.insert(name.to_lowercase()))
        .collect()
}

fn references(values: &[String]) -> Vec<String> {
    let items: Vec<&str> = match values {
        [cell] if cell.contains('\n') => cell.lines().collect(),
        // A DOI may hold a semicolon, but no space.
        [cell] if cell.contains("; ") => cell.split("; ").collect(),
        [cell] if cell.contains(['|', '；']) => cell.split(['|', '；']).collect(),
        [cell] if !cell.contains([' ', '(']) => cell.split(';').collect(),
        _ => values.iter().flat_map(|value| value.lines()).collect(),
    };
    let items = items
        .into_iter()
        .map(|item| without_number(item.trim()).trim_end_matches(';').trim());
    // A number alone is a count of references.
    let items =
        items.filter(|item| item.len() > 4 && !item.bytes().all(|byte| byte.is_ascii_digit()));
    items.map(|item| clean::one_line(item.into())).collect()
}

/// "12.严栋" and "[12] Small", but not the DOI "10.1000/x".
fn without_number(reference: &str) -> &str {
    let digits = reference.strip_prefix('[').unwrap_or(reference);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let unnumbered = rest
        .strip_prefix(['.', ']'])
        .filter(|_| (1..=3).contains(&(digits.len() - rest.len())));
    unnumbered
        .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(reference)
}
