//! Writes a Word document: headings, paragraphs, three-line tables and numbered figures.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Report;
use crate::drawing::{Medium, SMALL, escape};
use crate::excerpts::Excerpt;
use crate::figures::Figure;
use crate::language::say;

/// The text's area on A4 paper with margins of 2.5 cm, less room for a caption.
const WIDTH_CENTIMETRES: f64 = 16.0;
const MOST_HEIGHT_CENTIMETRES: f64 = 21.5;
const WIDTH_TWIPS: f64 = 9070.0;
const EMUS_A_CENTIMETRE: f64 = 360_000.0;
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub struct Document<'a> {
    report: &'a Report<'a>,
    body: String,
    pictures: Vec<Vec<u8>>,
    tables: usize,
    /// The numbers of the last heading of each level.
    headings: [usize; 2],
}

fn run(text: &str) -> String {
    format!(
        r#"<w:r><w:t xml:space="preserve">{}</w:t></w:r>"#,
        escape(text)
    )
}

impl<'a> Document<'a> {
    pub fn new(report: &'a Report<'a>) -> Self {
        Self {
            report,
            body: String::new(),
            pictures: Vec::new(),
            tables: 0,
            headings: [0; 2],
        }
    }

    fn styled(&mut self, style: &str, runs: &str) {
        self.body += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>"#);
    }

    pub fn paragraph(&mut self, style: &str, text: &str) {
        self.styled(style, &run(text));
    }

    pub fn heading(&mut self, level: usize, title: &str) {
        self.headings[level - 1] += 1;
        self.headings[level..].fill(0);
        let number = Vec::from_iter(self.headings[..level].iter().map(usize::to_string)).join(".");
        self.paragraph(&format!("Heading{level}"), &format!("{number} {title}"));
    }

    /// What the text calls the figure that comes next.
    pub fn next_figure(&self) -> String {
        format!(
            "{} {}",
            self.report.t("Figure", "图"),
            self.pictures.len() + 1
        )
    }

    /// A heading and a paragraph, which ends by pointing to the tables and figures that follow it.
    pub fn section(
        &mut self,
        title: &str,
        mut sentences: Vec<String>,
        tables: Vec<Excerpt>,
        figures: &[Figure],
    ) {
        let (report, language) = (self.report, self.report.language);
        let figures = Vec::from_iter(figures.iter().filter(|figure| (figure.applies)(report)));
        let numbered = |word, last: usize, count| {
            (last + 1..=last + count).map(move |number| format!("{word} {number}"))
        };
        let parts = numbered(report.t("Table", "表"), self.tables, tables.len()).chain(numbered(
            report.t("Figure", "图"),
            self.pictures.len(),
            figures.len(),
        ));
        let parts = language.list(parts);
        sentences
            .extend((!parts.is_empty()).then(|| say!(language, "See {parts}.", "详见{parts}。")));
        self.heading(2, title);
        self.paragraph("BodyText", &language.paragraph(sentences));
        tables.iter().for_each(|table| self.table(table));
        figures.into_iter().for_each(|figure| self.figure(*figure));
    }

    /// Its number is a field, so that Word can count again after the user has moved or removed some.
    fn caption(&mut self, style: &str, word: &str, number: usize, title: &str) {
        let field = format!(
            r#"<w:fldSimple w:instr=" SEQ {word} \* ARABIC ">{}</w:fldSimple>"#,
            run(&number.to_string())
        );
        self.styled(
            style,
            &[
                run(&format!("{word} ")),
                field,
                run(&format!("{}{title}", self.report.t(". ", "\u{3000}"))),
            ]
            .concat(),
        );
    }

    pub fn figure(&mut self, figure: Figure) {
        let (report, number) = (self.report, self.pictures.len() + 1);
        let wanted = report
            .presentation
            .figure_width
            .map_or(WIDTH_CENTIMETRES, |width| width.min(WIDTH_CENTIMETRES));
        let (canvas, height, caption) = figure.for_print(report, Medium::Document, Some(wanted));
        let aspect = height / canvas.width;
        let across = wanted.min(MOST_HEIGHT_CENTIMETRES / aspect);
        let size = format!(
            r#"cx="{:.0}" cy="{:.0}""#,
            EMUS_A_CENTIMETRE * across,
            EMUS_A_CENTIMETRE * across * aspect
        );
        self.pictures.push(canvas.into_metafile(height));
        let picture = format!(
            include_str!("../../templates/draft/picture.xml"),
            size = size,
            number = number,
            title = escape(figure.title(report))
        );
        self.styled("Picture", &picture);
        self.caption(
            "Caption",
            report.t("Figure", "图"),
            number,
            figure.title(report),
        );
        self.paragraph("Note", &caption);
    }

