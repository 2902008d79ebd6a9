//! Answers beside the user's own data.

use crate::support::*;

/// In `template`, `B` is the first sample on one line, and `V` the same between commas.
fn solved(flags: &str, template: &str) -> Done {
    let board = SAMPLE.trim().replace('\n', " ");
    let fill = |text: &str| text.replace('B', &board).replace('V', &board.replace(' ', ","));
    let mut done = Workdir::new().feed(&format!("solve {flags}"), &fill(template));
    done.out = done.out.replace(&board, "B").replace(&board.replace(' ', ","), "V");
    done
}

#[test]
fn every_csv_row_comes_back_whole_with_its_answer_in_one_column() {
    let input = "week 3\nwho;board;note\n김;B;\"a;\r\n\"\"b\"\"\"\n;;\n\n# off\n-5;B\n=x;7 6;-0.5\n박;B;x\n";
    let output = "week 3\nwho;board;note;answer\n김;B;\"a;\r\n\"\"b\"\"\";33\n;;;\n\n# off\n-5;B;;33\n'=x;7 6;-0.5;\n박;B;x;33\n";
    assert_eq!(solved("--keep-columns", input).complains("line 9").out, output);
}

#[test]
fn added_names_never_repeat_a_name_that_is_there() {
    let out =
        solved("--keep-columns --route --keep-going --bom", "board,answer\nB,1\n").exits(0).out;
    assert_eq!(
        out,
        "\u{feff}board,answer,teenshark_answer,teenshark_route,teenshark_error\nB,1,33,7 15 11,\n"
    );
}

#[test]
fn every_json_record_comes_back_as_a_line() {
    let out = solved("--keep-columns", "{\"a\": [1], \"board\": [V]}\n\n[V]\n{\"board\": \"B\", \"answer\": 1}\n{\"b\": 2}\noops\n").exits(2).out;
    let lines = [
        r#"{"a": [1], "board": [V],"answer":33}"#,
        "",
        r#"{"board":[V],"answer":33}"#,
        r#"{"board": "B", "answer": 1,"teenshark_answer":33}"#,
        r#"{"b": 2,"answer":null}"#,
        r#"{"text":"oops","answer":null}"#,
    ];
    assert_eq!(out.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn what_has_no_columns_or_would_change_layout_is_refused() {
    solved("--keep-columns", "B\n").complains("no columns to keep");
    solved("--keep-columns --format jsonl", "id,board\nx,B\n").complains("CSV as CSV");
}

#[test]
fn the_id_column_can_be_named() {
    let flags = "--format csv --id-column 학번";
    assert_eq!(solved(flags, "id,학번,board\nx,-7,B\n").exits(0).out, "file,id,answer\n-,-7,33\n");
    assert_eq!(
        solved(flags, "{\"학번\": 7, \"board\": [V]}").exits(0).out,
        "file,id,answer\n-,7,33\n"
    );
    solved(flags, "id,board\nx,B\n").complains("names `학번`");
}

#[test]
fn the_summary_draws_the_spread_and_a_foreign_extension_gets_a_note() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "boards.csv");
    let said = workdir.run("solve boards.csv --summary -q -o answers.xlsx").exits(0).err;
    assert!(
        said.contains(" 31–40  2  25.0% ██")
            && said.contains("least 7, median 42, mean 47.9, most 88"),
        "{said}"
    );
    assert!(said.contains("does not write .xlsx"), "{said}");
}

#[test]
fn a_named_encoding_yields_to_a_mark_and_never_garbles_an_id() {
    let workdir = Workdir::new();
    let numbers = SAMPLE.trim().replace([' ', '\n'], ",");
    workdir.write("marked.csv", format!("\u{feff}상어,{numbers}"));
    assert!(
        workdir
            .run("solve marked.csv --format csv --encoding euc-kr")
            .exits(0)
            .out
            .contains(",상어,33")
    );
    workdir.write("broken.csv", [&b"\xbb\xf3\xff,"[..], numbers.as_bytes()].concat());
    workdir
        .run("solve broken.csv --format csv --encoding euc-kr")
        .complains("line 1: this text is not EUC-KR");
}
