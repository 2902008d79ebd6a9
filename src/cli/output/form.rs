//! What each command's output looks like, in this release and in the earlier ones. A command
//! replaces a file only if that is empty or looks so, which leaves everybody else's files alone.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::Regex;

use crate::files::Input;

/// The kind of file that a command writes, in any of its formats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum OutputForm {
    Answers,
    /// The user's records, each with its answer added.
    KeptRecords,
    Boards,
    Grading,
    Hunt,
    Benchmark,
}

// A pattern must match the whole file. The words in capitals are spelt out in `PARTS`.

const ANSWERS: &[&str] = &[
    r"((SCORE(\t[\d ]+)?|error)\n)+",
    r"file,id,answer(,route)?(,error)?\nREST",
    r#"(\[\n)?(\{"file":.*,"id":.*JSON_ANSWER(JSON_ERROR)?\},?\n)+(\]\n)?"#,
];

const KEPT_RECORDS: &[&str] = &[
    r"(.*\n)*.*COMMA(teenshark_)?answer(COMMA(teenshark_)?route)?COMMA(teenshark_)?error\nREST",
    // A table with no header, whose first row is good or bad.
    r"(#.*\n)*.*(?-u:\b)(\d+[^\d\n]+[1-8][^\d\n]+){16}(.*COMMA)?SCORE(COMMA[\d ]+)?COMMA\nREST",
    r#"(#.*\n)*.*COMMACOMMA"?line \d+.*\nREST"#,
    r"(\[\n)?((\{.*JSON_ANSWERJSON_ERROR\},?)?\n)+(\]\n)?",
];

const BOARDS: &[&str] = &[
    r"((\d+ [1-8][ \n]){16}(=> SCORE\n)?\n?)+((\d+ [1-8] ?){4}\n){0,3}",
    r"id(,fish\d+,dir\d+){16}(,expected)?\n([\d,]+\n)+",
];

/// The last line of rows of any length, where a note would be added.
const LAST_ANSWER: &str = r"(.*,)?SCORE([\t,][\d ]+)?,?|error|.*,,.+|\{.*\},?|\]|file,id,answer.*";
const LAST_KEPT_RECORD: &str = r".*COMMASCORE(COMMA[\d ]+)?COMMA.*|.*COMMACOMMA.*|(#|//|```).*";
const LAST_BOARD: &str = r"(=> )?[\d ,]+";

/// Closes a report in prose, which has no form by which an added line would show.
const SEAL: &str = "Written by teenshark, which replaces this file only while it is unchanged: ";

const GRADING: &[&str] = &[
    r#"\{"faulty_tests":.*\n"#,
    r"name,problem,stated,answer,message\n(CELL(,CELL){4}\n)*",
    r"name,verdict,passed,skipped,total,cpu_ms,memory_kb,first_failure,diagnosis,message,hints(,change)?\n(CELL(,CELL){10,11}\n)*",
    r#"<\?xml.*\n<testsuites name="teenshark"REST</testsuites>\n"#,
    r"PAGE_STARTgrading report</title>REST</html>\n",
    r"## SUMMARY\n(REST(```|\|)\n)?",
    r"(::(error|warning|notice) .*\n)*SUMMARY\n",
    // The table comes after any sections, of which one opens the file.
    r"((SECTION)REST\n)?(SUMMARY\n|submission +verdict +passed REST)",
];

const HUNT: &[&str] = &[
    r"PAGE_STARTone hunt</title>REST</html>\n",
    r"(<S> shark |Each line is a bite|Mistake: .*\n  Does: |CE It does not compile)REST",
    r"(Its (output|standard error)\n|First (wrong step|right board)|No wrong move was seen)REST",
    r"VERDICT: REST│\nREST",
    r"VERDICT: (.*\n){1,4}(  (\d+ [1-8] ?){4}\n){4}REST",
];

