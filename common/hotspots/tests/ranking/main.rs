//! Every figure of a ranking, against its definition worked out on dense matrices.

mod diagnostics;
mod example;
mod heat;
mod phrases;
mod scores;
mod time;
