//! Styles of text, and their widths. No font is available, so widths are generous estimates.

use std::borrow::Cow;

use super::{Colour, INK, QUIET};

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub colour: Colour,
    pub anchor: &'static str,
    pub bold: bool,
}

pub const LABEL: TextStyle = TextStyle {
    size: 13.0,
    colour: INK,
    anchor: "start",
    bold: false,
};
pub const SMALL: TextStyle = TextStyle {
    size: 12.0,
    colour: QUIET,
    ..LABEL
};

fn is_wide(character: char) -> bool {
    character >= '\u{2e80}' || matches!(character, '—' | '…' | '†' | '■'..='◿')
}

fn ems(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.29,
        'f' | 'r' | 't' | 'I' | '-' | '(' | ')' | '/' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.92,
        _ if is_wide(character) => 1.0,
        _ if character.is_uppercase() => 0.72,
        _ => 0.58,
    }
}

impl TextStyle {
    pub fn middle(self) -> Self {
        let anchor = "middle";
        Self { anchor, ..self }
    }

    pub fn end(self) -> Self {
        let anchor = "end";
        Self { anchor, ..self }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    fn advance(self, character: char) -> f64 {
        let is_widened = self.bold && !is_wide(character);
        ems(character) * self.size * if is_widened { 1.06 } else { 1.0 }
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// The bytes of `text` that fit in `room`, if not all do.
    fn overflow(self, text: &str, room: f64) -> Option<usize> {
        let mut used = 0.0;
        text.find(|character| {
            used += self.advance(character);
            used > room + 0.01
        })
    }

    pub fn clip(self, text: &str, room: f64) -> Cow<'_, str> {
        let end = (self.overflow(text, room)).and_then(|_| self.overflow(text, room - self.size));
        end.map_or(text.into(), |end| {
            format!("{}…", text[..end].trim_end()).into()
        })
    }

    /// Lines break at a space, or before a Chinese character.
    pub fn wrap(self, mut text: &str, room: f64) -> Vec<&str> {
        let mut lines = Vec::new();
        while let Some(full) = self.overflow(text, room) {
            let may_start_line = |c: char| c == ' ' || (is_wide(c) && c.is_alphabetic());
            let Some(end) = text[..full].rfind(may_start_line).filter(|&end| end > 0) else {
                break;
            };
            lines.push(&text[..end]);
            text = text[end..].trim_start();
        }
        lines.extend((!text.is_empty()).then_some(text));
        lines
    }
}

/// Text as the content of an element or an attribute. XML has no way to write control characters.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_character_takes_a_whole_em() {
        assert_eq!(LABEL.clip("数字人文研究", 6.0 * LABEL.size), "数字人文研究");
        assert_eq!(LABEL.clip("数字人文研究", 5.0 * LABEL.size), "数字人文…");
        assert_eq!(
            LABEL.wrap("数字人文，研究", 4.0 * LABEL.size),
            ["数字人", "文，研究"]
        );
    }
}