const BENCHMARK: &[&str] = &[r#"\{.*"cpu":.*"results":\[\{.*"ns_per_board":.*\n"#];

/// One may use those that come after it. `REST` is any text, and `COMMA` any separator of columns.
const PARTS: [(&str, &str); 10] = [
    ("JSON_ANSWER", r#","(teenshark_)?answer":(SCORE|null)(,"(teenshark_)?route":[^"]+)?"#),
    ("JSON_ERROR", r#","(teenshark_)?error":(null|"([^"\\]|\\.)*")"#),
    ("PAGE_START", r"<!doctype html>\n(<.*\n)*<title>Teenage Shark: "),
    (
        "SUMMARY",
        r"([\d,]+ tests?: [\d,]+ right|\d+ of [\d,]+ submissions? passed|No solution of).*",
    ),
    (
        "SECTION",
        "Faulty tests|Not graded:|Gone since|VERDICT |Known bugs that|Mistakes that can|Rare situations \
         that|Families of situations|Tests that add|These tests catch",
    ),
    ("VERDICT", "AC|LOCAL|WA|TLE|MLE|RE|OLE|CE"),
    ("SCORE", r"[1-9]\d?|1[0-2]\d|13[0-6]"),
    ("CELL", r#""([^"]|"")*"|[^",\n]*"#),
    ("COMMA", r"[,;|\t]"),
    ("REST", "(?s).*"),
];

impl OutputForm {
    /// The patterns, and how much of a file is held against them: all of any report, but only the
    /// first rows and the last of what may be gigabytes.
    fn patterns(self) -> (Vec<&'static str>, usize) {
        const ROWS_BYTES: usize = 1 << 20;
        const REPORT_BYTES: usize = 64 << 20;
        match self {
            Self::Answers => (ANSWERS.into(), ROWS_BYTES),
            Self::KeptRecords => ([ANSWERS, KEPT_RECORDS].concat(), ROWS_BYTES),
            Self::Boards => (BOARDS.into(), ROWS_BYTES),
            Self::Grading => (GRADING.into(), REPORT_BYTES),
            Self::Hunt => (HUNT.into(), REPORT_BYTES),
            Self::Benchmark => (BENCHMARK.into(), REPORT_BYTES),
        }
    }

    /// Whether a file is blank or in this form. One that cannot be read is neither.
    pub(super) fn fits(self, path: &Path) -> bool {
        let (patterns, most_bytes) = self.patterns();
        let Ok((text, last_line)) = first_lines_and_last(path, most_bytes) else { return false };
        let last_lines = match self {
            Self::Answers => vec![LAST_ANSWER],
            Self::KeptRecords => vec![LAST_ANSWER, LAST_KEPT_RECORD],
            Self::Boards => vec![LAST_BOARD],
            Self::Grading | Self::Hunt | Self::Benchmark => vec![".*"],
        };
        let report = match text.rsplit_once(SEAL) {
            Some((report, _)) if sealed(report.trim_end()) != text => return false,
            Some((report, _)) => report.trim_end().to_owned() + "\n",
            None => text,
        };
        matches_whole(&patterns, &report) && matches_whole(&last_lines, &last_line)
    }
}

/// A report with a last line by which any change to it shows.
pub(super) fn sealed(report: &str) -> String {
    let report = report.trim_end();
    let mut sum = flate2::Crc::new();
    sum.update(report.replace("\r\n", "\n").as_bytes());
    format!("{report}\n\n{SEAL}{:08x}\n", sum.sum())
}

fn matches_whole(patterns: &[&str], text: &str) -> bool {
    let mut whole_file = format!(r"\A([ \n]*|{})\z", patterns.join("|"));
    for (name, part) in PARTS {
        whole_file = whole_file.replace(name, &format!("({part})"));
    }
    // Digits of other scripts would only make it slower to build.
    let whole_file = whole_file.replace(r"\d", "[0-9]");
    Regex::new(&whole_file).expect("the patterns are well formed").is_match(text)
}

/// As we wrote them, even if PowerShell, Git or an editor has saved them since.
fn first_lines_and_last(path: &Path, most_bytes: usize) -> std::io::Result<(String, String)> {
    let mut decoded = DecodeReaderBytesBuilder::new().build(Input::named(path).open()?);
    let mut read_on =
        |bytes: &mut Vec<u8>| decoded.by_ref().take(most_bytes as u64).read_to_end(bytes);
    let mut first = Vec::new();
    let is_cut = read_on(&mut first)? == most_bytes;
    let mut last = first.clone();
    while read_on(&mut last)? > 0 {
        last.drain(..last.len().saturating_sub(most_bytes));
    }
    if is_cut && let Some(last_line_end) = memchr::memrchr(b'\n', &first) {
        first.truncate(last_line_end);
    }
    let [first, last] =
        [first, last].map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
    let last_line = last.trim_end_matches('\n').rsplit('\n').next().unwrap_or_default();
    Ok((first.trim_end_matches('\n').to_owned() + "\n", last_line.to_owned()))
}
