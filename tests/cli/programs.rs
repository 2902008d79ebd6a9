//! Small programs with the habits of real submissions, each against its row of `expected.tsv`.

use crate::support::*;

const FOLDER: &str = "tests/fixtures/programs";

fn rows() -> Vec<[String; 3]> {
    let table = std::fs::read_to_string(project(FOLDER).join("expected.tsv")).unwrap();
    let cells =
        |row: &str| row.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap();
    table.lines().skip(1).map(cells).collect()
}

fn assert_rows(tool: &str, extensions: &[&str]) {
    if !has(tool) {
        return;
    }
    let workdir = Workdir::with_sample();
    let mut rows = rows();
    rows.retain(|[file, ..]| extensions.contains(&file.rsplit('.').next().unwrap()));
    for [file, ..] in &rows {
        workdir.copy(&format!("{FOLDER}/{file}"), &format!("class/{file}"));
    }
    let report = workdir.run("grade sample.in -s class --format json").json();
    let graded = report["submissions"].as_array().unwrap();
    assert!(!rows.is_empty() && graded.len() == rows.len(), "{report}");
    for [file, verdict, words] in rows {
        let entry = graded.iter().find(|entry| entry["name"] == format!("class/{file}")).unwrap();
        assert_eq!(entry["verdict"], verdict, "{entry}");
        let said = format!("{} {}", entry["message"], entry["hints"]);
        // A row with no words wants no hint.
        assert!(
            if words.is_empty() { said == r#""" []"# } else { said.contains(&words) },
            "{entry}"
        );
    }
}

#[test]
fn every_program_has_a_row() {
    let files = std::fs::read_dir(project(FOLDER)).unwrap().count();
    assert_eq!(files, rows().len() + ["expected.tsv", "sample.in"].len());
}

#[test]
fn each_c_program_gets_its_verdict_and_words() {
    assert_rows("gcc", &["c"]);
}

#[test]
fn each_cpp_program_gets_its_verdict_and_words() {
    assert_rows("g++", &["cpp"]);
}

#[test]
fn each_java_program_gets_its_verdict_and_words() {
    assert_rows("javac", &["java"]);
}

#[test]
fn each_python_program_gets_its_verdict_and_words() {
    assert_rows("python3", &["py", "ipynb"]);
}

#[test]
fn each_javascript_program_gets_its_verdict_and_words() {
    assert_rows("node", &["js"]);
}
