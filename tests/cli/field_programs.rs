//! What people really hand in, each case against the result that it must get.

use serde_json::Value;

use crate::support::*;

/// Grades a case of `tests/fixtures/field_programs` on three boards.
fn run(arguments: &str) -> Done {
    let mut command =
        Workdir::new().command(&format!("grade three --time-limit 10 -s {arguments}"));
    finish(command.current_dir(project("tests/fixtures/field_programs")).spawn().unwrap())
}

/// Each row is a name and its verdict, or `none`.
#[track_caller]
fn assert_rows(arguments: &str, code: i32, rows: &[&str]) -> Value {
    let report = run(&format!("{arguments} --format json")).exits(code).json();
    let all = ["submissions", "not_graded"].map(|key| report[key].as_array().unwrap().clone());
    let row = |row: &Value| {
        format!("{} {}", row["name"].as_str().unwrap(), row["verdict"].as_str().unwrap_or("none"))
    };
    assert_eq!(Vec::from_iter(all.concat().iter().map(row)), rows);
    report
}

#[test]
fn a_source_borrows_from_no_classmate_and_no_helper() {
    if has("python3") {
        assert_rows("copier", 1, &["copier/a.py AC", "copier/b.py RE"]);
        let report = assert_rows("with_helper/main.py", 1, &["with_helper/main.py RE"]);
        assert_mentions(&report["submissions"][0]["hints"], "A submission is one file");
    }
}

#[test]
fn this_problem_misses_no_solution() {
    if has("python3") {
        let rows = ["markdown_solution/b/19236.py AC", "markdown_solution/a/19236.md none"];
        assert_rows("markdown_solution --this-problem", 2, &rows);
        let rows = ["other_extension/19236.python3 AC", "other_extension/19236.swift none"];
        assert_rows("other_extension --this-problem", 2, &rows);
        let rows = ["zip_of_zips.zip/b/19236.py AC", "zip_of_zips.zip/a.zip none"];
        assert_rows("zip_of_zips.zip --this-problem", 2, &rows);
    }
}

#[test]
fn this_problem_reads_a_korean_name_in_a_zip() {
    // Only the names matter, and a wrong number would start the slow search for its mistake.
    let flags = "--this-problem --recipe 'py=cat {source}'";
    assert_rows(
        &format!("unicode_path.zip {flags}"),
        1,
        &["unicode_path.zip/가/청소년 상어.py WA"],
    );
    let rows = ["cp949_names.zip/a/청소년상어.py WA", "cp949_names.zip/b/19236.py WA"];
    assert_rows(&format!("cp949_names.zip {flags}"), 1, &rows);
}

#[test]
fn this_problem_takes_neither_its_sequel_nor_a_build_folder() {
    if has("python3") && has("g++") {
        let report = assert_rows("adult_shark --this-problem", 0, &["adult_shark/19236.py AC"]);
        assert_eq!(report["left_out"][0], "adult_shark/19237.py");
        assert_rows("clion --this-problem", 0, &["clion/19236/main.cpp AC"]);
    }
}

#[test]
fn a_hint_is_true_and_bears_on_the_failure() {
    if has("python3") {
        let report = assert_rows("writes_log.py", 0, &["writes_log.py AC"]);
        assert!(!report["submissions"].to_string().contains("log.txt"), "{report}");
        let out = run("empty_block.py --format github").exits(1).out;
        assert!(out.starts_with("::error file=empty_block.py,line=2,"), "{out}");
        assert!(!out.contains("This is Python"), "{out}");
        let report = assert_rows("fixed_board.py", 1, &["fixed_board.py WA"]);
        assert_mentions(&report["submissions"][0]["hints"], "It always prints");
    }
}

#[test]
fn a_notebook_may_call_pip_without_a_sign() {
    if has("python3") {
        assert_rows("pip_cell.ipynb", 0, &["pip_cell.ipynb AC"]);
    }
}

#[test]
fn the_users_colours_do_not_reach_a_programs_output() {
    if has("node") {
        let workdir = Workdir::with_sample();
        workdir.write("a.js", "console.log(33)");
        let mut command = workdir.command("grade sample.in -s a.js -c 'node a.js' --no-sandbox");
        finish(command.env("FORCE_COLOR", "1").spawn().unwrap()).exits(0);
    }
}
