//! Cuts HTML and XML into tags and text. Exports do not escape "P<0.05", so a strict parser
//! would refuse them or lose cells.

use crate::error::Step;
use crate::limits::check_record_size;
use crate::source::Pieces;

pub(super) struct Tag<'a> {
    pub name: &'a str,
    /// All that stands between the angle brackets.
    pub inner: &'a str,
    pub closes: bool,
}

impl Tag<'_> {
    /// Whether it opens and closes at once.
    pub fn is_empty(&self) -> bool {
        self.inner.ends_with('/')
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.inner.split_whitespace().find_map(|pair| {
            let (key, value) = pair.split_once('=')?;
            key.eq_ignore_ascii_case(name)
                .then(|| value.trim_matches(['"', '\'', '/']))
        })
    }
}

pub(super) enum Token<'a> {
    Tag(Tag<'a>),
    Text(&'a str),
}

/// Visits each token with its line. `pieces` end at `<`. A CDATA section or a comment that was
/// left open ends at the closing tag of `fence`.
pub(super) fn scan(
    mut pieces: Pieces,
    fence: &str,
    mut visit: impl FnMut(Token, u64) -> Step,
) -> Step {
    let fence = format!("/{fence}>");
    let (mut line, mut is_first) = (1, true);
    // The mark that ends the open section, whether it holds text, and its size so far.
    let mut section: Option<(&str, bool, usize)> = None;
    while let Some((piece, _)) = pieces.next(line)? {
        let mut rest = piece;
        if piece.starts_with(&fence) {
            section = None;
        }
        if let Some((_, is_text, bytes)) = &mut section {
            *bytes += piece.len() + 1;
            check_record_size(*bytes, line)?;
            if *is_text {
                visit(Token::Text("<"), line)?;
            }
        } else if let Some(inside) = piece.strip_prefix("![CDATA[") {
            (section, rest) = (Some(("]]>", true, 0)), inside);
        } else if let Some(inside) = piece.strip_prefix("!--") {
            (section, rest) = (Some(("-->", false, 0)), inside);
        } else if std::mem::take(&mut is_first) {
            rest = "";
        } else if let Some((tag, after)) = tag(piece) {
            visit(Token::Tag(tag), line)?;
            rest = after;
        } else {
            visit(Token::Text("<"), line)?;
        }
        if let Some((end, is_text, _)) = section {
            let parts = rest.split_once(end);
            if is_text {
                visit(Token::Text(parts.map_or(rest, |(inside, _)| inside)), line)?;
            }
            rest = parts.map_or("", |(_, after)| after);
            section = section.filter(|_| parts.is_none());
        }
        if !rest.is_empty() {
            visit(Token::Text(&html_escape::decode_html_entities(rest)), line)?;
        }
        line += memchr::memchr_iter(b'\n', piece.as_bytes()).count() as u64;
    }
    Ok(())
}

fn tag(piece: &str) -> Option<(Tag<'_>, &str)> {
    let (inner, after) = piece.split_once('>')?;
    let opening = inner.strip_prefix('/').unwrap_or(inner);
    let name = opening
        .split(|c: char| c.is_whitespace() || c == '/')
        .next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic());
    is_name.then_some((
        Tag {
            name,
            inner,
            closes: opening.len() < inner.len(),
        },
        after,
    ))
}
