//! The layouts of medical and general databases, and tagged text that is none of them.

use redian_records::Record;

use crate::support::*;

const RULE: &str = "________________________________________";

/// `layout` for two papers, with № their number, ① the title, ② the abstract and ③ the year.
fn written(layout: &str) -> String {
    let paper = |number: &str, title, text, year| {
        (layout.replace('№', number).replace('①', title))
            .replace('②', text)
            .replace('③', year)
    };
    paper("1", "Bees: a review", "Bees dance.", "2020")
        + &paper("2", "WASPS", "Wasps rest.", "2021")
}

#[test]
fn every_layout_gives_the_same_papers() {
    let expected = written(
        "{\"title\":\"①\",\"abstract\":\"②\",\"year\":③,\"keywords\":[\"hive\",\"nest site\"],\"doi\":\"10.1000/№\"}\n",
    );
    let expected: Vec<Record> = read("a.jsonl", expected).clean();
    let proquest = format!(
        "{RULE}\n\nDocument № of 2\n\n①\n\nAuthor: Keeper, A.\n\nAbstract: ②\n\nLinks: none\n\nFull text: Not available.\n\n\
         Subject: Insects\n\nIdentifier / keyword: hive, nest site\n\nPublication year: ③\n\nDOI: 10.1000/№\n\n"
    );
    for (name, before, layout, after) in [
        (
            "cochrane.txt",
            "",
            "Record #№ of 2\nID: CN-№\nAU: Keeper A\nTI: ①\nYR: ③\nKY: *hive [care]; human; *nest site\nDOI: 10.1000/№\nAB: ②\n\n\n",
            "",
        ),
        (
            "proquest.txt",
            &*format!("{RULE}\n\nReport Information from ProQuest\nMay 01 2024 10:00\n"),
            &*proquest,
            &*format!("{RULE}\nContact ProQuest\n"),
        ),
        (
            "embase.txt",
            "SEARCH QUERY\n-----\nbees\n-----\n\n",
            "RECORD №\nTITLE\n  ①\nAUTHOR NAMES\n  Keeper A.\nPUBLICATION YEAR\n  ③\nABSTRACT\n  ②\nAUTHOR KEYWORDS\n  hive\n  nest site\n\
             AiP/IP ENTRY DATE\n  1999-01-01\nDOI\n  10.1000/№\n\n",
            "",
        ),
        (
            "embase.csv",
            "\"SEARCH QUERY\",\"bees\"\n\n",
            "\"TITLE\",\"①\"\n\"AUTHOR NAMES\",\"A\",\"B\"\n\"PUBLICATION YEAR\",\"③\"\n\"ABSTRACT\",\"②\"\n\
             \"AUTHOR KEYWORDS\",\"hive\",\"nest site\"\n\"DOI\",\"10.1000/№\"\n\n",
            "",
        ),
        (
            "ovid.csv",
            "ORN,UI,TI,MH,AB,DO,YR\n",
            "№,№,①,\"*hive/ph [Physiology]\n\nHumans\n\n*nest site\",②,https://dx.doi.org/10.1000/№,③\n",
            "",
        ),
        (
            "refworks.csv",
            "\"Authors, Primary\",Title Primary,Pub Year,Keywords,Abstract,DOI\n",
            "A,①,③,hive;nest site,②,10.1000/№\n",
            "",
        ),
        (
            "tags.jsonl",
            "",
            "{\"TI\":\"①\",\"AB\":\"②\",\"PY\":③,\"DE\":\"hive; nest site\",\"DI\":\"10.1000/№\"}\n",
            "",
        ),
    ] {
        let text = format!("{before}{}{after}", written(layout));
        for text in [text.replace('\n', "\r\n"), text] {
            let outcome = read(name, text);
            assert_eq!(outcome.clean(), expected, "{name}");
            assert!(!outcome.complains(), "{name}: {:?}", outcome.warnings);
        }
    }
}

#[test]
fn a_broken_row_of_embase_costs_its_own_record() {
    let rows = written("\"TITLE\",\"①\"\n\"ABSTRACT\",\"②\"\n\n");
    let outcome = read("a.csv", rows.replace("dance.\"", "dance."));
    assert_eq!(
        (outcome.titles(), outcome.dropped_at()),
        (vec!["WASPS"], vec!["a.csv:1"])
    );
    assert_eq!(
        read("a.csv", &rows[..rows.len() - 6]).dropped_at(),
        ["a.csv:4"]
    );
}

#[test]
fn unknown_tagged_text_is_refused() {
    for layout in [
        "<№>\nUI  - №\nTI  - ①\nAB  - ②\nYR  - ③\n\n",
        "Title: ①\nAuthors: A. Keeper\nAbstract: ②\n\n",
        "<№>\nTitle\n  ①\nSource\n  Hive\nAbstract\n  ②\n\n",
        "TI\t①\nAU\tKeeper\nAB\t②\n\n",
        "题名：①\n作者：某\n摘要：②\n\n",
    ] {
        read("a.txt", written(layout)).fails_with(&["a.txt", "tags", "export RIS"]);
    }
}

#[test]
fn text_and_tables_with_recurring_starts_are_still_read() {
    let talk = "Ann: bees?\nBob: wasps.\n".repeat(3);
    assert_eq!(read("a.txt", talk).records.len(), 6);
    let download = "Title,Abstract\nAnts,A.\nBees,B.\nFlies,F.\nWasps,W.\n";
    assert_eq!(read("a.csv", download.repeat(2)).records.len(), 8);
}
