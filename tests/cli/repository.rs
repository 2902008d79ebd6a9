//! A study group's repository: by week and member, with other problems among ours.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::grade_tests::zip;
use crate::support::*;

fn java(package: &str, printed: &str) -> String {
    let main = format!("public static void main(String[] a) {{ System.out.println({printed}); }}");
    format!("{package}\npublic class Main {{ {main} }}")
}

fn repository() -> Vec<(String, String)> {
    let files = [
        ("README.md", "# 스터디".into()),
        (".github/check.py", "print(0)".into()),
        ("week1/가람/1000.py", "print(3)".into()),
        ("week1/나래/2557.py", "print('Hello World!')".into()),
        ("week1/다온/1000.hs", "main = print 3".into()),
        ("week2/가람/19236/Main.java", java("", "33")),
        ("week2/나래/19236/Main.java", java("import sea.Fish;", "Fish.ALL")),
        (
            "week2/나래/19236/sea/Fish.java",
            "package sea; public class Fish { public static int ALL = 33; }".into(),
        ),
        ("week2/다온/19236.hs", "main = print 33".into()),
        ("week2/라온/19236.txt", "print(33)".into()),
        // As a Mac stores it.
        (&"week2/마루/청소년 상어.py".nfd().collect::<String>(), "print(33)".into()),
    ];
    files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect()
}

fn workdir() -> Workdir {
    let workdir = Workdir::with_sample();
    repository().iter().for_each(|(name, text)| workdir.write(&format!("study/{name}"), text));
    workdir
}

/// Each row's name after the folder that was given to `-s`.
fn names(rows: &Value) -> Vec<String> {
    let name =
        |row: &Value| row["name"].as_str().unwrap().split_once('/').unwrap().1.nfc().collect();
    let mut names: Vec<String> = rows.as_array().unwrap().iter().map(name).collect();
    names.sort();
    names
}

#[test]
fn the_advice_leads_to_a_report_with_every_member_and_no_other_problem() {
    if !has("javac") || !has("python3") {
        return;
    }
    let workdir = workdir();
    let grade = "grade sample.in --time-limit 10";
    let first = workdir.run(&format!("{grade} -s study")).exits(1).err;
    assert!(first.contains("3 of 5 submissions passed"), "{first}");
    let advice = first.split_once("named for this one, add ").expect(&first).1.trim();
    assert_eq!(advice, r#"--include "*19236*" --include "*청소년*""#);

    let files = repository();
    zip(&workdir, &files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect::<Vec<_>>());
    let reports = ["r.json", "r.csv", "r.xml", "r.html", "r.txt"];
    let second = workdir
        .run(&format!("{grade} -s tests.zip {advice} -o {}", reports.join(" -o ")))
        .exits(0)
        .err;
    assert!(second.contains("Left out 2 sources") && !second.contains("--include"), "{second}");
    let report: Value = serde_json::from_str(&workdir.read("r.json")).unwrap();
    assert_eq!(
        names(&report["submissions"]),
        ["week2/가람/19236/Main.java", "week2/나래/19236/Main.java", "week2/마루/청소년 상어.py"]
    );
    assert_eq!(names(&report["not_graded"]), ["week2/다온/19236.hs", "week2/라온/19236.txt"]);
    for (report, start) in reports.into_iter().zip(["{", "name,verdict", "<?xml", "<!", ""]) {
        let text: String = workdir.read(report).nfc().collect();
        assert!(text.starts_with(start), "{text}");
        for words in ["가람", "나래", "다온", "라온", "마루", "not in a known language"] {
            assert!(text.contains(words), "{report} lacks {words}");
        }
    }
}

#[test]
fn exclude_outranks_include_and_choosing_nothing_is_an_error() {
    let workdir = workdir();
    let run = |flags| workdir.run(&format!("grade sample.in -s study --format json {flags}"));
    run("--include 19236").complains("leave no source");
    run("--include '[a'").complains("unclosed");
    if has("python3") {
        let report =
            run("--include 'week1/*' --exclude '*/나래/*' --exclude '*.hs'").exits(1).json();
        assert_eq!(names(&report["submissions"]), ["week1/가람/1000.py"]);
        assert!(names(&report["not_graded"]).is_empty());
    }
}

#[test]
fn no_report_replaces_another_or_a_source() {
    let workdir = workdir();
    workdir.run("grade sample.in -s study -o r.csv -o ./r.csv").complains("twice");
    for source in ["study/week2/나래/19236/sea/Fish.java", "study/week1/가람/1000.py"] {
        workdir
            .run(&format!("grade sample.in -s study --include '*Main*' -o r.csv -o {source}"))
            .complains("also an input");
    }
    assert_eq!(workdir.files(""), ["sample.in", "study"]);
}
