//! Stencils, previews and cuts between chunks never change what the grammars read.

use fearless_simd::Level;
use proptest::prelude::*;

use super::*;
use crate::board::{Board, Score};
use crate::solver::{simd_levels, solve};
use crate::write::{ResultFormat, ResultWriter, Solutions};
use crate::{seeded, uniform_board};

/// A header, and a record in which `#` is the board's number and `@` its answer. In `<…>`, a
/// pattern for one number `n` is followed by what parts numbers, and by what parts rows.
const FORMS: [(&str, &str); 41] = [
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
    ("[", "{\"id\": #, \"board\": [<n|, |, >]}, "),
    ("[{\"boards\": [", "[<n|,|,>],"),
    ("SPLIT\n", "<n|,|,#,>\n"),
    ("", "<n| |\n\n>\n\n"),
    ("", "Case #: seed #\n<n| |\n>\noutput #\n@\n\n"),
    ("sep=|\nid|board\n", "#PIPE<n| | >\n"),
    ("", "Input: <n| | >\n**정답:** `@`\n"),
    ("board,expected\n", "#,<n| | >,@\n"),
    ("board\n", "\"[<N| |\n >]\"\n"),
    ("", "{\"no\": #, \"case\": {\"in\": [<n|, |, >], \"tags\": [\"a\"]}, \"out\": @}\n"),
    ("", "{\"id\": #, \"tags\": [TAGS], \"board\": [<n|, |, >]}\n"),
    ("", "{\"board\": [<n|, |, >], \"seen\": VALUE}\n"),
    ("", "WORDS #\n<n| |\n>\nAnswer: @\n\n"),
    ("", "// WORDS\n<n| | >\n"),
];

