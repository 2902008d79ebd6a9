//! Are these tests good enough, and are they as the judge would have them?

use serde_json::json;

use crate::support::*;

#[test]
fn the_published_cases_miss_a_mistake_until_the_command_that_is_given_is_run() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "published.csv");
    let strength =
        &workdir.run("grade published.csv --strength --format json").exits(0).json()["strength"];
    assert!(strength["missed"].as_array().unwrap().contains(&json!("score-only-at-wall")));
    let command = strength["command"].as_str().unwrap();
    let table = workdir.run("grade published.csv --strength").out;
    assert!(table.contains("score-only-at-wall") && table.contains(command), "{table}");
    assert!(workdir.run("grade published.csv --strength -o r.html").err.contains(command));

    workdir.run(command.strip_prefix("teenshark ").unwrap()).exits(0);
    assert!(workdir.files("more-tests").contains(&format!("suite-{}.out", strength["closing"][0])));
    let mended =
        &workdir.run("grade published.csv more-tests --strength --format json").json()["strength"];
    assert_eq!([&mended["missed"], &mended["unmet"]], [&json!([]); 2]);
}

#[test]
fn the_suite_misses_nothing_and_is_in_the_judges_format() {
    let workdir = Workdir::new();
    workdir.run("gen --kind suite --dir suite").exits(0);
    for tests in ["suite --strict", ""] {
        let strength = &workdir
            .run(&format!("grade {tests} --strength --format json"))
            .exits(0)
            .json()["strength"];
        assert_eq!([&strength["missed"], &strength["unmet"]], [&json!([]); 2]);
    }
}

#[test]
fn missing_answers_are_written_where_they_are_found_and_nothing_is_replaced() {
    let workdir = Workdir::new();
    let pairs = [
        ("t/1.in", "t/1.out"),
        ("t/input2.txt", "t/output2.txt"),
        ("t/in/3.txt", "t/out/3.txt"),
        ("t/04", "t/04.out"),
        ("t/입력5.txt", "t/출력5.txt"),
    ];
    pairs.iter().for_each(|(input, _)| workdir.write(input, SAMPLE));
    workdir.write("t/two.txt", SAMPLE.repeat(2));
    workdir.write("t/stated.txt", format!("{SAMPLE}=> 33\n"));
    workdir.write("t/wrong.in", SAMPLE);
    workdir.write("t/wrong.ans", "34");
    assert!(workdir.run("grade t").out.contains("add --write-answers"));
    assert!(workdir.run("grade t --write-answers").exits(1).err.contains("Wrote 6 answer files"));
    pairs.iter().for_each(|(_, answer)| assert_eq!(workdir.read(answer), "33\n"));
    assert_eq!([workdir.read("t/two.out"), workdir.read("t/wrong.ans")], ["33\n33\n", "34"]);
    assert!(workdir.run("grade t").out.contains("8 right, 1 wrong, 0 missing, 0 invalid"));
}

#[test]
fn strict_names_the_file_and_line_of_what_is_otherwise_forgiven() {
    let workdir = Workdir::new();
    workdir.write("1.out", "33\n");
    for (text, fault) in [
        (format!("\u{feff}{SAMPLE}"), "line 1: it starts with a byte-order mark"),
        (SAMPLE.replace('\n', "\r\n"), "line 1: it ends in CR"),
        (SAMPLE.replace("3 1 1", "3  1 1"), "line 2: the judge has one space"),
        (SAMPLE.replace("11 4\n", "11 4 \n"), "line 3: the judge has one space"),
        (SAMPLE.trim_end().into(), "line 4: no final newline"),
        (format!("{SAMPLE}\n"), "line 5: a blank line"),
        (format!("{SAMPLE}=> 33\n"), "line 5: more follows"),
        (format!("# sample\n{SAMPLE}"), "line 1: the judge would have `7 6 2 3 15 6 9 8`"),
    ] {
        workdir.write("1.in", text);
        workdir.run("grade 1.in").exits(0);
        let out = workdir.run("grade 1.in --strict").complains(&format!("1.in: {fault}")).out;
        assert!(out.contains("1 test: 0 right"), "{out}");
    }
    workdir.write("1.in", SAMPLE);
    workdir.run("grade 1.in --strict").exits(0);
    workdir.write("2.in", SAMPLE);
    workdir.write("2.out", "33\n");
    let out =
        workdir.run("grade . --strict").complains("2.in: line 1: it repeats the board of").out;
    assert!(out.contains("2 tests: 1 right"), "{out}");
    workdir.write("1.out", "33");
    workdir.run("grade 1.in --strict").complains("1.out: line 1: no final newline");
    workdir.feed("grade - --strict", SAMPLE.trim_end()).complains("line 4: no final newline");
}

#[test]
fn an_answer_file_with_too_few_answers_is_a_fault() {
    let workdir = Workdir::new();
    // Enough boards to be read in several pieces.
    for boards in [2, 20_000] {
        workdir.write("1.in", SAMPLE.repeat(boards));
        workdir.write("1.out", "33\n".repeat(boards - 1));
        workdir
            .run("grade 1.in")
            .complains(&format!("1.out has {} answer(s) for {boards} board(s)", boards - 1));
        workdir.write("1.out", "33\n".repeat(boards));
        workdir.run("grade 1.in").exits(0);
    }
}

#[test]
fn a_test_with_several_faults_counts_once_and_the_remedy_that_is_named_mends_it() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 4 --dir 'my tests'").exits(0);
    workdir.write("my tests/1.in", SAMPLE.replace('\n', "\r\n"));
    workdir.write("my tests/1.out", "34\n");
    workdir.write("my tests/2.out", "1\n2\n");
    workdir.write("my tests/3.out", "");
    let out = workdir.run("grade 'my tests' --strict").exits(2).out;
    assert!(out.contains("4 tests: 1 right, 0 wrong, 0 missing, 3 invalid"), "{out}");
    assert!(out.contains("3.out is empty"), "{out}");
    let remedy = out.lines().find_map(|line| line.strip_prefix("  teenshark ")).unwrap();
    workdir.run(remedy).exits(0);
    workdir.run("grade mended --strict").exits(0);

    workdir.write("mended/5.in", SAMPLE);
    workdir.write("mended/5.out", "34\n");
    let report = workdir.run("grade mended --strict --format json").exits(2).json();
    assert_eq!(report["test_counts"], json!({"right": 4, "wrong": 0, "missing": 0, "invalid": 1}));
    assert_mentions(&report["faulty_tests"][0], "repeats the board");
    assert_mentions(&report["faulty_tests"][0], "34");

    // No command mends an illegal board.
    workdir.write("bad.in", "1 2 3");
    assert!(!workdir.run("grade bad.in").exits(2).out.contains("--dir"));
}

#[test]
fn an_empty_answer_file_is_filled() {
    let workdir = Workdir::with_sample();
    workdir.write("sample.ans", "");
    workdir.run("grade . --write-answers").exits(0);
    assert_eq!(workdir.files(""), ["sample.ans", "sample.in"]);
    assert_eq!(workdir.read("sample.ans"), "33\n");
}
