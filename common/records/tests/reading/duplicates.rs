use redian_records::Record;

use crate::support::*;

const TITLE: &str = "Winter clustering of rooftop bees";

fn paper(title: &str, year: i32, doi: &str, text: &str) -> Record {
    Record {
        title: title.into(),
        r#abstract: text.into(),
        year: (year > 0).then_some(year),
        doi: (!doi.is_empty()).then(|| doi.into()),
        ..Record::default()
    }
}

fn repeats(records: &[Record]) -> Vec<Option<usize>> {
    let groups = find_duplicates(records);
    (0..records.len())
        .map(|index| groups.repeats(index))
        .collect()
}

#[test]
fn one_paper_is_found_in_its_several_forms() {
    let (long, text) = ("Bees dance in winter. ".repeat(20), "Bees dance.");
    for pair in [
        [
            paper(TITLE, 2020, "10.1/A", ""),
            paper("屋顶蜂群", 2021, "10.1/a", text),
        ],
        [
            paper("WINTER-CLUSTERING of Roóftop Ｂees.", 2020, "10.1/a", ""),
            paper(TITLE, 2020, "", text),
        ],
        [
            paper("城市蜂群：越冬行为", 0, "", ""),
            paper("城市蜂群: 越冬行为", 0, "", text),
        ],
        [paper(TITLE, 0, "", text), paper(TITLE, 2020, "", text)],
        [
            paper(TITLE, 2020, "", &long[..250]),
            paper(TITLE, 2020, "", &long),
        ],
        [
            paper(TITLE, 2020, "", &long),
            paper(TITLE, 2020, "", &format!("Key point. {long}")),
        ],
        [
            paper(TITLE, 2020, "", "A teaser."),
            paper(TITLE, 2020, "", &long),
        ],
        [
            paper("Editorial", 0, "", text),
            paper("Editorial", 2020, "", text),
        ],
    ] {
        assert_eq!(repeats(&pair), [Some(1), None], "{pair:?}");
    }
    assert_eq!(
        repeats(&vec![paper(TITLE, 2020, "", text); 3]),
        [None, Some(0), Some(0)]
    );
}

#[test]
fn different_papers_stay_apart() {
    let (bees, wasps) = (
        "Bees dance in winter. ".repeat(20),
        "Wasps rest in summer. ".repeat(20),
    );
    for pair in [
        [
            paper(TITLE, 2020, "", ""),
            paper("Another paper without a DOI", 2020, "", ""),
        ],
        [paper(TITLE, 2020, "", &bees), paper(TITLE, 2021, "", &bees)],
        [
            paper(TITLE, 2020, "10.1/a", &bees),
            paper(TITLE, 2020, "10.1/b", &bees),
        ],
        [
            paper(TITLE, 2020, "", &bees),
            paper(TITLE, 2020, "", &wasps),
        ],
        [
            paper("Teaching with C++", 2020, "", ""),
            paper("Teaching with C#", 2020, "", ""),
        ],
        [
            paper("Editorial", 2020, "", ""),
            paper("Editorial", 2020, "", ""),
        ],
        [
            paper("Letter to the Editor", 2020, "", "Bees."),
            paper("Letter to the Editor", 2020, "", ""),
        ],
        [
            paper("编者按", 2020, "", "蜜蜂。"),
            paper("编者按", 2020, "", "黄蜂。"),
        ],
        [paper("", 2020, "", &bees), paper("", 2020, "", &bees)],
    ] {
        assert_eq!(repeats(&pair), [None, None], "{pair:?}");
    }
    let bridged = [
        paper(TITLE, 2020, "10.1/a", &bees),
        paper(TITLE, 2020, "", &bees),
        paper(TITLE, 2020, "10.1/b", &bees),
    ];
    assert!(matches!(repeats(&bridged)[..], [None, Some(_), None]));
}

#[test]
fn planted_copies_repeat_their_fullest_form_in_any_order() {
    for seed in 0..20 {
        let mut random = Random(seed);
        let mut copies = Vec::new();
        for number in 0..60 {
            let (title, doi) = (
                format!("A study of hive {number}"),
                format!("10.1/{number}"),
            );
            let text = format!("Hive {number} hums. ").repeat(1 + random.below(30));
            copies.push((number, true, paper(&title, 2020, &doi, &text)));
            for _ in 0..random.below(4) {
                let (title, year, doi, text) = random.pick(&[
                    (&*title, 2020, "", ""),
                    (&title, 2020, &*doi, ""),
                    ("A translated title", 2019, &doi, ""),
                    (&title, 0, "", &*text),
                ]);
                copies.push((number, false, paper(title, year, doi, text)));
            }
        }
        copies.sort_by_cached_key(|_| random.below(1 << 30));
        let fullest = |number| copies.iter().position(|copy| copy.0 == number && copy.1);
        let expected: Vec<_> = copies
            .iter()
            .map(|copy| fullest(copy.0).filter(|_| !copy.1))
            .collect();
        let records: Vec<Record> = copies.iter().map(|copy| copy.2.clone()).collect();
        assert_eq!(repeats(&records), expected, "seed {seed}");
        assert_eq!(find_duplicates(&records).duplicates(), records.len() - 60);
    }
}

/// Among so many, several pairs of abstracts share any 32 bits of their hashes.
#[test]
fn a_quarter_of_a_million_editorials_stay_apart() {
    let editorial = |number: u32| paper("Editorial", 2020, "", &number.to_string());
    let records: Vec<Record> = (0..250_000).map(editorial).collect();
    assert_eq!(find_duplicates(&records).duplicates(), 0);
}

#[test]
fn a_supplements_doi_joins_only_the_copies_of_one_paper() {
    let shared = |title, text| paper(title, 2020, "10.1/supplement", text);
    let (bees, wasps) = ("Bees dance in winter.", "Wasps rest in summer.");
    for texts in [[bees, wasps], ["", ""]] {
        let records = [
            shared(TITLE, texts[0]),
            shared("Nests of paper wasps", texts[1]),
            shared(TITLE, ""),
        ];
        assert_eq!(repeats(&records), [None, None, Some(0)]);
    }
    for (title, text) in [
        ("Winter clustering of rooftop bees: a field study", ""),
        ("RETRACTED: Winter clustering of rooftop bees", ""),
        ("Wintertrauben von Dachbienen", bees),
        ("屋顶蜂群的越冬结团", "越冬。"),
    ] {
        assert_eq!(
            repeats(&[shared(TITLE, bees), shared(title, text)]),
            [None, Some(0)],
            "{title}"
        );
    }
}
