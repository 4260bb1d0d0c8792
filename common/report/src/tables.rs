//! The columns of each table. Long tables are a header and then any number of blocks of rows.

mod mapping;

use redian_hotspots::{Hotspot, ScoredWord};
use redian_lda::TopicModel;
use redian_model::{Choice, DocumentRow, layout};
use redian_text::VocabularyEntry;
use redian_types::Dropped;

use crate::table::Cell;
use crate::{Listed, Report, Table};

#[deprecated(note = "use the header of `listed`, which has more columns")]
pub const DOCUMENTS_HEADER: &[u8] =
    b"id,title,year,topic,weight,topic_2,weight_2,topic_3,weight_3\n";

/// The tables of results that the data allow.
pub fn results<'a>(report: &'a Report) -> Vec<Table<'a>> {
    let (choice, is_dated) = (&report.ranking.choice, !report.ranking.years.is_empty());
    let tables = [
        Some(hotspots(&report.ranking.hotspots)),
        Some(topic_words(report)),
        report.training.by_sentence.then(|| phrases(report)),
        is_dated.then(|| trends(report)),
        (!report.ranking.periods.is_empty()).then(|| periods(report)),
        report.has_curves().then(|| bursts(report)),
        (choice.as_ref()).map(|choice| choice_of_k(choice, report.training.topics)),
    ];
    tables
        .into_iter()
        .flatten()
        .chain(mapping::all(report))
        .collect()
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join("; ")
}

fn hotspots(all: &[Hotspot]) -> Table<'_> {
    let growth = move |row: usize| all[row].growth.as_ref();
    let own = move |row: usize| all[row].in_language.as_ref();
    Table::new(layout::HOTSPOTS, all.len())
        .column("rank", |row| all[row].rank)
        .column("topic", |row| all[row].topic)
        .column("name", |row| &all[row].name)
        .column("background", |row| all[row].background)
        .column("jsd", |row| all[row].jsd)
        .column("share", |row| all[row].share)
        .column("words", |row| {
            joined(all[row].words.iter().map(|scored| &scored.word))
        })
        .column("documents", |row| all[row].documents)
        .column("coherence", |row| all[row].coherence)
        .column("flags", |row| joined(all[row].flags()))
        .optional("growth", move |row| Some(Cell::Small(growth(row)?.slope)))
        .optional("growth_low", move |row| Some(Cell::Small(growth(row)?.low)))
        .optional("growth_high", move |row| {
            Some(Cell::Small(growth(row)?.high))
        })
        .optional("growth_p", move |row| Some(Cell::Small(growth(row)?.p)))
        .optional("trend", move |row| Some(growth(row)?.trend.to_string()))
        .optional("impact", |row| all[row].impact)
        .optional("download_impact", |row| all[row].download_impact)
        .optional("stability", |row| all[row].stability)
        .optional("near_duplicate_of", |row| all[row].near_duplicate_of)
        .column("phrases", |row| joined(&all[row].phrases))
        .column("heat", |row| all[row].heat)
        .column("heat_rank", |row| all[row].heat_rank)
        .column("recent_share", |row| all[row].recent_share)
        .optional("stage", |row| Some(all[row].stage?.to_string()))
        .optional("area", |row| all[row].area)
        .optional("resample_stability", |row| all[row].resample_stability)
        .optional("terms", |row| {
            let terms = &all[row].terms;
            (!terms.is_empty()).then(|| joined(terms.iter().map(|term| &term.word)))
        })
        .optional("language", move |row| {
            Some(if own(row)?.is_chinese { "zh" } else { "other" }.to_owned())
        })
        .optional("language_share", move |row| Some(own(row)?.share))
        .optional("first_year", move |row| own(row)?.first_year)
}