    /// With a rule above, one under the header, and one below.
    fn table(&mut self, table: &Excerpt) {
        self.tables += 1;
        self.caption(
            "Caption",
            self.report.t("Table", "表"),
            self.tables,
            &table.title,
        );
        // Columns of numbers get what they need, and those of text share the rest.
        let needed = |column: usize| {
            let cells = table
                .rows
                .iter()
                .map(|row| row[column].as_str())
                .chain(table.headers[column].0.split(' '));
            260.0 + 15.0 * cells.map(|cell| SMALL.width(cell)).fold(0.0, f64::max)
        };
        let (numbers, texts): (Vec<_>, Vec<_>) =
            (0..table.headers.len()).partition(|&column| table.headers[column].1);
        let rest = (WIDTH_TWIPS - numbers.into_iter().map(needed).sum::<f64>())
            / texts.len().max(1) as f64;
        let widths = Vec::from_iter((0..table.headers.len()).map(|column| {
            if table.headers[column].1 {
                needed(column)
            } else {
                rest.max(800.0)
            }
            .round()
        }));
        let rule = |side, size| {
            format!(r#"<w:{side} w:val="single" w:sz="{size}" w:space="0" w:color="000000"/>"#)
        };
        let row = |cells: &mut dyn Iterator<Item = &str>, is_header: bool| {
            let (repeated, border) = match is_header {
                true => (
                    "<w:tblHeader/>",
                    format!("<w:tcBorders>{}</w:tcBorders>", rule("bottom", 6)),
                ),
                false => ("", String::new()),
            };
            let cell = |((text, width), header): ((&str, &f64), &(&str, bool))| {
                let (alignment, text) = (if header.1 { "center" } else { "left" }, run(text));
                format!(
                    r#"<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{border}</w:tcPr><w:p><w:pPr><w:pStyle w:val="Cell"/><w:jc w:val="{alignment}"/></w:pPr>{text}</w:p></w:tc>"#
                )
            };
            format!(
                "<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{}</w:tr>",
                String::from_iter(cells.zip(&widths).zip(&table.headers).map(cell))
            )
        };
        self.body += &format!(
            r#"<w:tbl><w:tblPr><w:tblW w:w="{WIDTH_TWIPS}" w:type="dxa"/><w:tblBorders>{}{}</w:tblBorders><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{}</w:tblGrid>{}{}</w:tbl>"#,
            rule("top", 12),
            rule("bottom", 12),
            String::from_iter(
                widths
                    .iter()
                    .map(|width| format!(r#"<w:gridCol w:w="{width}"/>"#))
            ),
            row(&mut table.headers.iter().map(|header| header.0), true),
            String::from_iter(
                table
                    .rows
                    .iter()
                    .map(|cells| row(&mut cells.iter().map(String::as_str), false))
            ),
        );
        self.paragraph("Note", &table.note);
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        let relationships = |targets: Vec<(String, &str, String)>| {
            let each = targets.iter().map(|(id, kind, target)| {
                format!(r#"<Relationship Id="{id}" Type="{OFFICE}/{kind}" Target="{target}"/>"#)
            });
            format!(
                r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>"#,
                String::from_iter(each)
            )
        };
        let picture = |number| format!("media/image{number}.emf");
        let mut targets = vec![
            ("styles".to_owned(), "styles", "styles.xml".to_owned()),
            ("settings".into(), "settings", "settings.xml".into()),
        ];
        targets.extend(
            (1..=self.pictures.len())
                .map(|number| (format!("image{number}"), "image", picture(number))),
        );
        // Chinese paragraphs start two characters in.
        let styles = format!(
            include_str!("../../templates/draft/styles.xml"),
            indent = self.report.t("0", "420")
        );
        let parts = [
            (
                "[Content_Types].xml",
                include_str!("../../templates/draft/content-types.xml").to_owned(),
            ),
            (
                "_rels/.rels",
                relationships(vec![(
                    "main".into(),
                    "officeDocument",
                    "word/document.xml".into(),
                )]),
            ),
            (
                "word/document.xml",
                format!(
                    include_str!("../../templates/draft/document.xml"),
                    body = self.body
                ),
            ),
            ("word/_rels/document.xml.rels", relationships(targets)),
            ("word/styles.xml", styles),
            (
                "word/settings.xml",
                include_str!("../../templates/draft/settings.xml").to_owned(),
            ),
        ];
        // With a fixed time and system, the same results give the same bytes.
        let options = SimpleFileOptions::default()
            .last_modified_time(zip::DateTime::DEFAULT)
            .system(zip::System::Unix)
            .compression_level(Some(3));
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in parts {
            archive.start_file(name, options)?;
            write!(
                archive,
                "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}"
            )?;
        }
        for (bytes, number) in self.pictures.iter().zip(1..) {
            archive.start_file(format!("word/{}", picture(number)), options)?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}
