//! Notices with Chinese titles. The last words of a title say what kind of text it is.

use super::{Notice, Phrases};
use crate::values::narrow;

/// Endings that only the title of a notice has, unless it opens as a study does.
const ENDINGS: [(Notice, Phrases); 4] = [
    (
        Notice::CallForPapers,
        Phrases(
            "征稿|征稿启事|征稿启示|征文启事|约稿启事|征稿通知|征文通知|征稿公告|征文公告|征稿函|约稿函|\
             稿约|征稿简则|投稿简则|征稿简章|征稿须知|投稿须知|来稿须知|作者须知|撰稿须知|投稿指南|\
             投稿要求|来稿要求|选题指南|重点选题方向|徵稿|徵稿啟事|徵文啟事|稿約|投稿須知|徵稿簡則",
        ),
    ),
    (
        Notice::Erratum,
        Phrases(
            "更正启事|更正声明|更正说明|更正通知|勘误启事|勘误声明|撤稿声明|撤稿启事|撤稿通知|撤稿公告|更正啟事",
        ),
    ),
    (
        Notice::Contents,
        Phrases("总目次|總目次|期要目|期目次|要目预告|目录预告"),
    ),
    (
        Notice::JournalMatter,
        Phrases(
            "征订启事|征订通知|征订单|欢迎订阅|欢迎投稿|更名启事|改版启事|招聘启事|本刊启事|本刊声明|\
             编辑部声明|编辑部启事|期刊简介|本刊简介|杂志简介|编委名单|编委会名单|编辑委员会名单|\
             审稿专家名单|审稿人名单|理事会名单|致谢审稿专家|致谢审稿人|审稿专家致谢",
        ),
    ),
];
const TITLES: [(Notice, Phrases); 4] = [
    (Notice::Erratum, Phrases("更正|勘误|勘误表|撤稿|勘誤")),
    (
        Notice::Contents,
        Phrases("目录|目次|总目录|本期目录|本期要目|英文目录|目錄"),
    ),
    (
        Notice::JournalMatter,
        Phrases(
            "编委会|编辑委员会|版权声明|版权页|声明|郑重声明|启事|重要启事|封面|封底|封面说明|作者简介",
        ),
    ),
    (Notice::Obituary, Phrases("讣告|訃告")),
];
/// Whole titles that mark a notice only where there is no text to model.
const TITLES_WITHOUT_TEXT: Phrases = Phrases(
    "编者按|编者的话|卷首语|主持人语|编后记|本期导读|前言|序言|致谢|致读者|新年贺词|新年寄语",
);
const STUDY_OPENERS: Phrases = Phrases("试论|略论|浅论|浅谈|浅析|试析|谈谈|如何|怎样|基于");

/// Meetings of scholars. 会议 and 大会 alone also name those that historians and lawyers study.
const ACADEMIC_MEETINGS: Phrases = Phrases(
    "研讨会|讨论会|学术会议|国际会议|年会|论坛|工作坊|研讨班|研修班|培训班|座谈会|报告会|交流会|\
     峰会|沙龙|研討會|論壇|學術會議",
);
const OTHER_MEETINGS: Phrases = Phrases("会议|大会|仪式|理事会|典礼|发布会|评审会|會議");
const HELD: Phrases = Phrases("召开|举行|举办|开幕|闭幕|落幕|召開|舉行|舉辦");
const INVITATIONS: Phrases = Phrases("通知|邀请函|启事|预告|议程|日程|征文");
const REPORTS: Phrases =
    Phrases("综述|纪要|纪实|侧记|简讯|简报|述要|报道|开幕词|闭幕词|致辞|綜述|紀要");
const HOSTS: Phrases = Phrases("主办|承办|协办|主辦|承辦");
const ATTENDANCE: Phrases = Phrases("参加|出席|与会|参会|莅临");

pub(super) fn notice(title: &str, opening: &str) -> Option<Notice> {
    let title = plain(title);
    if let Some((kind, _)) = TITLES.iter().find(|(_, titles)| titles.has(&title)) {
        return Some(*kind);
    }
    if opening.is_empty() && TITLES_WITHOUT_TEXT.has(&title) {
        return Some(Notice::JournalMatter);
    }
    let is_essay = title.starts_with('论') && !Phrases("论文|论坛").start(&title);
    if is_essay || STUDY_OPENERS.start(&title) {
        return None;
    }
    if let Some((kind, _)) = ENDINGS.iter().find(|(_, endings)| endings.end(&title)) {
        return Some(*kind);
    }
    if Phrases("更正:|勘误:|撤稿声明:").start(&title) {
        Some(Notice::Erratum)
    } else if title.starts_with("欢迎订阅") {
        Some(Notice::JournalMatter)
    } else if is_index_of_volume(&title) {
        Some(Notice::Contents)
    } else {
        is_meeting(&title, opening).then_some(Notice::Meeting)
    }
}

/// In half width, without spaces, quotation marks, or a last remark in brackets: (第一轮).
fn plain(title: &str) -> String {
    let kept = |c: &char| !c.is_whitespace() && !"\"“”《》「」【】[]。!".contains(*c);
    let mut title: String = title.chars().map(narrow).filter(kept).collect();
    if title.ends_with(')') {
        title.truncate(title.rfind('(').unwrap_or(title.len()));
    }
    title
}

/// 2018年度索引, 第35卷总目录. Catalogues and indexes as subjects name no volume just before.
fn is_index_of_volume(title: &str) -> bool {
    let kinds = Phrases(
        "总目录|分类目录|目录索引|总索引|分类索引|作者索引|主题索引|关键词索引|目录|目次|索引",
    );
    let mut befores = kinds.iter().filter_map(|kind| title.strip_suffix(kind));
    befores.any(|before| {
        let number = before.trim_end_matches(['年', '度', '卷', '期', ')']);
        number.len() < before.len() && number.ends_with(|c: char| c.is_ascii_digit())
    })
}

fn is_meeting(title: &str, opening: &str) -> bool {
    let is_academic = ACADEMIC_MEETINGS.occur_in(title);
    if !is_academic && !OTHER_MEETINGS.occur_in(title) {
        return false;
    }
    let signs = [
        names_a_day(opening),
        HELD.occur_in(opening),
        HOSTS.occur_in(opening),
        ATTENDANCE.occur_in(opening),
    ];
    let logistics = signs.into_iter().filter(|&sign| sign).count();
    // 股东大会的召开 is a subject; 大会在京召开 is news.
    let tail: String = title.chars().rev().take(5).collect();
    if HELD.end(title) && !tail.contains(['的', '与', '及']) {
        return logistics > 0 || (opening.is_empty() && (is_academic || title.contains('在')));
    }
    if INVITATIONS.end(title) {
        return is_academic || title == "会议通知" || title.contains('届') || logistics > 1;
    }
    let is_report = REPORTS.end(title) || Phrases("—记|-记").occur_in(title);
    let is_name = ACADEMIC_MEETINGS.end(title) || OTHER_MEETINGS.end(title);
    // A review of what was said is a paper. One that opens with the day and the hosts is not.
    logistics > 1 && (is_report || (is_name && HOSTS.occur_in(opening)) || (is_name && is_academic))
}

/// 11月13日, 11月13—15日.
fn names_a_day(text: &str) -> bool {
    text.split('月').skip(1).any(|after| {
        let after = after.trim_start();
        after.starts_with(char::is_numeric) && after.chars().take(7).any(|c| c == '日')
    })
}