fn topic_words<'a>(report: &'a Report) -> Table<'a> {
    let lengths = (report.by_topic.iter()).map(|hotspot| hotspot.words.len());
    let places = lengths.max().unwrap_or(0);
    let hotspot = move |row: usize| -> &'a Hotspot { report.by_topic[row / places] };
    let scored = move |row| -> Option<&'a ScoredWord> { hotspot(row).words.get(row % places) };
    let probable = move |row| -> Option<&'a ScoredWord> { hotspot(row).probable.get(row % places) };
    Table::new(layout::TOPIC_WORDS, report.topics() * places)
        .column("topic", move |row| hotspot(row).topic)
        .column("name", move |row| &hotspot(row).name)
        .column("place", move |row| row % places + 1)
        .column("word", move |row| Some(&scored(row)?.word))
        .column("score", move |row| Some(scored(row)?.score))
        .column("probable_word", move |row| Some(&probable(row)?.word))
        .column("probability", move |row| Some(probable(row)?.score))
}

fn phrases<'a>(report: &'a Report) -> Table<'a> {
    let of_topic = |hotspot: &&'a Hotspot| {
        let hotspot = *hotspot;
        (0..hotspot.pairs.len()).map(move |place| (hotspot, place))
    };
    let rows = report.by_topic.iter().flat_map(of_topic).collect();
    Table::of::<(&Hotspot, usize)>(
        layout::PHRASES,
        rows,
        &[
            ("topic", |(of, _)| of.topic.into()),
            ("name", |(of, _)| (&of.name).into()),
            ("place", |(_, place)| (place + 1).into()),
            ("phrase", |(of, place)| of.pairs[place].text().into()),
            ("first", |(of, place)| (&of.pairs[place].words[0]).into()),
            ("second", |(of, place)| (&of.pairs[place].words[1]).into()),
            ("segments", |(of, place)| of.pairs[place].segments.into()),
            ("expected", |(of, place)| of.pairs[place].expected.into()),
            ("score", |(of, place)| of.pairs[place].score.into()),
        ],
    )
}

fn trends<'a>(report: &'a Report) -> Table<'a> {
    let years = &report.ranking.years;
    let hotspot = move |row: usize| -> &'a Hotspot { report.by_topic[row / years.len()] };
    let year = move |row: usize| &years[row % years.len()];
    let in_year = move |row: usize| &hotspot(row).course[row % years.len()];
    Table::new(layout::TRENDS, report.topics() * years.len())
        .column("topic", move |row| hotspot(row).topic)
        .column("year", move |row| year(row).year)
        .column("share", move |row| in_year(row).share)
        .column("documents", move |row| in_year(row).documents)
        .column("rank", move |row| in_year(row).rank)
        .column("name", move |row| &hotspot(row).name)
        .column("year_documents", move |row| year(row).documents)
        .column("year_flags", move |row| {
            let flags = [
                year(row).thin.then_some("thin"),
                year(row).partial.then_some("partial"),
            ];
            joined(flags.into_iter().flatten())
        })
        .column("heat_rank", move |row| {
            hotspot(row).yearly_heat_ranks[row % years.len()]
        })
        .optional("language_share", move |row| {
            hotspot(row).in_language.as_ref()?.yearly_shares[row % years.len()]
        })
        .optional("language_documents", move |row| {
            Some(report.ranking.literature_of(hotspot(row))?.years[row % years.len()].documents)
        })
}

fn periods<'a>(report: &'a Report) -> Table<'a> {
    let periods = &report.ranking.periods;
    let hotspot = move |row: usize| -> &'a Hotspot { report.by_topic[row / periods.len()] };
    let period = move |row: usize| &periods[row % periods.len()];
    let in_period = move |row: usize| &hotspot(row).periods[row % periods.len()];
    Table::new(layout::PERIODS, report.topics() * periods.len())
        .column("topic", move |row| hotspot(row).topic)
        .column("start", move |row| period(row).start)
        .column("end", move |row| period(row).end)
        .column("share", move |row| in_period(row).share)
        .column("documents", move |row| in_period(row).documents)
        .column("heat_rank", move |row| in_period(row).heat_rank)
        .column("name", move |row| &hotspot(row).name)
        .column("period_documents", move |row| period(row).documents)
        .optional("language_share", move |row| {
            hotspot(row).in_language.as_ref()?.period_shares[row % periods.len()]
        })
}