fn file(boards: &[Board], form: usize, line_end: &str) -> Vec<u8> {
    let (header, record) = FORMS[form];
    let names: Vec<_> = (0..32).map(columns::column_name).collect();
    let reversed: Vec<_> = names.iter().rev().cloned().collect();
    let header = header.replace("NAMES", &names.join(",")).replace("REVERSED", &reversed.join(","));
    let rows: Vec<_> = names.chunks(8).map(|row| row.join(",")).collect();
    let split = format!("{},id,{},a,{},b,{}", rows[0], rows[1], rows[2], rows[3]);
    let mut text = header.replace("SPLIT", &split).replace("COUNT", &boards.len().to_string());
    let [before, number, between, rows, after] =
        record.split(['<', '|', '>']).collect::<Vec<_>>()[..5]
    else {
        panic!()
    };
    let after = &record[record.find(&format!("{rows}>{after}")).unwrap() + rows.len() + 1..];
    for (index, board) in boards.iter().enumerate() {
        let fill = |part: &str| {
            let part = part.replace("PIPE", "|").replace('#', &index.to_string());
            let tags = ["", "\"[a\"", "\"7]\", \"\\uc0c1\",\"어\""][index % 3];
            let part = part.replace("VALUE", ["null", "[1, [2]]", "true", "\"a\""][index % 4]);
            let part = part.replace("WORDS", ["A hard one", "반례", "week 3, last"][index % 3]);
            part.replace("TAGS", tags).replace('@', &solve(board).to_string())
        };
        text += &fill(before);
        for (at, n) in board.numbers().iter().enumerate() {
            if at > 0 {
                text += &fill([between, rows][usize::from(at % 8 == 0)]);
            }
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
    if header.contains('{') && text.ends_with(',') {
        text.pop();
    }
    text.extend(header.chars().rev().filter_map(|c| {
        [('[', ']'), ('{', '}')].iter().find(|pair| pair.0 == c).map(|pair| pair.1)
    }));
    text.replace('\n', line_end).into_bytes()
}

#[derive(Debug, Default)]
struct ReadOut {
    entries: String,
    kept: String,
    skipped: Skipped,
    boards: Vec<Board>,
    by_stencil: usize,
    previews_taken: usize,
}

/// Reads `bytes` in chunks of `size`, as the pipeline does. With no `level`, by the grammar alone.
fn read(bytes: &[u8], options: ReadOptions, level: Option<Level>, size: usize) -> ReadOut {
    thread_local!(static BUFFERS: std::cell::RefCell<(Chunk, Run)> = Default::default());
    BUFFERS.with_borrow_mut(|(chunk, run)| {
        let mut stream = ChunkReader::new(bytes, None, false);
        let mut parser = Parser::new(options);
        parser.level = level;
        let mut out = Records::default();
        let mut seen = ReadOut::default();
        while !parser.is_done() {
            stream.read_into(chunk, size);
            if let Some(stencil) = parser.stencil() {
                run.preview(&stencil, chunk);
            }
            parser.read(chunk, run, &mut out);
            // Whether a file has ids can show in a later chunk, and only then is that a fault.
            let own = |id: Id| (id.own.unwrap_or_default().to_owned(), id.number);
            seen.entries.extend(out.entries().map(|entry| match entry {
                Entry::Board { id, index } => {
                    format!("{:?} {:?} {:?}\n", own(id), out.boards()[index], out.stated(index))
                }
                Entry::Fault { error, .. } if matches!(error.problem(), Problem::LateIds) => {
                    String::new()
                }
                Entry::Fault { id, error } => format!("{:?} {error}\n", id.map(own)),
            }));
            let writer = ResultWriter {
                format: ResultFormat::Plain,
                routes: false,
                errors: true,
                guard: true,
            };
            let answers = &vec![Score(1); out.boards().len()];
            let mut kept = Vec::new();
            writer.write_kept(chunk.padded(), &out, Solutions { answers, routes: &[] }, &mut kept);
            seen.kept += &String::from_utf8_lossy(&kept);
            seen.skipped.lines += out.skipped.lines;
            seen.skipped.first = seen.skipped.first.take().or(out.skipped.first.take());
            seen.boards.extend(out.boards());
        }
        ReadOut {
            by_stencil: parser.boards_by_stencil,
            previews_taken: parser.previews_taken,
            ..seen
        }
    })
}

impl ReadOut {
    fn result(&self) -> (&str, &str, &Skipped) {
        (&self.entries, &self.kept, &self.skipped)
    }
}

fn by_grammar(bytes: &[u8], options: ReadOptions) -> ReadOut {
    read(bytes, options, None, CHUNK_BYTES)
}

fn wanting(ids: bool, answers: bool, rows: bool) -> ReadOptions {
    ReadOptions { wanted: Wanted { ids, answers, rows, ..Wanted::default() }, ..Default::default() }
}

fn uniform(seed: u64, count: u64) -> Vec<Board> {
    (0..count).map(|index| uniform_board(seed, index)).collect()
}

#[test]
fn every_ordinary_form_is_read_by_stencil_and_in_previews_on_every_level() {
    let boards = uniform(1, 200);
    for (form, (header, record)) in FORMS.iter().enumerate() {
        for (line_end, answers) in [("\n", true), ("\n", false), ("\r\n", true), ("\r", true)] {
            let options = wanting(true, answers, false);
            let text = file(&boards, form, line_end);
            let expected = by_grammar(&text, options);
            let case = format!("{header:?} {record:?} {line_end:?}");
            assert!(expected.boards == boards, "{case}: {}", expected.entries);
            for (name, level) in simd_levels().into_iter().filter(|(name, _)| *name != "scalar") {
                let seen = read(&text, options, Some(level), text.len() / 3 + 1);
                assert!(seen.result() == expected.result(), "{case} on {name}");
                // An object is stepped into only when all of it has come, or a megabyte.
                let previews = if header.contains('{') { 0 } else { 2 };
                assert!(seen.by_stencil >= 180, "{case} on {name}: {}", seen.by_stencil);
                assert_eq!(seen.previews_taken, previews, "{case} on {name}");
            }
        }
    }
}

#[test]
fn no_single_changed_or_added_byte_gets_past_a_stencil() {
    let boards = uniform(2, 6);
    for form in [0, 1, 3, 5, 6, 7, 10, 11, 16, 20, 29, 37, 38, 39, 40] {
        let options = wanting(true, form != 5, false);
        let clean = file(&boards, form, "\n");
        for at in file(&boards[..3], form, "\n").len()..file(&boards[..4], form, "\n").len() {
            for byte in *b"017: ,\"#\n\r\0\xb1" {
                for removed in 0..2 {
                    let text = [&clean[..at], &[byte], &clean[at + removed..]].concat();
                    let seen = read(&text, options, Some(Level::new()), CHUNK_BYTES);
                    let expected = by_grammar(&text, options);
                    assert_eq!(seen.result(), expected.result(), "{}", text.escape_ascii());
                }
            }
        }
    }
}

#[test]
fn a_wrong_number_is_found_in_every_lane_on_every_level() {
    let boards = uniform(5, 40);
    let options = ReadOptions::default();
    for (name, level) in simd_levels() {
        for (lane, wrong) in (0..34).flat_map(|lane| [0, 9, 16, 17].map(|wrong| (lane, wrong))) {
            let mut rows: Vec<_> = boards.iter().map(Board::numbers).collect();
            rows[lane][lane % 32] = wrong;
            let line = |row: &[u32; 32]| row.map(|number| number.to_string()).join(" ") + "\n";
            let text: String = rows.iter().map(line).collect();
            let seen = read(text.as_bytes(), options, Some(level), CHUNK_BYTES);
            let expected = by_grammar(text.as_bytes(), options);
            assert_eq!(seen.result(), expected.result(), "{name}: {wrong} in lane {lane}");
        }
    }
}

#[test]
fn a_damaged_file_reads_the_same_wherever_it_is_cut() {
    let options = wanting(true, true, false);
    for form in [3, 5, 6, 17, 25, 27] {
        let mut text = file(&uniform(3, 10), form, "\r\n");
        text.drain(text.len() * 3 / 4..text.len() * 3 / 4 + 20);
        let expected = by_grammar(&text, options);
        for size in (1..text.len()).step_by(3) {
            let seen = read(&text, options, Some(Level::new()), size);
            assert_eq!(seen.result(), expected.result(), "form {form}, size {size}");
        }
    }
}

#[test]
fn records_have_their_ids_even_if_the_first_chunk_ends_just_after_one() {
    let options = ReadOptions { layout: Some(Layout::Jsonl), ..wanting(true, false, false) };
    let text = file(&uniform(3, 10), 27, "\n");
    let expected = by_grammar(&text, options);
    for size in 300..600 {
        assert_eq!(read(&text, options, Some(Level::new()), size).result(), expected.result());
    }
}

#[test]
fn a_stencil_passes_no_value_that_moves_the_board_or_nests_too_deeply() {
    let numbers = uniform_board(1, 1).numbers();
    let cells =
        (0..32).map(|at| format!("\"{at}\": {}", numbers[at])).collect::<Vec<_>>().join(", ");
    let deep = "[".repeat(32) + &"]".repeat(32);
    for (record, odd) in [
        (format!("{{\"id\": VALUE, \"x\": null, \"y\": null, {cells}, \"32\": null}}\n"), "1"),
        (format!("{{\"no\": 1, \"case\": {{\"board\": {numbers:?}, \"x\": VALUE}}}}\n"), &deep),
    ] {
        let usual = record.replace("VALUE", "null").repeat(20);
        let text = [&usual[..], &record.replace("VALUE", odd), &usual].concat();
        let seen = read(text.as_bytes(), ReadOptions::default(), Some(Level::new()), CHUNK_BYTES);
        assert!(seen.by_stencil > 30 && seen.entries.contains("line 21"), "{}", seen.entries);
        assert_eq!(seen.result(), by_grammar(text.as_bytes(), ReadOptions::default()).result());
    }
}

#[test]
fn an_id_of_several_lines_does_not_shift_the_lines_or_the_rows_after_it() {
    let text = String::from_utf8(file(&uniform(1, 8), 11, "\n")).unwrap();
    let text = text.replace("상어 1", "상어\n\n1") + "x,1\n";
    let seen = read(text.as_bytes(), wanting(true, false, false), Some(Level::new()), CHUNK_BYTES);
    assert!(seen.entries.contains("line 12: row 10, id \"x\", column C (dir1)"), "{seen:?}");
}

/// Boards whose rows hold the same fish, so that any four neighbouring rows are a legal board.
fn look_alikes(seed: u64, count: u64) -> Vec<Board> {
    let alike = |board: Board| {
        let mut numbers = board.numbers();
        for cell in 0..16 {
            numbers[2 * cell] = cell as u32 + 1;
        }
        Board::from_numbers(&numbers).unwrap()
    };
    uniform(seed, count).into_iter().map(alike).collect()
}

#[test]
fn no_board_is_given_that_is_not_in_the_file_whichever_row_is_missing_or_doubled() {
    let boards = [uniform(1, 3), look_alikes(2, 5), uniform(3, 3), look_alikes(4, 3)].concat();
    for form in [3, 30] {
        let clean = String::from_utf8(file(&boards, form, "\n")).unwrap();
        assert_eq!(by_grammar(clean.as_bytes(), ReadOptions::default()).boards, boards);
        let rows: Vec<_> = clean.split_inclusive(if form == 3 { "\n" } else { "\n\n" }).collect();
        for (row, copies) in (0..rows.len()).flat_map(|row| [(row, 0), (row, 2)]) {
            let text = rows[..row].concat() + &rows[row].repeat(copies) + &rows[row + 1..].concat();
            for level in [None, Some(Level::new())] {
                let seen = read(text.as_bytes(), ReadOptions::default(), level, 400);
                assert!(seen.boards.iter().all(|board| boards.contains(board)), "row {row}");
                assert!(seen.boards.starts_with(&boards[..(row / 4).saturating_sub(1).min(3)]));
                assert!(seen.entries.contains("line "), "row {row}");
            }
        }
    }
}

/// Where, whether at the start of that line, how many bytes go, and what comes instead.
fn damage() -> impl Strategy<Value = Vec<(prop::sample::Index, bool, usize, Vec<u8>)>> {
    let likely = prop::sample::select(&b"0123456789  ,;\t\"##\n\n\r=x./|e[]{}\\`"[..]);
    let bytes = prop::collection::vec(prop_oneof![9 => likely, 1 => any::<u8>()], 0..3);
    let removed = prop_oneof![Just(0), 0..3_usize, 15..20_usize];
    prop::collection::vec((any::<prop::sample::Index>(), any::<bool>(), removed, bytes), 0..5)
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn the_fast_path_changes_nothing_on_any_bytes_at_any_cut(
        seed: u64, form in 0..FORMS.len(), line_end in 0..3_usize, damage in damage(),
        size in 1..1500_usize, wanted: [bool; 4], layout in 0..16_usize, level in 0..8_usize,
        alike in 0..40_u64,
    ) {
        let boards = [uniform(seed, 6), look_alikes(seed, alike.saturating_sub(30)), uniform(!seed, 8)];
        let mut text = file(&boards.concat(), form, ["\n", "\r\n", "\r"][line_end]);
        for (place, at_line_start, len, bytes) in damage {
            let mut at = place.index(text.len());
            if at_line_start {
                at = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
            }
            text.splice(at..text.len().min(at + len), bytes);
        }
        let layout = [Layout::Lines, Layout::Judge, Layout::Csv, Layout::Jsonl].get(layout).copied();
        let mut options = ReadOptions { layout, ..wanting(wanted[0], wanted[1], wanted[2] && form > 7) };
        options.wanted.unread = wanted[1] && wanted[3];
        let levels = simd_levels();
        let level = Some(levels[level % levels.len()].1);
        let whole = by_grammar(&text, options);
        let seen = read(&text, options, level, CHUNK_BYTES);
        prop_assert_eq!(seen.result(), whole.result(), "{}", text.escape_ascii());
        // With no header, the rows in the first chunk set the width of those that are kept.
        let expected = if options.wanted.rows { read(&text, options, None, size) } else { whole };
        let seen = read(&text, options, level, size);
        prop_assert_eq!(seen.result(), expected.result(), "{}", text.escape_ascii());
    }
}
