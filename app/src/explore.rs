//! What the page shows of a RUN, as JSON. The analysis crate works it all out.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use redian_analysis::explorer::{Answer, Atlas, Papers, Query, Topics};
use redian_engine::{Analysis, Control, Edit, Hotspot, OpenRun, RankBy, RunView};
use redian_model::layout;
use redian_report::{Language, Report};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cache::Cache;
use crate::command;
use crate::home::Run;
use crate::problem::{Problem, Reply};

const NEAREST: usize = 8;
const MOST_LISTED: usize = 2000;
/// In place of a topic, for a paper that is not shown.
const NO_TOPIC: u16 = u16::MAX;

#[derive(Default)]
pub struct Explorer {
    topics: Cache<Topics>,
    papers: Cache<Papers>,
    atlas: Cache<Atlas>,
    page: Cache<String>,
}

#[derive(Deserialize)]
pub struct Search {
    query: Query,
    /// "typical", "newest" or "cited".
    order: String,
    /// How many papers to list.
    count: usize,
}

fn open(run: &Run) -> Reply<OpenRun<'_>> {
    Ok(OpenRun::new(&run.path, &Control::default())?)
}

fn trained(run: &Run) -> Reply<RunView> {
    Ok(RunView::of_model(&run.path.join(layout::MODEL))?)
}

impl Explorer {
    fn topics(&self, run: &Run) -> Reply<Arc<Topics>> {
        self.topics.get(run.version(), || {
            let open = open(run)?;
            Ok(Topics::new(
                open.view(None)?,
                &open.facts.analysis_settings()?,
            )?)
        })
    }

    fn papers(&self, run: &Run) -> Reply<Arc<Papers>> {
        self.papers
            .get(run.model_version(), || Ok(Papers::new(&trained(run)?)?))
    }

    fn atlas(&self, run: &Run) -> Reply<Arc<Atlas>> {
        self.atlas
            .get(run.model_version(), || Ok(Atlas::new(&trained(run)?)?))
    }

    pub fn summary(&self, run: &Run) -> Reply<Value> {
        let (version, topics, facts) = (run.version(), self.topics(run)?, open(run)?.facts);
        let hotspot = |it: &Hotspot| {
            let terms = Vec::from_iter(
                it.terms.iter().map(|term| &term.word).chain(
                    it.words
                        .iter()
                        .map(|word| &word.word)
                        .filter(|_| it.terms.is_empty()),
                ),
            );
            json!({ "topic": it.topic, "name": it.name, "documents": it.documents, "heat": it.heat, "stage": it.stage, "terms": terms, "weak": !it.flags().is_empty(),
                "chinese": it.in_language.as_ref().map(|own| own.is_chinese), "counterpart": topics.counterparts.as_ref().and_then(|all| all.of_topic(it.topic)) })
        };
        let edit = |edit: &Edit| match edit {
            Edit::Names { .. } => {
                json!({ "edit": edit, "command": command::line("report", &run.path, &["--names".into(), "names.csv".into()]) })
            }
            _ => {
                json!({ "edit": edit, "command": command::line("edit", &run.path, &edit.arguments()) })
            }
        };
        let (log, ranking) = (topics.view.log(), &topics.ranking);
        let mains = (0..topics.of_paper.len()).flat_map(|paper| {
            topics
                .main(paper)
                .map_or(NO_TOPIC, |topic| topic as u16)
                .to_le_bytes()
        });
        Ok(json!({
            "name": run.name,
            "folder": run.path.to_string_lossy(),
            "version": version,
            "model": run.model_version(),
            "documents": topics.view.model().document_count(),
            "years": Vec::from_iter(ranking.years.iter().map(|it| (it.year, it.documents))),
            "hotspots": Vec::from_iter(ranking.sorted(RankBy::Heat).into_iter().filter(|it| !it.background || it.documents > 0).map(hotspot)),
            "topics": BASE64_STANDARD.encode(Vec::from_iter(mains)),
            "edits": Vec::from_iter(log.edits.iter().map(edit)),
            "shown": log.show,
            "settings": facts.options.report,
            "files": run.files(),
        }))
    }

    /// Reads the RUN while the browser starts. A failure is met again when the page asks.
    pub fn prepare(&self, run: &Run) {
        let _ = self.topics(run);
    }

    /// Two little-endian floats for each paper.
    pub fn places(&self, run: &Run) -> Reply<Vec<u8>> {
        // The map takes longest, and would slow the hotspots and the papers if it began beside them.
        self.parts(run)?;
        Ok(self
            .atlas(run)?
            .places
            .as_flattened()
            .iter()
            .flat_map(|x| x.to_le_bytes())
            .collect())
    }

    pub fn labels(&self, run: &Run) -> Reply<Value> {
        let (atlas, topics) = (self.atlas(run)?, self.topics(run)?);
        let labels = Vec::from_iter(
            atlas
                .labels
                .iter()
                .filter(|label| !topics.view.hides(&label.word)),
        );
        Ok(json!({ "labels": labels, "suggestions": atlas.suggestions(&topics) }))
    }

