//! `--themes`: the user's own themes, a line each.

use std::path::Path;

use redian_model::GivenTheme;

use crate::{Error, Result};

const WORD_SEPARATORS: [char; 7] = [',', '，', ';', '；', '、', '\t', '|'];

pub fn read(path: &Path) -> Result<Vec<GivenTheme>> {
    let text = redian_records::read_text(path)?.replace("\r\n", "\n");
    let mut themes = Vec::<GivenTheme>::new();
    // A spreadsheet adds quotes and empty cells.
    let unpadded = |text: &str| {
        text.trim_matches(|c: char| c.is_whitespace() || c == '"' || WORD_SEPARATORS.contains(&c))
            .to_owned()
    };
    for (line, number) in text.split(['\n', '\r']).map(unpadded).zip(1..) {
        let refuse =
            |problem: &str| Error::Usage(format!("{}:{number}: {problem}", path.display()));
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, words) = (line
            .rsplit_once([':', '：'])
            .or_else(|| line.split_once(['=', '\t'])))
        .unwrap_or_default();
        let cells = words.split(WORD_SEPARATORS).map(unpadded);
        // Chinese has no spaces inside a word, so there a space parts two.
        let words = cells.flat_map(|cell| {
            match cell
                .chars()
                .all(|c| c.is_whitespace() || redian_types::is_han(c))
            {
                true => cell.split_whitespace().map(String::from).collect(),
                false => vec![cell],
            }
        });
        let theme = GivenTheme {
            name: unpadded(name),
            words: words.collect(),
            topic: None,
        };
        if theme.name.is_empty() || theme.words.is_empty() {
            return Err(refuse(
                "write a theme as its name, a colon, and its words with commas between them",
            ));
        }
        if themes.iter().any(|other| other.name == theme.name) {
            return Err(refuse(
                "an earlier line has this name; put all of a theme's words on one line",
            ));
        }
        themes.push(theme);
    }
    if themes.is_empty() {
        return Err(Error::Usage(format!(
            "{} holds no theme; write a line for each, as in name: word, word",
            path.display()
        )));
    }
    Ok(themes)
}
