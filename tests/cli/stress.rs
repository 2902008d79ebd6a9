use serde_json::json;

use crate::support::*;

/// Right, except that it answers 20 where the answer is more.
fn capped(workdir: &Workdir) -> &'static str {
    let solver = env!("CARGO_BIN_EXE_teenshark");
    workdir.write("cap.sh", format!("n=$('{solver}' solve -q -j1); echo $((n > 20 ? 20 : n))"));
    "-c 'sh cap.sh'"
}

/// The four rows under the verdict.
fn shown_board(out: &str) -> String {
    out.lines().skip(1).take(4).map(|row| row.trim().to_owned() + "\n").collect()
}

#[test]
fn a_right_program_passes() {
    let report = Workdir::new()
        .run(&format!("stress -c {} --count 40 --seed 1 --format json", right_command()))
        .exits(0)
        .json();
    assert_eq!((&report["seed"], &report["tried"]), (&json!("1"), &json!(40)));
    assert_eq!((&report["counterexample"], &report["diagnosis"]), (&json!(null), &json!([])));
}

#[test]
fn a_pass_names_the_slowest_board_and_a_command_that_shows_it() {
    let workdir = Workdir::new();
    let third = workdir.run("gen --kind hard --seed 1 --skip 2 --layout judge").out;
    workdir.write("third.in", third.trim_end().to_owned() + "\n");
    let solve = format!("echo \"$board\" | '{}' solve -q -j1", env!("CARGO_BIN_EXE_teenshark"));
    let work = "awk 'BEGIN { while (i++ < 3000000); }'";
    workdir.write(
        "slow.sh",
        format!("board=$(cat); echo \"$board\" | cmp -s third.in - && {work}; {solve}"),
    );
    let stress = "stress -c 'sh slow.sh' --seed 1 --count 12 --time-limit 20";
    let slowest = workdir.run(&format!("{stress} --format json")).exits(0).json()["slowest"].take();
    let numbers: Vec<u8> = third.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(slowest["board"], json!(numbers));

    let out = workdir.run(stress).exits(0).out;
    assert!(out.contains(" ms of 20,000 ms"), "{out}");
    let (board, command) =
        out.split_once("echo \"").unwrap().1.split_once("\" | teenshark ").unwrap();
    assert_eq!(workdir.feed(command, board).exits(0).out, workdir.run("explain third.in").out);

    workdir.run("gen --kind hard --seed 1 --count 6 -o tests.csv").exits(0);
    let out = workdir.run("grade tests.csv -c 'sh slow.sh' --time-limit 20").exits(0).out;
    assert!(out.contains(" ms, on tests.csv#3 "), "{out}");
    assert_eq!(workdir.grade("tests.csv -c 'echo n0'")["slowest"], json!(null));
}

#[test]
fn the_failing_board_is_printed_once() {
    let done = Workdir::new().run("stress -c 'echo n0' --seed 1").exits(1);
    let printed = done.err + &done.out;
    let is_row =
        |line: &&str| line.split(' ').filter(|word| word.parse::<u8>().is_ok()).count() == 8;
    assert_eq!(printed.lines().filter(is_row).count(), 4, "{printed}");
}

#[test]
fn a_duration_ends_the_run() {
    let workdir = Workdir::new();
    for program in [format!("-c {}", right_command()), String::new()] {
        let report =
            workdir.run(&format!("stress {program} --duration 0.05 --format json")).exits(0).json();
        assert!(report["tried"].as_u64().unwrap() > 0);
    }
}

#[test]
fn the_first_failure_is_the_same_at_any_thread_count_and_gets_no_false_diagnosis() {
    let workdir = Workdir::new();
    let answers = workdir
        .feed("solve", &workdir.run("gen --kind uniform --seed 4 --skip 9 --count 200").out)
        .out;
    let first = answers.lines().position(|answer| answer.parse::<u8>().unwrap() > 20).unwrap();
    let run = |threads| {
        workdir
            .run(&format!(
                "stress {} --kind uniform --seed 4 --skip 9 -j{threads} --format json",
                capped(&workdir)
            ))
            .exits(1)
            .json()
    };
    let report = run(1);
    assert_eq!((&report["tried"], &report["diagnosis"]), (&json!(first + 1), &json!([])));
    assert_eq!(report["counterexample"]["got"], "20");
    assert_eq!(run(4), report);
}

#[test]
fn the_printed_command_reproduces_the_run_and_the_saved_test_fails_again() {
    let workdir = Workdir::new();
    let out = workdir.run(&format!("stress {} --save kept", capped(&workdir))).exits(1).out;
    assert!(!out.contains("Mistake:"), "{out}");
    assert_eq!(workdir.run(out.split_once("Next: teenshark ").unwrap().1).exits(1).out, out);
    assert_eq!(shown_board(&out), workdir.read(&format!("kept/{}", workdir.files("kept")[0])));
    assert_eq!(workdir.grade(&format!("kept {}", capped(&workdir)))["verdict"], "WA");
}

