//! Notices, and the papers that look most like them.

use redian_records::Notice::{self, *};
use redian_records::Record;

const LOGISTICS: &str = "2021年5月8—9日，由某大学主办的会议在某市举行，一百余位学者参加。";
const RESEARCH: &str = "We sampled 300 journals and found that practice differs between fields.";

fn notice(title: &str, text: &str) -> Option<Notice> {
    Notice::of(&Record {
        title: title.into(),
        r#abstract: text.into(),
        ..Record::default()
    })
}

#[test]
fn notices_are_known_by_kind() {
    let held = "The meeting was held in Oslo in May, and was attended by 90 people.";
    for (title, text, kind) in [
        (
            "Call for Papers: Special Issue on Bees",
            "We invite work.",
            CallForPapers,
        ),
        ("Special issue on bees - call for papers", "", CallForPapers),
        ("INSTRUCTIONS FOR AUTHORS", "Use SI units.", CallForPapers),
        (
            "《蜜蜂学报》2024年选题指南（修订版）",
            "欢迎来稿。",
            CallForPapers,
        ),
        ("徵稿啟事", "", CallForPapers),
        ("第三届养蜂学术研讨会在昆明召开", "", Meeting),
        ("关于举办第三届养蜂论坛的通知(第一轮)", "", Meeting),
        ("“蜜蜂与生态”国际研讨会综述", LOGISTICS, Meeting),
        ("Report on the 3rd Workshop on Bees", held, Meeting),
        ("Table of Contents, Volume 12", "", Contents),
        (
            "9th Bee Conference, BEE 2020",
            "The proceedings contain 40 papers.",
            Contents,
        ),
        ("《蜜蜂学报》2023年第35卷总目录", "", Contents),
        (
            "Correction to: An analysis of how bees dance",
            RESEARCH,
            Erratum,
        ),
        (
            "Corrigendum to “Bees dance” [J. Bees 3 (2020) 1]",
            "",
            Erratum,
        ),
        (
            "Correction: Bees dance",
            "[This corrects the article.]",
            Erratum,
        ),
        ("Bees dance (vol 5, pg 12, 2011)", "", Erratum),
        ("关于《蜜蜂的舞蹈》一文的撤稿声明", "", Erratum),
        ("Editorial Board", "", JournalMatter),
        ("Issue Information", "", JournalMatter),
        ("Preface", "", JournalMatter),
        ("In memoriam: A. Keeper (1930-2020)", "", Obituary),
    ] {
        assert_eq!(notice(title, text), Some(kind), "{title}");
    }
}

#[test]
fn papers_about_such_things_are_kept() {
    for (title, text) in [
        ("A call for clarity in reporting scores", ""),
        ("Call for participation in urban planning", RESEARCH),
        ("Call for papers: an analysis of predatory e-mail", RESEARCH),
        ("Instructions for authors: a survey of 300 journals", ""),
        ("Retraction: the price of haste", RESEARCH),
        ("Retraction of the eyelid after surgery", ""),
        ("RETRACTED: Bees dance", RESEARCH),
        (
            "Bees dance (Retracted article. See vol. 6, pg. 1, 2012)",
            "",
        ),
        ("Correction to the Debye formula at low temperature", ""),
        ("Errata in physics journals", ""),
        ("Table of contents detection in scanned books", ""),
        ("Editorial board composition and citations", ""),
        ("Editorial", "Bees are in decline, and this issue asks why."),
        ("Who speaks at a conference", RESEARCH),
        ("Information", ""),
        ("2020", ""),
        ("", "Call for papers"),
        ("论股东大会的召开", ""),
        ("临时股东大会的召集与召开", "股东有权参加会议。"),
        ("遵义会议", "1935年1月15日，会议在遵义召开，二十人参加。"),
        (
            "养蜂研究的前沿——2021年养蜂年会综述",
            "本文分析年会论文的主题。",
        ),
        ("债权让与通知", "通知是让与对债务人生效的要件。"),
        ("国务院关于印发养蜂业规划的通知", ""),
        ("《宋史》勘误", ""),
        ("基于倒排表的全文索引", ""),
        ("古籍联合目录", ""),
        ("浅谈学术期刊的投稿须知", ""),
    ] {
        assert_eq!(notice(title, text), None, "{title}");
    }
}