fn bursts<'a>(report: &'a Report) -> Table<'a> {
    let all = report.ranking.bursts.as_slice();
    Table::new(layout::BURSTS, all.len())
        .column("term", |row| &all[row].term)
        .column("start", |row| all[row].start)
        .column("end", |row| all[row].end)
        .column("strength", |row| all[row].strength)
        .column("documents", |row| all[row].documents)
        .column("topic", |row| all[row].topic)
        .column("name", |row| &report.hotspot(all[row].topic).name)
        .column("weak", |row| report.ranking.is_weak(&all[row]))
        .column("kind", |row| {
            match report.ranking.ordinary_words.contains(&all[row].term) {
                true => "word".to_owned(),
                false => "term".to_owned(),
            }
        })
}

fn choice_of_k(choice: &Choice, chosen: usize) -> Table<'_> {
    let all = choice.candidates.as_slice();
    Table::new(layout::CHOICE_OF_K, all.len())
        .column("topics", |row| all[row].topics)
        .column("perplexity", |row| all[row].perplexity)
        .column("error", |row| all[row].perplexity.and(Some(all[row].error)))
        .column("coherence", |row| all[row].coherence)
        .column("diversity", |row| all[row].diversity)
        .column("chosen", move |row| all[row].topics == chosen)
        .column("chosen_by", |_| match choice.is_by_graph() {
            true => "themes".to_owned(),
            false => "perplexity".to_owned(),
        })
}

pub fn listed(all: &[Listed]) -> Table<'_> {
    strongest_topics(all)
        .column("background", |row| all[row].background)
        .column("known", |row| all[row].known)
}

fn strongest_topics(all: &[Listed]) -> Table<'_> {
    let table = Table::new(layout::DOCUMENTS, all.len())
        .column("id", |row| &all[row].id)
        .column("title", |row| &all[row].title)
        .column("year", |row| all[row].year);
    let names = [
        ("topic", "weight"),
        ("topic_2", "weight_2"),
        ("topic_3", "weight_3"),
    ];
    (0..).zip(names).fold(table, |table, (place, names)| {
        let strongest = move |row: usize| -> Option<(usize, f64)> { all[row].topics[place] };
        table
            .column(names.0, move |row| Some(strongest(row)?.0))
            .column(names.1, move |row| Some(strongest(row)?.1))
    })
}

/// Rows of CSV. Each document comes with whether the model knows a word of it. If not, its topics
/// stay empty.
#[deprecated(note = "use `listed`, which has more columns")]
pub fn documents<'a>(
    model: &TopicModel,
    rows: impl Iterator<Item = (&'a DocumentRow, bool)>,
) -> Vec<u8> {
    let document = |(row, is_known): (&DocumentRow, bool)| {
        let mut document = Listed::new(model, row);
        if !is_known {
            document.topics = [None; 3];
        }
        document
    };
    strongest_topics(&Vec::from_iter(rows.map(document))).csv_rows()
}

pub fn dropped(all: &[Dropped]) -> Table<'_> {
    Table::new(layout::DROPPED, all.len())
        .column("id", |row| &all[row].id)
        .column("source", |row| &all[row].source)
        .column("reason", |row| &all[row].reason)
}

pub fn vocabulary(all: &[VocabularyEntry]) -> Table<'_> {
    Table::new(layout::VOCABULARY, all.len())
        .column("word", |row| &all[row].word)
        .column("count", |row| all[row].count)
        .column("documents", |row| all[row].documents)
        .column("origin", |row| all[row].origin.to_string())
        .column("cut", |row| all[row].cut.map(|cut| cut.to_string()))
        .column("forms", |row| all[row].forms.join("; "))
}

/// Papers for the user to judge: each one's topic, that topic's name, its id, its title and its abstract.
pub fn to_check(all: &[(usize, [String; 4])]) -> Table<'_> {
    let table = Table::new("", all.len()).column("topic", |row| all[row].0);
    let texts = ["name", "id", "title", "abstract"].into_iter().enumerate();
    let table = texts.fold(table, |table, (place, name)| {
        table.column(name, move |row| &all[row].1[place])
    });
    table.column("fits", |_| Cell::Empty)
}
