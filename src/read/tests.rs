//! What each layout's grammar makes of a text.

use std::io::{self, Read};

use super::*;
use crate::solver::solve;
use crate::write::BoardLayout;

const ROWS: [&str; 4] =
    ["7 6 2 3 15 6 9 8", "3 1 1 8 14 7 10 1", "6 1 13 6 4 3 11 4", "16 1 8 7 5 2 12 2"];

/// Reads a text in which `A` to `D` stand for the first sample's rows, and `L`, `V` and `T` for all
/// of it between spaces, commas and tabs. Each board comes back as `id:answer=stated`.
fn read(template: &str) -> String {
    read_with(template, ReadOptions::default())
}

fn read_with(template: &str, options: ReadOptions) -> String {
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
    Boards::new(text.as_bytes(), ReadOptions { wanted: Wanted::ALL, ..options })
        .map(show)
        .collect::<Vec<_>>()
        .join(" ")
}

fn assert_reads(cases: &[(&str, &str)]) {
    let results = cases.iter().map(|(template, expected)| (template, *expected, read(template)));
    let wrong: Vec<_> = results.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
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
fn a_number_reads_the_same_wherever_a_block_ends() {
    let spellings = ["7", "16", "+7", "007", "7.", "1.600000000000000000e+01", "0.07E2", "16e-0"];
    for (spelt, gap) in
        spellings.into_iter().flat_map(|spelt| [" ", "\u{a0}", "; "].map(|gap| (spelt, gap)))
    {
        for indent in 0..70 {
            let text = format!("{}{} 1.5 2", " ".repeat(indent), [spelt; 9].join(gap));
            let (found, rest) = numbers::NumberList::starting(&text, numbers::Within::Line);
            let value = spelt.parse::<f64>().unwrap() as u32;
            assert_eq!((found.kept(), rest), (&[value; 9][..], "1.5 2"), "{text:?}");
        }
    }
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
        ("A\nB\nC\nD\nA\nB\nC", "ShiftedRows@1 LeftoverRows@5"),
        ("A\nB\nC\nD\n1 1 2 2 3 3 4 4", "1:33 LeftoverRows@5"),
        ("A\nB\nC\nD\nA\nB\nC\nC\nA\nB\nC\nD", "1:33 Board@8 3:33"),
        ("A\n3 1 1\nC\nD\nA\nB\nC\nD", "RowLength@2 2:33"),
        ("L\n7 6 2\n7 6 2 3 1\nL 5\nL", "1:33 Board@2 Board@3 Board@4 5:33"),
        ("７ ６ ２ ３ １５ ６ ９ ８\nB\nC\nD", "Board@1"),
        ("nothing here\n", "NoBoards@0"),
    ]);
}

