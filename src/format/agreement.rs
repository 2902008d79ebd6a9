//! Stencils, drafts and cuts between chunks never change what the grammars read.

use std::io::{self, Read};

use fearless_simd::Level;
use proptest::prelude::*;

use super::*;
use crate::board::{Board, Score};
use crate::generate::Stream;
use crate::seeded;
use crate::solver::{simd_levels, solve};

/// A header, and a record in which `#` is the board's number and `@` its answer. In `<…>`, a
/// pattern for one number `n` is followed by what parts numbers, and by what parts rows.
const FORMS: [(&str, &str); 27] = [
    ("", "<n| | >\n"),
    ("", "<n| | > \n=> @\n"),
    ("", "<n|\t|\t>\n"),
    ("", "<n| |\n>\n"),
    ("", "<n| | \n>\n\n"),
    ("", "예제 입력 #\n<N| |\n\n>\n예제 출력 #\n@\n"),
    ("COUNT\n", "<Z|,|\n>\n"),
    ("", "<n.0| | >\n"),
    ("", "<n|, |, >\n"),
    ("", "#,<n|,|,>,@\n"),
    ("id,NAMES\n", "#,<n|,|,>\n"),
    ("id,NAMES,note,expected\n", "\"상어 #\",<\"n\"|,|,>,\"a, \"\"b\"\"\",\"@\"\n"),
    ("NAMES,name\n", "<N|,|,>, 상어# \n"),
    ("id,NAMES\n", "-#,<n.000|,|,>\n\n"),
    ("id,REVERSED\n", "#,<R|,|,>\n"),
    ("id;board\n", "b#;<n| | >\n"),
    ("board,answer\n", "\"[<n|, |, >]\",@\n"),
    ("Name,Board,Comment\n", "=#,\"<n| |\n>\",x\n"),
    ("expected\tboard\n", "@\t<n|,|,>\n"),
    ("", "[<n|,|,>]\n"),
    ("", "{\"id\": #, \"board\": [<n|, |, >], \"expected\": @, \"time\": -0.#}\n"),
    ("", "{\"board\":[[<n|,|],[>]],\"name\":\"\\uc0c1어 \\\"#\"}\n"),
    ("", "{<\"K\": n|, |, >}\n"),
    ("", "{\"input\": \"<n| |\\n>\\n\", \"output\": \"@\\n\"}\n"),
    ("[\n", "  {\"id\": \"b#\", \"board\": \"<n| | >\"},\n"),
    ("[\n", " {\n  \"id\": \"b#\",\n  \"board\": [\n   <n|,\n   |,\n   >\n  ]\n },\n"),
    ("[\n", " [\n  <n|,\n  |,\n  >\n ],\n"),
];

fn file(boards: &[Board], form: usize, line_end: &str) -> Vec<u8> {
    let (header, record) = FORMS[form];
    let names: Vec<_> = (0..32).map(columns::column_name).collect();
    let reversed: Vec<_> = names.iter().rev().cloned().collect();
    let header = header.replace("NAMES", &names.join(",")).replace("REVERSED", &reversed.join(","));
    let mut text = header.replace("COUNT", &boards.len().to_string());
    let [before, number, between, rows, after] =
        record.split(['<', '|', '>']).collect::<Vec<_>>()[..5]
    else {
        panic!()
    };
    let after = &record[record.find(&format!("{rows}>{after}")).unwrap() + rows.len() + 1..];
    for (index, board) in boards.iter().enumerate() {
        let fill = |part: &str| {
            part.replace('#', &index.to_string()).replace('@', &solve(board).to_string())
        };
        text += &fill(before);
        for (at, n) in board.numbers().iter().enumerate() {
            text += if at == 0 { "" } else { [between, rows][usize::from(at % 8 == 0)] };
            text.extend(number.chars().map(|letter| match letter {
                'n' => n.to_string(),
                'N' => format!("{n:2}"),
                'Z' => format!("{n:02}"),
                'R' => board.numbers()[31 - at].to_string(),
                'K' => names[at].clone(),
                _ => letter.to_string(),
            }));
        }
        text += &fill(after);
    }
    text += if header.starts_with('[') { "]" } else { "" };
    text.replace('\n', line_end).into_bytes()
}

/// Gives at most so many bytes at a time, so that chunks end anywhere.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

#[derive(Clone, Copy, Debug)]
enum Cut {
    Stream(usize),
    Parts(usize),
}

#[derive(Debug, Default)]
struct Seen {
    /// Every entry, then every kept row.
    text: [String; 2],
    boards: Vec<Board>,
    by_stencil: usize,
    drafts_taken: usize,
}

