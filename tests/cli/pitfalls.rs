//! Files in which a board or an answer is easily lost. Each is read, or is an error that names it.

use serde_json::json;

use crate::support::*;

fn run(line: &str) -> Done {
    let mut command = Workdir::new().command(line);
    finish(command.current_dir(project("tests/fixtures/pitfalls")).spawn().unwrap())
}

fn answers(done: &Done) -> String {
    done.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn what_could_be_a_board_is_used() {
    for (arguments, expected) in [
        ("numpy_header.csv", "33 43 76 39"),
        ("hash_id.csv --hash-rows read", "14 9 15"),
        ("hash_id.csv --hash-rows skip", "14 15"),
        ("powershell_echo.txt", "33"),
        ("sep_pipe.csv", "33 43 76 39"),
        ("grid_column.csv --board-column grid", "33 43 76"),
        ("two_lists.json", "14 9"),
    ] {
        assert_eq!(answers(&run(&format!("solve {arguments}")).exits(0)), expected, "{arguments}");
    }
}

#[test]
fn what_could_be_a_board_and_is_not_used_is_an_error_that_names_the_cause() {
    for (file, expected, errors, words) in [
        ("hash_id.csv", "14 error 15", 1, "line 3: row 3: a row behind `# `"),
        ("hash_id_bad_rows.csv", "33 error error 76", 2, "row 4, id \"#REF!\", column B (board)"),
        ("missing_row.txt", "14 error error error", 3, "line 5: the rows from here make boards"),
        ("grid_column.csv", "error", 1, "give --board-column"),
        ("pandas_split.json", "error", 1, "orient='records'"),
        ("pandas_default.json", "error", 1, "orient='records'"),
    ] {
        let done = run(&format!("solve {file} --keep-going -q")).complains(words);
        assert_eq!(
            (answers(&done).as_str(), done.err.lines().count()),
            (expected, errors),
            "{file}"
        );
    }
    assert_eq!(run("solve missing_row.txt").exits(2).out, "14\n");
    run("solve same_name_twice.zip").complains("week1.txt: cannot read: the zip holds two files");
    let done = run("solve bad_checksum.zip --keep-going --format csv").complains("checksum");
    assert_eq!(done.out.lines().filter(|row| row.contains("week2.txt")).count(), 1);
}

#[test]
fn grade_finds_every_test_and_every_answer() {
    for (tests, code, [right, wrong, invalid]) in [
        ("nested_test_group.json", 1, [2, 1, 0]),
        ("companion_whole_payload.json", 0, [2, 0, 0]),
        ("coci_names", 1, [2, 1, 0]),
        ("role_words", 0, [2, 0, 0]),
        ("empty_answer", 2, [1, 0, 1]),
    ] {
        let report = run(&format!("grade {tests} --format json")).exits(code).json();
        let counts = json!({"right": right, "wrong": wrong, "missing": 0, "invalid": invalid});
        assert_eq!(report["test_counts"], counts, "{tests}");
    }
}

#[test]
fn an_answer_that_pairs_with_nothing_fails_the_tests() {
    for (name, text) in [("2.out", "34\n"), ("2.OUT", ""), ("2.sol", "34\n"), ("x/1.ans", "many")] {
        let workdir = Workdir::new();
        workdir.write("t/1.in", SAMPLE);
        workdir.write("t/1.out", "33\n");
        workdir.write(&format!("t/{name}"), text);
        assert!(workdir.run("grade t").exits(2).out.contains("answers no test"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_link_that_is_not_read_fails_the_tests() {
    let workdir = Workdir::new();
    workdir.write("t/1.txt", format!("{SAMPLE}=> 33\n"));
    workdir.run("grade t").exits(0);
    let made = std::process::Command::new("mkfifo").arg(workdir.path("t/2.txt")).status();
    assert!(made.unwrap().success());
    assert!(workdir.run("grade t").exits(2).out.contains("2.txt: cannot read: it is a pipe"));

    let mut zip = zip::ZipWriter::new(std::fs::File::create(workdir.path("t.zip")).unwrap());
    zip.add_symlink("2.txt", "../boards.txt", zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    assert!(workdir.run("grade t/1.txt t.zip").exits(2).out.contains("it is a symbolic link"));
}

#[test]
fn kept_rows_lose_nothing_and_have_their_answers_in_one_column() {
    let table = |done: Done| -> Vec<Vec<String>> {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).from_reader(done.out.as_bytes());
        reader.into_deserialize().map(Result::unwrap).collect()
    };
    let rows = table(run("solve ragged.csv --keep-columns").exits(0));
    assert_eq!([&rows[0][33..], &rows[1][33..]], [["14", "14", ""], ["", "9", ""]]);

    let rows = table(run("solve long_row.csv --keep-columns").exits(2));
    assert_eq!(rows[0][2..], ["note", "answer", "error"]);
    assert_eq!([&rows[1][2], &rows[1][3], &rows[1][5], &rows[2][3]], ["week 3", "", "12", "43"]);

    let rows = table(run("solve carriage_return_in_note.csv --keep-columns").exits(0));
    assert_eq!(rows[1][1], "one\rtwo");

    run("solve cp949_notes.csv --keep-columns --bom").complains("line 2: this text is not UTF-8");
    let rows = table(run("solve cp949_notes.csv --keep-columns --bom --encoding euc-kr").exits(0));
    assert_eq!([&rows[1][2], &rows[2][2]], ["김철수", "-이영희"]);

    run("solve outer_fields.json --keep-columns").complains("`author` stands outside the records");
}

#[test]
fn the_summary_counts_skipped_lines_and_shows_the_first() {
    let workdir = Workdir::new();
    let board = |number| format!("Sample {number}\n{SAMPLE}=> 33\n\n");
    workdir.write("t.txt", (1..=500).map(board).collect::<String>());
    for command in ["solve", "grade"] {
        let said = workdir.run(&format!("{command} t.txt")).exits(0).err;
        assert!(said.contains("Skipped 500 lines") && said.contains("line 1: Sample 1"), "{said}");
    }
    assert!(!workdir.feed("solve", SAMPLE).exits(0).err.contains("Skipped"));
}

#[test]
fn short_rows_under_a_huge_header_are_solved_but_not_padded() {
    let names: Vec<_> = (0..50_000).map(|column| format!("note{column}x")).collect();
    let table = format!("board,{}\n{}\n", names.join(","), SAMPLE.replace('\n', " "));
    let workdir = Workdir::new();
    workdir.write("wide.csv", table);
    assert_eq!(workdir.run("solve wide.csv").exits(0).out, "33\n");
    workdir.run("solve wide.csv --keep-columns").complains("too many to pad");
}
