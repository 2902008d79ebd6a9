//! What the manuals of earlier versions show still works, and what their binaries stored still opens.
//!
//! The files in `tests/fixtures/released` were written by version 0.1.0, unless they name another,
//! and are never written again.

use serde_json::{Value, json};
use teenshark::*;

use crate::support::*;

/// The answers of the first three uniform boards of seed 1.
const ANSWERS: &str = "16\n79\n2\n";

fn with_stored_files() -> Workdir {
    let workdir = Workdir::with_sample();
    let stored = project("tests/fixtures/released");
    for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(&stored).unwrap().to_str().unwrap();
        if entry.file_type().is_file() {
            workdir.copy(&format!("tests/fixtures/released/{name}"), name);
        }
    }
    workdir
}

/// Every field of `old` is in `new`, with a value of its kind. A null stands for any kind, and an
/// array's first item for the first.
#[track_caller]
fn assert_has_fields(new: &Value, old: &Value) {
    let kind = std::mem::discriminant;
    assert!(old.is_null() || kind(new) == kind(old), "{new} is not like {old}");
    for (name, field) in old.as_object().into_iter().flatten() {
        assert_has_fields(new.get(name).unwrap_or_else(|| panic!("no {name} in {new}")), field);
    }
    if let Some(item) = old.get(0) {
        assert_has_fields(&new[0], item);
    }
}

/// The parser complains of the first unknown flag, so the last one here keeps anything from running.
fn is_known(workdir: &Workdir, command: &str, flag: &str) -> bool {
    let said = workdir.run(&format!("{command} {flag} 1 --no-such-flag")).exits(2).err;
    !said.contains(&format!("unexpected argument '{flag}'"))
}

fn values_of(workdir: &Workdir, command: &str, flag: &str) -> Vec<String> {
    let said = workdir.run(&format!("{command} {flag} '?'")).exits(2).err;
    let listed = said.split_once("[possible values:").unwrap().1.split(']').next().unwrap();
    listed.split(',').map(|value| value.trim().to_owned()).collect()
}

#[test]
fn every_documented_flag_and_value_is_still_taken() {
    const READING: &str =
        "--layout=lines,judge,csv,jsonl --encoding --board-column --hash-rows=skip,read";
    const JUDGING: &str = "-s --source --time-limit --memory-limit --no-sandbox --recipe";
    const CHOOSING: &str = "--count --seed --skip --kind=uniform,hard";
    const MISTAKES: &str = "no-undo swim-not-undone prey-not-restored stops-at-empty \
        ends-if-next-empty score-only-at-wall score-only-facing-wall eaten-fish-moves \
        direction-off-by-one turn-not-kept first-fish-omitted first-fish-twice stale-position \
        fish-enter-shark fish-avoid-empty shark-leaves-trail grid-order fish-move-once greedy \
        clockwise two-steps fish-16-still full-hunt-unscored one-bite-unscored fish-avoid-start";
    let solving = "-o --output --dir --force --format=plain,csv,jsonl,json --route --keep-going \
        --keep-columns --no-guard --id-column --bom --summary --engine=simd,reference \
        --split=branches,boards";
    let generating =
        "-o --kind=suite --only --best --layout=lines,judge,csv --answers --dir --force";
    let grading = "-o -c --command --format=table,csv,json,junit,html,markdown,github --include \
        --exclude --this-problem --against --strength --strict --write-answers --allow-local-io";
    let commands: [(&str, &[&str]); 6] = [
        ("solve", &[READING, solving]),
        ("gen", &[CHOOSING, generating]),
        ("grade", &[READING, JUDGING, grading]),
        (
            "stress",
            &[CHOOSING, JUDGING, "-c --duration --save --cold --format=json --allow-local-io"],
        ),
        ("explain", &[READING, JUDGING, "-o --board --mistake --route --tree --format"]),
        (
            "bench",
            &[READING, JUDGING, "-o -c --kind=hard --stages --against --duration --format=json"],
        ),
    ];
    let workdir = Workdir::with_sample();
    assert!(!is_known(&workdir, "solve", "--deleted"));
    for (command, released) in commands {
        for entry in format!("{} -j --threads -q --quiet", released.join(" ")).split(' ') {
            let (flag, values) = entry.split_once('=').unwrap_or((entry, ""));
            assert!(is_known(&workdir, command, flag), "{command} has lost {flag}");
            for value in values.split_terminator(',').map(String::from) {
                assert!(values_of(&workdir, command, flag).contains(&value), "{entry}: {value}");
            }
        }
    }
    for mistake in MISTAKES.split(' ') {
        let done = workdir.run(&format!("explain sample.in --mistake {mistake}"));
        assert_eq!(done.code, Some(0), "{mistake}: {}", done.err);
    }
}

#[test]
fn stored_files_still_open() {
    let workdir = with_stored_files();
    for name in ["lines.txt", "lines.txt.gz", "judge.txt", "boards.csv", "folder"] {
        assert_eq!(workdir.run(&format!("solve {name}")).exits(0).out, ANSWERS, "{name}");
    }
    let report =
        workdir.run("grade judge.txt boards.csv folder saved --format json").exits(0).json();
    assert_eq!(report["test_counts"]["right"], 10);
}