fn read(bytes: &[u8], options: ReadOptions, level: Option<Level>, cut: Cut) -> Seen {
    thread_local!(static CHUNK: std::cell::Cell<Option<Chunk>> = const { std::cell::Cell::new(None) });
    let (Cut::Stream(size) | Cut::Parts(size)) = cut;
    let mut chunks = Chunks::new(Trickle(bytes, size), None, true);
    let (mut parser, mut chunk) = (Parser::new(options), CHUNK.take().unwrap_or_default());
    let (mut shortcuts, mut drafted, mut out, mut seen): (Shortcuts, Records, Records, Seen) =
        Default::default();
    shortcuts.stencils = Stencils::new(level);
    let (mut start, len) = (0_u64, bytes.len() as u64);
    while !parser.is_done() {
        let part = start..len.min(start.saturating_add(size as u64));
        start = part.end;
        let copy = |buffer: &mut [u8], at: u64| (&bytes[at as usize..]).read_exact(buffer);
        match cut {
            Cut::Stream(_) => chunks.read_into(&mut chunk, CHUNK_BYTES),
            Cut::Parts(_) => chunk.read_part(copy, part, 0..len),
        }
        let dialect = parser.dialect().filter(|_| level.is_some());
        let draft = dialect.and_then(|dialect| {
            Draft::read(&chunk, options, &dialect, &mut shortcuts, &mut drafted)
        });
        if let Some(taken) = parser.join(&mut chunk, draft, &mut drafted, &mut shortcuts, &mut out)
        {
            taken.add(&mut drafted, &mut out);
            seen.drafts_taken += 1;
        }
        seen.text[0].extend(out.entries().map(|entry| match entry {
            Entry::Board { id, index } => {
                format!("{id:?} {:?} {:?}\n", out.boards()[index], out.stated(index))
            }
            Entry::Fault { id, error } => format!("{id:?} {error}\n"),
        }));
        let writer = ResultWriter { format: ResultFormat::Csv, routes: false, errors: true };
        let mut kept = Vec::new();
        writer.write_kept(&out, &vec![Score(1); out.boards().len()], &[], &mut kept);
        // Blanks and line ends inside a JSON record are not kept exactly.
        if out.keeps_json() == Some(true) {
            kept.retain(|byte| !b" \t".contains(byte));
        }
        seen.text[1] += &String::from_utf8_lossy(&kept);
        seen.boards.extend(out.boards());
    }
    CHUNK.set(Some(chunk));
    Seen { by_stencil: shortcuts.stencils.boards_read, ..seen }
}

fn by_grammar(bytes: &[u8], options: ReadOptions) -> [String; 2] {
    read(bytes, options, None, Cut::Stream(usize::MAX)).text
}

fn wanting(ids: bool, answers: bool, rows: bool) -> ReadOptions {
    ReadOptions { wanted: Wanted { ids, answers, rows }, ..Default::default() }
}

#[test]
fn every_ordinary_form_is_read_by_stencil_and_in_drafts_on_every_level() {
    let (boards, options) = (Stream::Uniform.boards(1, 0..200), wanting(true, true, false));
    for (form, line_end) in
        (0..FORMS.len()).flat_map(|form| ["\n", "\r\n", "\r"].map(|end| (form, end)))
    {
        let text = file(&boards, form, line_end);
        let expected = by_grammar(&text, options);
        for (name, level) in simd_levels().into_iter().filter(|(name, _)| *name != "scalar") {
            let seen = read(&text, options, Some(level), Cut::Parts(text.len() / 5 + 1));
            let case = format!("{:?} {line_end:?} on {name}", FORMS[form]);
            assert!(seen.boards == boards && seen.text == expected, "{case}");
            assert!(
                seen.by_stencil >= 185 && seen.drafts_taken == 3,
                "{case}: {} {}",
                seen.by_stencil,
                seen.drafts_taken
            );
        }
    }
}

#[test]
fn no_single_changed_or_added_byte_gets_past_a_stencil() {
    for (form, answers) in [0, 1, 3, 7, 10, 11, 16, 20]
        .map(|form| (form, true))
        .into_iter()
        .chain([(1, false), (5, false)])
    {
        let options = wanting(true, answers, false);
        let boards = Stream::Uniform.boards(2, 0..4);
        let (clean, start) = (file(&boards, form, "\n"), file(&boards[..3], form, "\n").len());
        for (at, byte) in
            (start..clean.len()).flat_map(|at| b"017: ,\"#\n\r\0\xb1".map(|byte| (at, byte)))
        {
            for removed in 0..2 {
                let text = [&clean[..at], &[byte], &clean[at + removed..]].concat();
                let seen = read(&text, options, Some(Level::new()), Cut::Stream(usize::MAX));
                assert_eq!(seen.text, by_grammar(&text, options), "{}", text.escape_ascii());
            }
        }
    }
}

