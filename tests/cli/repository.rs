//! A study group's repository: by week and member, with other problems among ours.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::grade_tests::zip;
use crate::support::*;

/// A shell starts far sooner than Python, for tests that are only about which files are graded.
const AS_SHELL: &str = "--recipe 'py=sh {source}' --no-sandbox";

fn java(package: &str, printed: &str) -> String {
    let main = format!("public static void main(String[] a) {{ System.out.println({printed}); }}");
    format!("{package}\npublic class Main {{ {main} }}")
}

fn repository() -> Vec<(String, String)> {
    let files = [
        ("README.md", "# 스터디".into()),
        (".github/check.py", "print(0)".into()),
        ("week1/가람/1000.py", "print('three')".into()),
        ("week1/나래/2557.py", "print('Hello World!')".into()),
        ("week1/다온/1000.hs", "main = print 3".into()),
        ("week2/가람/19236/Main.java", java("", "33")),
        ("week2/나래/19236/Main.java", java("package sea;", "33")),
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
    let first = workdir.run(&format!("{grade} -s study")).exits(2).err;
    assert!(first.contains("3 of 5 submissions passed"), "{first}");
    let advice =
        first.split_once("named for this one, add ").expect(&first).1.lines().next().unwrap();
    assert_eq!(advice, "--this-problem");

    let files = repository();
    zip(&workdir, &files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect::<Vec<_>>());
    let reports = ["r.json", "r.csv", "r.xml", "r.html", "r.md", "r.txt"];
    let second = workdir
        .run(&format!("{grade} -s tests.zip {advice} -o {}", reports.join(" -o ")))
        .exits(2)
        .err;
    assert!(second.contains("Left out ") && !second.contains("may be for"), "{second}");
    let report: Value = serde_json::from_str(&workdir.read("r.json")).unwrap();
    assert_eq!(
        names(&report["submissions"]),
        ["week2/가람/19236/Main.java", "week2/나래/19236/Main.java", "week2/마루/청소년 상어.py"]
    );
    assert_eq!(names(&report["not_graded"]), ["week2/다온/19236.hs", "week2/라온/19236.txt"]);
    assert_mentions(&report["left_out"], "week1/나래/2557.py");
    assert_mentions(&report["submissions"], "`package`");
    assert!(!workdir.read("r.txt").contains("`package`"));
    for (report, start) in reports.into_iter().zip(["{", "name,verdict", "<?xml", "<!", "## ", ""])
    {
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
    for source in ["study/week2/나래/19236/Main.java", "study/week1/가람/1000.py"] {
        workdir
            .run(&format!("grade sample.in -s study --include '*Main*' -o r.csv -o {source}"))
            .complains("also an input");
    }
    assert_eq!(workdir.files(""), ["sample.in", "study"]);
}

#[test]
fn this_problem_is_known_by_any_of_its_names_in_a_path_or_a_text() {
    let workdir = Workdir::with_sample();
    let cp949 = encoding_rs::EUC_KR.encode("# 청소년 상어").0;
    let ours: [(&str, &[u8]); 8] = [
        ("G2_청소년상어/a.py", b""),
        ("TeenageShark.py", b""),
        ("b.py", b"# acmicpc.net/problem/19236"),
        ("c.py", &[b"# coding: cp949\n", &*cp949].concat()),
        ("odd-chess2.py", b""),
        ("youth_shark.py", b""),
        ("술래잡기 체스.py", b""),
        ("청소년\u{2005}상어.py", b""),
    ];
    let others: [(&str, &[u8]); 5] = [
        ("192360.py", b"# 119236; 19236kb, 19236 KB"),
        ("baby_shark.py", b"# checked with teenshark"),
        ("odd-chess.py", b""),
        ("술래잡기.py", b""),
        ("어른 상어.py", b""),
    ];
    for (name, comment) in ours.iter().chain(&others) {
        workdir.write(&format!("study/{name}"), [comment, &b"\necho 33"[..]].concat());
    }
    let grade = |flags: &str| {
        workdir.run(&format!("grade sample.in -s study --format json {AS_SHELL} {flags}"))
    };
    assert_eq!(names(&grade("--this-problem").json()["submissions"]), ours.map(|(name, _)| name));

    let by_glob = grade("--include '*청소년 상어*'");
    assert_eq!(names(&by_glob.json()["submissions"]), [ours[7].0]);
    for (name, _) in &ours[..7] {
        assert!(by_glob.err.contains(&format!("{name}: names this puzzle")), "{}", by_glob.err);
    }
    assert_eq!(by_glob.err.matches("names this puzzle").count(), 7);
}

#[test]
fn a_list_of_changed_files_may_hold_anything_or_nothing() {
    let workdir = workdir();
    workdir.write("study/week2/input.txt", "1 2");
    workdir.write("study/LICENSE", "");
    let others = "study/README.md study/week2/input.txt study/week1/가람/1000.py study/LICENSE";
    for list in [others, "study/week1/다온/1000.hs", "study/week1", ""] {
        let done = workdir.run(&format!("grade --this-problem -o r.md -s {list}")).exits(0);
        assert_eq!(
            workdir.read("r.md"),
            "## No solution of this puzzle was graded\n",
            "{}",
            done.err
        );
    }
    workdir.run("grade --this-problem -s absent.py").complains("absent.py: cannot read");
    workdir.run("grade sample.in -s").complains("-s needs a file");
    workdir.run("grade --this-problem").complains("name them with -s");
    if has("python3") {
        workdir.write("19236.py", "print(33)");
        let graded = workdir.grade(&format!("sample.in --this-problem -s {others} 19236.py"));
        assert_eq!((&graded["name"], &graded["total"]), (&json!("19236.py"), &json!(1)));
    }
}

#[test]
fn against_an_earlier_report_each_member_is_new_fixed_broken_or_the_same() {
    let workdir = Workdir::with_sample();
    let hand_in = |members: &[(&str, &str)]| {
        for (name, answer) in members {
            workdir.write(&format!("study/{name}.py"), format!("echo {answer}"));
        }
    };
    let grade = format!("grade sample.in {AS_SHELL}");
    hand_in(&[("a", "no"), ("b", "33"), ("c", "33"), ("d", "no"), ("gone", "33")]);
    workdir.run(&format!("{grade} -s ./study/ -o last.json")).exits(1);
    std::fs::remove_file(workdir.path("study/gone.py")).unwrap();
    hand_in(&[("a", "33"), ("b", "no"), ("e", "33")]);
    let done = workdir
        .run(&format!("{grade} -s study --against last.json -o last.json -o r.csv -o -"))
        .exits(1);
    let report: Value = serde_json::from_str(&workdir.read("last.json")).unwrap();
    let changes = report["submissions"].as_array().unwrap().iter().map(|row| &row["change"]);
    assert_eq!(Vec::from_iter(changes), ["fixed", "broken", "same", "same", "new"]);
    assert!(done.out.contains("AC (fixed)") && workdir.read("r.csv").contains(",broken\n"));
    assert!(
        done.err.contains("1 new; 1 fixed; 1 broken") && done.err.contains("gone.py"),
        "{}",
        done.err
    );
    assert_eq!(report["gone"], json!(["./study/gone.py"]));
    assert!(done.out.contains("Gone since the earlier report\n  ./study/gone.py"), "{}", done.out);
    workdir.run("grade sample.in -s study --against r.csv").complains("not a saved report");
    workdir.run("grade sample.in --against last.json").complains("compares programs");
}

#[test]
fn markdown_and_annotations_keep_names_and_output_as_text() {
    if !has("python3") {
        return;
    }
    let workdir = Workdir::with_sample();
    workdir.write("study/a|b,`c`.py", "input()\nraise ValueError('```\\n::warning::100% @all')");
    workdir.write("study/unfinished.py", "\n\nprint(");
    let done = workdir.run("grade sample.in -s ./study --format github -o - -o r.md").exits(1);
    let lines: Vec<&str> = done.out.lines().collect();
    let [crash, unfinished, _summary] = lines[..] else { panic!("{}", done.out) };
    assert!(
        crash.starts_with("::error file=study/a|b%2C`c`.py,line=2,title=Runtime error::"),
        "{crash}"
    );
    assert!(crash.contains("100%25"), "{crash}");
    assert!(unfinished.starts_with("::error file=study/unfinished.py,line=3,"), "{unfinished}");
    let markdown = workdir.read("r.md");
    assert!(
        markdown.contains("| `` ./study/a\\|b,`c`.py `` | Runtime error | 0/1 |"),
        "{markdown}"
    );
    assert!(markdown.contains("\n````text\n"), "{markdown}");
    assert!(markdown.replace("\n  ", "\n").contains(SAMPLE), "{markdown}");
}

#[test]
fn a_wrong_step_is_annotated_at_its_lines() {
    if !has("python3") {
        return;
    }
    let workdir = Workdir::with_sample();
    workdir.copy("data/solutions/shark.py", "shark.py");
    workdir.run("gen --kind hard --seed 1 -o hard.in").exits(0);
    let out = workdir.run("grade hard.in -s shark.py --format github -o - -o r.json").exits(1).out;
    let report: Value = serde_json::from_str(&workdir.read("r.json")).unwrap();
    let lines = report["submissions"][0]["first_wrong_step"]["lines"].as_array().unwrap();
    assert!(out.starts_with(&format!("::error file=shark.py,line={},", lines[0]["line"])), "{out}");
    assert!(lines.iter().all(|it| out.contains(&format!(" {} | ", it["line"]))), "{out}");
}

#[test]
fn the_table_breaks_a_name_only_between_its_words() {
    let workdir = Workdir::with_sample();
    let words =
        ["a_long_week_of_simulations/", "BOJ19236_G2_청소년상어_다시풀기_그리고_또_다시_풀기"];
    let out = workdir.run(&format!("grade sample.in -c 'echo 33 {}'", words.concat())).exits(1).out;
    let table = out.split_once("submission ").unwrap().1.split("\n\n").next().unwrap();
    assert!(
        words.iter().all(|word| table.contains(word)) && !table.contains(&words.concat()),
        "{out}"
    );
}

#[test]
fn explain_takes_a_tests_name_as_a_report_prints_it() {
    let workdir = Workdir::new();
    workdir.write(
        "week#3.csv",
        format!("id,board\nx/y,{}\nz,{0}\nz,{0}\n", SAMPLE.replace('\n', " ")),
    );
    zip(&workdir, &[("in/7.in", SAMPLE.as_bytes())]);
    let drawn = workdir.feed("explain", SAMPLE).exits(0).out;
    for name in ["'week#3.csv#x/y'", "tests.zip/in/7.in"] {
        assert_eq!(workdir.run(&format!("explain {name}")).exits(0).out, drawn);
    }
    let last = workdir.feed("explain", &workdir.run("gen --kind suite --only 150").out).out;
    assert_eq!(workdir.run("explain 'suite#150'").exits(0).out, last);
    workdir.run("explain 'suite#151'").complains("the last is suite#150");
    workdir.run("explain 'week#3.csv#z'").complains("several boards");
}

/// Runs a script from the manual in bash, with teenshark on the `PATH`.
fn bash(workdir: &Workdir, script: &str) -> Done {
    let folder = Path::new(env!("CARGO_BIN_EXE_teenshark")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-ec", &format!("PATH={folder:?}:$PATH; {script}")]).current_dir(workdir.path(""));
    finish(bash.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

fn manual() -> String {
    std::fs::read_to_string(project("docs/class.md")).unwrap()
}

#[test]
fn the_command_for_one_branch_takes_any_name_and_follows_no_link() {
    if !has("git") || !has("python3") {
        return;
    }
    let workdir = Workdir::new();
    let git = "git -c user.name=test -c user.email=test -c commit.gpgsign=false";
    let commit = format!("git add -A; {git} commit -q -m change");
    workdir.write("19236.py", "untouched(");
    bash(&workdir, &format!("git init -q -b main; {commit}; git switch -q -c week2")).exits(0);
    let manual = manual();
    let command = manual.lines().find(|line| line.starts_with("git diff")).unwrap();
    bash(&workdir, command).exits(0);

    let names = ["-c 19236.py", "2주차/김 상어/청소년 상어.py"];
    names.iter().for_each(|name| workdir.write(name, "print("));
    std::os::unix::fs::symlink("19236.py", workdir.path("link.py")).unwrap();
    let done = bash(&workdir, &format!("{commit}; {command}"));
    assert!(names.iter().all(|name| done.out.contains(name)), "{}", done.out);
    assert!(done.err.contains("0 of 2 submissions") && done.err.contains("1 not"), "{}", done.err);
    assert!(done.code != Some(0) && !done.out.contains("untouched"), "{}", done.out);
}

#[test]
fn the_workflow_installs_a_release_and_fails_without_one() {
    if !has("curl") {
        return;
    }
    let manual = manual();
    let step = manual.split_once("run: >-\n").unwrap().1.split_once("- name:").unwrap().0;
    let variables = "RELEASE=file://$PWD/release RUNNER_TEMP=$PWD/runner GITHUB_PATH=path";
    let install = format!("mkdir -p runner; {variables}\n{}", step.replace('\n', " "));
    let workdir = Workdir::new();
    assert_ne!(bash(&workdir, &install).code, Some(0));
    workdir.script("release/teenshark", "echo released");
    let pack = "cd release; tar -czf teenshark-x86_64-unknown-linux-gnu.tar.gz teenshark";
    bash(&workdir, pack).exits(0);
    bash(&workdir, &install).exits(0);
    assert_eq!(bash(&workdir, "PATH=$(cat path):$PATH teenshark").exits(0).out, "released\n");
}
