use std::io::{self, Read};

use fearless_simd::Level;
use proptest::prelude::*;

use super::*;
use crate::generate::Stream;
use crate::solver::{simd_levels, solve};
use crate::{Board, seeded};

const ROWS: [&str; 4] =
    ["7 6 2 3 15 6 9 8", "3 1 1 8 14 7 10 1", "6 1 13 6 4 3 11 4", "16 1 8 7 5 2 12 2"];

/// Gives at most so many bytes at a time, so that chunks end anywhere.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

fn read_with(
    bytes: &[u8],
    options: ReadOptions,
    level: Option<Level>,
    at_once: usize,
) -> Vec<Result<Record, String>> {
    let mut boards = Boards::new(Trickle(bytes, at_once), options);
    boards.scan = Scan::new(level);
    boards.map(|record| record.map_err(|error| error.to_string())).collect()
}

/// Reads a text in which `A` to `D` stand for the first sample's rows, and `L`, `V` and `T` for all
/// of it between spaces, commas and tabs. Each board comes back as `id:answer=stated`.
fn read(template: &str) -> String {
    let whole = |separator| ROWS.join(" ").replace(' ', separator);
    let fill = |c: char| match c {
        'A'..='D' => ROWS[c as usize - 'A' as usize].to_owned(),
        'L' => whole(" "),
        'V' => whole(","),
        'T' => whole("\t"),
        'H' => BoardLayout::Csv.header(false)["id,".len()..].trim_end().to_owned(),
        _ => c.to_string(),
    };
    let text: String = template.chars().map(fill).collect();
    let show = |record: Result<Record, ReadError>| match record {
        Ok(Record { id, board, expected: Some(stated) }) => {
            format!("{id}:{}={stated}", solve(&board))
        }
        Ok(Record { id, board, .. }) => format!("{id}:{}", solve(&board)),
        Err(error) => {
            let kind = format!("{:?}", error.problem());
            format!("{}@{}", kind.split(['(', ' ']).next().unwrap(), error.line().unwrap_or(0))
        }
    };
    read_boards(text.as_bytes(), None).map(show).collect::<Vec<_>>().join(" ")
}

fn assert_reads(cases: &[(&str, &str)]) {
    for (template, expected) in cases {
        assert_eq!(read(template), *expected, "{template:?}");
    }
}

#[test]
fn text_is_read_however_it_was_saved() {
    assert_reads(&[
        ("A\rB\rC\rD\r\rL\r", "1:33 2:33"),
        ("A\r\r\nB\r\r\nC\r\r\nD\r\r\n", "1:33"),
        ("\u{feff}\u{a0}A\u{a0}\n\tB \n  C,\nD;;\n\u{feff}L\n\u{1a}", "1:33 2:33"),
        ("\"7\" 06 2.0 3 1.5e+01 6 9 8\nB\nC\nD", "1:33"),
        ("7,6,2,3,15,6,9,8\nB\nC\nD", "1:33"),
        ("T\n33\nnext\nT", "1:33=33 2:33"),
        ("# 1 2 3 4 5\nA\nB\n# halfway\nC\nD", "1:33"),
        ("# board, answer\n# V\n{week 3}\nboard, then answer\nL", "1:33"),
        ("[week 3]\n2024-03-15\nL", "1:33"),
    ]);
}

#[test]
fn answers_belong_to_the_board_above() {
    assert_reads(&[
        ("L\nanswer: 5\nL\n정답은 6\nL\nexpected output = 7.0\nL", "1:33=5 2:33=6 3:33=7 4:33"),
        ("L\noutput 1\n33\nL\nanswers for week 3", "1:33=33 2:33"),
        ("L\n33\n34\nL", "AmbiguousAnswer@3 2:33"),
        ("L\n답 65 또는 86", "AmbiguousAnswer@2"),
        ("L\n-> -1\nL\nanswer - 9\nL\noutput #1\n5", "BadAnswer@2 2:33=9 3:33=5"),
        ("=> 33\nL", "AnswerFirst@1 1:33"),
    ]);
}

#[test]
fn a_count_is_checked() {
    assert_reads(&[
        ("2\nL\nL", "1:33 2:33"),
        ("1\nL\nL\nL", "1:33 MoreThanCounted@1 2:33 3:33"),
        ("3\nL\nL", "1:33 2:33 FewerThanCounted@1"),
        ("1\n1\nL", "SecondCount@2 1:33"),
    ]);
}

