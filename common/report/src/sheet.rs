//! CSV that a spreadsheet opens rightly, and does not run.

use std::borrow::Cow;

/// Starts a CSV file, so that Excel takes it for UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Rows of CSV, gathered in memory so that threads can each make some.
pub struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    pub fn new() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }

    /// Every row must have as many cells as the first.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        for cell in cells {
            self.0
                .write_field(guard(cell.as_ref()).as_bytes())
                .expect("writing to memory cannot fail");
        }
        self.0
            .write_record(None::<&[u8]>)
            .expect("rows are of one width");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }
}

pub fn is_formula(cell: &str) -> bool {
    let is_negative_number = || {
        cell.strip_prefix('-').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_digit()) && rest.parse::<f64>().is_ok()
        })
    };
    // Excel in Chinese and Japanese takes the wide signs for the narrow ones.
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    cell.starts_with(['\t', '\r'])
        || (cell.trim_start().starts_with(signs) && !is_negative_number())
}

fn guard(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// A cell's text without the apostrophe that kept it from running as a formula.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_nothing_else_is() {
        for formula in [
            "=1+1", "+1", "-1+1", "-inf", "@SUM(A1)", " =A1", "\tx", "＝1",
        ] {
            assert_eq!(guard(formula), format!("'{formula}"));
            assert_eq!(unguard(&guard(formula)), formula);
        }
        for plain in ["-0.25", "a=b", "'tis", "热点", ""] {
            assert_eq!(guard(plain), plain);
            assert_eq!(unguard(plain), plain);
        }
    }
}
