//! The tables, the figures and the page: an analysis goes in, and bytes come out. Users' text stays
//! text in all of them.

pub mod classes;
mod counterparts;
mod deprecated;
mod draft;
mod drawing;
mod excerpts;
mod figures;
mod language;
mod network_files;
mod numbers;
mod page;
mod pictures;
mod presentation;
mod report;
mod sheet;
mod table;
pub mod tables;
mod workbook;

#[allow(deprecated)]
pub use deprecated::{workbook, write_page};
pub use figures::{FigureFile, figure_files, figures};
pub use language::Language;
pub use pictures::Painter;
pub use presentation::{ColourBy, Presentation};
pub use redian_analysis::{LeftOut, Listed, Listing, Overview};
pub use report::Report;
pub use sheet::{BYTE_ORDER_MARK, unguard};
pub use table::Table;
