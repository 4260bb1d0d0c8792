//! Seeded records are written in each format, then read back whole, cut and damaged.

use redian_records::Record;

use crate::support::*;

/// In `record`, ① is the title, ② the abstract, ③ the keywords, ④ the year and ⑤ the DOI.
struct Writer {
    name: &'static str,
    head: &'static str,
    record: &'static str,
    tail: &'static str,
    between_keywords: &'static str,
    /// What a space in the abstract may become.
    wrap: &'static str,
}

const fn tagged(
    name: &'static str,
    record: &'static str,
    between_keywords: &'static str,
    wrap: &'static str,
) -> Writer {
    Writer {
        name,
        head: "",
        record,
        tail: "",
        between_keywords,
        wrap,
    }
}

const WRITERS: [Writer; 14] = [
    tagged(
        "refworks",
        "RT Journal Article\nA1 Author A\nT1 ①\nYR ④\nK1 ③\nAB ②\nDO ⑤\nDS CNKI\n\n",
        ";",
        " ",
    ),
    tagged(
        "endnote",
        "%0 Journal Article\n%A Author A\n%T ①\n%D ④\n%K ③\n%X ②\n%R ⑤\n%W CNKI\n\n",
        "\n",
        " ",
    ),
    tagged(
        "noteexpress",
        "{Reference Type}: Thesis\n{Title}: ①\n{Year}: ④\n{Keywords}: ③\n{Abstract}: ②\n{DOI}: ⑤\n{Language}: chi\n\n",
        "\n{Keywords}: ",
        " ",
    ),
    tagged(
        "custom",
        "SrcDatabase-来源库: 期刊\nTitle-题名: ①\nKeyword-关键词: ③\nSummary-摘要: ②\nYear-年: ④\nDOI-DOI: ⑤\nPeriod-期: 02\n\n",
        ";;",
        " ",
    ),
    tagged(
        "bracketed",
        "【序  号】1\n【题　名】①\n【关键词】③\n【文　摘】②\n【年】④\n【DOI】⑤\n【分类号】S89\n\n",
        "；",
        " ",
    ),
    tagged(
        "pubmed",
        "PMID- 1\nDP  - ④ Mar\nTI  - ①\nLID - ⑤ [doi]\nAB  - ②\nOT  - ③\nSO  - Example\n\n",
        "\nOT  - ",
        "\n      ",
    ),
    tagged(
        "ris",
        "TY  - JOUR\nTI  - ①\nPY  - ④\nDO  - ⑤\nAB  - ②\nKW  - ③\nER  - \n\n",
        "\nKW  - ",
        "\n   ",
    ),
    Writer {
        head: "FN Web of Science\nVR 1.0\n",
        tail: "EF\n",
        ..tagged(
            "wos",
            "PT J\nTI ①\nDE ③\nAB ②\nPY ④\nDI ⑤\nER\n\n",
            ";\n   ",
            "\n   ",
        )
    },
    tagged(
        "bibtex",
        "@article{key,\n title = {①},\n year = ④,\n doi = {⑤},\n abstract = {②},\n keywords = {③}\n}\n\n",
        "; ",
        "\n   ",
    ),
    Writer {
        head: "<?xml version=\"1.0\"?>\n<CNKINOTE>\n",
        tail: "</CNKINOTE>\n",
        ..tagged(
            "xml",
            "<CNKIDATA><Title><![CDATA[①]]></Title><Year>④</Year><Keyword>③</Keyword><Summary><![CDATA[②]]></Summary><DOI>⑤</DOI></CNKIDATA>\n",
            ";",
            " ",
        )
    },
    Writer {
        head: "<html><table><tr><th>title<th>year<th>keywords<th>abstract<th>doi</tr>",
        tail: "</table></html>",
        ..tagged(
            "html",
            "<tr><td>①</td><td>④</td><td>③</td><td>②</td><td>⑤</td></tr>",
            ";",
            " ",
        )
    },
    Writer {
        head: "title,year,doi,keywords,abstract\n",
        ..tagged("csv", "\"①\",④,⑤,\"③\",\"②\"\n", ";", " ")
    },
    tagged(
        "jsonl",
        "{\"title\": \"①\", \"year\": ④, \"doi\": \"⑤\", \"keywords\": [\"③\"], \"abstract\": \"②\"}\n",
        "\", \"",
        " ",
    ),
    Writer {
        head: "[\n",
        tail: "]\n",
        ..tagged(
            "json",
            " {\n  \"title\": \"①\",\n  \"year\": ④,\n  \"doi\": \"⑤\",\n  \"keywords\": [\"③\"],\n  \"abstract\": \"②\"\n },\n",
            "\", \"",
            " ",
        )
    },
];

/// Many of these look like tags, separators or markup.
const WORDS: [&str; 20] = [
    "bees", "蜂群", "naïve", "TI", "AB", "ER", "-", "%T", "p<0.05", "a,b", "R&D", "x=1", "@home",
    "石材", "5%", "(one)", "[two]", "it's", "μm", "TCP/IP",
];

fn paper(random: &mut Random, number: usize) -> Record {
    let mut words = |most| {
        (0..=random.below(most))
            .map(|_| random.pick(&WORDS))
            .collect::<Vec<_>>()
            .join(" ")
    };
    Record {
        title: format!("paper {number} {}", words(6)),
        r#abstract: format!("we see {}.", words(25)),
        keywords: vec![format!("on {}", words(2)), format!("of {}", words(2))],
        year: Some(1950 + random.below(80) as i32),
        doi: Some(format!("10.5555/{number}")),
        ..Record::default()
    }
}

