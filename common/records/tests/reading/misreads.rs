//! Corners of formats in which a value is easily lost, or taken for another.

use parquet::data_type::{ByteArrayType, FixedLenByteArrayType, Int32Type};
use parquet::file::writer::SerializedFileWriter;

use crate::support::*;

#[test]
fn bare_quotes_shift_no_cell() {
    for venue in [
        "On \"Hives\"",
        "\"Hives\" today",
        "Say \"yes\", and go",
        "Disks of 5\"",
        "3\", 5\" and 8\"",
    ] {
        let table = format!(
            "Title,Venue,Year,Note\n\"Bees\",\"{venue}\",\"2020\",\"\"\n\"Wasps\",\"\",\"2021\",\"\"\n"
        );
        let records = read_with("a.csv", table, &columns(&["label=Venue"])).clean();
        assert_eq!(
            (records[0].label.as_deref(), records[0].year),
            (Some(venue), Some(2020))
        );
        assert_eq!(records[1].title, "Wasps");
    }
}

#[test]
fn a_csl_date_may_be_a_string() {
    for issued in [
        r#"{"literal":"Spring 2020"}"#,
        r#"{"raw":"2020-03"}"#,
        r#"{"date-parts":[[]],"raw":"2020"}"#,
    ] {
        let json = format!(r#"[{{"title":"Bees","issued":{issued}}}]"#);
        assert_eq!(read("a.json", json).clean()[0].year, Some(2020), "{issued}");
    }
}

#[test]
fn pubmed_xml_falls_back_on_major_headings_and_other_abstracts() {
    let xml = r#"<PubmedArticleSet><PubmedArticle><MedlineCitation><ArticleTitle>Bees</ArticleTitle><MeshHeadingList>
        <MeshHeading><DescriptorName MajorTopicYN="Y">Behavior, Animal</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName MajorTopicYN="N">Female</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName MajorTopicYN="N">Bees</DescriptorName><QualifierName MajorTopicYN="Y">genetics</QualifierName></MeshHeading>
        </MeshHeadingList><OtherAbstract><AbstractText>They dance.</AbstractText></OtherAbstract>
        </MedlineCitation></PubmedArticle></PubmedArticleSet>"#;
    let record = &read("a.xml", xml).clean()[0];
    assert_eq!(record.keywords, ["Behavior, Animal", "Bees"]);
    assert_eq!(record.r#abstract, "They dance.");
}

#[test]
fn bibtex_keeps_its_text_keys_and_inherited_years() {
    let entries = "@inproceedings{Keeper,A2020, % seen, twice = ok\n title = {Bees}, subtitle = {A review},\n\
        % year = {1900},\n abstract = {Up by 4\n% in May.}, crossref = {Hive}}\n\
        @article{b, title = {Wasps}, crossref = {lost}, year = 2019 % printed\n}\n\
        @proceedings{hive, title = {Hives}, year = 2020}\n@inbook{c, title = {Ants}, crossref = {lost}}\n";
    let outcome = read("a.txt", "@string{j = {Hive}}\n".repeat(1200) + entries);
    assert_eq!(outcome.ids(), ["Keeper,A2020", "b", "hive", "c"]);
    let records = outcome.clean();
    assert_eq!(
        (&*records[0].title, &*records[0].r#abstract),
        ("Bees: A review", "Up by 4 % in May.")
    );
    let years = Vec::from_iter(records.iter().map(|record| record.year));
    assert_eq!(years, [Some(2020), Some(2019), Some(2020), None]);
}

#[test]
fn csscis_keywords_are_separated_by_slashes_alone() {
    let text = "【来源篇名】蜂群\n【年代卷期】2020,1(1):1-2\n【关 键 词】中、西部/B/S结构\n---\n";
    assert_eq!(
        read("a.txt", text).clean()[0].keywords,
        ["中、西部", "B/S结构"]
    );
}

#[test]
fn parquet_reads_decimals_uuids_and_tags() {
    let schema = "message m { required fixed_len_byte_array(16) UT (UUID); required binary TI (UTF8); \
                  required int32 TC (DECIMAL(9,3)); required int32 Jahr; }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema.into(), Default::default()).unwrap();
    let mut rows = writer.next_row_group().unwrap();
    for place in 0..4 {
        let mut column = rows.next_column().unwrap().unwrap();
        match place {
            0 => (column.typed::<FixedLenByteArrayType>()).write_batch(
                &[Vec::from_iter(0xf0..=0xff_u8).into()],
                None,
                None,
            ),
            1 => (column.typed::<ByteArrayType>()).write_batch(&["Bees".into()], None, None),
            _ => (column.typed::<Int32Type>()).write_batch(&[120_000], None, None),
        }
        .unwrap();
        column.close().unwrap();
    }
    rows.close().unwrap();
    let outcome = read("a.parquet", writer.into_inner().unwrap());
    assert_eq!(outcome.ids(), ["f0f1f2f3-f4f5-f6f7-f8f9-fafbfcfdfeff"]);
    assert_eq!(
        (outcome.titles(), outcome.records[0].citations),
        (vec!["Bees"], Some(120))
    );
    outcome.warns_with(&["Not read: \"Jahr\""]);
}

#[test]
fn a_fraction_in_json_is_no_count_of_thousands() {
    let outcome = read(
        "a.jsonl",
        "{\"text\":\"a\",\"citations\":1.234}\n{\"text\":\"b\",\"citations\":7.0}\n",
    );
    assert_eq!(
        (outcome.records[0].citations, outcome.records[1].citations),
        (None, Some(7))
    );
}

#[test]
fn a_table_without_years_or_keywords_lists_what_was_not_read() {
    let table = |row| {
        read(
            "a.csv",
            format!("title,abstract,date,keywords,Jahr\nBees,Dance.,{row},2020\n"),
        )
    };
    table(",hive").warns_with(&["a.csv", "no years", "--column year=", "\"Jahr\""]);
    table("2020,").warns_with(&["no keywords", "\"Jahr\""]);
    assert!(!table("2020,hive").complains());
}

#[test]
fn a_replacement_character_in_the_file_is_no_fault_of_the_encoding() {
    let utf8 = redian_records::ReadOptions {
        encoding: Some("utf-8".into()),
        ..Default::default()
    };
    assert!(!read_with("a.txt", "Bees \u{fffd} dance\n", &utf8).complains());
    read_with("a.txt", b"Bees \xff dance\n", &utf8).warns_with(&["unreadable as UTF-8"]);
}
