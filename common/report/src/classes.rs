//! What a classifier says: its predictions as CSV, and its confusion matrix as a figure.

use std::io::{self, Write};

use askama::Template;

use crate::sheet::Sheet;

pub const PREDICTIONS_HEADER: &[u8] = b"id,label,score\n";

const FONT: usize = 12;
const MARGIN: usize = 12;
/// In widths of a Latin letter. A longer label is cut short.
const LONGEST_LABEL: usize = 36;

/// Rows of an id with its label and score, which stay empty if there are none.
pub fn predictions<'a>(rows: impl Iterator<Item = (&'a str, Option<(&'a str, f64)>)>) -> Vec<u8> {
    let mut sheet = Sheet::new();
    for (id, reason_text) in rows {
        match reason_text {
            Some((label, score)) => sheet.row([id, label, &format!("{score:.4}")]),
            None => sheet.row([id, "", ""]),
        }
    }
    sheet.into_bytes()
}

/// True classes by predicted ones. A row and a column of the same name are the same class.
pub struct Matrix {
    pub rows: Vec<(String, Vec<u64>)>,
    pub columns: Vec<String>,
}

#[derive(Template)]
#[template(path = "confusion.svg", escape = "html")]
struct Figure {
    width: usize,
    height: usize,
    /// Where the grid starts and ends, and the size of a cell.
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
    side: usize,
    rows: Vec<String>,
    columns: Vec<String>,
    cells: Vec<Cell>,
    /// Of the rows, of the columns and of the scale.
    titles: [&'static str; 3],
}

struct Cell {
    x: usize,
    y: usize,
    count: u64,
    share: f64,
}

/// Draws the matrix as SVG, with each cell shaded by its share of the row.
pub fn write_confusion(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let rows: Vec<String> = matrix.rows.iter().map(|(name, _)| label(name)).collect();
    let columns: Vec<String> = matrix.columns.iter().map(|name| label(name)).collect();
    let widest = |labels: &[String]| {
        let letters = labels.iter().map(|label| label.chars().map(letters).sum());
        letters.max().unwrap_or(0_usize) * FONT * 3 / 5
    };
    let counts = matrix.rows.iter().flat_map(|(_, counts)| counts);
    let digits = counts.max().unwrap_or(&0).to_string().len();
    let side = (digits * FONT * 3 / 5 + 8).max((240 / columns.len().max(1)).clamp(30, 80));
    // Column labels lean by 45 degrees.
    let lean = widest(&columns) * 5 / 7;
    let left = 2 * MARGIN + FONT + widest(&rows).max(lean) + 8;
    let top = MARGIN;
    let (right, bottom) = (left + side * columns.len(), top + side * rows.len());

    let mut cells = Vec::new();
    for (row, (_, counts)) in matrix.rows.iter().enumerate() {
        let total: u64 = counts.iter().sum();
        let filled = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        cells.extend(filled.map(|(column, &count)| Cell {
            x: left + side * column,
            y: top + side * row,
            count,
            share: count as f64 / total as f64,
        }));
    }
    let is_chinese = |label: &&String| label.contains(redian_types::is_han);
    let titles = if 2 * rows.iter().filter(is_chinese).count() > rows.len() {
        ["真实类别", "预测类别", "占该行的比例"]
    } else {
        ["True class", "Predicted class", "Share of the row"]
    };
    let figure = Figure {
        width: right + 84,
        height: bottom + lean + 2 * (FONT + MARGIN) + 8,
        left,
        top,
        right,
        bottom,
        side,
        rows,
        columns,
        cells,
        titles,
    };
    figure.write_into(out)
}

fn letters(c: char) -> usize {
    if c < '\u{1100}' { 1 } else { 2 }
}

/// Short enough, and without the characters that XML forbids.
fn label(name: &str) -> String {
    let is_allowed = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let (mut shown, mut width) = (String::new(), 0);
    for c in name.chars().filter(is_allowed) {
        width += letters(c);
        if width > LONGEST_LABEL {
            return shown + "…";
        }
        shown.push(c);
    }
    shown
}
