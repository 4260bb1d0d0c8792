//! The tables, the figures and the page: an analysis goes in, and bytes come out. Users' text stays
//! text in all of them.

pub mod classes;
mod deprecated;
mod drawing;
mod figures;
mod language;
mod numbers;
mod page;
mod report;
mod sheet;
mod table;
pub mod tables;
mod workbook;

#[allow(deprecated)]
pub use deprecated::{workbook, write_page};
pub use figures::figures;
pub use language::Language;
pub use redian_analysis::{LeftOut, Listed, Listing, Overview};
pub use report::Report;
pub use sheet::{BYTE_ORDER_MARK, unguard};
pub use table::Table;
