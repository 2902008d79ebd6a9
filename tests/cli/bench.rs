//! `bench`: what it measures, checks, saves and compares. Nothing here asserts a speed.

use serde_json::{Value, json};

use crate::support::*;

const QUICK: &str = "bench boards.txt --duration 0.001";

fn desk_with_boards() -> Workdir {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 100 -o boards.txt").exits(0);
    workdir
}

fn rows(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

#[test]
fn every_layout_and_routes_have_a_row_with_their_serial_share() {
    let workdir = desk_with_boards();
    let table = workdir.run(&format!("{QUICK} -j2 -o run.json")).exits(0).out;
    for text in ["An estimate by Amdahl's law", "lines, with routes", "speed-up", "█"] {
        assert!(table.contains(text), "{table}");
    }
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");

    let run: Value = serde_json::from_str(&workdir.read("run.json")).unwrap();
    assert_eq!(run["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(run["machine"]["os"], std::env::consts::OS);
    assert!(run["date"].as_str().unwrap().ends_with('Z'));
    assert!(rows(&run).iter().any(|row| row["stage"] == "routes"));
    let laid_out = || rows(&run).iter().filter(|row| row["layout"].is_string());
    assert_eq!(
        Vec::from_iter(laid_out().map(|row| row["layout"].as_str().unwrap())),
        ["lines", "padded", "judge", "quoted-csv", "board-column", "jsonl", "lines"]
    );
    for serial in laid_out().map(|row| &row["serial"]) {
        for stage in ["joining", "writing"] {
            assert!((0.0..=1.0).contains(&serial[stage].as_f64().unwrap()), "{serial}");
        }
        assert_eq!(serial["estimates"][1]["cores"], 64);
    }
}

#[test]
fn a_report_of_the_first_release_can_be_compared_with() {
    let workdir = desk_with_boards();
    let row = json!({
        "stage": "solve", "boards": "uniform", "engine": "reference", "split": "branches",
        "threads": 1, "scaling": null, "ns_per_board": 1542.0, "ns_quartiles": [1500.0, 1600.0],
        "boards_per_second": 648_508.4, "samples": 20,
    });
    let old = json!({"cpu": "another", "boards": 500_000, "results": [row]});
    workdir.write("old.json", format!("\u{feff}{old}\r\n"));
    let report =
        workdir.run(&format!("{QUICK} -j1 --against old.json --format json")).exits(0).json();
    assert_eq!(report["against"]["differences"], json!(["machine", "boards", "unrecorded"]));
    assert_eq!(report["against"]["changes"][0]["saved_ns_per_board"], 1542.0);
    workdir.run("bench -c mine --against old.json").complains("was saved without -c");
}

#[test]
fn the_baseline_is_timed_beside_teenshark() {
    if !has("g++") {
        return;
    }
    let workdir = desk_with_boards();
    let mut compiler = std::process::Command::new("g++");
    compiler.arg(project("benches/baseline.cpp")).arg("-o").arg(workdir.path("baseline"));
    assert!(compiler.status().unwrap().success());
    let report = workdir.run(&format!("{QUICK} -j2 -c ./baseline --format json")).exits(0).json();
    assert_eq!((&report["command"], &report["boards"]), (&json!("./baseline"), &json!(100)));
    let [baseline, one, two] = rows(&report) else { panic!("{report}") };
    assert_eq!(baseline["stage"], "command");
    for (row, threads) in [(one, 1), (two, 2)] {
        assert_eq!((&row["threads"], &row["samples"]), (&json!(threads), &baseline["samples"]));
        let ratio = ["low", "median", "high"].map(|name| row["ratio"][name].as_f64().unwrap());
        assert!(ratio[0] > 0.0 && ratio.is_sorted(), "{row}");
    }
}

#[test]
fn a_comparison_says_what_else_differs() {
    let workdir = desk_with_boards();
    let bench = format!("{QUICK} -j1 -c {}", right_command());
    workdir.run(&format!("{bench} -o run.json")).exits(0);
    let same = workdir.run(&format!("{bench} --against run.json --format json")).exits(0).json();
    assert_eq!(same["against"]["differences"], json!([]));
    assert_eq!(same["against"]["changes"].as_array().unwrap().len(), 2);

    let mut run: Value = serde_json::from_str(&workdir.read("run.json")).unwrap();
    run["machine"]["cores"] = json!(9999);
    workdir.write("run.json", run.to_string());
    workdir.run("gen --seed 2 --count 100 -o boards.txt").exits(0);
    let table = workdir.run(&format!("{bench} --against run.json")).exits(0).out;
    assert!(
        table.contains("The machine differs") && table.contains("The boards differ"),
        "{table}"
    );
}

#[test]
fn bad_files_and_commands_are_refused() {
    let workdir = desk_with_boards();
    workdir.run("bench --against boards.txt").complains("boards.txt: not a saved run");
    workdir.run("bench --against absent.json").complains("absent.json: cannot read");
    workdir.run("bench boards.txt -o boards.txt").complains("is also an input");
    workdir.run("bench boards.txt -c ./absent").complains("cannot start `./absent`");
    workdir.run("bench boards.txt -c ''").complains("cannot split the command");
}

#[cfg(unix)]
#[test]
fn a_command_that_fails_gets_no_figures_and_leaves_the_saved_run() {
    let workdir = desk_with_boards();
    workdir.write("run.json", "kept");
    let solve = format!("'{}' solve -q", env!("CARGO_BIN_EXE_teenshark"));
    for (script, complaint) in [
        (format!("{solve} | sed '100s/.*/0/'"), "is wrong on board 100"),
        (format!("{solve} | sed -n 1p"), "answered 1 of 16 boards"),
        (format!("{solve}; echo done"), "printed more after its last answer: done"),
        ("echo broken >&2; exit 3".into(), "exit status: 3: broken"),
        ("kill -s KILL $$".into(), "SIGKILL"),
        ("yes".into(), "printing over 64 MB"),
    ] {
        workdir.write("mine.sh", script);
        let done = workdir.run(&format!("{QUICK} -c 'sh mine.sh' -o run.json")).exits(1);
        assert!(done.err.contains(complaint) && done.out.is_empty(), "{}", done.err);
    }
    assert_eq!(workdir.read("run.json"), "kept");
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_that_hangs_is_stopped_with_its_children() {
    let workdir = desk_with_boards();
    workdir.write("mine.sh", "sleep 100 & echo $! > child; wait");
    let done = workdir.run(&format!("{QUICK} -c 'sh mine.sh' --time-limit 2")).exits(1);
    assert!(done.err.contains("was stopped after 2.0 s"), "{}", done.err);
    let command_line = format!("/proc/{}/cmdline", workdir.read("child").trim());
    eventually(|| std::fs::read(&command_line).unwrap_or_default().is_empty());
}
