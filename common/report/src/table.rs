//! A table whose cells are made as they are asked for, so that CSV and the workbook agree.

use std::borrow::Cow;
use std::sync::Arc;

use crate::sheet::Sheet;

pub(crate) enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Truth(bool),
    Whole(i64),
    /// Six decimals.
    Decimal(f64),
    /// Six digits, however small it is.
    Small(f64),
}

impl<'a> Cell<'a> {
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text,
            Self::Truth(truth) => truth.to_string().into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Decimal(number) => format!("{number:.6}").into(),
            Self::Small(number) => format!("{number:.5e}").into(),
        }
    }
}

macro_rules! cell_from {
    ($($from:ty => |$value:ident| $cell:expr,)*) => {$(
        impl<'a> From<$from> for Cell<'a> {
            fn from($value: $from) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    &'a String => |text| Cell::Text(text.into()),
    &'static str => |text| Cell::Text(text.into()),
    String => |text| Cell::Text(text.into()),
    bool => |truth| Cell::Truth(truth),
    i32 => |number| Cell::Whole(number.into()),
    u64 => |number| Cell::Whole(number as i64),
    usize => |number| Cell::Whole(number as i64),
    f64 => |number| Cell::Decimal(number),
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

pub(crate) type CellOf<'a, R> = fn(R) -> Cell<'a>;

pub(crate) struct Column<'a> {
    pub name: &'static str,
    pub cell: Box<dyn Fn(usize) -> Cell<'a> + Sync + 'a>,
}

pub struct Table<'a> {
    /// Its name in a RUN.
    pub file: &'static str,
    pub(crate) rows: usize,
    pub(crate) columns: Vec<Column<'a>>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(file: &'static str, rows: usize) -> Self {
        Self {
            file,
            rows,
            columns: Vec::new(),
        }
    }

    pub(crate) fn column<C: Into<Cell<'a>>>(
        mut self,
        name: &'static str,
        cell: impl Fn(usize) -> C + Sync + 'a,
    ) -> Self {
        let cell = Box::new(move |row| cell(row).into());
        self.columns.push(Column { name, cell });
        self
    }

    /// A table with a row for each of `rows`, and these columns.
    pub(crate) fn of<R: Copy + Send + Sync + 'a>(
        file: &'static str,
        rows: Vec<R>,
        columns: &[(&'static str, CellOf<'a, R>)],
    ) -> Self {
        let (table, rows) = (Self::new(file, rows.len()), Arc::new(rows));
        columns.iter().fold(table, |table, &(name, cell)| {
            let rows = Arc::clone(&rows);
            table.column(name, move |row| cell(rows[row]))
        })
    }

    /// A column that is left out if no row has a value.
    pub(crate) fn optional<C: Into<Cell<'a>>>(
        self,
        name: &'static str,
        cell: impl Fn(usize) -> Option<C> + Sync + 'a,
    ) -> Self {
        if (0..self.rows).any(|row| cell(row).is_some()) {
            self.column(name, cell)
        } else {
            self
        }
    }

    pub fn csv_header(&self) -> Vec<u8> {
        let mut sheet = Sheet::new();
        sheet.row(self.columns.iter().map(|column| column.name));
        sheet.into_bytes()
    }

    pub fn csv_rows(&self) -> Vec<u8> {
        let mut sheet = Sheet::new();
        for row in 0..self.rows {
            let cells = self.columns.iter().map(|column| (column.cell)(row));
            sheet.row(cells.map(Cell::into_text));
        }
        sheet.into_bytes()
    }
}