#[test]
fn a_damaged_board_is_an_error_in_its_place_and_spares_those_set_apart() {
    assert_reads(&[
        ("A\n\nA\nB\nC\nD", "MissingRows@1 2:33"),
        ("A\nB\nC\nnext\nA\nB\nC\nD", "MissingRows@1 2:33"),
        ("# a\nA\nB\nC\n# b\nA\nB\nC\nD", "MissingRows@2 2:33"),
        ("A\nB\n\nC\nD\n\nL", "MissingRows@1 MissingRows@4 3:33"),
        ("A\n\nB\n\nC\n\n\nA\n\nB\n\nC\n\nD", "MissingRows@1 2:33"),
        ("A\nB\nC\nD\nA\nB\nC", "1:33 LeftoverRows@5"),
        ("A\n3 1 1\nC\nD\nA\nB\nC\nD", "RowLength@2 2:33"),
        ("L\n7 6 2\n7 6 2 3 1\nL 5\nL", "1:33 Board@2 Board@3 Board@4 5:33"),
        ("７ ６ ２ ３ １５ ６ ９ ８\nB\nC\nD", "Board@1"),
        ("nothing here\n", "NoBoards@0"),
    ]);
}

#[test]
fn tables_are_read_with_and_without_a_header() {
    assert_reads(&[
        ("V\nx,V\nV,33\ny,V,34,,\n", "1:33 x:33 3:33=33 y:33=34"),
        (
            "sep=,\nsaved 2024-03-15 10:30\n\n,name,H,note,answer\n0, a ,V,\"x,\ny\",33.0\n,,,\n1,b,V",
            "a:33=33 b:33",
        ),
        (",V\na,V\nb,V\nc,V", "1:33 a:33 b:33 c:33"),
        (",,V\nx,y,V\nV\nV", "1:33 Board@2 3:33 4:33"),
        ("id,H\n#1,V\n# a comment\nid,H\n#2,V", "#1:33 #2:33"),
        ("```csv\nV\n```", "1:33"),
        ("16,4,13\nV\n# x,V", "FieldCount@1 2:33"),
        ("expected\tboard\n33\t[V]", "1:33=33"),
        ("id;board\nx;\"A\nB\nC\nD\"\ny;7 6", "x:33 Board@6"),
        ("id,H\na,b,V\nc,V\ntotal,3", "ExtraFields@2 c:33 EmptyColumn@4"),
        ("id,H,expected\na,V,many", "BadAnswer@2"),
        ("id,fish1,dir1\na,7,6", "MissingColumn@1"),
        ("id,H,fish3\na,V,1", "RepeatedColumn@1"),
        ("a,7,6,2,3,15,6,9,8,3,1\nb,V", "FieldCount@1 b:33"),
    ]);
}

#[test]
fn a_stray_quote_never_swallows_a_board() {
    assert_reads(&[
        ("id,H\n\"a,V\nb,V", "UnclosedQuote@2"),
        ("id,H\n\"a,V\nb\",V\nc,V", "UnclosedQuote@2 c:33"),
    ]);
}

#[test]
fn json_lines_take_objects_and_bare_arrays() {
    assert_reads(&[
        (
            "{\"id\": 7, \"board\": [V], \"expected\": 33}\n\n[V]\n{\"board\": \"L\"}",
            "7:33=33 2:33 3:33",
        ),
        ("[7,6,2,3]\n[V]", "Board@1 2:33"),
        ("{\"board\": [1.5]}\n{\"id\": 1}\n{\n[V]", "Board@1 Json@2 Json@3 4:33"),
    ]);
}

#[test]
fn endless_junk_is_refused_after_a_bounded_read() {
    let endless = |start: &'static str, byte| {
        read_boards(start.as_bytes().chain(io::repeat(byte)), None).last()
    };
    let problem = |start, byte| endless(start, byte).unwrap().unwrap_err().to_string();
    assert!(problem("", b'7').contains("longer than 1 MB"));
    assert!(problem("PK\0\n", b'\n').contains("binary"));
    assert!(problem("id,board\n\"", b'\n').starts_with("line 2: a quote opens"));
}

