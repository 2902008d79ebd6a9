//! `bench`: what it measures, checks, saves and compares. Nothing here asserts a speed.

use serde_json::{Value, json};

use crate::support::*;

const QUICK: &str = "bench boards.txt --duration 0.001";

fn workdir_with_boards() -> Workdir {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 100 -o boards.txt").exits(0);
    workdir
}

fn rows(report: &Value) -> &[Value] {
    report["results"].as_array().unwrap()
}

#[test]
fn plain_bench_gives_a_rate_for_each_number_of_threads_and_no_inner_stage() {
    let table = workdir_with_boards().run(&format!("{QUICK} -j3")).exits(0).out;
    let names = table.lines().filter_map(|line| line.strip_prefix("file to file, "));
    assert_eq!(String::from_iter(names.map(|rest| &rest[..1])), "123", "{table}");
    assert!(table.lines().count() < 12, "{table}");
}

#[test]
fn with_stages_every_layout_is_timed_and_saved() {
    let workdir = workdir_with_boards();
    let table = workdir.run(&format!("{QUICK} -j2 --stages -o run.json")).exits(0).out;
    for text in ["lines with routes, 2 threads", "parse/given"] {
        assert!(table.contains(text), "{table}");
    }
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");

    let run: Value = serde_json::from_str(&workdir.read("run.json")).unwrap();
    assert_eq!(run["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(run["machine"]["os"], std::env::consts::OS);
    assert!(run["date"].as_str().unwrap().ends_with('Z'));
    let manual = std::fs::read_to_string(project("docs/benchmarking.md")).unwrap();
    let laid_out = rows(&run).iter().filter(|row| row["layout"].is_string() && row["threads"] == 1);
    assert_eq!(laid_out.clone().count(), 17);
    for row in laid_out {
        assert!(manual.contains(&format!("`{}`", row["layout"].as_str().unwrap())), "{row}");
        assert_eq!(row.get("serial"), Some(&Value::Null));
    }
}

#[test]
fn a_report_of_the_first_release_can_be_compared_with() {
    let workdir = workdir_with_boards();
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
    workdir.run("bench -c mine --against old.json").complains("was saved without a solver");
}

#[cfg(unix)]
#[test]
fn sources_and_commands_race_the_first_of_them() {
    if !has("g++") {
        return;
    }
    let workdir = workdir_with_boards();
    workdir.copy("benches/baseline.cpp", "baseline.cpp");
    let solvers = format!("-s baseline.cpp -c {}", right_command());
    let report =
        workdir.run(&format!("{QUICK} -j2 {solvers} --stages --format json")).exits(0).json();
    assert_eq!((&report["command"], &report["boards"]), (&json!("baseline.cpp"), &json!(100)));
    let [baseline, command, one, two, ..] = rows(&report) else { panic!("{report}") };
    assert_eq!((&baseline["solver"], &baseline["ratio"]), (&json!("baseline.cpp"), &Value::Null));
    assert_mentions(&command["solver"], "solve -q");
    assert_eq!((&one["threads"], &two["threads"]), (&json!(1), &json!(2)));
    assert!(rows(&report).iter().any(|row| row["layout"] == "utf-16"));
    for row in &rows(&report)[1..] {
        let ratio = ["low", "median", "high"].map(|name| row["ratio"][name].as_f64().unwrap());
        assert!(ratio[0] > 0.0 && ratio.is_sorted(), "{row}");
        assert_eq!(row["samples"], baseline["samples"]);
    }
}

#[cfg(unix)]
#[test]
fn a_confined_source_is_given_more_boards_than_it_may_keep_in_files() {
    if !has("g++") {
        return;
    }
    let workdir = workdir_with_boards();
    let boards = workdir.read("boards.txt").repeat(2_400);
    assert!(boards.len() > 16 << 20);
    workdir.write("boards.txt", boards);
    workdir.copy("benches/baseline.cpp", "baseline.cpp");
    let report = workdir.run(&format!("{QUICK} -j1 -s baseline.cpp --format json")).exits(0).json();
    assert_eq!(report["boards"], 240_000);
}

#[test]
fn a_solver_that_reads_one_board_is_timed_warm_where_it_can_be() {
    if !(cfg!(target_os = "linux") && has("python3")) {
        return;
    }
    let workdir = workdir_with_boards();
    workdir.copy("tests/fixtures/warm/shark.py", "shark.py");
    workdir
        .write("one.sh", format!("'{}' solve -q -j1 | sed -n 1p", env!("CARGO_BIN_EXE_teenshark")));
    let table =
        workdir.run(&format!("{QUICK} -j1 -s shark.py -c 'sh one.sh' -o run.json")).exits(0).out;
    let run: Value = serde_json::from_str(&workdir.read("run.json")).unwrap();
    let stages = rows(&run).iter().map(|row| row["stage"].as_str().unwrap());
    assert_eq!(Vec::from_iter(stages), ["warm", "cold", "process"]);

    // As a reader would check it: each speed-up is that row's rate over the first row's.
    let figures = |name: &str| {
        let row = table.lines().find_map(|line| line.strip_prefix(name)).expect(name);
        let words = row.replace([',', '×'], "");
        Vec::from_iter(words.split_whitespace().filter_map(|word| word.parse::<f64>().ok()))
    };
    for name in ["sh one.sh, cold", "teenshark, 1 thread"] {
        let [rate, _, speed_up] = figures(name)[..] else { panic!("{table}") };
        assert!((rate / figures("shark.py, warm")[0] / speed_up - 1.0).abs() < 0.03, "{table}");
    }

    let again = workdir.run(&format!("{QUICK} -j1 -s shark.py --against run.json --format json"));
    let against = &again.exits(0).json()["against"];
    assert_eq!(
        (&against["differences"], &against["changes"][0]["stage"]),
        (&json!([]), &json!("warm"))
    );
}

#[test]
fn a_run_of_the_third_format_can_be_compared_with() {
    let workdir = workdir_with_boards();
    workdir.copy("tests/fixtures/earlier-output/bench.json", "old.json");
    let line =
        format!("{QUICK} -j1 -c {} --stages --against old.json --format json", right_command());
    let changes = &workdir.run(&line).exits(0).json()["against"]["changes"];
    let old: Value = serde_json::from_str(&workdir.read("old.json")).unwrap();
    assert!(rows(&old).iter().any(|row| row["serial"].is_object()));
    for (field, value) in [("stage", "command"), ("stage", "process"), ("layout", "utf-16")] {
        let find = |rows: &[Value]| rows.iter().find(|row| row[field] == value).unwrap().clone();
        let saved = &find(changes.as_array().unwrap())["saved_ns_per_board"];
        assert!(
            (saved.as_f64().unwrap() - find(rows(&old))["ns_per_board"].as_f64().unwrap()).abs()
                < 1e-3
        );
    }
}

#[test]
fn a_change_is_real_only_beyond_the_noise_of_both_runs() {
    let workdir = workdir_with_boards();
    let bench = format!("{QUICK} -j1 -c {} --format json", right_command());
    let mut run = workdir.run(&bench).exits(0).json();
    for (ns, spread, trend) in
        [(1e15, 1.0, "faster"), (1e-6, 1.0, "slower"), (1e15, 1e15, "within-noise")]
    {
        run["results"][0]["ns_per_board"] = json!(ns);
        run["results"][0]["ns_quartiles"] = json!([ns, ns * spread]);
        workdir.write("run.json", run.to_string());
        let report = workdir.run(&format!("{bench} --against run.json")).exits(0).json();
        assert_eq!(report["against"]["changes"][0]["change"], trend);
    }
}

#[test]
fn a_comparison_says_what_else_differs() {
    let workdir = workdir_with_boards();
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
    let workdir = workdir_with_boards();
    workdir.run("bench --against boards.txt").complains("boards.txt: not a saved run");
    workdir.run("bench --against absent.json").complains("absent.json: cannot read");
    workdir.run("bench boards.txt -o boards.txt").complains("is also an input");
    workdir.run("bench boards.txt -c ./absent").complains("cannot start `./absent`");
    workdir.run("bench boards.txt --kind hard").complains("cannot be used with");
    workdir.run("bench -o run.csv").complains("use .json");
    workdir.write("mine", "");
    workdir.run("bench -c ./mine -o mine").complains("is also an input");
    workdir.run("bench boards.txt -c ''").complains("cannot split the command");
}

#[cfg(unix)]
#[test]
fn a_command_that_fails_gets_no_figures_and_leaves_the_saved_run() {
    let workdir = workdir_with_boards();
    workdir.copy("tests/fixtures/released/bench.json", "run.json");
    let saved = workdir.read("run.json");
    let solve = format!("'{}' solve -q", env!("CARGO_BIN_EXE_teenshark"));
    for (script, complaint) in [
        (format!("{solve} | sed '100s/.*/0/'"), "gave 0 instead of"),
        (format!("{solve} | sed -n 1,2p"), "16 answers, not 2."),
        (format!("{solve}; echo done"), "expected 16, got 16 done. A solver reads one board"),
        ("echo 16".into(), "gets WA on 16 6 13 8"),
        ("echo broken >&2; exit 3".into(), "exited with code 3"),
        ("kill -s KILL $$".into(), "SIGKILL"),
        ("yes".into(), "gets OLE"),
    ] {
        workdir.write("mine.sh", script);
        let done = workdir.run(&format!("{QUICK} -c 'sh mine.sh' -o run.json")).exits(1);
        assert!(done.err.contains(complaint) && done.out.is_empty(), "{}", done.err);
    }
    assert_eq!(workdir.read("run.json"), saved);
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_that_hangs_is_stopped_with_its_children() {
    let workdir = workdir_with_boards();
    workdir.write("mine.sh", "sleep 100 & echo $! > child; wait");
    let done = workdir.run(&format!("{QUICK} -c 'sh mine.sh' --time-limit 0.2")).exits(1);
    assert!(done.err.contains("gets TLE"), "{}", done.err);
    let command_line = format!("/proc/{}/cmdline", workdir.read("child").trim());
    eventually(|| std::fs::read(&command_line).unwrap_or_default().is_empty());
}

#[test]
fn rates_have_separators() {
    let workdir = Workdir::new();
    workdir.run("gen --seed 1 --count 2000 -o boards.txt").exits(0);
    let printed = workdir.run("solve boards.txt").exits(0).err + &workdir.run(QUICK).exits(0).out;
    let is_bare = |word: &str| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let mut rates = printed.lines().filter(|line| line.contains("a second") || line.contains('±'));
    assert!(
        rates.clone().count() >= 3 && rates.all(|line| !line.split(' ').any(is_bare)),
        "{printed}"
    );
}
