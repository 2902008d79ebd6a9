//! `stress` under a warm runtime. Each program notes in a log whether it runs warm or cold.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::support::*;

const PYTHON: (&str, &str) = ("shark.py", "python3");
const JAVA: (&str, &str) = ("Main.java", "javac");

const BOARDS: &str = "--seed 1 --count 12";

struct Stressed {
    report: Value,
    /// A `w` for each warm run and a `c` for each cold one.
    log: String,
}

/// Stresses a right solution with `code` put in before it prints. `LAST` there stands for the last
/// board's answer, which no other board has.
fn stress((file, tool): (&str, &str), code: &str, flags: &str) -> Option<Stressed> {
    if !has(tool) {
        return None;
    }
    let workdir = Workdir::new();
    let answers = workdir.feed("solve", &workdir.run(&format!("gen --kind hard {BOARDS}")).out).out;
    let last = answers.lines().last().unwrap();
    assert_eq!(answers.lines().filter(|answer| *answer == last).count(), 1);
    let source = std::fs::read_to_string(project(&format!("tests/fixtures/warm/{file}"))).unwrap();
    let source = source.replace("HERE", &format!("\n{}", code.replace("LAST", last)));
    workdir.write(file, source.replace("LOG", workdir.path("log").to_str().unwrap()));
    workdir.write("log", "");
    let done = workdir.run(&format!("stress -s {file} {BOARDS} -j1 --format json {flags}"));
    Some(Stressed { report: done.json(), log: workdir.read("log") })
}

/// The log of a run in which every board passes. The generous limit keeps a slow machine's boards
/// from being near it.
#[track_caller]
fn log_of_passing(language: (&str, &str), code: &str, flags: &str) -> Option<String> {
    let Stressed { report, log } = stress(language, code, &format!("--time-limit 20 {flags}"))?;
    assert!(report["counterexample"].is_null() && report["tried"] == 12, "{report}");
    let is_told = report["hints"].to_string().contains("could not be kept warm");
    // At the end, four boards are each timed cold three times.
    let log = log.strip_suffix(&"c".repeat(12)).unwrap();
    assert!(is_told || !log.ends_with("cc") || flags.contains("--cold"), "{log} {report}");
    assert!(!is_told || log.ends_with('c'), "{log} {report}");
    Some(log.into())
}

#[test]
fn three_boards_run_both_ways_and_the_rest_warm_with_no_state_between_them() {
    let python = "sys.runs = getattr(sys, 'runs', 0) + 1; answer += sys.runs - 1";
    for (language, code) in [(PYTHON, python), (JAVA, "answer += runs++;")] {
        if let Some(log) = log_of_passing(language, code, "--no-sandbox") {
            assert!(log.ends_with("wcwcwcwwwwwwwww"), "{log}");
        }
    }
}

#[test]
fn the_cold_flag_turns_it_off() {
    if let Some(log) = log_of_passing(PYTHON, "", "--no-sandbox --cold") {
        assert!(log.len() >= 12 && !log.contains('w'), "{log}");
    }
}

#[test]
fn a_program_that_reaches_for_the_whole_jvm_goes_on_cold() {
    let exit = "System.out.println(answer); System.exit(0);";
    let property = r#"if (System.setProperty("ran", "yes") != null) answer = 0;"#;
    let thread = "Thread late = new Thread(() -> { try { Thread.sleep(9999); } \
                  catch (Exception e) {} }); late.setDaemon(true); late.start();";
    for code in [exit, property, thread] {
        if let Some(log) = log_of_passing(JAVA, code, "--no-sandbox") {
            assert!(log.ends_with("cccccccc"), "{code}: {log}");
        }
    }
}

#[test]
fn python_stays_warm_when_it_exits_or_uses_the_descriptors() {
    let code = "os.fstat(0); out = open(1, 'w'); out.write(str(answer)); sys.exit()";
    if let Some(log) = log_of_passing(PYTHON, code, "--no-sandbox") {
        assert!(log.ends_with("wwwwwwwww"), "{log}");
    }
}

#[test]
fn a_failure_that_only_a_warm_run_has_is_not_reported() {
    if let Some(log) = log_of_passing(PYTHON, "answer += warm and answer == LAST", "--no-sandbox") {
        assert!(log.ends_with("wwwc"), "{log}");
    }
}

/// The fault also strikes boards of one bite, so that the search for a simpler one is short.
#[track_caller]
fn assert_last_board_gets(verdict: &str, python: &str, java: &str) {
    let python = format!("if answer in (LAST, numbers[0]):\n    {python}");
    let java = format!("if (answer == LAST || answer == fish.get(0)) {{ {java} }}");
    for (language, code) in [(PYTHON, python), (JAVA, java)] {
        let flags = "--no-sandbox --time-limit 0.5 --memory-limit 128";
        if let Some(Stressed { report, log }) = stress(language, &code, flags) {
            assert_eq!(report["counterexample"]["verdict"], verdict, "{report}");
            assert!(report["tried"] == 12 && log.contains("wwwc"), "{log} {report}");
        }
    }
}

#[test]
fn a_hang_is_stopped_and_judged_cold() {
    assert_last_board_gets("TLE", "while True: pass", "while (answer > 0) runs++;");
}

#[test]
fn a_memory_hog_is_stopped_and_judged_cold() {
    assert_last_board_gets(
        "MLE",
        "hoard = b'x' * (130 << 20); time.sleep(0.1)",
        "runs = new long[50 << 20].length;",
    );
}

/// A right solution with `code` put in before it prints, stressed on many boards.
fn stress_python(code: &str, flags: &str) -> Option<(Workdir, Done)> {
    let workdir = has("python3").then(Workdir::new)?;
    let source = std::fs::read_to_string(project("tests/fixtures/warm/shark.py")).unwrap();
    let source = source.replace("HERE", &format!("\n{code}"));
    workdir.write("a.py", source.replace("LOG", workdir.path("log").to_str().unwrap()));
    let line = format!("stress -s a.py --seed 1 -j1 --no-sandbox --time-limit 20 {flags}");
    let done = finish(workdir.command(&line).env_remove("PYTHONHASHSEED").spawn().unwrap());
    Some((workdir, done))
}

#[test]
fn warm_python_meets_many_hash_seeds() {
    let code = "if warm: open('LOG.hashes', 'a').write('%d\\n' % hash('shark'))";
    if let Some((workdir, done)) = stress_python(code, "--count 100 --kind uniform") {
        done.exits(0);
        let hashes = workdir.read("log.hashes");
        assert_eq!(hashes.lines().count(), 100);
        assert_eq!(hashes.lines().collect::<std::collections::HashSet<_>>().len(), 5);
    }
}

#[test]
fn python_without_memfd_and_a_recipe_of_ones_own_are_kept_warm() {
    let workdir = Workdir::new();
    workdir.write("sitecustomize.py", "import os\nvars(os).pop('memfd_create', None)");
    let recipe =
        format!("--recipe 'py=env PYTHONPATH={} python3 {{source}}'", workdir.path("").display());
    let code = "assert not hasattr(os, 'memfd_create')";
    if let Some(log) = log_of_passing(PYTHON, code, &format!("--no-sandbox {recipe}")) {
        assert!(log.ends_with("wwwwwwwww"), "{log}");
    }
}
