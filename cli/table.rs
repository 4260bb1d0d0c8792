//! The ranking as a table on standard output.

use std::io::{self, Write};

use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use redian_engine::{Choice, Error, Hotspot, Order, Outcome, Reason, Result};

use crate::progress::{printable, say};

/// A terminal shows this many hotspots and the background. A file or pipe gets them all.
const TERMINAL_ROWS: usize = 30;
const PIPE_COLUMNS: usize = 160;
const LEAST_NAME_COLUMNS: usize = 20;
const MOST_NAME_COLUMNS: usize = 64;
const GAP: &str = "  ";

/// Prints the ranking, and says where the RUN is.
pub fn print(outcome: &Outcome) -> Result<()> {
    let (ranking, overview) = (&outcome.analysis.ranking, &outcome.analysis.overview);
    let terminal = Term::stdout();
    let (rows, columns) = if terminal.is_term() {
        (TERMINAL_ROWS, terminal.size().1.into())
    } else {
        (usize::MAX, PIPE_COLUMNS)
    };
    let table = render(&ranking.hotspots, outcome.order, rows, columns);
    io::stdout()
        .write_all(table.as_bytes())
        .map_err(Error::Output)?;
    if ranking.lacks_background() {
        say("\nNo topic is spread over all the papers: the background is probably one more theme.");
    }
    if let Some(choice) = &ranking.choice {
        say(&explain(choice, ranking.hotspots.len()));
    }
    let dropped = match overview.dropped {
        0 => String::new(),
        dropped => format!(" ({dropped} more left out: see dropped.csv)"),
    };
    let report = outcome.folder.join("report.html");
    let topics = ranking.hotspots.len();
    say(&format!(
        "\n{topics} topics in {} documents{dropped}. Open {}",
        overview.documents,
        report.display()
    ));
    Ok(())
}

fn explain(choice: &Choice, topics: usize) -> String {
    let tried: Vec<_> = choice
        .candidates
        .iter()
        .map(|of| of.topics.to_string())
        .collect();
    if tried.len() == 1 {
        return format!(
            "\nTook K={topics}: the corpus is too small to compare it with another. --topics sets another."
        );
    }
    let why = match choice.reason {
        Reason::Lowest => "it has the lowest held-out perplexity".into(),
        Reason::NearLowest(lowest) => {
            format!(
                "it is the smallest whose held-out perplexity is as good as the lowest, at K={lowest}"
            )
        }
        Reason::Knee => {
            "held-out perplexity was still falling, and its curve bends most here".into()
        }
        Reason::Unscored => "too little text could be held out to score any".into(),
    };
    format!(
        "\nChose K={topics} among {}: {why}. --topics sets another.",
        tried.join(", ")
    )
}

fn render(hotspots: &[Hotspot], order: Order, most_rows: usize, columns: usize) -> String {
    let is_shown = |hotspot: &&Hotspot| hotspot.rank <= most_rows || hotspot.background;
    let shown: Vec<&Hotspot> = hotspots.iter().filter(is_shown).collect();
    let has_trends = hotspots.iter().any(|hotspot| hotspot.growth.is_some());
    let (measure, measured) = measure(order);
    let figures = |[rank, topic, measured, share, trend]: [&str; 5]| {
        let trend = if has_trends {
            format!("{trend:<7}{GAP}")
        } else {
            String::new()
        };
        format!(
            "{rank:>4}  {topic:>5}  {measured:>0$}  {share:>6}{GAP}{trend}",
            measure.len().max(5)
        )
    };
    let header = figures(["rank", "topic", measure, "share", "trend"]);
    let room = columns.saturating_sub(header.len()).max(LEAST_NAME_COLUMNS);
    let widest = shown
        .iter()
        .map(|hotspot| measure_text_width(&label(hotspot)))
        .max()
        .unwrap_or(0);
    let name_width = widest.clamp("name".len(), room.min(MOST_NAME_COLUMNS));

    let line = |figures: String, name: &str, words: &mut dyn Iterator<Item = &str>| {
        let name = if measure_text_width(name) > name_width {
            truncate_str(name, name_width, "...")
        } else {
            name.into()
        };
        let mut text = pad_str(&name, name_width, Alignment::Left, None).into_owned();
        for (place, word) in words.enumerate() {
            let longer = [
                text.as_str(),
                if place == 0 { GAP } else { ", " },
                &printable(word),
            ]
            .concat();
            if measure_text_width(&longer) > room {
                break;
            }
            text = longer;
        }
        format!("{figures}{}\n", text.trim_end())
    };

    let mut table = line(header, "name", &mut ["more words"].into_iter());
    let hidden = hotspots.len() - shown.len();
    for hotspot in shown {
        if hotspot.background && hidden > 0 {
            table += &format!("{:>4}  {hidden} more in hotspots.csv\n", "...");
        }
        let cells = [
            hotspot.rank.to_string(),
            hotspot.topic.to_string(),
            measured(hotspot).unwrap_or_default(),
            format!("{:.1}%", 100.0 * hotspot.share),
            hotspot
                .growth
                .map_or_else(String::new, |growth| growth.trend.to_string()),
        ];
        table += &line(
            figures(cells.each_ref().map(String::as_str)),
            &label(hotspot),
            &mut hotspot.words_beyond_name(),
        );
    }
    table
}

/// The column that stands beside the share: the one that gives the order.
fn measure(order: Order) -> (&'static str, fn(&Hotspot) -> Option<String>) {
    match order {
        Order::Growth => ("points/year", |of| {
            Some(format!("{:+.2}", 100.0 * of.growth?.slope))
        }),
        Order::Impact => ("impact", |of| {
            Some(format!("{:.3}", of.impact.or(of.download_impact)?))
        }),
        _ => ("jsd", |of| Some(format!("{:.3}", of.jsd))),
    }
}

fn label(hotspot: &Hotspot) -> String {
    let mark = match (hotspot.background, hotspot.tiny) {
        (true, _) => "(background) ",
        (_, true) => "(tiny) ",
        _ => "",
    };
    format!("{mark}{}", printable(&hotspot.name))
}