#[test]
fn a_damaged_file_reads_the_same_wherever_it_is_cut() {
    let options = wanting(true, true, false);
    for form in [3, 5, 6, 17, 25] {
        let mut text = file(&Stream::Uniform.boards(3, 0..10), form, "\r\n");
        text.drain(text.len() * 3 / 4..text.len() * 3 / 4 + 20);
        let expected = by_grammar(&text, options);
        for size in 1..text.len() {
            assert_eq!(
                read(&text, options, Some(Level::new()), Cut::Parts(size)).text,
                expected,
                "{size}"
            );
        }
    }
}

#[test]
fn an_id_of_several_lines_does_not_shift_the_lines_after_it() {
    let text = String::from_utf8(file(&Stream::Uniform.boards(1, 0..4), 11, "\n")).unwrap();
    let text = text.replace("상어 1", "상어\n\n1") + "x,1\n";
    let options = wanting(true, false, false);
    let seen = read(text.as_bytes(), options, Some(Level::new()), Cut::Stream(usize::MAX)).text;
    assert!(seen[0].contains("line 8:"), "{seen:?}");
}

#[test]
fn json_indented_with_odd_spaces_is_kept_as_json() {
    let options = wanting(false, false, true);
    for (form, indent) in [(24, "\u{a0}"), (26, "\u{b}")] {
        let text = String::from_utf8(file(&Stream::Uniform.boards(1, 0..4), form, "\n")).unwrap();
        let text = text.replace("\n  ", &format!("\n{indent} "));
        let seen = read(text.as_bytes(), options, Some(Level::new()), Cut::Stream(usize::MAX));
        assert_eq!(seen.boards.len(), 4);
        assert!(!seen.text[1].contains(indent), "{}", seen.text[1]);
    }
}

#[test]
fn an_endless_line_is_refused_at_the_same_place_in_parts() {
    let text = [file(&Stream::Uniform.boards(3, 0..3), 0, "\n"), vec![b'7'; 3 << 20]].concat();
    let options = ReadOptions::default();
    let seen = read(&text, options, None, Cut::Parts(CHUNK_BYTES)).text;
    assert!(
        seen == by_grammar(&text, options) && seen[0].contains("line 4: a line longer"),
        "{seen:?}"
    );
}

/// Where, whether at the start of that line, how many bytes go, and what comes instead.
fn damage() -> impl Strategy<Value = Vec<(prop::sample::Index, bool, usize, Vec<u8>)>> {
    let likely = prop::sample::select(&b"0123456789  ,;\t\"##\n\n\r=x.[]{}\\`"[..]);
    let bytes = prop::collection::vec(prop_oneof![9 => likely, 1 => any::<u8>()], 0..3);
    let removed = prop_oneof![Just(0), 0..3_usize, 15..20_usize];
    prop::collection::vec((any::<prop::sample::Index>(), any::<bool>(), removed, bytes), 0..5)
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn shortcuts_change_nothing_on_any_bytes_at_any_cut(
        seed: u64, form in 0..FORMS.len(), line_end in 0..3_usize, damage in damage(),
        size in 1..1500_usize, wanted: [bool; 3], layout in 0..16_usize, level in 0..8_usize,
    ) {
        let mut text = file(&Stream::Uniform.boards(seed, 0..16), form, ["\n", "\r\n", "\r"][line_end]);
        for (place, at_line_start, len, bytes) in damage {
            let mut at = place.index(text.len());
            if at_line_start {
                at = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
            }
            text.splice(at..text.len().min(at + len), bytes);
        }
        let layout = [Layout::Lines, Layout::Judge, Layout::Csv, Layout::Jsonl].get(layout).copied();
        let options = ReadOptions { layout, ..wanting(wanted[0], wanted[1], wanted[2] && form > 7) };
        let (expected, levels) = (by_grammar(&text, options), simd_levels());
        for cut in [Cut::Stream(size), Cut::Parts(size), Cut::Stream(usize::MAX)] {
            let seen = read(&text, options, Some(levels[level % levels.len()].1), cut);
            prop_assert_eq!(&seen.text, &expected, "{:?} {}", cut, text.escape_ascii());
        }
    }
}
