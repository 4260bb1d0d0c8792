//! Splits a cell of keywords, by the strongest separator that it holds.

use redian_types::is_han;

const SEMICOLONS: [char; 2] = [';', '；'];

/// For keywords that came as a list, or from a database that always writes semicolons.
pub(crate) fn split_at_semicolons(cell: &str) -> Vec<&str> {
    cell.split(SEMICOLONS).collect()
}

pub(crate) fn split(cell: &str) -> Vec<&str> {
    let cell = cell.trim();
    // A list as Python prints it.
    if let Some(list) = cell
        .strip_prefix('[')
        .and_then(|cell| cell.strip_suffix(']'))
        && (list.is_empty() || list.starts_with(['\'', '"']))
    {
        let quote = |c: Option<char>| matches!(c, Some('\'' | '"'));
        let parts = split_where(list, |before, c, _| matches!(c, ',' | ' ') && quote(before));
        return parts
            .into_iter()
            .map(|part| part.trim_matches([' ', '\'', '"']))
            .collect();
    }
    let digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
    let han = |c: Option<char>| c.is_some_and(is_han);
    let by_marks = split_where(cell, |_, c, _| {
        SEMICOLONS.contains(&c) || matches!(c, '|' | '\n' | '\t')
    });
    if by_marks.len() > 1 {
        return by_marks;
    }
    // The comma of 2,4-D is not a separator.
    let by_commas = split_where(cell, |before, c, after| {
        matches!(c, ',' | '，' | '、') && !(digit(before) && digit(after))
    });
    if by_commas.len() > 1 {
        return by_commas;
    }
    if split_where(cell, |before, c, after| {
        c.is_whitespace() && han(before) && (han(after) || after == Some(c))
    })
    .len()
        > 1
    {
        return split_where(cell, |before, c, after| {
            c.is_whitespace() && (han(before) || han(after))
        });
    }
    let by_slashes: Vec<&str> = cell.split(['/', '／']).collect();
    match by_slashes.as_slice() {
        [left, right] if joins_acronyms(left, right) => vec![cell],
        _ => by_slashes,
    }
}

/// TCP/IP, I/O, B/S结构.
fn joins_acronyms(left: &str, right: &str) -> bool {
    let last_word = left
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    let is_acronym = !last_word.is_empty() && !last_word.contains(|c: char| c.is_ascii_lowercase());
    is_acronym && right.starts_with(|c: char| c.is_ascii_uppercase())
}

fn split_where(text: &str, parts: impl Fn(Option<char>, char, Option<char>) -> bool) -> Vec<&str> {
    let (mut pieces, mut start, mut before) = (Vec::new(), 0, None);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        if parts(before, c, text[end..].chars().next()) {
            pieces.push(&text[start..at]);
            start = end;
        }
        before = Some(c);
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    fn split(cell: &str) -> Vec<&str> {
        super::split(cell)
            .into_iter()
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .collect()
    }

    #[test]
    fn every_separator_gives_the_same_keywords() {
        for separator in [
            ";", "；", ";;", "; ", ",", "，", "、", "/", " / ", "|", "\n", " ", "  ", "　",
        ] {
            let cell = ["主题模型", "文本挖掘", "deep learning"].join(separator);
            assert_eq!(
                split(&cell),
                ["主题模型", "文本挖掘", "deep learning"],
                "{separator:?}"
            );
        }
        assert_eq!(
            split("['topic model', \"Zipf's law\"]"),
            ["topic model", "Zipf's law"]
        );
    }

    #[test]
    fn weaker_separators_stay_inside_keywords() {
        assert_eq!(
            split("Models, Biological; input/output"),
            ["Models, Biological", "input/output"]
        );
        assert_eq!(split("2,4-D, TCP/IP"), ["2,4-D", "TCP/IP"]);
        for whole in ["TCP/IP", "B/S结构", "BP 神经网络", "deep learning"] {
            assert_eq!(split(whole), [whole]);
        }
    }
}
