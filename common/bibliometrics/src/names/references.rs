//! A reference is the same by its DOI, or by its first author, year, source and page.

use foldhash::HashMap;
use rayon::prelude::*;
use redian_types::is_han;

use super::authors::PARTICLES;
use super::{SMALL_WORDS, plain, words};

const YEARS: std::ops::RangeInclusive<u32> = 1500..=2199;

/// The parts of a reference as a database writes it. Any may be empty.
#[derive(Default)]
struct Parts<'a> {
    author: &'a str,
    year: &'a str,
    title: &'a str,
    source: &'a str,
    volume: &'a str,
    page: &'a str,
}

struct Keys {
    /// Author, year, source and volume. None if these do not tell a work.
    volume: Option<String>,
    page: String,
    title: String,
    doi: Option<String>,
}

pub fn identify(spellings: &[(String, u32)]) -> Vec<Option<u32>> {
    let keys: Vec<Keys> = spellings.par_iter().map(|(text, _)| keys(text)).collect();
    let mut works = vec![None; keys.len()];
    let mut by_doi = HashMap::default();
    for (place, doi) in (0..)
        .zip(&keys)
        .filter_map(|(place, keys)| Some((place, keys.doi.as_ref()?)))
    {
        works[place as usize] = Some(*by_doi.entry(doi).or_insert(place));
    }
    let mut order = Vec::from_iter((0..keys.len()).filter(|&place| keys[place].volume.is_some()));
    // Within a volume, those that tell most come first.
    order.par_sort_by_key(|&place| {
        let keys = &keys[place];
        (
            &keys.volume,
            keys.page.is_empty(),
            keys.title.is_empty(),
            keys.doi.is_none(),
        )
    });
    // One paper may have two DOIs, as when its publisher issued a second.
    let mut same = HashMap::<u32, u32>::default();
    let settled = |same: &HashMap<u32, u32>, work| {
        std::iter::successors(Some(work), |it| same.get(it).copied()).last()
    };
    for volume in order.chunk_by(|&a, &b| keys[a].volume == keys[b].volume) {
        // For a page, a title, and the whole volume: the one work that is known there, or None for several.
        let mut known = HashMap::<(u8, &str), Option<u32>>::default();
        let mut vague = HashMap::default();
        for &place in volume {
            let Keys { page, title, .. } = &keys[place];
            let signs = [(0, page.as_str()), (1, title.as_str()), (2, "")];
            let signs = Vec::from_iter(
                signs
                    .into_iter()
                    .filter(|sign| sign.0 == 2 || !sign.1.is_empty()),
            );
            let there = known.get(&signs[0]).copied().flatten();
            let [own, there] = [works[place], there].map(|work| settled(&same, work?));
            let work = match own
                .zip(there)
                .filter(|(own, there)| own != there && !page.is_empty() && title.is_empty())
            {
                Some((own, there)) => {
                    same.insert(own, there);
                    Some(there)
                }
                None => own.or(there),
            };
            let work = work.unwrap_or_else(|| *vague.entry(signs[0]).or_insert(place as u32));
            works[place] = Some(work);
            for sign in signs {
                known
                    .entry(sign)
                    .and_modify(|it| *it = it.filter(|&other| settled(&same, other) == Some(work)))
                    .or_insert(Some(work));
            }
        }
    }
    works
        .into_iter()
        .map(|work| settled(&same, work?))
        .collect()
}

/// "Hirsch JE, 2005", for a figure.
pub fn short_reference(text: &str) -> String {
    match parse(text) {
        Parts { author, year, .. } if !author.is_empty() && !year.is_empty() => {
            format!("{author}, {year}")
        }
        _ => text
            .rsplit_once("openalex.org/")
            .map_or(text, |(_, id)| id)
            .to_owned(),
    }
}

