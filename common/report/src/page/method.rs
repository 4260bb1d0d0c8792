//! How this run was made, as a paper would say it. It mentions only the steps that were done.

mod corpus;
mod history;
mod mapping;
mod themes;

use redian_analysis::Embeddings;
use redian_hotspots::{RankBy, TINY_DOCUMENTS};
use redian_lda::LONGEST_SEGMENT;
use redian_model::{Embedded, VectorSource};

use super::choice;
use super::references::{self, Work};
use crate::Report;
use crate::language::say;
use crate::numbers::{fixed, plain, span};

pub use history::update;

pub struct Method {
    pub paragraphs: Vec<String>,
    /// In the order in which they are cited.
    pub references: Vec<&'static str>,
}

struct Writer<'a> {
    report: &'a Report<'a>,
    references: Vec<&'static str>,
}

pub fn describe(report: &Report) -> Method {
    let mut writer = Writer {
        report,
        references: Vec::new(),
    };
    let paragraphs = [
        [
            writer.search(),
            writer.corpus(),
            writer.selection(),
            writer.words(),
        ]
        .concat(),
        [
            writer.clustering(),
            writer.given_themes(),
            writer.model(),
            writer.evaluation(),
            writer.resampling(),
        ]
        .concat(),
        [
            writer.ranking(),
            writer.phrases(),
            writer.trends(),
            crate::counterparts::method(report),
        ]
        .concat(),
        [writer.updates(), writer.edits(), writer.check()].concat(),
        [
            writer.networks(),
            writer.evolution(),
            writer.groups(),
            writer.map(),
        ]
        .concat(),
    ];
    Method {
        paragraphs: paragraphs
            .into_iter()
            .filter(|it| !it.is_empty())
            .map(|it| report.language.paragraph(it))
            .collect(),
        references: writer.references,
    }
}

