//! The edits of `redian edit`. One definition serves the command, Python and the app.

use clap::Subcommand;
use serde::Deserialize;

#[derive(Subcommand, Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Change {
    /// Make one topic of several; the lowest number stays
    Merge {
        #[arg(required = true, num_args = 2.., value_name = "TOPIC")]
        topics: Vec<usize>,
    },
    /// Cut a topic by clustering its papers; the largest part keeps its number
    Split {
        topic: usize,
        /// How many parts
        #[arg(long, value_name = "N", default_value_t = 2)]
        into: usize,
    },
    /// Remove a topic; its papers go to dropped.csv
    Drop { topic: usize },
    /// Give a topic your own name; an empty one brings the automatic name back
    Rename {
        topic: usize,
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Take words out of the names, lists, bursts and networks
    HideWord {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Make a topic the main one of a paper
    Move {
        #[arg(allow_hyphen_values = true)]
        id: String,
        topic: usize,
    },
    /// Make a Chinese theme and one in the other language each other's counterpart
    Pair { topic: usize, counterpart: usize },
    /// Part a theme from its counterpart
    Unpair { topic: usize },
    /// Take back the last edit
    Undo,
}