/// The first, in lower case.
pub fn doi(text: &str) -> Option<String> {
    let is_doi = |(at, _): &(usize, &str)| {
        let (registrant, _) = text[at + 3..].split_once('/').unwrap_or_default();
        (4..=9).contains(&registrant.len()) && registrant.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (start, _) = text.match_indices("10.").take(20).find(is_doi)?;
    let doi = text[start..].split_whitespace().next()?;
    Some(doi.trim_end_matches([',', '.', ']']).to_lowercase())
}

fn keys(text: &str) -> Keys {
    let parts = parse(text);
    let mut source = words(parts.source);
    source.retain(|word| !SMALL_WORDS.contains(&word.as_str()));
    // Each database abbreviates a journal in its own way. Beside a volume, its initials are enough.
    let source = match parts.volume {
        "" => source.concat(),
        _ => source
            .iter()
            .filter_map(|word| word.chars().next())
            .collect(),
    };
    let is_anonymous = parts.author.contains("Anonymous") || parts.author.contains("ANONYMOUS");
    let volume = match () {
        () if is_anonymous && parts.page.is_empty() => None,
        () if parts.source.is_empty() => Some(words(text).concat()),
        () => Some(format!(
            "{}|{}|{source}|{}",
            author_key(parts.author),
            parts.year,
            plain(parts.volume)
        )),
    };
    Keys {
        volume,
        page: words(parts.page).concat(),
        title: words(parts.title).concat(),
        doi: doi(text),
    }
}

/// The surname and the first initial.
fn author_key(author: &str) -> String {
    let words = words(&author.replace(['-', '\'', '’'], ""));
    let surname = 1 + words
        .iter()
        .take_while(|word| PARTICLES.contains(&word.as_str()))
        .count();
    let initial = words.get(surname).and_then(|word| word.chars().next());
    words
        .iter()
        .take(surname)
        .flat_map(|word| word.chars())
        .chain(initial)
        .collect()
}

fn is_year(text: &str) -> bool {
    text.len() == 4 && text.parse().is_ok_and(|year| YEARS.contains(&year))
}

fn parse(text: &str) -> Parts<'_> {
    let cells = Vec::from_iter(text.split(", "));
    web_of_science(&cells)
        .or_else(|| scopus(text, &cells))
        .unwrap_or_else(|| {
            // As in CSSCI and GB/T 7714: the authors come first, before a full stop.
            let year = text
                .split(|c: char| !c.is_ascii_digit())
                .rfind(|digits| is_year(digits));
            let author = text
                .split(['.', ',', '，'])
                .next()
                .filter(|_| !text.starts_with("http"));
            Parts {
                author: author.unwrap_or_default(),
                year: year.unwrap_or_default(),
                ..Parts::default()
            }
        })
}

/// "Hirsch JE, 2005, P NATL ACAD SCI USA, V102, P16569, DOI …"
fn web_of_science<'a>(cells: &[&'a str]) -> Option<Parts<'a>> {
    let year = cells.iter().take(2).position(|cell| is_year(cell))?;
    let numbered = |letters: [char; 2]| {
        let mut rest = cells
            .iter()
            .skip(year + 2)
            .filter_map(|cell| cell.strip_prefix(letters));
        rest.find(|number| number.contains(|c: char| c.is_ascii_digit()))
            .unwrap_or_default()
    };
    Some(Parts {
        author: if year == 1 { cells[0] } else { "" },
        year: cells[year],
        source: cells.get(year + 1)?,
        volume: numbered(['V', 'v']),
        page: numbered(['P', 'p']),
        title: "",
    })
}

/// "Berger L., Title, Phys. Rev. B, 54, 13, pp. 9353-9358, (1996)", or in older exports
/// "Berger, L., Title (1996) Phys. Rev. B, 54 (13), pp. 9353-9358".
fn scopus<'a>(text: &'a str, cells: &[&'a str]) -> Option<Parts<'a>> {
    let year_in = |cell: &'a str| {
        cell.rmatch_indices('(').find_map(|(at, _)| {
            cell.get(at + 1..at + 6)?
                .strip_suffix(')')
                .filter(|it| is_year(it))
        })
    };
    let year = year_in(text).filter(|_| !text.contains(is_han))?;
    let ends_in_initials = |cell: &str| {
        let last = cell.rsplit(' ').next().unwrap_or(cell);
        cell.starts_with("et al")
            || (last.ends_with('.') && !last.contains(char::is_lowercase))
            || cell.ends_with(" Jr.")
    };
    let is_old = cells
        .get(1)
        .is_some_and(|cell| ends_in_initials(cell) && !cell.contains(' '));
    let is_author = |place: usize| {
        ends_in_initials(cells[place])
            || (is_old
                && cells
                    .get(place + 1)
                    .is_some_and(|next| ends_in_initials(next)))
    };
    let authors = (0..cells.len())
        .take_while(|&place| is_author(place))
        .count();
    let rest = &cells[authors..];
    let is_volume = |cell: &&str| {
        let number = cell.split(' ').next().unwrap_or(cell);
        number.len() <= 8
            && number.starts_with(|c: char| c.is_ascii_digit())
            && (number == *cell || cell.ends_with(')'))
    };
    let volume = rest
        .iter()
        .skip(1)
        .position(is_volume)
        .map(|place| place + 1);
    let named = rest.get(volume.map_or(0, |place| place - 1))?;
    let (title, source) = match named.split_once(&format!("({year}) ")) {
        Some((title, source)) if volume.is_some() || title.is_empty() => (title, source),
        Some((title, _)) => ("", title),
        None => (if volume > Some(1) { rest[0] } else { "" }, *named),
    };
    let pages = rest
        .iter()
        .find_map(|cell| cell.strip_prefix("pp. ").or(cell.strip_prefix("p. ")));
    Some(Parts {
        author: match (authors, is_old) {
            (0, _) => "",
            (_, true) => &text[..cells[0].len() + 2 + cells[1].len()],
            (_, false) => cells[0],
        },
        year,
        title,
        source,
        volume: volume
            .and_then(|place| rest[place].split(' ').next())
            .unwrap_or_default(),
        page: pages
            .and_then(|pages| pages.split(['-', '–', ' ']).next())
            .unwrap_or_default(),
    })
}