struct Sample {
    papers: Vec<Record>,
    bytes: Vec<u8>,
    /// Where each record starts and ends, without the white space and comma around it.
    spans: Vec<(usize, usize)>,
}

fn sample(writer: &Writer, count: usize, random: &mut Random) -> Sample {
    let line_end = random.pick(&["\n", "\r\n"]);
    let papers: Vec<Record> = (0..count).map(|number| paper(random, number)).collect();
    let (mut text, mut spans) = (writer.head.replace('\n', line_end), Vec::new());
    for paper in &papers {
        let wrapped: String = paper
            .r#abstract
            .chars()
            .map(|c| {
                if c == ' ' && random.below(5) == 0 {
                    writer.wrap.into()
                } else {
                    c.to_string()
                }
            })
            .collect();
        let record = writer
            .record
            .replace('①', &paper.title)
            .replace('②', &wrapped);
        let record = record.replace('③', &paper.keywords.join(writer.between_keywords));
        let record = record
            .replace('④', &paper.year.unwrap().to_string())
            .replace('⑤', paper.doi.as_ref().unwrap());
        let record = record.replace('\n', line_end);
        let start = text.len() + record.len() - record.trim_start().len();
        spans.push((
            start,
            text.len() + record.trim_end().trim_end_matches(',').len(),
        ));
        text += &record;
    }
    Sample {
        papers,
        bytes: (text + writer.tail).into_bytes(),
        spans,
    }
}

/// `REDIAN_ROUNDS=100` searches a hundred times as long.
fn rounds(usual: u64) -> u64 {
    let factor = std::env::var("REDIAN_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    usual * factor
}

/// The guess is tested elsewhere, and one bad byte rightly changes it.
fn read_utf8(name: &str, bytes: &[u8]) -> Outcome {
    read_with(
        name,
        bytes,
        &redian_records::ReadOptions {
            encoding: Some("utf-8".into()),
            ..Default::default()
        },
    )
}

#[test]
fn written_records_read_back() {
    for writer in &WRITERS {
        for seed in 0..rounds(20) {
            let sample = sample(writer, 1 + seed as usize % 7, &mut Random(seed));
            let outcome = read_utf8(writer.name, &sample.bytes);
            assert_eq!(outcome.clean(), sample.papers, "{} {seed}", writer.name);
            assert!(
                !outcome.complains(),
                "{} {seed}: {:?}",
                writer.name,
                outcome.warnings
            );
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_its_whole_records_and_reports_the_rest() {
    for writer in &WRITERS {
        for seed in 0..rounds(1) {
            check_cuts(
                writer,
                &sample(writer, 2 + seed as usize % 2, &mut Random(seed)),
            );
        }
    }
}

fn check_cuts(
    writer: &Writer,
    Sample {
        papers,
        bytes,
        spans,
    }: &Sample,
) {
    for cut in 0..bytes.len() {
        let outcome = read_utf8(writer.name, &bytes[..cut]);
        // Less than one record need not show its format.
        if cut <= spans[0].1 {
            continue;
        }
        let read: Vec<Record> = outcome.records.iter().map(content).collect();
        let whole = spans.iter().filter(|span| span.1 <= cut).count();
        let begun = spans.iter().filter(|span| span.0 < cut).count();
        assert!(
            read.starts_with(&papers[..whole]) && (read == papers[..begun] || outcome.complains()),
            "{}\n{outcome:?}",
            String::from_utf8_lossy(&bytes[..cut])
        );
    }
}

fn damage(bytes: &[u8], (start, end): (usize, usize), random: &mut Random) -> Vec<u8> {
    let from = start + random.below(end - start);
    let to = end.min(from + random.pick(&[0, 1, 1, 5, 20]));
    let junk: &[&[u8]] = &[
        b"", b"", b"\n", b"\n\n", b"\"", b"{", b"}", b"[", b"]", b"<", b">", b",", b"\\", b"\0",
        b"\xff", b"x", b"@",
    ];
    [&bytes[..from], random.pick(junk), &bytes[to..]].concat()
}

#[test]
fn damage_to_one_record_loses_none_unreported_and_spares_the_others() {
    for writer in &WRITERS {
        for seed in 0..rounds(100) {
            let mut random = Random(seed);
            let sample = sample(writer, 4, &mut random);
            let victim = random.below(4);
            let bytes = damage(&sample.bytes, sample.spans[victim], &mut random);
            let outcome = read_utf8(writer.name, &bytes);
            let read: Vec<Record> = outcome.records.iter().map(content).collect();
            let is_spared = |index: usize| index == victim || read.contains(&sample.papers[index]);
            assert!(
                (0..4).all(is_spared) && (read.len() >= 4 || outcome.complains()),
                "seed {seed}, record {victim} of\n{}\n{outcome:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn no_damaged_fixture_panics_or_passes_for_empty() {
    let mut paths: Vec<_> = std::fs::read_dir(fixtures())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let mut random = Random(3);
    for path in paths {
        let whole = std::fs::read(&path).unwrap();
        for _ in 0..rounds(40) {
            let mut bytes = whole.clone();
            for _ in 0..=random.below(4) {
                let at = random.below(bytes.len());
                bytes[at] = random.below(256) as u8;
            }
            if random.below(2) == 0 {
                bytes = damage(&bytes, (0, bytes.len()), &mut random);
            }
            let outcome = read_utf8("damaged", &bytes);
            assert!(
                !outcome.records.is_empty() || outcome.error.is_some(),
                "{}",
                path.display()
            );
        }
    }
}
