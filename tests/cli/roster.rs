//! One submission never sinks the class, and none vanishes from a report.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::*;

#[test]
fn what_cannot_be_graded_is_in_every_report_and_the_rest_are_graded() {
    let workdir = Workdir::with_sample();
    workdir.write("class/no_toolchain.go", "");
    workdir.write("class/unknown.hs", "");
    symlink("gone", workdir.path("class/unreadable.py")).unwrap();
    let run = |format| {
        let line = format!(
            "grade sample.in -s class -c ./absent -c {} --format {format}",
            right_command()
        );
        finish(workdir.command(&line).env("PATH", "").spawn().unwrap()).exits(2)
    };
    let report = run("json").json();
    assert_eq!(report["submissions"][0]["verdict"], "AC");
    assert_eq!(report["not_graded"].as_array().unwrap().len(), 4);
    for format in ["json", "table", "csv", "junit", "html"] {
        let out = run(format).out.split_whitespace().collect::<Vec<_>>().join(" ");
        for words in ["no_toolchain.go", "install golang", "unknown.hs", "a link", "cannot start"] {
            assert!(out.contains(words), "{words}: {out}");
        }
    }
}

#[test]
fn a_finished_build_is_deleted_before_the_next_submission_runs() {
    let workdir = Workdir::with_sample();
    workdir.program("a.rs", r#"print!("33")"#);
    workdir.write("count.sh", "echo $((33 + $(find tmp -type f | wc -l)))");
    std::fs::create_dir(workdir.path("tmp")).unwrap();
    let mut command = workdir.command("grade sample.in -s a.rs -c 'sh count.sh' -j1");
    finish(command.env("TMPDIR", workdir.path("tmp")).spawn().unwrap()).exits(0);
}

#[test]
fn junit_has_the_diagnosis_in_each_failure_and_a_class_for_each_case() {
    let workdir = Workdir::new();
    let solver = env!("CARGO_BIN_EXE_teenshark");
    workdir
        .write("twice.sh", format!("set -- $('{solver}' solve -q -j1 --route); echo $(($1 + $2))"));
    workdir.program("p.rs", "oops");
    let xml = workdir.run("grade -s p.rs -c 'sh twice.sh' --format junit").exits(1).out;
    assert_eq!(xml.matches("<testcase ").count(), 151);
    assert_eq!(xml.matches(r#"classname="sh twice_sh""#).count(), 150);
    assert_eq!(xml.matches(r#"classname="p_rs" file="p.rs" line="2""#).count(), 1);
    let texts = xml.split("</failure>").map(|before| before.rsplit('>').next().unwrap());
    let is_whole =
        |text: &&str| text.starts_with("WA: expected") && text.contains("first-fish-twice");
    assert_eq!(texts.filter(is_whole).count(), 150);
}

/// A class that hands in shell scripts, which need no toolchain.
const GRADE: &str = "grade sample.in --recipe 'sh=sh {source}' --no-sandbox";

fn names(rows: &Value) -> Vec<&str> {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row.as_str().or(row["name"].as_str()).unwrap()).collect()
}

#[test]
fn every_file_is_graded_or_not_graded_or_left_out() {
    let workdir = Workdir::with_sample();
    let not_graded = ["a/1.DOCX", "a/2.hs", "a/3.md", "a/4.py.txt", "a/5.tar.gz", "a/6.xyz"];
    let left_out = ["a/.hidden/7.sh", "a/CMakeFiles/8.c", "a/README.md", "a/input.txt", "a/z.png"];
    workdir.write("a/kim.sh", "echo 33");
    not_graded.iter().chain(&left_out).for_each(|name| workdir.write(name, "print(33)"));
    workdir.write("a/README.md", "Ask about week 3.");
    workdir.write("a/input.txt", SAMPLE);
    workdir.write("a/z.png", "\0print(");
    let done = workdir.run(&format!("{GRADE} -s a --format json -o - -o r.xml")).exits(2);
    let report = done.json();
    assert_eq!(names(&report["submissions"]), ["a/kim.sh"]);
    assert_eq!(names(&report["not_graded"]), not_graded);
    assert_eq!(names(&report["left_out"]), left_out);
    assert_eq!(workdir.read("r.xml").matches("<error ").count(), not_graded.len());
    assert!(done.err.contains("6 not graded"), "{}", done.err);

    workdir.run(&format!("{GRADE} -s a --exclude '[1-6].*'")).exits(0);
    let listed = workdir.run(&format!("{GRADE} -s a/1.DOCX a/kim.sh --format json")).exits(2);
    assert_eq!(names(&listed.json()["not_graded"]), ["a/1.DOCX"]);
    for format in ["table", "csv", "html", "markdown", "github"] {
        let out = workdir.run(&format!("{GRADE} -s a --format {format}")).exits(2).out;
        assert!(not_graded.iter().all(|name| out.contains(name)), "{out}");
    }
}

#[test]
fn a_link_is_followed_only_when_it_is_all_that_was_typed() {
    let workdir = Workdir::with_sample();
    workdir.write("private/19236.sh", "echo 33 # secret");
    workdir.write("class/a/19236.sh", "echo 33");
    symlink("../private/19236.sh", workdir.path("class/19236.sh")).unwrap();
    symlink("../private/19236.sh", workdir.path("class/input.txt")).unwrap();
    symlink("../private", workdir.path("class/b")).unwrap();
    for (sources, links) in [
        ("class", &["class/19236.sh", "class/b", "class/input.txt"][..]),
        ("class/19236.sh class/a/19236.sh", &["class/19236.sh"]),
        ("class/a/19236.sh class/b/19236.sh", &["class/b/19236.sh"]),
        ("class/a/ -s class/b/", &["class/b/"]),
        (
            "class/b class/a/19236.sh class/input.txt --this-problem",
            &["class/b", "class/input.txt"],
        ),
    ] {
        let report = workdir.run(&format!("{GRADE} --format json -s {sources}")).exits(2).json();
        assert_eq!(names(&report["submissions"]), ["class/a/19236.sh"]);
        assert_eq!(names(&report["not_graded"]), links);
    }
    workdir.run(&format!("{GRADE} --this-problem -s class/19236.sh")).complains("a link");
    for typed in ["class/19236.sh", "class/b"] {
        workdir.run(&format!("{GRADE} -s {typed}")).exits(0);
    }
}

#[test]
fn this_problem_goes_by_the_path_before_the_text_and_by_a_notebooks_cells() {
    let workdir = Workdir::with_sample();
    for name in ["1000.sh", "2024/1012/kim.sh", "19237/src/lee.sh"] {
        workdir.write(&format!("a/{name}"), "echo no # 청소년 상어");
    }
    let notebook = |source: &str, output: &str| {
        format!(
            r#"{{"cells": [{{"cell_type": "markdown", "source": "{source}", "id": "{output}"}}]}}"#
        )
    };
    workdir.write("a/escaped.ipynb", notebook(r"\uccad\uc18c\ub144 \uc0c1\uc5b4", ""));
    workdir.write("a/other.ipynb", notebook("", "19236"));
    let line = format!("{GRADE} --recipe 'py=sh {{source}}' -s a --this-problem -o r.json -o -");
    let done = workdir.run(&line).exits(1);
    let report: Value = serde_json::from_str(&workdir.read("r.json")).unwrap();
    assert_eq!(names(&report["submissions"]), ["a/2024/1012/kim.sh", "a/escaped.ipynb"]);
    assert_eq!(done.err.matches("another problem's number").count(), 2, "{}", done.err);
    assert_mentions(&report["submissions"][0]["hints"], "Only its text names this puzzle");
}

#[test]
fn with_every_report_in_a_file_the_verdicts_are_still_shown() {
    let workdir = Workdir::with_sample();
    let done = workdir.run("grade sample.in -c 'echo 33' -o r.json").exits(0);
    assert!(done.out.is_empty() && done.err.contains("echo 33     AC"), "{}", done.err);
    assert_eq!(workdir.run("grade sample.in -c 'echo 33' -o r.json -q").exits(0).err, "");
}

#[test]
fn a_junit_report_always_has_a_case() {
    let out = Workdir::new().run("grade --this-problem --format junit -s").exits(0).out;
    assert_eq!(out.matches("<testcase ").count(), 1, "{out}");
}

#[test]
fn a_members_folder_from_a_shell_pattern_never_becomes_the_tests() {
    let workdir = Workdir::with_sample();
    for member in ["kim", "lee"] {
        workdir.write(&format!("{member}/19236.sh"), "echo 33");
        workdir.write(&format!("{member}/input.txt"), SAMPLE);
    }
    let report = workdir.run(&format!("{GRADE} --this-problem --format json -s kim lee")).json();
    assert_eq!(names(&report["submissions"]), ["kim/19236.sh", "lee/19236.sh"]);
    assert_eq!(report["submissions"][0]["total"], 1);
}

#[test]
fn a_members_folder_or_file_never_becomes_the_tests() {
    let workdir = Workdir::new();
    for member in ["a", "b"] {
        workdir.write(&format!("class/{member}/main.py"), "print(33)");
        workdir.write(&format!("class/{member}/input.txt"), SAMPLE);
    }
    workdir.run("grade -s class/a class/b").complains("class/b holds programs");
    for source in ["--source=class/a/main.py", "-sclass/a/main.py", "-qs class/a/main.py"] {
        let report =
            workdir.run(&format!("grade --this-problem --format json {source} class/a/input.txt"));
        assert_mentions(&report.json()["left_out"], "input.txt");
    }
}