#[test]
fn tables_are_read_with_and_without_a_header() {
    assert_reads(&[
        ("V\nx,V\nV,33\ny,V,34,,\n", ":33 x:33 :33=33 y:33=34"),
        (
            "sep=,\nsaved 2024-03-15 10:30\n\n,name,H,note,answer\n0, a ,V,\"x,\ny\",33.0\n,,,\n1,b,V",
            "a:33=33 b:33",
        ),
        (",V\na,V\nb,V\nc,V", ":33 a:33 b:33 c:33"),
        (",,V\nx,y,V\nV\nV", ":33 Board@2 :33 :33"),
        ("id,H\n#1,V\n# a comment\nid,H\n#2,V", "#1:33 #2:33"),
        ("```csv\nV\n```", "1:33"),
        ("16,4,13\nV\n# x,V", "FieldCount@1 2:33 HashRow@3"),
        ("expected\tboard\n33\t[V]", "1:33=33"),
        ("id;board\nx;\"A\nB\nC\nD\"\ny;7 6", "x:33 Board@6"),
        ("id,H\na,b,V\nc,V\ntotal,3", "ExtraFields@2 c:33 EmptyField@4"),
        ("id,H,expected\na,V,many", "BadAnswer@2"),
        ("id,fish1,dir1\na,7,6", "MissingColumn@1"),
        ("id,H,fish3\na,V,1", "RepeatedColumn@1"),
        ("a,7,6,2,3,15,6,9,8,3,1\nb,V\n", "FieldCount@1 b:33"),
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
            "7:33=33 :33 :33",
        ),
        ("[7,6,2,3]\n[V]", "Board@1 2:33"),
        ("{\"board\": [1.5]}\n{\"id\": 1}\n{\n[V]", "Board@1 NoBoardKey@2 Json@3 4:33"),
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
    assert!(problem("[\n7,", b'\n').contains("longer than 1 MB"));
    assert_eq!(read(&"[\n".repeat(100_000)), "Json@1");
    assert!(problem("id,board\n\"", b'\n').starts_with("line 2: a quote opens"));
}

#[test]
fn a_board_without_its_spaces_or_in_one_column_is_never_taken_for_answers() {
    let column = ROWS.join(" ").replace(' ', "\n");
    let glued = ROWS.concat().replace(' ', "");
    assert_reads(&[
        (&format!("L\n{glued}\nL"), "1:33 RunTogether@2 3:33"),
        (&format!("L\nnext: {glued}\nL"), "1:33 RunTogether@2 3:33"),
        (&format!("{glued}\nx,V\n"), "FieldCount@1 x:33"),
        ("L\n\n762315698\n3118147101\n6113643114\n1618752122\n\nL", "1:33 RunTogether@3 3:33"),
        ("A\n3118147101\nC\nD\nL", "RunTogether@2 2:33"),
        (&format!("L\n{column}\nL"), "AmbiguousAnswer@3 2:33 3:33"),
        (&column, "1:33"),
        (&column.replace("16", "15"), "Board@1"),
        (&format!("{column}\n{column}"), "OneNumberALine@1 OneNumberALine@33"),
        ("L\n2147483647", "1:33=2147483647"),
    ]);
}

#[test]
fn numbered_columns_are_a_header_whatever_their_prefix() {
    for prefix in ["", "v", "column "] {
        let names: Vec<_> = (1..=32).map(|number| format!("{prefix}{number}")).collect();
        assert_eq!(read(&format!("\"\",{}\nx,V", names.join(","))), "x:33");
    }
}

#[test]
fn json_is_read_indented_in_lists_and_as_editors_save_tests() {
    assert_reads(&[
        (
            "[\n  {\n    \"id\": \"a]\",\n    \"board\": [\n V\n]\n  },\n  {\"board\": [V]}\n]",
            "a]:33 :33",
        ),
        ("[{\"board\": [V]}, {\"board\": [1]}, [V]]", "1:33 Board@1 3:33"),
        ("[\n[V],\n[V]\n]", "1:33 2:33"),
        (
            "[\n  7,6,2,3,15,6,9,8,3,1,1,8,14,7,10,1,\n  6,1,13,6,4,3,11,4,16,1,8,7,5,2,12,2\n]",
            "1:33",
        ),
        (
            "{\n \"tests\": [\n  {\"input\": \"A\\nB\\nC\\nD\", \"output\": \"34\\n\"},\n  {\"input\": 1}\n ]\n}",
            "1:33=34 Board@4",
        ),
        (
            "[\n {\"board\": [V]},\n {\"board\": [7,\n {\"board\": [V]}",
            "1:33 Json@3 3:33 UnclosedList@0",
        ),
        ("{\"id\": \"a\n{\"id\": 1,\n{\"board\": [V]} x\n[V]", "Json@1 Json@2 Json@3 4:33"),
    ]);
}

#[test]
fn a_row_behind_a_hash_is_never_lost() {
    let hash_rows = |rule| ReadOptions { hash_rows: Some(rule), ..ReadOptions::default() };
    assert_eq!(read_with("# id,board\n# 2,L\nb,L", hash_rows(HashRows::Skip)), "b:33");
    for table in ["id,board\n# 2,L\nb,L", "# 2,V\nb,V"] {
        assert!(read(table).starts_with("HashRow@"), "{table}");
        assert_eq!(read_with(table, hash_rows(HashRows::Read)), "# 2:33 b:33");
        assert_eq!(read_with(table, hash_rows(HashRows::Skip)), "b:33");
    }
    assert_reads(&[
        ("id,board\n#2,A\n#x!,#x!\n#note\n# a, \"b\nc,L", "Board@2 Board@3 c:33"),
        ("#1,V\n#2,V", "#1:33 #2:33"),
        ("#,board\n1,L", "1:33"),
    ]);
}

#[test]
fn a_header_behind_a_hash_is_still_the_header() {
    let names: Vec<_> = (0..32).map(columns::column_name).collect();
    let numbers: Vec<_> = ROWS.iter().flat_map(|row| row.split(' ')).collect();
    let table = |between_names: &str, between_numbers: &str| {
        let names = [&names[2..], &names[..2]].concat().join(between_names);
        format!("# {names}\n{}\n", [&numbers[2..], &numbers[..2]].concat().join(between_numbers))
    };
    assert_reads(&[
        (&table(",", ","), "1:33"),
        (&table("\t", "\t"), "1:33"),
        (&table(",", ",").repeat(2), "1:33 2:33"),
        (&table(" ", " "), "UnreadHeader@1"),
        (&table(",", " "), "UnreadHeader@1"),
        (&table(" ", ","), "UnreadHeader@1"),
        (&format!("# {}\nL", names.join(" ")), "1:33"),
        ("# id,board\n# week 3\nx,L", "x:33"),
        (&table(" ", " ")[2..], "UnreadHeader@1"),
        (&table(" ", " ").replace("fish", "a").replace("dir", "b"), "UnreadHeader@1"),
    ]);
}

#[test]
fn a_header_that_names_no_board_is_one_error_until_its_column_is_given() {
    let names: Vec<_> = (1..=16).map(|cell| format!("f{cell},d{cell}")).collect();
    let wide = format!("id,{}\na,V\nb,V", names.join(","));
    let cases = [
        ("id,grid\na,L\nb,L", "grid", "UnknownHeader@1"),
        ("id;격자\na;\"A\nB\nC\nD\"\nb;L", "격자", "UnknownHeader@1"),
        ("grid,id\n\"A\nB\nC\nD\",a\nL,b", "grid", "UnknownHeader@1"),
        (&wide, "f1:d16", "UnknownHeader@1"),
        ("{\"id\": \"a\", \"grid\": [V]}\n{\"id\": \"b\", \"grid\": [V]}", "grid", "UnknownKey@1"),
    ];
    for (table, column, error) in cases {
        let given = |name| ReadOptions { board_column: Some(name), ..ReadOptions::default() };
        assert_eq!(read(table), error, "{table}");
        assert_eq!(read_with(table, given(column)), "a:33 b:33", "{table}");
        assert!(!read_with(table, given("other")).contains(' '), "{table}");
    }
}

#[test]
fn boards_anywhere_in_json_are_read_in_order_or_are_an_error() {
    assert_reads(&[
        (
            "{\"z\": [{\"id\": 1, \"board\": [V]}], \"a\": {\"b\": [{\"id\": 2, \"board\": [V]}]}}",
            "1:33 2:33",
        ),
        (
            "{\"0\": {\"id\": \"x\", \"board\": [V]}, \"n\": 1, \"more\": [[V], \"L\"]}",
            "x:33 :33 :33",
        ),
        (
            "{\"input\": {\"type\": 1}, \"tests\": [{\"input\": \"L\"}], \"more\": [{\"input\": \"1\"}]}",
            "1:33 Board@1",
        ),
        ("[null, \"title\", [V]]", "NoBoardKey@1 Board@1 3:33"),
        ("{\"board\": [V], \"also\": [{\"board\": [V]}]}", "BoardsInRecord@1"),
        ("{\"board\": [V], \"board\": [V]}", "RepeatedColumn@1"),
        ("{\"_id\": 1, \"id\": null, \"name\": \"x\", \"board\": [V]}", ":33"),
        ("{\"case\": {\"board\": [V]}, \"expected\": 34}", "1:33=34"),
        ("{\"tests\": [[V]], \"expected\": [34]}", "1:33 AnswerApart@1"),
        ("{\"columns\": [\"board\"], \"data\": [[\"L\"]]}", "ByColumns@1"),
        ("{\"board\": {\"0\": \"L\"}}", "ByColumns@1"),
    ]);
}

#[test]
fn a_list_of_boards_or_an_answer_in_a_record_is_not_ignored() {
    assert_reads(&[
        ("{\"board\": [V], \"more\": [[V], [V]]}", "BoardsInRecord@1"),
        ("{\"input\": \"L\", \"tests\": [\"L\"]}", "BoardsInRecord@1"),
        ("{\"board\": [V], \"copy\": [V], \"route\": [[0, 0], [1, 1]]}", "1:33"),
        ("{\"board\": [V], \"output\": 34}", "1:33=34"),
    ]);
}

#[test]
fn a_missing_value_keeps_its_place() {
    let read = |text: &str| read(&text.replace("ref", "#rEf!"));
    assert_eq!(read("board\nL\nref\nnan nan\nnull\nL"), "1:33 Board@3 Board@4 Board@5 5:33");
    assert_eq!(read("id,board\nref\nb,L"), "EmptyField@2 b:33");
    assert_eq!(read(&format!("{}\nV", ["nan"; 32].join(","))), "Board@1 2:33");
    assert_eq!(read("ref,ref\nb,V\n"), "FieldCount@1 b:33");
    assert_eq!(read("L\nnull moves\n#note\nL\n-1"), "1:33 BadAnswer@5");
}

#[test]
fn plain_text_appended_to_utf16_is_an_error() {
    let line = ROWS.join(" ") + "\r\n";
    let mut bytes: Vec<u8> =
        format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.extend(line.bytes());
    let error = read_boards(&bytes[..], None).last().unwrap().unwrap_err();
    assert!(error.to_string().starts_with("line 2: plain text was appended"), "{error}");
}

#[test]
fn a_header_may_have_one_name() {
    let given = ReadOptions { board_column: Some("x"), ..ReadOptions::default() };
    assert_eq!(read_with("\"\",\"x\"\n\"1\",\"L\"", given), "1:33");
    assert_eq!(read_with("x\nL\nlost\n\"A\nB\nC\nD\"", given), "1:33 Board@3 3:33");
    assert_reads(&[
        (",board\n0,L\n1,L", "0:33 1:33"),
        ("board\nL\n=> 33\nboard\nL", "1:33=33 2:33"),
        (&format!("board{}\nV", ",".repeat(31)), "1:33"),
    ]);
}

#[test]
fn a_json_list_of_any_length_is_read_on_one_line_or_inside_an_object() {
    let items = format!("{{\"board\": [{}]}}", ROWS.join(" ").replace(' ', ", "));
    let items = vec![items; 30_000].join(", ");
    for text in [format!("[{items}]"), format!("{{\"n\": 1, \"tests\": [{items}], \"m\": 2}}")] {
        let records: Result<Vec<_>, _> = read_boards(text.as_bytes(), None).collect();
        assert_eq!(records.unwrap().len(), 30_000);
    }
}
