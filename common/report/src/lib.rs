//! The tables and the page that show ranked hotspots. Users' text stays text in all of them.

mod labels;
mod page;
mod sheet;
pub mod tables;

pub use labels::Language;
pub use page::{Overview, write_page};
pub use sheet::{BYTE_ORDER_MARK, unguard};