impl Writer<'_> {
    fn cite(&mut self, [english, chinese]: Work) -> String {
        let work = self.report.t(english, chinese);
        let place = self.references.iter().position(|&cited| cited == work);
        let place = place.unwrap_or_else(|| {
            self.references.push(work);
            self.references.len() - 1
        });
        format!("[{}]", place + 1)
    }

    fn model(&mut self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let (training, priors) = (&report.training, &report.training.priors);
        if let Some(embedded) = &training.embeddings {
            return self.embedded_model(embedded);
        }
        let lda = self.cite(references::LDA);
        let (name, segments) = match training.by_sentence {
            false => (
                say!(
                    language,
                    "latent Dirichlet allocation {lda}",
                    "潜在狄利克雷分配（LDA）模型{lda}"
                ),
                None,
            ),
            true => {
                let work = self.cite(references::SENTENCE_LDA);
                let name = say!(
                    language,
                    "a variant of latent Dirichlet allocation {lda}, sentence LDA {work},",
                    "潜在狄利克雷分配（LDA）{lda}的句子级变体 senLDA{work}",
                );
                let segments = say!(
                    language,
                    "In this model all the words of a segment share one topic, and a document's topic weights count its segments. A segment was a sentence, a title or a list of keywords, cut evenly if it had more than {LONGEST_SEGMENT} words.",
                    "该模型中同一片段的词共享一个主题，文献的主题权重按片段计算；片段为一个句子、题名或一组关键词，超过 {LONGEST_SEGMENT} 个词的均分为多段。",
                );
                (name, Some(segments))
            }
        };
        let gibbs = self.cite(references::GIBBS);
        let (topics, sweeps, seed) = (report.training.topics, training.sweeps, training.seed);
        let until = match training.until_converged {
            true => report.t("until the fit had settled, ", "至模型趋于稳定，"),
            false => "",
        };
        let warm_up = match training.clustering {
            None => report.t(" including a warm-up", "含预热"),
            Some(_) => "",
        };
        let fit = say!(
            language,
            "We fitted {name} with K = {topics} topics by a parallel approximation to collapsed Gibbs sampling {gibbs}, which updates the word-topic counts after each sweep ({until}{sweeps} sweeps{warm_up}; random seed {seed}).",
            "采用{name}，主题数 K = {topics}，以折叠吉布斯采样{gibbs}的并行近似算法估计，每轮结束后更新词—主题计数（迭代{until}{warm_up}共 {sweeps} 轮，随机种子为 {seed}）。",
        );
        let total: f64 = priors.alpha.iter().sum();
        let alpha = if let Some(clustering) = &training.clustering {
            self.clustered_start(clustering)
        } else if priors.learned_alpha {
            let (minka, total) = (self.cite(references::FIXED_POINT), fixed(total, 2));
            say!(
                language,
                "An asymmetric document-topic prior α was learned by fixed-point iteration {minka} (Σα = {total})",
                "文献—主题先验 α 为非对称先验，由不动点迭代{minka}学得（Σα = {total}）",
            )
        } else {
            let each = plain(total / topics as f64);
            say!(
                language,
                "The document-topic prior was fixed at α = {each}",
                "文献—主题先验固定为 α = {each}"
            )
        };
        let (beta, how) = match priors.learned_beta {
            true => (plain(priors.beta), report.t("learned as", "学得为")),
            false => (plain(priors.beta), report.t("fixed at", "固定为")),
        };
        let priors = say!(
            language,
            "{alpha}, and the topic-word prior was {how} β = {beta}.",
            "{alpha}，主题—词先验{how} β = {beta}。",
        );
        [fit].into_iter().chain(segments).chain([priors]).collect()
    }

    fn embedded_model(&mut self, embedded: &Embeddings) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let (etm, dimensions) = (self.cite(references::ETM), embedded.dimensions);
        let (topics, epochs) = (report.training.topics, report.training.sweeps);
        let seed = report.training.seed;
        let fit = say!(
            language,
            "We fitted an embedded topic model {etm} with K = {topics} topics by amortised variational inference ({epochs} epochs; random seed {seed}), with each word's log frequency appended to its vector. For a document of under 100 tokens, the divergence from the logistic-normal prior was weighted down in proportion to its length.",
            "采用嵌入式主题模型（ETM）{etm}，主题数 K = {topics}，以摊销变分推断估计（迭代 {epochs} 轮，随机种子为 {seed}）；词向量另附词频的对数；对不足 100 词次的文献，其与逻辑正态先验的 KL 散度按长度等比例降权。",
        );
        let vectors = match &embedded.source {
            VectorSource::Word2Vec => {
                let work = self.cite(references::WORD2VEC);
                say!(
                    language,
                    "The word vectors, of {dimensions} dimensions, were learned from the texts by word2vec {work} and then held fixed.",
                    "词向量为 {dimensions} 维，由 word2vec{work} 在本语料上训练后保持固定。",
                )
            }
            VectorSource::File(name) => say!(
                language,
                "The word vectors, of {dimensions} dimensions, were taken from {name} and held fixed.",
                "词向量为 {dimensions} 维，取自 {name} 并保持固定。",
            ),
            VectorSource::Encoder(name) if dimensions == Embedded::TOPICAL_DIMENSIONS => {
                let work = self.cite(references::WORD2VEC);
                say!(
                    language,
                    "Each word's mean contextual vector from the pretrained encoder {name}, which was not fine-tuned, was whitened and joined to its word2vec vector {work}. A document's vector was the sum of these, weighted by inverse document frequency; a word's final vector was the mean direction of its documents, reduced to {dimensions} principal components and held fixed.",
                    "取各词在预训练编码器 {name}（未经微调）中的上下文向量均值，白化后与其 word2vec 向量{work}拼接，按逆文档频率加权求和得到文献向量；再以含该词的文献的平均方向作为最终的词向量，经主成分分析降至 {dimensions} 维后保持固定。",
                )
            }
            VectorSource::Encoder(name) => say!(
                language,
                "A word's vector, of {dimensions} dimensions, was the mean of its contextual vectors in a sample of the corpus's sentences, from the pretrained encoder {name}, which was not fine-tuned.",
                "词向量为 {dimensions} 维，取预训练编码器 {name}（未经微调）在本语料抽样句子中给出的上下文向量的均值。",
            ),
        };
        let senses = embedded.words_with_senses.map(|words| {
            say!(
                language,
                "Words whose contextual vectors formed separate clusters ({words} in all) were given an entry for each sense, and each use was assigned to one by its neighbouring words.",
                "上下文向量明显分簇的词（共 {words} 个）按义项分列，每次出现依其邻近词归入一个义项。",
            )
        });
        let trials = report
            .ranking
            .choice
            .as_ref()
            .filter(|of| !of.is_by_graph())
            .map(|_| {
                let lda = self.cite(references::LDA);
                say!(
                    language,
                    "The trials that chose K used latent Dirichlet allocation {lda}.",
                    "选择 K 的试验使用潜在狄利克雷分配（LDA）模型{lda}。",
                )
            });
        [fit, vectors]
            .into_iter()
            .chain(senses)
            .chain(trials)
            .collect()
    }

    fn evaluation(&mut self) -> Vec<String> {
        let (training, language) = (&self.report.training, self.report.language);
        let mut sentences = Vec::new();
        if let Some(choice) = choice::describe(self.report).filter(|of| !of.is_by_graph) {
            let stop = self.report.t(".", "。");
            if let Some(trial) = choice.trial.strip_suffix(stop) {
                let work = self.cite(references::COMPLETION);
                sentences.push(say!(language, "{trial} {work}.", "{trial}{work}。"));
            }
            sentences.push(choice.explanation);
        }
        let (npmi, coherence) = (self.cite(references::NPMI), fixed(training.coherence, 3));
        sentences.push(say!(
            language,
            "The topics' mean coherence, as the NPMI of their ten most probable words {npmi}, was {coherence}.",
            "以概率最高的 10 个词的 NPMI{npmi} 衡量，主题的平均一致性为 {coherence}。",
        ));
        if let Some(stability) = &training.stability {
            let same = match training.clustering {
                Some(_) => self.report.t(
                    ", which all started from the same clusters",
                    "从相同的簇出发，",
                ),
                None => "",
            };
            let (seeds, cosine) = (stability.seeds, fixed(mean(&stability.cosines), 2));
            sentences.push(say!(
                language,
                "Across {seeds} random seeds{same}, a topic's mean cosine similarity with its best match was {cosine}.",
                "{same}在 {seeds} 个随机种子之间，各主题与其最相近主题的平均余弦相似度为 {cosine}。",
            ));
        }
        sentences
    }

    fn ranking(&mut self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let background = match report.ranking.reserved_background {
            true => self.naming(),
            false => say!(
                language,
                "The topic whose scaled document scores vary least, among those with a share of at least 1/(2K), was taken as the background.",
                "在占比不低于 1/(2K) 的主题中，取归一化文献得分方差最小者为背景主题。",
            ),
        };
        let divergence = self.cite(references::DIVERGENCE);
        let order = match report.order {
            RankBy::Heat => report.t("heat", "热度"),
            RankBy::Share => report.t("share", "占比"),
            RankBy::Growth => report.t("growth", "增长率"),
            RankBy::Impact => report.t("impact", "影响力"),
            _ => report.t("distinctness", "区分度"),
        };
        let heat = match report.has_growth() {
            true => report.t(
                "Its heat is r · (r / share) · distinctness, scaled so that the hottest has 1, where the recent share r is its mean weight when a document counts half for every two years of age; a rise that rested on two documents was discounted.",
                "热度为 r ×（r / 占比）× 区分度，并以最大值为 1；其中近期占比 r 是主题权重的加权平均，文献每早两年权重减半，仅由两篇文献造成的增长不予计入。",
            ),
            false => report.t(
                "Its heat is its share times its distinctness, scaled so that the hottest has 1.",
                "热度为占比与区分度之积，并以最大值为 1。",
            ),
        };
        vec![say!(
            language,
            "A topic is described by its words of highest score, the score being the word's probability in the topic times the negative logarithm of its mean probability in the others; documents are scored likewise. {background} A topic's distinctness is the Jensen-Shannon divergence {divergence} between its document scores and the background's, and its share is its mean weight in a document. {heat} Topics were ranked by {order}, with those that are strongest in fewer than {TINY_DOCUMENTS} documents placed after the rest.",
            "以得分最高的词描述主题，词得分为该词在本主题中的概率乘以它在其他主题中平均概率的负对数，文献得分同理。{background}主题的区分度为其文献得分分布与背景主题之间的 JS 散度{divergence}，占比为其在各篇文献中的平均权重。{heat}按{order}对主题排序得到研究热点；以其为最强主题的文献不足 {TINY_DOCUMENTS} 篇的主题排在其后。",
        )]
    }

    fn phrases(&mut self) -> Vec<String> {
        if self.report.by_topic.iter().all(|of| of.pairs.is_empty()) {
            return Vec::new();
        }
        let work = self.cite(references::LIKELIHOOD_RATIO);
        vec![say!(
            self.report.language,
            "A topic's phrases are the pairs of its most probable words that share its segments most beyond chance, by the log-likelihood ratio {work}.",
            "主题的短语为其高概率词中，在该主题的片段内共现显著多于随机的词对，按对数似然比{work}排序。",
        )]
    }

    fn trends(&mut self) -> Vec<String> {
        let (report, language) = (self.report, self.report.language);
        let mut sentences = Vec::new();
        if report.has_growth() {
            let correction = self.cite(references::FALSE_DISCOVERIES);
            sentences.push(say!(
                language,
                "Growth is the least-squares slope of a topic's weight on the year of publication, over documents, with the larger of the classical and the heteroscedasticity-robust standard error, tested at 0.05 after the Benjamini-Hochberg correction {correction}. A topic's stage (emerging, rising, steady, peaked or falling) rests on the same test over the last five years, or the last eleven where five agreed but were too few, and on either side of its peak; the yearly shares had to agree with it. Heat and stage describe the literature and do not forecast it.",
                "以文献为单位，将主题权重对发表年份作最小二乘回归，斜率即增长率，标准误取经典标准误与异方差稳健标准误中的较大者；经 Benjamini-Hochberg 校正{correction}后在 0.05 水平上检验。主题所处的阶段（新兴、上升、平稳、见顶回落、下降）依据对最近五年（方向一致而样本不足时为最近十一年）及峰值前后的同一检验，并须与逐年占比一致。热度和阶段只描述已有文献，不作预测。",
            ));
        }
        if report.has_curves() {
            let bursts = self.cite(references::BURSTS);
            sentences.push(say!(
                language,
                "Bursts of terms were sought with Kleinberg's two-state model for batched counts {bursts} (s = 2, γ = 1); those of over ten years were discarded, and keywords and terms of titles were listed first.",
                "采用 Kleinberg 的两状态模型{bursts}（s = 2，γ = 1）按年检测突现词，剔除持续十年以上者，并优先列出关键词和题名中的术语。",
            ));
        }
        let (years, skipped) = (&report.ranking.years, report.skipped_years());
        if skipped > 0 {
            let early = language.documents(years[..skipped].iter().map(|of| of.documents).sum());
            let start = years[skipped].year;
            sentences.push(say!(
                language,
                "The years before {start}, with {early} in all, were left out of the stages, bursts and curves.",
                "{start} 年以前合计仅 {early}，未用于阶段判定、突现检测和曲线。",
            ));
        }
        if report.ranking.periods.len() > 1 {
            let periods = language.list(
                report
                    .ranking
                    .periods
                    .iter()
                    .map(|of| span(of.start, of.end)),
            );
            sentences.push(say!(
                language,
                "Shares were also compared across the periods {periods}.",
                "另比较了各主题在 {periods} 各时期的占比。",
            ));
        }
        let counts = match (report.has_citations(), report.has_downloads()) {
            (true, true) => report.t(
                "citations, and likewise by downloads",
                "被引次数（下载次数同理）",
            ),
            (true, false) => report.t("citations", "被引次数"),
            (false, true) => report.t("downloads", "下载次数"),
            (false, false) => return sentences,
        };
        sentences.push(say!(
            language,
            "Impact is the topic-weighted mean of each paper's percentile within its year by {counts}.",
            "影响力为各篇文献的{counts}在同年文献中的百分位按主题权重加权的平均值。",
        ));
        sentences
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}
