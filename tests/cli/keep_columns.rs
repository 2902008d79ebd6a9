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
    let done = solved("--keep-columns", input)
        .complains("line 9: row 8, id \"=x\", column B (board): 2 numbers");
    let error = done.err.split_once("-: ").unwrap().1.lines().next().unwrap().replace('"', "\"\"");
    let output = format!(
        "week 3\nwho;board;note;answer;error\n김;B;\"a;\r\n\"\"b\"\"\";33;\n;;;;\n\n# off\n-5;B;;33;\n\
         '=x;7 6;-0.5;;\"{error}\"\n박;B;x;33;\n"
    );
    assert_eq!(done.out, output);
}

#[test]
fn a_kept_cell_is_changed_only_if_a_spreadsheet_could_run_it() {
    let harmless =
        ["@bob", "+82 10-1234", "- ok", "-", "a=b", "(02) 123", "hi!", "\u{1b}[2J", "\"-a, b\""];
    let runnable = ["=1", "+cmd|x", "-f(1)", "@SUM(A1)", "+Sheet!A1", "\t=1"];
    let table = |cells: &[String], added: &str| -> String {
        cells.iter().map(|cell| format!("{cell},B{added}\n")).collect()
    };
    let cells: Vec<_> = harmless.iter().chain(&runnable).map(ToString::to_string).collect();
    let input = format!("note,board\n{}", table(&cells, "").repeat(10));
    let output =
        |cells: &[String]| format!("note,board,answer,error\n{}", table(cells, ",33,").repeat(10));

    let guard =
        |cell: &str| if cell.contains('\t') { format!("\"'{cell}\"") } else { format!("'{cell}") };
    let guarded = [harmless.map(str::to_owned).to_vec(), runnable.map(guard).to_vec()].concat();
    let done = solved("--keep-columns", &input).exits(0);
    assert_eq!(done.out, output(&guarded));
    assert!(done.err.contains("60 cells"), "{}", done.err);
    assert_eq!(solved("--keep-columns --no-guard", &input).exits(0).out, output(&cells));
}

#[test]
fn ids_in_results_keep_the_full_guard_unless_it_is_turned_off() {
    let input = "id,board\n@bob\u{1b},B\n";
    assert_eq!(solved("--format csv", input).exits(0).out, "file,id,answer\n-,'@bob\\u{1b},33\n");
    assert_eq!(solved("--format csv --no-guard", input).out, "file,id,answer\n-,@bob\u{1b},33\n");
    let done = solved("--format jsonl", "id,board\na\u{202e}\u{9b}\u{7f}\\b,B\n").exits(0);
    assert!(done.out.is_ascii() && !done.out.contains('\u{7f}'), "{}", done.out);
    assert_eq!(done.json()["id"], "a\u{202e}\u{9b}\u{7f}\\b");
}

#[test]
fn the_json_format_is_one_array() {
    let answers = |done: Done| done.json().as_array().unwrap().len();
    assert_eq!(answers(solved("--format json", &"B\n".repeat(3)).exits(0)), 3);
    assert_eq!(answers(solved("--format json --keep-going", "B\nB 1\nB").exits(2)), 3);
    let kept = "{\"board\": \"B\"}\n\n".repeat(2);
    assert_eq!(answers(solved("--format json --keep-columns", &kept).exits(0)), 2);
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 20000 -o boards.txt").exits(0);
    workdir.run("solve boards.txt -o answers.json").exits(0);
    let saved: serde_json::Value = serde_json::from_str(&workdir.read("answers.json")).unwrap();
    assert_eq!(saved[19_999]["id"], "20000");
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
        r#"{"a": [1], "board": [V],"answer":33,"error":null}"#,
        "",
        r#"{"board":[V],"answer":33,"error":null}"#,
        r#"{"board": "B", "answer": 1,"teenshark_answer":33,"teenshark_error":null}"#,
        r#"{"b": 2,"answer":null,"error":"line 5: record 4: no \"board\""#,
        r#"{"text":"oops","answer":null,"error":"line 6: record 5: expected value"#,
    ];
    let up_to_remedy = out.lines().map(|line| line.split(": write").next().unwrap());
    assert_eq!(up_to_remedy.collect::<Vec<_>>(), lines);
}

#[test]
fn what_has_no_columns_or_would_change_layout_is_refused() {
    solved("--keep-columns", "B\n").complains("no columns to keep");
    solved("--keep-columns --format jsonl", "id,board\nx,B\n").complains("CSV as CSV");
    solved("--keep-columns -o a.tsv", "id,board\nx,B\n").complains("TSV as TSV");
    solved("--keep-columns -o a.tsv", "id\tboard\nx\tB\n").exits(0);
    solved("--keep-columns", r#"[{"week3": ["B"]}, {"week4": ["B"]}]"#).complains("`week4`");
}

#[test]
fn a_single_column_is_kept_too() {
    assert_eq!(solved("--keep-columns", "board\nB\n").exits(0).out, "board,answer,error\nB,33,\n");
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
fn the_summary_draws_the_spread() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "boards.csv");
    let said = workdir.run("solve boards.csv --summary -q -o answers.txt").exits(0).err;
    assert!(
        said.contains(" 31–40  2  25.0% ██")
            && said.contains("least 7, median 42, mean 47.9, most 88"),
        "{said}"
    );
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
        .complains("column A: this text is not EUC-KR");
}
