//! `report.docx`: a draft of a paper's method and results.

mod document;
mod results;

use std::io;

use self::document::Document;
use crate::Report;
use crate::figures::FLOW;
use crate::language::say;
use crate::page::method;

impl Report<'_> {
    pub fn draft(&self) -> io::Result<Vec<u8>> {
        let (mut document, method, language) =
            (Document::new(self), method::describe(self), self.language);
        document.paragraph(
            "Title",
            self.t(
                "Research hotspots: method and results",
                "研究热点分析：方法与结果",
            ),
        );
        document.paragraph("Note", self.t(
            "A draft to adapt. Its sentences state only what the tables hold; what they mean is for you to write. Save it under another name before you edit it.",
            "本稿供改写之用，其中的表述均直接取自数据表，解释与讨论需由作者补充。修改前请另存为其他文件名。",
        ));
        document.heading(1, self.t("Data and method", "数据与方法"));
        method
            .paragraphs
            .iter()
            .for_each(|paragraph| document.paragraph("BodyText", paragraph));
        let flow = document.next_figure();
        document.paragraph(
            "BodyText",
            &say!(
                language,
                "{flow} shows what became of the records.",
                "文献筛选过程见{flow}。"
            ),
        );
        document.figure(FLOW);

        document.heading(1, self.t("Results", "结果"));
        results::write(self, &mut document);

        let version = env!("CARGO_PKG_VERSION");
        document.paragraph("Heading1", self.t("References", "参考文献"));
        for (reference, number) in method.references.iter().zip(1..) {
            document.paragraph("Reference", &format!("[{number}] {reference}"));
        }
        document.paragraph("Heading1", self.t("How to cite redian", "如何引用 redian"));
        document.paragraph("Reference", &say!(
            language,
            "redian: Research hotspots from paper records (Version {version}) [Computer software].",
            "redian: 研究热点挖掘软件[CP]. {version} 版.",
        ));
        document.finish()
    }
}
