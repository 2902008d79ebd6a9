//! One submission never sinks the class, and none vanishes from a report.

use crate::support::*;

#[test]
fn what_cannot_be_graded_is_in_every_report_and_the_rest_are_graded() {
    let workdir = Workdir::with_sample();
    workdir.write("class/no_toolchain.go", "");
    workdir.write("class/unknown.hs", "");
    std::os::unix::fs::symlink("gone", workdir.path("class/unreadable.py")).unwrap();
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
        for words in
            ["no_toolchain.go", "install golang", "unknown.hs", "cannot read", "cannot start"]
        {
            assert!(out.contains(words), "{words}: {out}");
        }
    }
}

#[test]
fn a_file_in_an_unknown_language_does_not_fail_the_run() {
    let workdir = Workdir::with_sample();
    workdir.program("class/a.rs", r#"print!("33")"#);
    workdir.write("class/b.hs", "");
    assert!(workdir.run("grade sample.in -s class").exits(0).err.contains("1 not graded"));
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

#[test]
fn a_member_who_handed_in_only_a_document_is_a_row_in_every_report() {
    let workdir = Workdir::with_sample();
    for name in ["kim.sh", "kim.docx", "lee.hwp", "park/a.sh", "park/notes.docx", "choi/a.DOCX"] {
        workdir.write(&format!("class/{name}"), "echo 33");
    }
    for format in ["json", "table", "csv", "junit", "html", "markdown"] {
        let line = format!(
            "grade sample.in -s class --recipe 'sh=sh {{source}}' --no-sandbox --format {format}"
        );
        let out = workdir.run(&line).exits(0).out;
        assert!(out.contains("lee.hwp") && out.contains("a.DOCX"), "{out}");
        assert!(!out.contains(".docx"), "{out}");
    }
}

#[test]
fn slides_or_code_under_another_name_are_rows_however_the_class_is_named() {
    let workdir = Workdir::with_sample();
    workdir.write("class/ahn.pdf", "");
    workdir.write("class/kim.sh", "echo 33");
    workdir.write("class/lee.py.txt", "print(33)");
    workdir.write("class/notes.txt", "Ask about week 3.");
    for (sources, rows) in [
        ("class", &["class/lee.py.txt", "class/ahn.pdf"][..]),
        ("class/ahn.pdf class/kim.sh", &["class/ahn.pdf"]),
    ] {
        let flags = "--recipe 'sh=sh {source}' --no-sandbox --format json";
        let report = workdir.run(&format!("grade sample.in -s {sources} {flags}")).exits(0).json();
        let listed = report["not_graded"].as_array().unwrap();
        assert_eq!(Vec::from_iter(listed.iter().map(|row| &row["name"])), rows);
    }
}
