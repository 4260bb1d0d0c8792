//! One paper's authors, addresses, venue and references, as each format writes them.

use serde_json::json;

use crate::harness::Scratch;

const FIRST: &str = "Example University, Dept of Biology, Leeds, England";
const SECOND: &str = "Dept of Physics, Invented University, Wuhan, China";

#[test]
fn western_formats_give_the_same_details() {
    let files = [
        ("wos.txt", format!("FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Adler, A\n   Brook, B\nAF Adler, Ann\n   Brook, Ben\nTI Coral reefs\nSO Reef Letters\nC1 [Adler, Ann] {FIRST}.\n   [Brook, Ben] Invented University, Dept Phys, Wuhan, Peoples R China.\nCR Cole C, 2001, J INVENT, V1, P2\n   Dunn D, 2002, J INVENT, V3, P4\nER\n\nEF\n"), 2),
        ("scopus.csv", format!("Authors,Author full names,Title,Source title,Affiliations,References\n\"Adler A.; Brook B.\",\"Adler, Ann (123); Brook, Ben (456)\",Coral reefs,Reef Letters,\"{FIRST}; {SECOND}\",\"Cole C., Algae, J. Invent., 1, pp. 2-3, (2001); Dunn D., Fish, J. Invent., 3, (2002)\"\n"), 2),
        ("a.ris", format!("TY  - JOUR\nAU  - Adler, Ann\nAU  - Brook, Ben\nTI  - Coral reefs\nT2  - Reef Letters\nAD  - {FIRST}\nAD  - {SECOND}\nER  - \n"), 0),
        ("a.bib", format!("@article{{a, author = {{Adler, Ann and Brook, Ben}}, title = {{Coral reefs}}, journal = {{Reef Letters}}, affiliation = {{{FIRST}; {SECOND}}}}}\n"), 0),
        ("a.nbib", format!("PMID- 1\nTI  - Coral reefs\nFAU - Adler, Ann\nAU  - Adler A\nAD  - {FIRST}. ann@example.org.\nFAU - Brook, Ben\nAU  - Brook B\nAD  - {SECOND}.\nTA  - Reef Lett\nJT  - Reef Letters\n"), 0),
        ("pubmed.xml", format!("<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><Title>Reef Letters</Title></Journal><ArticleTitle>Coral reefs</ArticleTitle><AuthorList><Author><LastName>Adler</LastName><ForeName>Ann</ForeName><AffiliationInfo><Affiliation>{FIRST}</Affiliation></AffiliationInfo></Author><Author><LastName>Brook</LastName><ForeName>Ben</ForeName><AffiliationInfo><Affiliation>{SECOND}</Affiliation></AffiliationInfo></Author></AuthorList></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"), 0),
        ("openalex.jsonl", json!({
            "title": "Coral reefs",
            "primary_location": {"source": {"display_name": "Reef Letters"}},
            "authorships": [
                {"author": {"display_name": "Adler, Ann"}, "institutions": [{"display_name": "Example University", "country_code": "GB"}], "countries": ["GB"]},
                {"author": {"display_name": "Brook, Ben"}, "institutions": [{"display_name": "Invented University", "country_code": "CN"}], "countries": ["CN"]},
            ],
            "referenced_works": ["https://openalex.org/W1"],
        }).to_string(), 1),
    ];
    let scratch = Scratch::new();
    for (name, text, references) in files {
        scratch.write(name, text);
        let printed = scratch.ok(&format!("records {name}"));
        let again = scratch.piped("records -", &printed.stdout).succeeded();
        for paper in [&printed.json_lines()[0], &again.json_lines()[0]] {
            assert_eq!(
                paper["authors"],
                json!(["Adler, Ann", "Brook, Ben"]),
                "{name}"
            );
            assert_eq!(
                paper["institutions"],
                json!(["Example University", "Invented University"]),
                "{name}"
            );
            assert_eq!(
                paper["countries"],
                json!(["United Kingdom", "China"]),
                "{name}"
            );
            assert_eq!(paper["venue"], "Reef Letters", "{name}");
            assert_eq!(
                paper["references"].as_array().unwrap().len(),
                references,
                "{name}"
            );
        }
    }
}

#[test]
fn chinese_formats_give_the_same_details() {
    let scratch = Scratch::new();
    for (text, references) in [
        (
            "RT Journal Article\nA1\u{a0}王甲;李乙\nAD 示例大学信息管理学院;虚构研究所;\nT1 珊瑚礁研究\nJF 示例学报\n",
            0,
        ),
        (
            "RT Journal\nT1 珊瑚礁研究\nJF 示例学报\nJF Journal of Examples\nA1 王甲; 李乙; WANG Jia; LI Yi\nAD 示例大学; 虚构研究所\n",
            0,
        ),
        (
            "【题名】珊瑚礁研究\n【作者】王甲[1] 李乙[2]\n【机构】[1]示例大学图书馆,湖北武汉430000;[2]虚构研究所\n【出处】示例学报2021 12\n",
            0,
        ),
        (
            "【来源篇名】珊瑚礁研究\n【来源作者】王甲/李乙\n【期    刊】示例学报\n【机构名称】[王甲]示例大学.图书馆/[李乙]虚构研究所\n【参考文献】\n1.张丙.海藻.示例学报.2010.(7)\n2.赵丁.鱼类.示例学报.2011.(2)\n",
            2,
        ),
    ] {
        scratch.write("export.txt", text);
        let paper = &scratch.ok("records export.txt").json_lines()[0];
        assert_eq!(paper["authors"], json!(["王甲", "李乙"]), "{text}");
        assert_eq!(
            paper["institutions"],
            json!(["示例大学", "虚构研究所"]),
            "{text}"
        );
        assert_eq!(paper["venue"], "示例学报", "{text}");
        assert_eq!(
            paper["references"].as_array().unwrap().len(),
            references,
            "{text}"
        );
    }
}

#[test]
fn the_document_type_marks_a_notice_whatever_its_title() {
    let scratch = Scratch::new();
    let mut papers = crate::survey::papers(0..30);
    papers[0]["type"] = "Erratum".into();
    papers[1]["type"] = "Editorial Material".into();
    scratch.write("papers.jsonl", crate::survey::lines(&papers));
    scratch.ok("mine papers.jsonl --topics 2");
    let dropped = scratch.table("hotspots/dropped.csv");
    assert!(
        dropped.len() == 1 && dropped[0]["reason"].contains("erratum"),
        "{dropped:?}"
    );
}
