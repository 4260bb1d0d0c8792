//! The counts, networks, evolution, comparisons and map, as far as the records allowed them.

use redian_bibliometrics::{Kind, MOST_NODES};

use super::Writer;
use crate::excerpts::{field_name, kind_names};
use crate::figures::{PAPER_MAP, STRATEGIC_DIAGRAM};
use crate::language::say;
use crate::numbers::span;
use crate::page::references;

impl Writer<'_> {
    pub(super) fn networks(&mut self) -> Vec<String> {
        let (report, language, found) = (
            self.report,
            self.report.language,
            &self.report.mapping.bibliometrics,
        );
        let list = |kinds: &mut dyn Iterator<Item = Kind>| {
            language.list(kinds.map(|kind| kind_names(report, kind)[1].to_lowercase()))
        };
        let (counted, linked) = (
            list(&mut found.tables.iter().map(|it| it.kind)),
            list(&mut found.networks.iter().map(|it| it.kind)),
        );
        let mut sentences = Vec::from_iter((!counted.is_empty()).then(|| {
            say!(language, "We counted {counted}, each once for a paper, after joining the spellings of one name.", "在合并同一名称的不同写法后统计{counted}，每项在一篇文献中只计一次。")
        }));
        if !linked.is_empty() {
            let (vos, leiden) = (self.cite(references::VOS), self.cite(references::LEIDEN));
            sentences.push(say!(
                language,
                "Networks of {linked} linked up to {MOST_NODES} of the commonest by the papers that they share. Links were normalised by association strength and laid out by a variant of the VOS technique {vos}, and clustered by the Leiden algorithm {leiden} on modularity; betweenness was worked out without weights.",
                "对{linked}各取频次最高的至多 {MOST_NODES} 项，按共同出现的文献数构建网络；连线以关联强度标准化，用 VOS 方法{vos}的变体布局，以 Leiden 算法{leiden}按模块度聚类，中介中心性按无权网络计算。",
            ));
        }
        if (STRATEGIC_DIAGRAM.applies)(report) {
            let work = self.cite(references::STRATEGIC_DIAGRAM);
            sentences.push(say!(
                language,
                "The clusters of keywords were placed by Callon's centrality and density {work}.",
                "按 Callon 中心度和密度{work}绘制关键词聚类的战略坐标图。"
            ));
        }
        if !found.reference_bursts.is_empty() {
            let work = self.cite(references::BURSTS);
            sentences.push(say!(
                language,
                "Bursts of cited references were sought with Kleinberg's model {work}.",
                "以 Kleinberg 模型{work}检测参考文献的突现。"
            ));
        }
        sentences
    }

    pub(super) fn evolution(&mut self) -> Vec<String> {
        let (Some(evolution), language) = (&self.report.mapping.evolution, self.report.language)
        else {
            return Vec::new();
        };
        let (periods, leiden) = (
            language.list(evolution.periods.iter().map(|it| span(it.start, it.end))),
            self.cite(references::LEIDEN),
        );
        vec![say!(
            language,
            "To trace the themes' evolution, the papers of each period ({periods}) were clustered apart by the Leiden algorithm {leiden}, and themes of neighbouring periods were linked by the cosine of their words' weights.",
            "为考察主题演化，用 Leiden 算法{leiden}对各时期（{periods}）的文献分别聚类，并按词权重的余弦相似度连接相邻时期的主题。",
        )]
    }

    pub(super) fn groups(&mut self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let fields = language.list(
            report
                .mapping
                .comparisons
                .iter()
                .map(|it| field_name(report, it.field).to_lowercase()),
        );
        if fields.is_empty() {
            return Vec::new();
        }
        let correction = self.cite(references::FALSE_DISCOVERIES);
        vec![say!(
            language,
            "Topics' shares were compared by {fields}: each group's mean weight was tested against that of all grouped papers by a t test, with the larger of the group's and the overall variance, at 0.05 after the Benjamini-Hochberg correction {correction} over topics and groups.",
            "按{fields}比较主题占比：以 t 检验比较各组与全部分组文献的平均权重（方差取组内方差与总体方差中的较大者），对全部主题和组作 Benjamini-Hochberg 校正{correction}后在 0.05 水平上判断。",
        )]
    }

    pub(super) fn map(&mut self) -> Vec<String> {
        if !(PAPER_MAP.applies)(self.report) {
            return Vec::new();
        }
        let work = self.cite(references::UMAP);
        vec![say!(
            self.report.language,
            "The map of the papers lays out their nearest neighbours by TF-IDF in the manner of UMAP {work}, with less weight on links between topics.",
            "文献地图依据 TF-IDF 近邻关系，仿照 UMAP{work} 布局，并降低了跨主题连线的权重。"
        )]
    }
}