#[cfg(unix)]
#[test]
fn saved_benchmarks_and_reports_can_still_be_compared_with() {
    let workdir = with_stored_files();
    let changes = |flags: &str| {
        let line = format!("bench lines.txt -j2 --duration 0.001 --format json {flags}");
        workdir.run(&line).exits(0).json()["against"]["changes"].as_array().unwrap().clone()
    };
    let stages = changes("--against bench.json");
    assert!(stages.iter().any(|change| change["engine"] == "reference"), "{stages:?}");
    let solver = changes(&format!("-c {} --against bench-command.json", right_command()));
    assert_eq!(solver[0]["stage"], "command");
    assert_eq!(solver[0]["saved_ns_per_board"].as_f64().map(f64::floor), Some(1_647_951.0));

    workdir.write("was-right", "1");
    workdir.write("was-wrong", "16");
    let programs = "-c 'echo 16' -c 'cat was-right' -c 'cat was-wrong'";
    for earlier in ["report.json", "report-0.2.json"] {
        let line = format!("grade folder/1.in {programs} --against {earlier} --format json");
        let report = workdir.run(&line).exits(1).json();
        let changes = report["submissions"].as_array().unwrap().iter().map(|row| &row["change"]);
        assert_eq!(Vec::from_iter(changes), ["same", "broken", "fixed"]);
    }
}

#[test]
fn the_same_commands_write_the_same_files() {
    let workdir = with_stored_files();
    for (line, name) in [
        ("gen --seed 1 --count 3", "lines.txt"),
        ("gen --seed 1 --count 3 --layout judge --answers", "judge.txt"),
        ("gen --seed 1 --count 3 --answers", "boards.csv"),
        ("solve boards.csv --route", "answers.txt"),
        ("solve boards.csv --route", "answers.csv"),
        ("solve boards.csv --route", "answers.jsonl"),
    ] {
        workdir.run(&format!("{line} -o new-{name}")).exits(0);
        assert_eq!(workdir.read(&format!("new-{name}")), workdir.read(name));
    }
    workdir.run("gen --seed 1 --count 3 --dir new").exits(0);
    for name in workdir.files("folder") {
        assert_eq!(workdir.read(&format!("new/{name}")), workdir.read(&format!("folder/{name}")));
    }
}

#[test]
fn checks_keep_their_fields_and_exit_codes() {
    let workdir = Workdir::with_sample();
    workdir.write("sample.out", "34");
    let old = json!({
        "faulty_tests": [{"name": "", "problem": "", "stated": 0, "answer": 0, "message": ""}],
        "test_counts": {"right": 0, "wrong": 0, "missing": 0, "invalid": 0},
        "submissions": [],
    });
    assert_has_fields(&workdir.run("grade sample.in --format json").exits(1).json(), &old);
    let csv = workdir.run("grade sample.in --format csv").exits(1).out;
    assert!(csv.starts_with("name,problem,stated,answer,message"), "{csv}");
    let bad = workdir.feed("solve --keep-going --format jsonl", "1 2 3").exits(2).json();
    assert_has_fields(&bad, &json!({"file": "", "id": "", "answer": null, "error": ""}));
    workdir.write("bad.in", "1 2 3");
    for line in ["grade sample.in bad.in", "grade", "solve", "solve absent", "solve --absent"] {
        workdir.run(line).exits(2);
    }
}

#[cfg(unix)]
#[test]
fn reports_on_programs_keep_their_fields_and_exit_codes() {
    let workdir = with_stored_files();
    let grade =
        |format| workdir.run(&format!("grade folder -c 'echo 1' --format {format}")).exits(1);
    let test = json!({
        "name": "", "verdict": "", "expected": 0, "got": "", "cpu_ms": 0, "memory_kb": 0,
    });
    let submission = json!({
        "name": "", "verdict": "", "passed": 0, "skipped": 0, "total": 0, "message": "",
        "hints": [], "diagnosis": [], "tests": [test],
    });
    assert_has_fields(&grade("json").json(), &json!({"submissions": [submission]}));
    let header = "name,verdict,passed,skipped,total,cpu_ms,memory_kb,first_failure,diagnosis,\
                  message,hints";
    assert!(grade("csv").out.starts_with(header));
    assert!(grade("junit").out.contains("<failure "));
    workdir.run(&format!("grade folder -c {}", right_command())).exits(0);

    let old = json!({
        "compile_error": null, "diagnosis": [], "hints": [], "seed": "", "tried": 0,
        "counterexample": {"board": [0], "expected": 0, "got": "", "message": "", "verdict": ""},
    });
    let found = workdir.run("stress -c 'echo 1' --seed 1 --save new --format json").exits(1);
    assert_has_fields(&found.json(), &old);
    workdir.run("grade new").exits(0);
    let clean = workdir.run("stress --count 10 --format json").exits(0).json();
    assert_eq!((clean.get("counterexample"), &clean["tried"]), (Some(&Value::Null), &json!(10)));
}

#[test]
fn bench_keeps_its_fields() {
    let result = json!({
        "boards": "", "boards_per_second": 0, "engine": "", "ns_per_board": 0, "ns_quartiles": [0],
        "samples": 0, "scaling": null, "split": null, "stage": "", "threads": 0,
    });
    let report = Workdir::with_sample().run("bench sample.in --duration 0.01 --format json");
    assert_has_fields(
        &report.exits(0).json(),
        &json!({"boards": 0, "cpu": "", "results": [result]}),
    );
}

#[test]
fn the_library_still_has_boards_solving_routes_reading_and_generating() -> Result<(), BoardError> {
    let board: Board = SAMPLE.parse()?;
    let route = best_route(&board);
    assert_eq!((solve(&board).get(), route.fish().len()), (33, 3));
    assert_eq!(Solver::new().solve_all(&[board]), [route.score()]);
    assert_eq!(read_boards(SAMPLE.as_bytes(), None).next().unwrap().unwrap().board, board);
    assert_eq!(solve(&uniform_board(1, 1)).get(), 79);
    assert_ne!(hard_board(1, 1), hard_board(1, 2));
    assert!(!suite().is_empty());
    Ok(())
}
