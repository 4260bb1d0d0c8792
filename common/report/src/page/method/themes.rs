//! The sentences on the graph of papers, and on a model that was started from its clusters.

use redian_analysis::Clustering;
use redian_hotspots::{EmbeddingPrior, STABLE_IN_RESAMPLES};

use super::{Writer, mean};
use crate::language::{plural, say};
use crate::numbers::{fixed, grouped, plain};
use crate::page::references;

impl Writer<'_> {
    /// How the papers were clustered, whether to start the model or only to choose K.
    pub(super) fn clustering(&mut self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let Some(clustering) = &report.training.clustering else {
            return self.choice_by_graph();
        };
        let (tf_idf, neighbours) = (self.cite(references::TF_IDF), clustering.neighbours);
        let is_sample = clustering.papers < report.first_trained_documents();
        let papers = grouped(clustering.papers);
        let sample = match is_sample {
            true => say!(
                language,
                "In a random sample of {papers} documents, each",
                "随机抽取 {papers} 篇文献，"
            ),
            false => say!(language, "Each document", ""),
        };
        let graph = say!(
            language,
            "{sample} was linked to its {neighbours} most similar ones at most, by the cosine of their TF-IDF vectors {tf_idf}, with weights that fall with the rank.",
            "{sample}按 TF-IDF 向量{tf_idf}的余弦相似度，将每篇文献与最相似的至多 {neighbours} 篇相连，边的权重随名次递减。",
        );
        let embedded = clustering.encoder.as_ref().map(|name| {
            let source = match name.is_empty() {
                true => say!(language, "embeddings that we supplied", "自备的文本向量"),
                false => {
                    let work = self.cite(references::SENTENCE_BERT);
                    say!(language, "embeddings from the sentence encoder {name} {work}", "句向量模型 {name}{work}生成的向量")
                }
            };
            let tokens = plain(EmbeddingPrior::TOKENS);
            say!(
                language,
                "A second graph of the same total weight was added, made likewise from mean-centred {source}. In these documents' final topic weights, the nearness of the embedding to each cluster's mean counted as much as {tokens} words.",
                "再以{source}（去均值后）同样建图，按相等的总权重与前者叠加。计算这些文献最终的主题权重时，其向量与各簇均值的接近程度相当于 {tokens} 个词的作用。",
            )
        });
        let (leiden, themes) = (self.cite(references::LEIDEN), report.training.topics - 1);
        let themes = themes.saturating_sub(
            report
                .history
                .updates
                .iter()
                .map(|it| it.new_topics.len())
                .sum(),
        );
        let plural = plural(themes as u64);
        let clusters = match clustering.resolution {
            Some(resolution) => {
                let (consensus, resolution) =
                    (self.cite(references::CONSENSUS), fixed(resolution, 2));
                say!(
                    language,
                    "This graph was clustered by the Leiden algorithm {leiden} (modularity, resolution {resolution}), taking the consensus of repeated runs {consensus}; joining densely linked clusters and dissolving very small ones left {themes} cluster{plural}.",
                    "用 Leiden 算法{leiden}（模块度，分辨率 {resolution}）对该网络聚类，并取多次运行的共识{consensus}；合并联系紧密的簇、并入过小的簇后，得到 {themes} 个簇。",
                )
            }
            None => {
                let ward = self.cite(references::WARD);
                say!(
                    language,
                    "This graph was cut into small pieces by the Leiden algorithm {leiden}, which Ward's method {ward} joined into {themes} cluster{plural} by where random walks from them lead; the clusters were refined by k-means and by a vote over repeated runs.",
                    "用 Leiden 算法{leiden}将该网络切分为小块，再依据随机游走的去向以 Ward 法{ward}合并为 {themes} 个簇，并经 k 均值和多次运行的投票加以调整。",
                )
            }
        };
        let apart = (report.has_two_languages() && clustering.resolution.is_some()).then(|| {
            say!(
                language,
                "The Chinese documents and the others were clustered apart; the resolution is that of the larger group.",
                "中文文献与其他文献分别聚类，上述分辨率为其中较大一组所用。"
            )
        });
        let rest = is_sample.then(|| {
            say!(
                language,
                "The other documents went to the cluster with the nearest centroid.",
                "其余文献归入质心最近的簇。"
            )
        });
        let areas = report.by_topic.iter().filter_map(|of| of.area).max();
        let areas = areas.map(|areas| {
            say!(
                language,
                "Clustering the links between the clusters grouped them into {areas} areas.",
                "再对簇之间的联系聚类，将其归为 {areas} 个领域。",
            )
        });
        [Some(graph), embedded, Some(clusters), apart, rest, areas]
            .into_iter()
            .flatten()
            .collect()
    }

    fn choice_by_graph(&mut self) -> Vec<String> {
        if !(self.report.ranking.choice.as_ref()).is_some_and(|of| of.is_by_graph()) {
            return Vec::new();
        }
        let (tf_idf, leiden) = (self.cite(references::TF_IDF), self.cite(references::LEIDEN));
        vec![say!(
            self.report.language,
            "To choose the number of topics, each document was linked to its most similar ones by the cosine of their TF-IDF vectors {tf_idf}, and this graph was clustered by the Leiden algorithm {leiden}; K is the number of clusters, plus one for the background.",
            "为确定主题数，按 TF-IDF 向量{tf_idf}的余弦相似度将每篇文献与最相似的文献相连，用 Leiden 算法{leiden}对该网络聚类，取 K 为簇数加一（背景主题）。",
        )]
    }

    /// The sampler's start, and what differs from plain LDA's α. It ends without a full stop.
    pub(super) fn clustered_start(&self, clustering: &Clustering) -> String {
        let alpha = &self.report.training.priors.alpha;
        let (background, theme) = (fixed(alpha[0], 2), plain(alpha[1]));
        let [part, raise] = [clustering.background_prior, clustering.cluster_prior].map(plain);
        say!(
            self.report.language,
            "Each cluster had a topic, and one more was reserved as the background for generic words; a document started half in its cluster's topic and half in the background. While sampling, its prior for its own cluster was raised by {raise} times its length; its final topic weights were estimated without this term. The document-topic prior was α = {theme} for a theme and {background} for the background ({part} times the mean length)",
            "每个簇对应一个主题，另设一个背景主题容纳通用词；初始时每篇文献一半属于所在簇的主题，一半属于背景主题。采样期间，文献对所在簇的先验增加其长度的 {raise} 倍，最终的主题权重则不含此项。文献—主题先验对研究主题为 α = {theme}，对背景主题为 {background}（平均长度的 {part} 倍）",
        )
    }

    pub(super) fn resampling(&mut self) -> Vec<String> {
        let report = self.report;
        let scores = Vec::from_iter(
            report
                .by_topic
                .iter()
                .filter_map(|of| of.resample_stability),
        );
        let Some(clustering) = (report.training.clustering.as_ref()).filter(|_| !scores.is_empty())
        else {
            return Vec::new();
        };
        let (work, resamples) = (self.cite(references::RESAMPLING), clustering.resamples);
        let (plural, part) = (
            plural(resamples.into()),
            plain(100.0 * clustering.resample_share),
        );
        let weak = scores
            .iter()
            .filter(|&&score| score < STABLE_IN_RESAMPLES)
            .count();
        let (mean, themes) = (fixed(mean(&scores), 2), scores.len());
        // A theme that an edit or an update made has no score.
        let which = match themes + 1 < report.by_topic.len() {
            true => report.t(" that remain as they were first found", "保持初始划分的 "),
            false => "",
        };
        vec![say!(
            report.language,
            "To assess stability, the clustering was repeated on {resamples} random subset{plural} of {part}% of the graph's documents {work}; a cluster's mean Jaccard index with its best match was {mean}, and {weak} of the {themes} themes{which} fell below {STABLE_IN_RESAMPLES} and were marked as unstable.",
            "为检验稳定性，随机抽取网络中 {part}% 的文献重新聚类 {resamples} 次{work}，各簇与其最相近的簇的平均 Jaccard 系数为 {mean}；{which}{themes} 个主题中有 {weak} 个低于 {STABLE_IN_RESAMPLES}，标记为不稳定。",
        )]
    }

    /// How themes were named and counted, in place of how the background was found.
    pub(super) fn naming(&mut self) -> String {
        let work = self.cite(references::LIKELIHOOD_RATIO);
        say!(
            self.report.language,
            "A document was counted under its strongest topic other than the background. A theme is named by the terms whose document frequency sets its documents apart from the rest, by the log-likelihood ratio G² {work}, preferring whole terms and those that authors use as keywords or in titles.",
            "每篇文献计入背景主题以外权重最大的主题。按对数似然比 G²{work} 比较术语在该主题文献与其余文献中的文献频次，以差异最大者为主题命名，并优先选用完整术语及作者用于关键词或题名的词。",
        )
    }
}