#[test]
fn untrusted_text_cannot_drive_a_terminal_or_a_spreadsheet() {
    assert_eq!(printable("a\x1b[2J\u{202e}\n"), "a\\u{1b}[2J\\u{202e}\n");
    assert_eq!(["=1+1", " @x", "-", "a=b"].map(spreadsheet_text), ["'=1+1", "' @x", "-", "a=b"]);
}

/// A clean file in one of the forms that the vector parser takes.
fn clean_file(boards: &[Board], form: usize, crlf: bool) -> Vec<u8> {
    let answers: Vec<_> = boards.iter().map(solve).filter(|_| form % 2 == 1).collect();
    let layout = [BoardLayout::Lines, BoardLayout::Judge, BoardLayout::Csv][form / 2 % 3];
    let body = String::from_utf8(layout.write(boards, &answers, 1, false)).unwrap();
    let text = match form / 6 {
        0 => layout.header(form % 2 == 1) + &body,
        1 => body.replace("\n\n", "\n").replace(',', ";"),
        _ => body.replace(',', "\t"),
    };
    text.replace('\n', if crlf { "\r\n" } else { "\n" }).into_bytes()
}

const FORMS: usize = 18;

#[test]
fn the_vector_parser_takes_clean_files_on_every_level() {
    let boards = Stream::Uniform.boards(1, 0..300);
    for (form, (name, level)) in
        (0..2 * FORMS).flat_map(|form| simd_levels().into_iter().map(move |it| (form, it)))
    {
        let text = clean_file(&boards, form / 2, form % 2 == 1);
        let mut reader =
            Boards::new(&text[..], ReadOptions { wanted: Wanted::ALL, ..Default::default() });
        reader.scan = Scan::new(Some(level));
        assert_eq!(reader.next().unwrap().unwrap().board, boards[0]);
        assert!(reader.scan.found().boards().len() >= 295, "form {form} on {name}");
        assert!(
            reader.map(|it| it.unwrap().board).eq(boards[1..].iter().copied()),
            "form {form} on {name}"
        );
    }
}

#[test]
fn no_single_changed_byte_gets_past_the_vector_parser() {
    let options = ReadOptions { wanted: Wanted::ALL, ..Default::default() };
    for form in [0, 2, 5] {
        let clean = clean_file(&Stream::Uniform.boards(2, 0..5), form, false);
        for at in clean.len() - 300..clean.len() - 150 {
            for byte in *b"0126789/: ,\"\n\r\0\xb1" {
                let mut text = clean.clone();
                text[at] = byte;
                let vector = read_with(&text, options, Some(Level::new()), usize::MAX);
                assert_eq!(vector, read_with(&text, options, None, usize::MAX));
            }
        }
    }
}

fn damage() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, Vec<u8>)>> {
    let likely = prop::sample::select(&b"0123456789 ,;\t\"#\n\n\r=x"[..]);
    let bytes = prop::collection::vec(prop_oneof![9 => likely, 1 => any::<u8>()], 0..3);
    prop::collection::vec(
        (any::<prop::sample::Index>(), prop_oneof![0..3_usize, 15..20_usize], bytes),
        0..5,
    )
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_vector_and_the_general_parser_agree_on_any_bytes_at_any_chunk_boundary(
        seed: u64, form in 0..FORMS, crlf: bool, damage in damage(), at_once in 1..700_usize,
        ids: bool, answers: bool, layout in 0..12_usize,
    ) {
        let mut text = clean_file(&Stream::Uniform.boards(seed, 0..12), form, crlf);
        for (place, len, bytes) in damage {
            let at = place.index(text.len());
            text.splice(at..text.len().min(at + len), bytes);
        }
        let layout = [Layout::Lines, Layout::Judge, Layout::Csv].get(layout).copied();
        let options = ReadOptions { layout, encoding: None, wanted: Wanted { ids, answers } };
        let general = read_with(&text, options, None, usize::MAX);
        for (_, level) in simd_levels() {
            prop_assert_eq!(&read_with(&text, options, Some(level), at_once), &general);
        }
        prop_assert_eq!(&read_with(&text, options, Some(Level::new()), usize::MAX), &general);
    }
}
