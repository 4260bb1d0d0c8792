//! `--split-paragraphs`: whole books to labelled passages.

use std::num::NonZeroUsize;
use std::path::Path;

use redian_records::Record;

use crate::PassageOptions;

const USUAL_CHARS: usize = 500;
/// A paragraph is cut at a sentence's end past this many characters, or past four passages if that
/// is more, and anywhere past twice as many.
const LONG_PARAGRAPH: usize = 2000;

pub(crate) struct Splitter {
    least_chars: usize,
    /// A text file that is named as an input comes a line at a time, and is put together here.
    book: Option<Record>,
}

impl Splitter {
    pub fn new(options: &PassageOptions) -> Option<Self> {
        options.split_paragraphs.then(|| Self {
            least_chars: options.passage_chars.map_or(USUAL_CHARS, NonZeroUsize::get),
            book: None,
        })
    }

    /// Returns the passages that are now complete.
    pub fn push(&mut self, mut record: Record) -> Vec<Record> {
        let is_line = record.id == record.source && record.label.is_none();
        let parts = [&mut record.title, &mut record.r#abstract, &mut record.text];
        let parts = parts.map(std::mem::take).into_iter();
        let text: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
        record.text = text.join("\n\n");
        if is_line {
            record.id = file(&record).to_owned();
            if let Some(book) = self.book.as_mut().filter(|book| book.id == record.id) {
                book.text.push('\n');
                book.text.push_str(&record.text);
                return Vec::new();
            }
        }
        let mut passages = self.finish();
        self.book = Some(record);
        if !is_line {
            passages.extend(self.finish());
        }
        passages
    }

    /// Returns the passages of the last book.
    pub fn finish(&mut self) -> Vec<Record> {
        let Some(book) = self.book.take() else {
            return Vec::new();
        };
        let label = book.label.clone().or_else(|| {
            let file = Path::new(file(&book).trim_end_matches(".gz"));
            Some(file.file_stem()?.to_string_lossy().into_owned())
        });
        let passage = |(text, number): (&str, usize)| Record {
            id: format!("{}#{number}", book.id),
            text: text.to_owned(),
            label: label.clone(),
            source: book.source.clone(),
            ..Record::default()
        };
        let texts = cut(&book.text, self.least_chars);
        texts.into_iter().zip(1..).map(passage).collect()
    }
}

fn file(record: &Record) -> &str {
    let source = &record.source;
    source.rsplit_once(':').map_or(source, |(file, _)| file)
}

/// A paragraph ends at an empty line, or at a line that ends a sentence. So it may be one line, as
/// in Chinese books, or be wrapped. A rest of under half a passage joins the one before it.
fn cut(text: &str, least_chars: usize) -> Vec<&str> {
    let long = LONG_PARAGRAPH.max(least_chars.saturating_mul(4));
    let mut starts = vec![0];
    let (mut chars, mut after_sentence, mut line_is_empty) = (0, false, true);
    for (at, c) in text.char_indices() {
        let is_closing = after_sentence && "”’」』）)\"'".contains(c);
        let may_cut = if c == '\n' {
            (after_sentence || line_is_empty) && chars >= least_chars
        } else {
            after_sentence && !is_closing && chars >= long
        };
        if may_cut || chars / 2 >= long {
            starts.push(at);
            chars = 0;
        }
        if c.is_whitespace() {
            line_is_empty |= c == '\n';
        } else {
            after_sentence = is_closing || ".!?。！？…".contains(c);
            line_is_empty = false;
            chars += 1;
        }
    }
    if starts.len() > 1 && chars < least_chars.div_ceil(2) {
        starts.pop();
    }
    starts.push(text.len());
    let passages = starts.windows(2).map(|ends| text[ends[0]..ends[1]].trim());
    passages.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_are_whole_paragraphs_whether_wrapped_or_not() {
        assert_eq!(
            cut("宝玉笑。\n黛玉道：“好。”\n众人都来了，散了。\n完。", 8),
            ["宝玉笑。\n黛玉道：“好。”", "众人都来了，散了。\n完。"]
        );
        assert_eq!(
            cut("Call me\r\nIshmael\r\n\r\nSome years\r\nago.\r\nThe end", 4),
            ["Call me\r\nIshmael", "Some years\r\nago.", "The end"]
        );
        assert_eq!(cut("A.\nB.\n", 1), ["A.", "B."]);
    }

    #[test]
    fn a_book_without_paragraphs_is_cut_too_and_nothing_is_lost() {
        for (sentence, longest) in [("他说：“走吧。”", 2008), ("热", 4000)] {
            let book = sentence.repeat(10_000);
            let passages = cut(&book, 500);
            assert_eq!(passages.concat(), book);
            for passage in &passages {
                assert!(passage.ends_with(sentence));
            }
            assert!((2000..=longest).contains(&passages[0].chars().count()));
        }
    }
}
