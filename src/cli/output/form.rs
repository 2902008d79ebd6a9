//! What each command's output looks like, in this release and in the earlier ones. A command
//! replaces a file only if that is empty or looks so, which leaves everybody else's files alone.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex_automata::Anchored;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;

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
    r"file,id,answer\n(CELL,CELL,SCORE\n)*",
    r"file,id,answer,route\n(CELL,CELL,SCORE,[\d ]+\n)*",
    r"file,id,answer(,route)?,error\n(CELL,CELL,(SCORE(,[\d ]+)?,|,,?CELL)\n)*",
    r#"(\[\n)?(\{"file":.*,"id":.*JSON_ANSWER(JSON_ERROR)?\},?\n)+(\]\n)?"#,
];

const KEPT_RECORDS: &[&str] = &[
    r"(TITLE\n)*.*COMMA(teenshark_)?answer(COMMA(teenshark_)?route)?COMMA(teenshark_)?error\n(KEPT_ROW\n)*",
    // A table with no header, whose first row is good or bad.
    r"(#.*\n)*.*\b(\d+[^\d\n]+[1-8][^\d\n]+){16}(.*COMMA)?SCORE(COMMA[\d ]+)?COMMA\n(KEPT_ROW\n)*",
    r#"(#.*\n)*.*COMMACOMMA"?line \d+.*\n(KEPT_ROW\n)*"#,
    r"(\[\n)?((\{.*JSON_ANSWERJSON_ERROR\},?)?\n)+(\]\n)?",
];

const BOARDS: &[&str] = &[
    r"((\d+ [1-8][ \n]){16}(=> SCORE\n)?\n?)+((\d+ [1-8] ?){4}\n){0,3}",
    r"id(,fish\d+,dir\d+){16}(,expected)?\n([\d,]+\n)+",
];

/// Closes a report in prose, which has no form by which an added line would show.
const SEAL: &str = "Written by teenshark, which replaces this file only while it is unchanged: ";

const GRADING: &[&str] = &[
    r#"\{"faulty_tests":.*\n"#,
    r"name,problem,stated,answer,message\n(CELL(,CELL){4}\n)*",
    r"name,verdict,passed,skipped,total,cpu_ms,memory_kb,first_failure,diagnosis,message,hints(,change)?\n(CELL(,CELL){10,11}\n)*",
    r#"<\?xml.*\n<testsuites name="teenshark"REST</testsuites>\n"#,
    r"PAGE_STARTgrading report</title>REST</html>\n",
    r"## SUMMARY\n(\n\| Submission .*\n\|---.*\n(\| .* \| \d+/\d+ \|\n)+)?(\n### `.*\n|\nFENCED\n)*",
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
const PARTS: [(&str, &str); 16] = [
    ("FENCED", r"```text\n((`{0,2}([^`\n].*)?)\n)*```|````+text\nREST````"),
    ("KEPT_ROW", r"(.*|USERS(COMMAUSERS)*)COMMAADDED|SPACE*((#|//|```).*)?"),
    // After a good row, a bad one, an empty one and a repeated header.
    ("ADDED", r#"SCORE(COMMA[\d ]+)?COMMA|COMMA"?line \d.*(COMMAUSERS)*|COMMA|(teenshark_)?error"#),
    // A cell of the user's, which may span lines if it opens with a quote.
    ("USERS", r#"("([^"]|"")*"|[^",;|\t\n])[^,;|\t\n]*|"#),
    // Any line that does not end as our header does, in `ror`.
    ("TITLE", r".*([^r\n]|[^o\n]r|[^r\n]or)|(o?r)?"),
    ("SPACE", r"(?u)[\x00-\t\x0b- \x85\xa0\u1680\u2000-\u205f\u3000\ufeff]"),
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
    /// Whether a file is blank or in this form, as far as its first `most_bytes` show. One that cannot
    /// be read is neither.
    pub(super) fn fits(self, path: &Path, most_bytes: u64) -> bool {
        let may_be_sealed = matches!(self, Self::Grading | Self::Hunt);
        self.matches(path, most_bytes).unwrap_or(false) && !(may_be_sealed && has_broken_seal(path))
    }

    /// A file may be gigabytes long, so the pattern takes it a byte at a time.
    fn matches(self, path: &Path, most_bytes: u64) -> anyhow::Result<bool> {
        let automaton = DFA::builder()
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .thompson(thompson::Config::new().utf8(false))
            .build(&self.pattern())?;
        let mut cache = automaton.create_cache();
        let start = regex_automata::util::start::Config::new().anchored(Anchored::Yes);
        let mut state = automaton.start_state(&mut cache, &start)?;
        // An editor may have taken the last line end away.
        let mut text = BufReader::new(text_of(path)?.chain(&b"\n"[..]).take(most_bytes));
        while !state.is_dead()
            && let bytes @ [_, ..] = text.fill_buf()?
        {
            for &byte in bytes.iter().filter(|&&byte| byte != b'\r') {
                state = automaton.next_state(&mut cache, state, byte)?;
            }
            let len = bytes.len();
            text.consume(len);
        }
        let is_cut = text.get_ref().limit() == 0 && !state.is_dead();
        Ok(is_cut || automaton.next_eoi_state(&mut cache, state)?.is_match())
    }

    fn pattern(self) -> String {
        let forms = match self {
            Self::Answers => ANSWERS,
            Self::KeptRecords => &[ANSWERS, KEPT_RECORDS].concat(),
            Self::Boards => BOARDS,
            Self::Grading => GRADING,
            Self::Hunt => HUNT,
            Self::Benchmark => BENCHMARK,
        };
        let whole_file = format!(r"([ \n]*|{})\n*({SEAL}.*\n+)?\z", forms.join("|"));
        PARTS
            .iter()
            .fold(whole_file, |pattern, (name, part)| pattern.replace(name, &format!("({part})")))
    }
}

/// A report with a last line by which any change to it shows.
pub(super) fn sealed(report: &str) -> String {
    let report = report.trim_end();
    let mut sum = flate2::Crc::new();
    sum.update(report.replace("\r\n", "\n").as_bytes());
    format!("{report}\n\n{SEAL}{:08x}\n", sum.sum())
}

fn has_broken_seal(path: &Path) -> bool {
    const MOST_REPORT_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    let read = text_of(path).and_then(|text| text.take(MOST_REPORT_BYTES).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let is_changed = |(report, _): (&str, &str)| sealed(report).trim_end() != text.trim_end();
    read.is_err() || text.rsplit_once(SEAL).is_some_and(is_changed)
}

/// As we wrote it, even if PowerShell or an editor has saved it in another encoding since.
fn text_of(path: &Path) -> std::io::Result<impl Read> {
    Ok(DecodeReaderBytesBuilder::new().build(Input::named(path).open()?))
}