    /// Fails if the RUN was replaced between the reading of its parts.
    fn parts(&self, run: &Run) -> Reply<(Arc<Papers>, Arc<Topics>)> {
        let (topics, papers) = (self.topics(run)?, self.papers(run)?);
        (papers.records.len() == topics.of_paper.len())
            .then_some((papers, topics))
            .ok_or_else(Problem::missing)
    }

    fn answer(&self, run: &Run, query: &Query, papers: &Papers, topics: &Topics) -> Reply<Answer> {
        let atlas = (!query.region.is_empty())
            .then(|| self.atlas(run))
            .transpose()?;
        Ok(query.answer(
            papers,
            topics,
            atlas.as_ref().map_or(&[], |atlas| &atlas.places),
        ))
    }

    pub fn search(&self, run: &Run, search: &Search) -> Reply<Value> {
        let (papers, topics) = self.parts(run)?;
        let mut answer = self.answer(run, &search.query, &papers, &topics)?;
        let mut bits = vec![0u8; papers.records.len().div_ceil(8)];
        answer
            .papers
            .iter()
            .for_each(|paper| bits[paper / 8] |= 1 << (paper % 8));
        answer.papers.sort_by_cached_key(|&paper| {
            let (record, weight) = (
                &papers.records[paper].0,
                topics.of_paper[paper][0].map_or(0, |it| it.1.to_bits()),
            );
            std::cmp::Reverse(match search.order.as_str() {
                "newest" => (record.year.map(i64::from), weight),
                "cited" => (record.citations.map(i64::from), weight),
                _ => (None, weight),
            })
        });
        let listed = answer
            .papers
            .iter()
            .take(search.count.min(MOST_LISTED))
            .map(|&paper| brief(&papers, &topics, paper));
        Ok(
            json!({ "count": answer.papers.len(), "chosen": BASE64_STANDARD.encode(bits), "papers": Vec::from_iter(listed), "counts": answer }),
        )
    }

    pub fn paper(&self, run: &Run, paper: usize, is_brief: bool) -> Reply<Value> {
        let (papers, topics) = self.parts(run)?;
        let (record, citation) = papers.records.get(paper).ok_or_else(Problem::missing)?;
        let mut json = brief(&papers, &topics, paper);
        if !is_brief {
            let atlas = Some(self.atlas(run)?)
                .filter(|it| it.places.len() == papers.records.len())
                .ok_or_else(Problem::missing)?;
            json["details"] = json!({
                "id": record.id,
                "text": ([&record.r#abstract, &record.text].map(String::as_str).join(" ")),
                "keywords": record.keywords,
                "doi": citation.doi,
                "topics": Vec::from_iter(topics.of_paper[paper].iter().flatten()),
                "marks": topics.marks(paper, &atlas.words(paper)),
                "nearest": Vec::from_iter(atlas.nearest(paper, &topics, NEAREST).into_iter().map(|other| brief(&papers, &topics, other))),
            });
        }
        Ok(json)
    }

    /// `report.html` as it would be for the papers that meet the query. It is drawn anew, since a
    /// RUN's own file may have come from anyone.
    pub fn page(&self, run: &Run, query: &Query, language: Language) -> Reply<Arc<String>> {
        self.page
            .get(format!("{} {language:?} {query:?}", run.version()), || {
                let open = open(run)?;
                let mut view = open.view(None)?;
                if *query != Query::default() {
                    let (papers, topics) = self.parts(run)?;
                    let chosen = self.answer(run, query, &papers, &topics)?.papers;
                    view.narrow(&|paper| chosen.binary_search(&paper).is_ok())?;
                }
                let (analysis, mut page) = (
                    Analysis::of(&view, &open.facts.analysis_settings()?)?,
                    Vec::new(),
                );
                let report = Report::of(&analysis, language)
                    .presented(open.facts.options.report.presentation()?);
                report
                    .write_page(&mut page)
                    .map_err(redian_engine::Error::Output)?;
                Ok(String::from_utf8_lossy(&page).into_owned())
            })
    }
}

fn brief(papers: &Papers, topics: &Topics, paper: usize) -> Value {
    const EXCERPT_CHARACTERS: usize = 120;
    let (record, citation) = &papers.records[paper];
    let excerpt = || {
        String::from_iter(
            record
                .r#abstract
                .chars()
                .chain(record.text.chars())
                .take(EXCERPT_CHARACTERS),
        )
    };
    json!({
        "paper": paper,
        "title": if record.title.is_empty() { excerpt() } else { record.title.clone() },
        "year": record.year,
        "citations": record.citations,
        "authors": citation.authors,
        "venue": citation.venue,
        "topic": topics.main(paper),
    })
}
