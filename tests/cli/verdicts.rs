use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::*;

/// Grades a Rust program on the first sample.
fn graded(body: &str, flags: &str) -> serde_json::Value {
    let workdir = Workdir::with_sample();
    workdir.program("p.rs", body);
    workdir.grade(&format!("sample.in -s p.rs {flags}"))
}

#[track_caller]
fn assert_verdict(body: &str, flags: &str, verdict: &str, said: &str) {
    let report = graded(body, flags);
    assert_eq!(report["verdict"], verdict, "{report}");
    assert_mentions(&report, said);
}

#[test]
fn output_is_compared_as_tokens() {
    assert_verdict(r#"print!("\n  33 \r\n\n")"#, "", "AC", r#""got":"33""#);
    assert_verdict(r#"print!("033")"#, "", "WA", "expected 33, got 033");
    assert_verdict(
        r#"(0..9999).for_each(|i| println!("depth {i}")); print!("33")"#,
        "",
        "WA",
        "debugging output",
    );
}

#[test]
fn a_crash_names_its_signal_and_shows_the_end_of_standard_error() {
    let body = r#"(0..99999).for_each(|_| eprintln!("noise")); eprintln!("last words"); print!("33"); abort()"#;
    let report = graded(body, "--time-limit 10");
    assert_eq!(report["verdict"], "RE");
    let message = report["message"].as_str().unwrap();
    assert!(
        message.starts_with("killed by SIGABRT") && message.ends_with("last words"),
        "{message}"
    );
    assert_verdict(r#"println!("33"); exit(3)"#, "", "RE", "exited with code 3");
}

#[test]
fn a_compile_error_comes_with_its_message() {
    assert_verdict("undefined_name", "", "CE", "cannot find value `undefined_name`");
}

#[test]
fn spinning_and_sleeping_both_run_out_of_time() {
    assert_verdict("loop {}", "--time-limit 0.05", "TLE", "CPU time");
    assert_verdict("thread::sleep(Duration::from_secs(60))", "--time-limit 0.05", "TLE", "slept");
}

#[test]
fn a_submission_that_keeps_timing_out_is_cut_short() {
    let report = Workdir::new().grade("-c 'sh -c \"while :; do :; done\"' --time-limit 0.02 -j3");
    assert_eq!((&report["skipped"], &report["total"]), (&json!(147), &json!(150)));
    assert_mentions(&report["hints"], "147 tests were skipped");
}

#[test]
fn a_borderline_timeout_is_run_again() {
    // Only the run after the first, which looks for local input, burns 24 ticks of 10 ms, by its own account.
    let body = r#"
        let ticks = || fs::read_to_string("/proc/self/stat").unwrap().split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>();
        let runs = fs::read(MARK).unwrap_or_default().len();
        fs::write(MARK, vec![0; runs + 1]).unwrap();
        if runs == 1 { while ticks() < 24 {} }
        print!("33")"#;
    let workdir = Workdir::with_sample();
    workdir.program("p.rs", &body.replace("MARK", &format!("{:?}", workdir.path("ran"))));
    assert_eq!(workdir.grade("sample.in -s p.rs --no-sandbox --time-limit 0.22")["verdict"], "AC");
    // Three more runs time its slowest board.
    assert_eq!(workdir.read("ran").len(), 3 + 3);
}

#[test]
fn a_runaway_is_stopped_near_the_memory_limit() {
    let grow = "let all: Vec<_> = (0..1000).map(|_| { thread::sleep(Duration::from_micros(100)); vec![1_u8; 1 << 20] }).collect(); print!(\"{}\", std::hint::black_box(all)[0][0] + 32)";
    let report = graded(grow, "--memory-limit 64 --time-limit 20");
    assert_eq!(report["verdict"], "MLE");
    assert!(report["tests"][0]["memory_kb"].as_u64().unwrap() < 900 << 10);
}

#[test]
fn a_failed_allocation_is_over_the_memory_limit_and_a_word_is_not() {
    let allocate = "std::hint::black_box(vec![1_u8; 1 << 50]);";
    assert_verdict(allocate, "", "MLE", "allocation of");
    assert_verdict(r#"eprintln!("MemoryError std::bad_alloc"); exit(1)"#, "", "RE", "code 1");
}

#[test]
fn memory_is_the_programs_own_however_large_the_grader_is() {
    let workdir = Workdir::with_sample();
    // 100,000 listed faults make the grader far larger than 20 MB.
    workdir.write("junk.txt", "1 2 3 4\n\n\nnext\n".repeat(400_000));
    workdir.program("p.rs", r#"print!("33")"#);
    assert_eq!(workdir.grade("junk.txt sample.in -s p.rs --memory-limit 20")["verdict"], "AC");
}

#[test]
fn a_flood_of_output_is_capped() {
    assert_verdict(
        "loop { stdout().write_all(&[b'x'; 9999]).unwrap() }",
        "",
        "OLE",
        "printed too much",
    );
}

/// Starts a grandchild that leaves the session, ignores SIGTERM and holds the output open.
const ESCAPE: &str = r#"setsid sh -c 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 60' &
while [ ! -e pid ]; do sleep 0.01; done"#;

fn is_running(workdir: &Workdir) -> bool {
    Path::new("/proc").join(workdir.read("pid").trim()).exists()
}

#[test]
fn no_descendant_outlives_its_test() {
    let workdir = Workdir::with_sample();
    workdir.write("p.sh", format!("{ESCAPE}\necho 33"));
    assert_eq!(workdir.grade("sample.in -c 'sh p.sh' --time-limit 20")["verdict"], "AC");
    assert!(!is_running(&workdir));
}

#[test]
fn nothing_outlives_an_interrupted_or_killed_grader() {
    for signal in [Signal::INT, Signal::TERM, Signal::USR1, Signal::KILL] {
        let workdir = Workdir::with_sample();
        workdir.write("p.sh", format!("{ESCAPE}\nsleep 60"));
        std::fs::create_dir(workdir.path("tmp")).unwrap();
        let mut command = workdir.command("grade sample.in -c 'sh p.sh' --time-limit 30");
        let mut grader = command.env("TMPDIR", workdir.path("tmp")).spawn().unwrap();
        eventually(|| workdir.path("pid").exists());
        kill_process(Pid::from_child(&grader), signal).unwrap();
        assert!(!grader.wait().unwrap().success());
        if signal != Signal::KILL {
            assert_eq!(finish(grader).out, "");
            assert!(!is_running(&workdir) && workdir.files("tmp").is_empty());
        }
        eventually(|| !is_running(&workdir));
    }
}

#[test]
fn a_program_that_uses_files_gets_a_hint() {
    let count = |file| format!(r#"print!("{{}}", fs::read("{file}").unwrap().len() - 38)"#);
    assert_verdict(&count("input.txt"), "", "LOCAL", "It reads input.txt");
    assert_verdict(&count("sample_input.txt"), "", "LOCAL", "It reads sample_input.txt");
    assert_verdict(
        r#"fs::write("output.txt", "33").unwrap()"#,
        "",
        "WA",
        "It writes to output.txt",
    );
    assert_eq!(graded(r#"let _ = fs::read("input.txt"); print!("33")"#, "")["hints"], json!([]));
}

#[test]
fn a_wrong_test_is_the_tests_fault_and_a_missing_answer_is_supplied() {
    let workdir = Workdir::with_sample();
    workdir.write("wrong.txt", format!("Sample\r\n{}=> 34", SAMPLE.replace(' ', "\t")));
    workdir.write("clean.sh", "cmp -s - sample.in && echo 33");
    let report =
        workdir.run("grade sample.in wrong.txt -c 'sh clean.sh' --format json").exits(1).json();
    assert_eq!(report["submissions"][0]["passed"], 2);
    let [faulty] = &report["faulty_tests"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&faulty["stated"], &faulty["answer"]), (&json!(34), &json!(33)));
}

#[test]
fn what_cannot_start_is_our_error_and_no_verdict() {
    let workdir = Workdir::with_sample();
    workdir.run("grade -c ./no-such-program").complains("cannot start `./no-such-program`");
    workdir.run("grade -c \"echo 'open\"").complains("close any quote");
    workdir.write("p.go", "");
    finish(workdir.command("grade -s p.go").env("PATH", "").spawn().unwrap())
        .complains("install golang");
}

#[test]
fn a_shell_pattern_after_s_grades_every_source() {
    let workdir = Workdir::with_sample();
    ["a.rs", "b.rs"].iter().for_each(|name| workdir.program(name, r#"print!("33")"#));
    let done = workdir.run("grade sample.in -s a.rs b.rs").exits(0);
    assert!(done.err.contains("2 of 2 submissions passed 1 test"), "{}", done.err);
}

#[test]
fn names_and_output_stay_text_in_every_report() {
    let workdir = Workdir::with_sample();
    workdir.program(
        "=<b>\x1b[2J 김상어 청소년 상어 풀이 최종 진짜 최종 마지막 수정본.rs",
        r#"print!("</script><i>\x1b]0;x\x07")"#,
    );
    workdir.program("ok.rs", r#"print!("33")"#);
    let name = workdir.files("").remove(0);
    for format in ["table", "csv", "junit", "html"] {
        let mut command =
            workdir.command(&format!("grade sample.in -s ok.rs --format {format} -s"));
        let out = finish(command.arg(&name).spawn().unwrap()).exits(1).out;
        assert!(!out.contains(['\x1b', '\x07']), "{format}");
        match format {
            "table" => {
                let width = textwrap::core::display_width;
                let table = out[out.find("submission ").unwrap()..].split("\n\n").next().unwrap();
                let starts: Vec<_> = ["verdict", "AC", "WA"]
                    .map(|word| {
                        width(table[..table.find(word).unwrap()].rsplit('\n').next().unwrap())
                    })
                    .into();
                assert!(
                    starts.iter().all(|start| *start == starts[0])
                        && table.lines().all(|line| width(line) <= 80),
                    "{out}"
                );
            }
            "csv" => assert!(out.contains("\n'=<b>"), "{out}"),
            _ => assert!(!out.contains("=<b>") && !out.contains("<i>"), "{out}"),
        }
    }
}

#[test]
fn a_command_that_needs_a_shell_is_a_usage_error() {
    let workdir = Workdir::with_sample();
    for command in [
        "cat | tail -1",
        "./a >out",
        "./a 2>/dev/null",
        "make&&./a",
        "./a < in",
        "a; b",
        "a &",
        "a $(b)",
    ] {
        workdir.run(&format!("grade sample.in -c '{command}'")).complains("sh -c");
    }
    for command in [r#"sh -c "true && echo 33 | cat""#, r#"expr 33 "|" 0"#, r"expr 33 \| 0"] {
        workdir.run(&format!("grade sample.in -c '{command}'")).exits(0);
    }
}

#[test]
fn a_long_output_is_shortened_between_letters() {
    let output = format!("x{}x", "상어".repeat(50));
    let report = Workdir::with_sample().grade(&format!("sample.in -c 'echo {output}'"));
    let got = report["tests"][0]["got"].as_str().unwrap();
    assert!(got.contains('…') && !got.contains('\u{fffd}'), "{got}");
}