#[test]
fn a_failure_is_shrunk_and_diagnosed_with_a_picture() {
    let workdir = Workdir::new();
    let solver = env!("CARGO_BIN_EXE_teenshark");
    workdir
        .write("twice.sh", format!("set -- $('{solver}' solve -q -j1 --route); echo $(($1 + $2))"));
    let out = workdir.run("stress -c 'sh twice.sh' --seed 1").exits(1).out;
    assert!(
        out.contains("Mistake: first-fish-twice") && out.contains("They part at the first bite."),
        "{out}"
    );
    let board = &shown_board(&out);
    assert!(
        !workdir.feed("solve --route", board).exits(0).out.contains(' '),
        "more than one bite: {out}"
    );
}

#[test]
fn a_program_that_never_searches_or_adds_a_label_gets_a_hint_and_no_diagnosis() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "tests.csv");
    workdir.write("first.sh", "read fish rest; echo $fish");
    workdir.write(
        "label.sh",
        format!("'{}' solve -q -j1; echo elapsed 0", env!("CARGO_BIN_EXE_teenshark")),
    );
    for (command, hint) in [
        ("echo 0", "always prints 0"),
        ("sh first.sh", "second bite"),
        ("sh label.sh", "debugging"),
    ] {
        let report = workdir.grade(&format!("tests.csv -c '{command}'"));
        assert_eq!(report["diagnosis"], json!([]), "{command}");
        assert_mentions(&report["hints"], hint);
    }
}

#[test]
fn a_hint_says_no_more_than_the_runs_bear_out() {
    let workdir = Workdir::new();
    workdir.run("gen --kind suite --count 16 -o tests.csv").exits(0);
    workdir.write("dump.sh", "seq 0 137");
    workdir.write("trace.sh", "read fish rest; echo eating $fish");
    let solver = env!("CARGO_BIN_EXE_teenshark");
    workdir.write("crash.sh", format!("'{solver}' solve -q -j1 --route | grep -qv ' ' && echo 0"));
    for (script, false_claim) in
        [("dump", "right answer"), ("trace", "second bite"), ("crash", "always")]
    {
        let report = workdir.grade(&format!("tests.csv -c 'sh {script}.sh'"));
        assert_ne!(report["verdict"], "AC");
        assert!(!report["hints"].to_string().contains(false_claim), "{}", report["hints"]);
        assert_eq!(report["diagnosis"], json!([]), "{script}");
    }
}

#[test]
fn a_compile_error_is_a_failed_check() {
    let workdir = Workdir::new();
    workdir.program("p.rs", "oops");
    workdir.run("stress p.rs").complains("type -s p.rs");
    assert!(workdir.run("stress -s p.rs").exits(1).out.starts_with("CE"));
}

#[test]
fn with_no_program_the_engines_are_compared() {
    assert_eq!(
        Workdir::new().run("stress --count 20200 --format json").exits(0).json()["tried"],
        20200
    );
}

#[test]
fn a_bug_that_shows_on_few_boards_of_two_bites_gets_one_of_them() {
    let workdir = Workdir::new();
    let solver = env!("CARGO_BIN_EXE_teenshark");
    let script = "[ $1 -gt 100 ] || [ $# = 3 -a $1 = 29 ] && echo 0 || echo $1";
    workdir.write("rare.sh", format!("set -- $('{solver}' solve -q -j1 --route); {script}"));
    let report = workdir.run("stress -c 'sh rare.sh' --seed 1 --format json").exits(1).json();
    assert_eq!(report["counterexample"]["expected"], 29);
}

#[test]
fn the_advice_for_a_folder_works() {
    let workdir = Workdir::new();
    workdir.run("stress -c 'echo n0' --seed 1 --save kept").exits(1);
    assert_eq!(workdir.files("kept").len(), 2, "the first board is replaced by the simplest");

    let advice = workdir.run("stress -c 'echo n0' kept/").exits(2).err;
    assert!(
        workdir.run(advice.split_once("type teenshark ").unwrap().1).exits(1).out.contains("0/1")
    );
}

#[test]
fn an_interruption_does_not_lose_the_board() {
    let workdir = Workdir::new();
    let first = workdir.run("gen --kind hard --seed 1 --count 1 --layout judge").out;
    workdir.write("first.in", first.trim_end().to_owned() + "\n");
    workdir.write("slow.sh", "cmp -s first.in - || { touch shrinking; sleep 60; }; echo 0");
    let child =
        workdir.start("stress -c 'sh slow.sh' --seed 1 --count 1 --save kept --time-limit 60");
    eventually(|| workdir.path("shrinking").exists());
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let done = finish(child);
    assert!(done.code.is_none(), "{}", done.err);
    let command = done.err.split_once("(teenshark ").unwrap().1.split_once(')').unwrap().0;
    assert_eq!(workdir.run(&format!("{command} --layout judge")).out, first);
    assert_eq!(
        workdir.read(&format!("kept/{}", workdir.files("kept")[0])),
        workdir.read("first.in")
    );
}
