//! `--years`, `--include` and `--exclude`: which papers are trained on, or shown.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Paper;

/// Undoes an earlier choice.
const ALL: &str = "all";

/// Each field's column in the corpus, and what else users call it.
const FIELDS: [(&str, &[&str]); 19] = [
    ("any", &[]),
    ("id", &[]),
    ("title", &["题名", "标题"]),
    ("abstract", &["摘要"]),
    ("text", &["正文"]),
    ("keywords", &["keyword", "关键词"]),
    ("year", &["年份"]),
    ("label", &[]),
    ("citations", &[]),
    ("downloads", &[]),
    ("doi", &[]),
    ("source", &["file"]),
    ("authors", &["author", "作者"]),
    ("institutions", &["institution", "机构"]),
    ("countries", &["country", "国家"]),
    ("references", &["reference", "参考文献"]),
    ("venue", &["journal", "期刊"]),
    ("type", &[]),
    ("database", &[]),
];
/// What `any` looks in.
const WORDED: [&str; 4] = ["title", "abstract", "text", "keywords"];

/// As the user wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub years: Option<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

/// A [`Selection`] that has been checked.
pub struct Filter {
    years: Option<RangeInclusive<i32>>,
    /// A field, and a text in lower case.
    include: Vec<(&'static str, String)>,
    exclude: Vec<(&'static str, String)>,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each part that `flags` give replaces this one's, and `all` removes it.
    pub fn changed_by(&self, flags: &Self) -> Self {
        let is_all = |text: &String| text.trim().eq_ignore_ascii_case(ALL);
        let list = |own: &[String], given: &[String]| {
            let list = if given.is_empty() { own } else { given };
            list.iter().filter(|text| !is_all(text)).cloned().collect()
        };
        Self {
            years: (flags.years.clone().or(self.years.clone())).filter(|years| !is_all(years)),
            include: list(&self.include, &flags.include),
            exclude: list(&self.exclude, &flags.exclude),
        }
    }

    pub fn filter(&self) -> Result<Filter, String> {
        let own = Self::default().changed_by(self);
        let conditions = |flag, list: &[String]| -> Result<_, String> {
            list.iter().map(|text| condition(flag, text)).collect()
        };
        Ok(Filter {
            years: own.years.as_deref().map(years).transpose()?,
            include: conditions("--include", &own.include)?,
            exclude: conditions("--exclude", &own.exclude)?,
        })
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let years = self.years.iter().map(|years| format!("--years {years}"));
        let include = self.include.iter().map(|text| format!("--include {text}"));
        let exclude = self.exclude.iter().map(|text| format!("--exclude {text}"));
        formatter.write_str(&Vec::from_iter(years.chain(include).chain(exclude)).join(" "))
    }
}

fn years(text: &str) -> Result<RangeInclusive<i32>, String> {
    let ends = ["..", "-", "–", "—", "~", "～", ":"]
        .iter()
        .find_map(|mark| text.split_once(mark));
    let (first, last) = ends.unwrap_or((text, text));
    let year = |text: &str, open| match text.trim() {
        "" => Some(open),
        text => text
            .parse()
            .ok()
            .filter(|year| (1000..=9999).contains(year)),
    };
    match year(first, i32::MIN).zip(year(last, i32::MAX)) {
        Some((first, last)) if first <= last && (first, last) != (i32::MIN, i32::MAX) => {
            Ok(first..=last)
        }
        _ => Err(format!(
            "--years {text} is no span of years; write 2015..2024, 2015.., ..2024, 2020 or all"
        )),
    }
}

fn condition(flag: &str, written: &str) -> Result<(&'static str, String), String> {
    let parts = written
        .split_once(['=', '＝'])
        .filter(|(_, text)| !text.trim().is_empty());
    let Some((name, text)) = parts else {
        return Err(format!(
            "{flag} {written} lacks a field or a text; write FIELD=TEXT, as in {flag} title=review"
        ));
    };
    let name = name.trim().to_lowercase();
    match FIELDS
        .iter()
        .find(|(field, others)| *field == name || others.contains(&&*name))
    {
        Some((field, _)) => Ok((field, text.trim().to_lowercase())),
        None => Err(format!(
            "{flag}: papers have no field \"{name}\"; there are {}",
            FIELDS.map(|(field, _)| field).join(", ")
        )),
    }
}

impl Filter {
    pub fn years(&self) -> Option<&RangeInclusive<i32>> {
        self.years.as_ref()
    }

    pub fn included(&self) -> &[(&'static str, String)] {
        &self.include
    }

    pub fn excluded(&self) -> &[(&'static str, String)] {
        &self.exclude
    }

    /// Whether it looks at this column of the corpus.
    pub fn reads(&self, column: &str) -> bool {
        let mut fields = self
            .include
            .iter()
            .chain(&self.exclude)
            .map(|(field, _)| *field);
        column == "year"
            || fields.any(|field| field == column || (field == "any" && WORDED.contains(&column)))
    }

    /// Why this paper is not selected, if it is not. It must match one `--include` of each field.
    pub fn objection(&self, paper: &Paper) -> Option<String> {
        match (&self.years, paper.record.year) {
            (Some(_), None) => return Some("it has no year".into()),
            (Some(years), Some(year)) if !years.contains(&year) => {
                return Some("outside the years".into());
            }
            _ => {}
        }
        let matches = |(field, text): &(&str, String)| contains(paper, field, text);
        for (field, _) in &self.include {
            let same = || self.include.iter().filter(|(other, _)| other == field);
            if !same().any(matches) {
                let texts = Vec::from_iter(same().map(|(_, text)| format!("\"{text}\"")));
                return Some(format!("no {} in {field}", texts.join(" or ")));
            }
        }
        let (field, text) = self.exclude.iter().find(|condition| matches(condition))?;
        Some(format!("\"{text}\" in {field}"))
    }
}

fn contains(paper: &Paper, field: &str, text: &str) -> bool {
    let (record, details) = (&paper.record, &paper.details);
    let has = |value: &String| value.to_lowercase().contains(text);
    match field {
        "id" => has(&record.id),
        "title" => has(&record.title),
        "abstract" => has(&record.r#abstract),
        "text" => has(&record.text),
        "source" => has(&record.source),
        "keywords" => record.keywords.iter().any(has),
        "year" => record.year.is_some_and(|year| has(&year.to_string())),
        "citations" => record
            .citations
            .is_some_and(|count| has(&count.to_string())),
        "downloads" => record
            .downloads
            .is_some_and(|count| has(&count.to_string())),
        "label" => record.label.iter().any(has),
        "doi" => record.doi.iter().any(has),
        "authors" => details.authors.iter().any(has),
        "institutions" => details.institutions.iter().any(has),
        "countries" => details.countries.iter().any(has),
        "references" => details.references.iter().any(has),
        "venue" => details.venue.iter().any(has),
        "type" => details.r#type.iter().any(has),
        "database" => details.database.iter().any(has),
        _ => WORDED.iter().any(|field| contains(paper, field, text)),
    }
}
