fn cleaned(text: &str) -> String {
    super::r#abstract(text.to_owned())
}

#[test]
fn what_publishers_add_is_removed() {
    let cases = [
        (
            "<p>H<sub>2</sub>O is <i>wet</i>.</p><p>So is ice.</p>",
            "H2O is wet.\nSo is ice.",
        ),
        (
            "<jats:title>Abstract</jats:title><jats:p>Bees dance.</jats:p>",
            "Bees dance.",
        ),
        ("<a href=\"x\">Bees</a> dance<br/>well", "Bees dance\nwell"),
        (
            "R&amp;D &lt;i&gt;pays&lt;/i&gt; &amp;amp; grows &#956;m",
            "R&D pays & grows μm",
        ),
        ("<正>蜜蜂会跳舞。", "蜜蜂会跳舞。"),
        ("Abstract(#br)Bees dance.", "Bees dance."),
        ("Abstract This hive dances.", "This hive dances."),
        ("Abstract—Bees dance.", "Bees dance."),
        ("Bees\u{1b}dance.\0", "Bees dance."),
        (
            "BACKGROUND: Bees dance. MATERIALS AND METHODS: We watch.",
            "Bees dance. We watch.",
        ),
        (
            "Purpose: To watch.Design/methodology/approach: Eyes.",
            "To watch. Eyes.",
        ),
        (
            "DESIGN, SETTING, AND PARTICIPANTS: Ten hives.",
            "Ten hives.",
        ),
        (
            "BACKGROUND Bees dance. RESULTS They turn.",
            "Bees dance. They turn.",
        ),
        ("摘　要：蜜蜂会跳舞。", "蜜蜂会跳舞。"),
        (
            "【摘要】[目的/意义]观察蜜蜂。[方法/过程]录像。",
            "观察蜜蜂。录像。",
        ),
        (
            "目的:观察蜜蜂。方法:录像;结果与结论:会跳舞。",
            "观察蜜蜂。录像;会跳舞。",
        ),
        (
            "目的 观察蜜蜂。方法 录像。结果表明会跳舞。",
            "观察蜜蜂。录像。结果表明会跳舞。",
        ),
        (
            "Bees dance. (C) 2010 Example Press Inc. All rights reserved.",
            "Bees dance.",
        ),
        (
            "Bees dance. © 2020, The Author(s), under exclusive licence to Example B.V.",
            "Bees dance.",
        ),
        (
            "Bees dance. Crown Copyright (c) 2015 Published by Example Ltd",
            "Bees dance.",
        ),
        ("Bees dance © 2001 Example Society", "Bees dance"),
        ("Bees dance. Published by Example Ltd.", "Bees dance."),
        (
            "Bees dance. This article is protected by copyright. All rights reserved.",
            "Bees dance.",
        ),
        (
            "© 2019 Example B.V.This paper shows bees.",
            "This paper shows bees.",
        ),
        (
            "Bees dance. Copyright 2019 Example. Wasps do not.",
            "Bees dance. Wasps do not.",
        ),
        (
            "Bees dance. (PsycInfo Database Record (c) 2020 APA, all rights reserved).",
            "Bees dance.",
        ),
        ("Bees dance. (PsycINFO Database Record", "Bees dance."),
        (
            "Bees dance. [ABSTRACT FROM AUTHOR]\nCopyright of Hive is the property of A. Press. Do not copy. (Copyright applies to all Abstracts.)",
            "Bees dance.",
        ),
        (
            "Bees dance. © 2021 The Authors. This is an open access article under the CC BY 4.0 license.",
            "Bees dance.",
        ),
        (
            r"At \documentclass[12pt]{minimal} \usepackage{amsmath} \begin{document}$x$\end{document} bees dance.",
            "At $x$ bees dance.",
        ),
        (
            "<Emphasis Type=\"Italic\">Apis</Emphasis> <![CDATA[dances]]>.",
            "Apis dances.",
        ),
        ("Bees<Ref To=\"x\"/> dance.", "Bees dance."),
        ("AbstractObjectives Bees dance.", "Bees dance."),
        ("Abstract Listeners hear bees.", "Listeners hear bees."),
        ("ABSTRACTBees dance.", "Bees dance."),
        (
            "BackgroundBees dance.Materials and MethodsWe watch.",
            "Bees dance. We watch.",
        ),
        (
            "Background Bees dance. Results They turn. Results vary.",
            "Bees dance. They turn. Results vary.",
        ),
        ("[No abstract available]", ""),
        ("暂无摘要", ""),
        ("N/A", ""),
    ];
    for (dirty, clean) in cases {
        assert_eq!(cleaned(dirty), clean);
    }
}

#[test]
fn real_content_is_left_alone() {
    let texts = [
        "The effect holds (p < 0.05) in children <5 years and adults >65 years.",
        "If a<b and c>d, or x<i then y=1 and z>2, the <unk> token is in List<String>.",
        "差异显著(P<0.05),而对照组不显著(P>0.05)。",
        "Results show that bees dance. Methods differ. Conclusions follow.",
        "We report two results: bees dance, and wasps do not.",
        "RESULTS show that bees dance.",
        "Background subtraction: a survey. Data: none. Design: a history.",
        "Abstract Meaning Representation is a graph. Abstract syntax is a tree.",
        "Abstractive summaries are short.",
        "摘要生成是一项任务。结果表明:方法有效。目的地选择很重要。",
        "R&D at AT&T rose; Q&A fell &c.",
        "Copyright law is old. Copyright protects books. We study copyright 2020 reforms.",
        "We asked (a) 10 firms, (b) 50 schools and (c) 2000 Households.",
        "We asked many. (c) 2000 samples were drawn.",
        "We used Tool© Version 2. The © sign is old.",
        "Published by a small press, the book sold well.",
        "Background Subtraction is a task. Methods differ. Background Subtraction helps.",
        "Abstract Meaning\u{a0}Representation is a graph.",
        "Abstract Interpretation is a theory. Results Vary is its motto.",
        "ABSTRACTS OF PAPERS WERE READ.",
        "Copyright of a photograph is the property of its maker.",
        "The </s> token ends a text.",
        "No abstract model explains it.",
    ];
    for text in texts {
        assert_eq!(cleaned(text), text);
    }
}

#[test]
fn titles_keep_words_that_would_be_labels_or_placeholders_elsewhere() {
    for title in ["Background: a history", "None", "摘要:一种文体"] {
        assert_eq!(super::title(title.to_owned()), title);
    }
    assert_eq!(
        super::title(" CO<sub>2</sub>\n in  hives ".to_owned()),
        "CO2 in hives"
    );
}
