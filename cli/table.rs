//! The ranking as a table on standard output.

use std::io::{self, Write};

use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use redian_engine::{Choice, Error, Hotspot, Order, Outcome, RankBy, Ranking, Reason, Result};

use crate::progress::{printable, say};

/// A terminal shows this many hotspots and the background. A file or pipe gets them all.
const TERMINAL_ROWS: usize = 30;
const PIPE_COLUMNS: usize = 160;
const LEAST_NAME_COLUMNS: usize = 20;
const MOST_NAME_COLUMNS: usize = 64;
const HOTTEST: usize = 5;
const GAP: &str = "  ";

/// A column before the names.
struct Column {
    title: &'static str,
    width: usize,
    alignment: Alignment,
    cell: fn(&Hotspot) -> Option<String>,
}

impl Column {
    fn numbers(title: &'static str, width: usize, cell: fn(&Hotspot) -> Option<String>) -> Self {
        Self {
            title,
            width: width.max(title.len()),
            alignment: Alignment::Right,
            cell,
        }
    }

    fn words(title: &'static str, width: usize, cell: fn(&Hotspot) -> Option<String>) -> Self {
        Self {
            alignment: Alignment::Left,
            ..Self::numbers(title, width, cell)
        }
    }
}

/// Prints the ranking, and says where the RUN is. A terminal gets the hottest first, and a pipe the
/// order of `hotspots.csv`.
pub fn print(outcome: &Outcome) -> Result<()> {
    let (ranking, overview) = (&outcome.analysis.ranking, &outcome.analysis.overview);
    let terminal = Term::stdout();
    let by_heat = ranking.sorted(RankBy::Heat);
    let shows_heat = terminal.is_term() && outcome.analysis.display_order == RankBy::Heat;
    let (rows, columns) = if terminal.is_term() {
        (TERMINAL_ROWS, terminal.size().1.into())
    } else {
        (usize::MAX, PIPE_COLUMNS)
    };
    let table = match shows_heat {
        true => render(&by_heat, &heat_columns(ranking), rows, columns),
        false => render(
            &Vec::from_iter(&ranking.hotspots),
            &rank_columns(outcome),
            rows,
            columns,
        ),
    };
    io::stdout()
        .write_all(table.as_bytes())
        .map_err(Error::Output)?;
    if !shows_heat {
        say(&hottest(&by_heat));
    }
    if ranking.lacks_background() {
        say("\nNo topic is spread over all the papers: the background is probably one more theme.");
    }
    if let Some(counterparts) = &outcome.analysis.mapping.counterparts {
        say(&format!(
            "\nThe papers are in two languages, and each theme is measured within its own. Pairs in counterparts.csv: {}",
            counterparts.pairs.len()
        ));
    }
    if let Some(choice) = &ranking.choice {
        say(&explain(choice, outcome.analysis.training.topics));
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

fn hottest(by_heat: &[&Hotspot]) -> String {
    let themes = by_heat.iter().filter(|of| !of.background).take(HOTTEST);
    let line = |of: &&Hotspot| {
        let papers = if of.documents == 1 { "paper" } else { "papers" };
        let stage = of.stage.map_or(String::new(), |stage| format!(", {stage}"));
        format!(
            "\n  #{} {} ({} {papers}{stage})",
            of.topic,
            label(of),
            of.documents
        )
    };
    themes
        .map(line)
        .fold("\nThe hottest topics:".to_owned(), |text, line| {
            text + &line
        })
}

fn explain(choice: &Choice, topics: usize) -> String {
    if choice.is_by_graph() {
        return format!(
            "\nChose K={topics}: one topic for each cluster of similar papers, and the background. --detail or --topics sets another."
        );
    }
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

fn heat_columns(ranking: &Ranking) -> Vec<Column> {
    let mut columns = vec![
        Column::numbers("topic", 0, |of| Some(of.topic.to_string())),
        Column::numbers("heat", 0, |of| {
            of.heat_rank.map(|_| format!("{:.2}", of.heat))
        }),
        Column::numbers("jsd", 5, |of| Some(format!("{:.3}", of.jsd))),
        Column::numbers("papers", 0, |of| {
            (!of.background || of.documents > 0).then(|| of.documents.to_string())
        }),
    ];
    if ranking.no_trends.is_none() {
        columns.push(Column::words("stage", 8, |of| Some(of.stage?.to_string())));
    }
    columns
}

fn rank_columns(outcome: &Outcome) -> Vec<Column> {
    let (measure, measured) = measure(outcome.order);
    let mut columns = vec![
        Column::numbers("rank", 0, |of| Some(of.rank.to_string())),
        Column::numbers("topic", 0, |of| Some(of.topic.to_string())),
        Column::numbers(measure, 5, measured),
        match outcome.order {
            // In two languages, the order is that of the share within each.
            Order::Share => Column::numbers("share", 6, |of| {
                Some(format!("{:.1}%", 100.0 * of.own_share()))
            }),
            _ => Column::numbers("share", 6, |of| Some(format!("{:.1}%", 100.0 * of.share))),
        },
    ];
    if outcome.analysis.ranking.no_trends.is_none() {
        columns.push(match outcome.order {
            Order::Heat => Column::words("stage", 8, |of| Some(of.stage?.to_string())),
            _ => Column::words("trend", 7, |of| Some(of.growth?.trend.to_string())),
        });
    }
    columns
}

fn render(hotspots: &[&Hotspot], leading: &[Column], most_rows: usize, columns: usize) -> String {
    let is_shown = |(place, hotspot): &(usize, &Hotspot)| *place < most_rows || hotspot.background;
    let shown = hotspots.iter().copied().enumerate().filter(is_shown);
    let shown = Vec::from_iter(shown.map(|(_, hotspot)| hotspot));
    let figures = |text: &dyn Fn(&Column) -> String| -> String {
        let cell =
            |of: &Column| pad_str(&text(of), of.width, of.alignment, None).into_owned() + GAP;
        leading.iter().map(cell).collect()
    };
    let header = figures(&|column| column.title.to_owned());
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
        table += &line(
            figures(&|column| (column.cell)(hotspot).unwrap_or_default()),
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
        Order::Heat => ("heat", |of| Some(format!("{:.3}", of.heat))),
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
