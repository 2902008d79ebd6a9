//! What version 0.1.0 promised. Add to these tests, and take nothing from them.
//!
//! The files in `tests/released` were written by its binary, and are never written again.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde_json::{Value, json};
use teenshark::*;

use crate::support::*;

/// The answers of the first three uniform boards of seed 1.
const ANSWERS: &str = "16\n79\n2\n";

fn with_stored_files() -> Workdir {
    let (workdir, stored) = (Workdir::with_sample(), project("tests/released"));
    for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(&stored).unwrap().to_str().unwrap();
        if entry.file_type().is_file() {
            workdir.copy(&format!("tests/released/{name}"), name);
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

#[test]
fn every_flag_and_value_is_still_offered() {
    const READING: &str = "--layout lines judge csv jsonl --encoding";
    const WRITING: &str = "-o --output";
    const JUDGING: &str = "-s --source -c --command --time-limit --memory-limit --no-sandbox";
    const CHOOSING: &str = "--count --seed --skip --kind uniform hard";
    const MISTAKES: &str = "no-undo swim-not-undone prey-not-restored stops-at-empty \
        ends-if-next-empty score-only-at-wall score-only-facing-wall eaten-fish-moves \
        direction-off-by-one turn-not-kept first-fish-omitted first-fish-twice stale-position \
        fish-enter-shark fish-avoid-empty shark-leaves-trail grid-order fish-move-once greedy \
        clockwise two-steps fish-16-still";
    let solving = "--format plain --route --keep-going --engine simd reference --split branches";
    let commands: [(&str, &[&str]); 8] = [
        ("", &["-V --version"]),
        ("solve", &[READING, WRITING, solving, "boards"]),
        ("gen", &[CHOOSING, WRITING, "suite --layout lines judge csv --answers --dir"]),
        ("grade", &[READING, WRITING, JUDGING, "--format table json junit html"]),
        ("stress", &[CHOOSING, JUDGING, "--duration --save --format text json"]),
        ("explain", &[READING, WRITING, "--board --format text html --mistake"]),
        ("bench", &[READING, "--duration --format table json"]),
        ("completions", &["bash elvish fish powershell zsh"]),
    ];
    let workdir = Workdir::with_sample();
    for (command, released) in commands {
        let help = workdir.run(&format!("{command} --help")).exits(0).out;
        let offered: Vec<_> = help.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        for word in format!("{} -j --threads -q --quiet -h --help", released.join(" ")).split(' ') {
            assert!(offered.contains(&word), "{command} has lost {word}");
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
    assert!(grade("junit").out.contains(r#"<failure message="expected 16, got 1" type="WA""#));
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
fn the_library_keeps_its_functions() -> Result<(), BoardError> {
    let board: Board = SAMPLE.parse()?;
    let numbers: [u32; 32] = board.numbers();
    assert_eq!(Board::from_numbers(&numbers[..])?, board.to_string().parse()?);
    const PIECES: (Option<Fish>, Option<Direction>, Option<Cell>) =
        (Fish::new(7), Direction::new(6), Cell::new(0, 0));
    let (fish, direction) = board.at(Cell::START);
    assert_eq!((Some(fish), Some(direction), Some(Cell::START)), PIECES);
    let small: [u8; 4] =
        [fish.number(), direction.number(), Cell::START.row(), Cell::START.column()];
    assert_eq!((small, direction.arrow()), ([7, 6, 0, 0], '↘'));
    assert_eq!((Fish::all().count(), Cell::all().count()), (16, 16));

    let (score, route): (Score, Route) = (solve(&board), best_route(&board));
    let eaten: &[Fish] = route.fish();
    assert_eq!((score.get(), route.score(), eaten.len()), (33_u8, score, 3));
    for (engine, split) in [(Engine::Simd, Split::Branches), (Engine::Reference, Split::Boards)] {
        let solver = Solver::new().engine(engine).split(split);
        assert_eq!((solver.solve(&board), solver.solve_all(&[board])), (score, vec![score]));
    }
    let [uniform, hard]: [fn(u64, u64) -> Board; 2] = [uniform_board, hard_board];
    assert_eq!(solve(&uniform(1, 1)).get(), 79);
    assert_eq!(hard(1, 1), hard(1, 1));
    assert_ne!(suite(), Vec::<Board>::new());

    let mut boards: Boards<&[u8]> = read_boards(SAMPLE.as_bytes(), Some(Layout::Judge));
    let Record { id, board: read, expected, .. } = boards.next().unwrap().unwrap();
    assert_eq!((id, read, expected), (String::from("1"), board, None::<u32>));
    Ok(())
}

#[test]
fn the_library_keeps_its_errors() {
    use BoardError::*;
    let error = |from: &str, to: &str| SAMPLE.replacen(from, to, 1).parse::<Board>().unwrap_err();
    assert!(matches!(error("7", "17"), NoSuchFish { cell: Cell::START, number: 17_u32, .. }));
    assert!(matches!(error("6", "9"), NoSuchDirection { cell: Cell::START, number: 9_u32, .. }));
    let RepeatedFish { cell, first, fish, .. } = error("2", "7") else { panic!("not a repeat") };
    assert_eq!((Some(cell), first, fish.number()), (error("2", "7").cell(), Cell::START, 7));
    assert!(matches!(error("7", ""), WrongCount { count: 31_usize, .. }));
    assert!(matches!(error("7", "x"), NotANumber { word, .. } if word == "x"));

    let text = SAMPLE.replacen('7', "17", 1);
    let unread: ReadError = read_boards(text.as_bytes(), None).next().unwrap().unwrap_err();
    assert_eq!((unread.line(), unread.board_error()), (Some(1_u64), Some(&error("7", "17"))));
    assert_eq!(unread.io_error().map(std::io::Error::kind), None);
}

/// The library keeps its traits, or this does not compile.
const _: () = {
    const fn plain<T: Clone + Debug + Eq + Send + Sync>() {}
    const fn key<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
    const fn ordered<T: Copy + Debug + Ord + Hash + Send + Sync>() {}
    const fn shown<T: Display>() {}
    const fn usual<T: Copy + Debug + Default + Send + Sync>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    let _ = [plain::<Record>, plain::<Route>, plain::<BoardError>];
    let _ = [key::<Layout>, key::<Engine>, key::<Split>];
    let _ = [ordered::<Board>, ordered::<Fish>, ordered::<Direction>, ordered::<Cell>];
    let _ = [ordered::<Score>, shown::<Board>, shown::<Fish>, shown::<Cell>, shown::<Score>];
    let _ = [usual::<Score>, usual::<Engine>, usual::<Split>, usual::<Solver>];
    let _ = [error::<BoardError>, error::<ReadError>];
    let _ = [Layout::Lines, Layout::Judge, Layout::Csv, Layout::Jsonl];
};
