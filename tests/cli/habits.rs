//! Programs that are tied to their authors' machines are graded on their logic, and no others.
//!
//! A wrong program prints `n7` for 7, since a bare number starts the slow search for its mistake.

use crate::languages::assert_graded;
use crate::support::*;

#[test]
fn a_file_is_offered_under_a_name_that_is_put_together_or_only_a_macro() {
    let joined = "import os\nhere = os.path.dirname(__file__)\n\
                  print(int(open(os.path.join(here, 'data', f'{19236}.txt')).read(1)) + 26)";
    assert_graded("python3", "a.py", joined, "LOCAL", &["It reads data/19236.txt,"]);
    let c = "#include <stdio.h>\n#define NAME \"s_input.txt\"\n\
             int main() { int n = 0; freopen(NAME, \"r\", stdin); scanf(\"%d\", &n); printf(\"%d\", n + 26); }";
    assert_graded("gcc", "a.c", c, "LOCAL", &[r#""hints":["It reads s_input.txt,"#]);
}

#[test]
fn a_path_that_leads_elsewhere_is_redirected() {
    for (path, shown) in [
        ("'/Users/kim/boj/input.txt'", "/Users/kim/boj/input.txt"),
        ("'../in/19236'", "../in/19236"),
        (r"'C:\\boj\\' + 'input.txt'", r"C:\\boj\\input.txt"),
    ] {
        let source = format!("print(int(open({path}).read(1)) + 26)");
        assert_graded("python3", "a.py", source, "LOCAL", &[&format!("It reads {shown},")]);
    }
}

#[test]
fn a_bug_behind_a_habit_is_found() {
    let source = "import sys\nsys.stdin = open('in.txt')\nfor case in range(int(input())):\n    \
                  print('#%d' % (case + 1), 'n' + [input() for _ in range(4)][0][0])";
    assert_graded(
        "python3",
        "a.py",
        source,
        "WA",
        &[
            "got #1 n7 (with the board in in.txt and a line with 1 sent before the board and its label",
            "count",
        ],
    );
}

#[test]
fn a_crash_that_a_shifted_board_happens_to_avoid_is_no_count_of_cases() {
    let source = "assert input()[0] != '7'\nprint(5)";
    assert_graded("python3", "a.py", source, "RE", &[r#""hints":[]"#]);
}

#[test]
fn parallel_runs_each_find_their_own_board_beside_the_source() {
    if has("python3") {
        let workdir = Workdir::new();
        workdir.write("boards.txt", workdir.run("gen --seed 1 --count 12").out);
        workdir.write(
            "a.py",
            "import sys\nprint('n' + open(sys.path[0] + '/in.txt').read().split()[0])",
        );
        let report = workdir.grade("boards.txt -s a.py -j4");
        let boards = workdir.read("boards.txt");
        let first_fish: Vec<_> =
            boards.split_whitespace().step_by(32).map(|fish| format!("n{fish}")).collect();
        let got: Vec<_> = report["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["got"].as_str().unwrap())
            .collect();
        assert_eq!(got, first_fish);
    }
}

#[test]
fn a_program_that_is_off_by_one_is_reported_as_it_ran() {
    let baseline = std::fs::read_to_string(project("benches/baseline.cpp")).unwrap();
    if has("g++") {
        let workdir = Workdir::with_sample();
        let (search, printing) = baseline.rsplit_once("printf(\"%d\\n\", ").unwrap();
        workdir.write("a.cpp", format!("{search}printf(\"%d\\n\", 1 + {printing}"));
        let report = workdir.grade("sample.in -s a.cpp");
        assert_eq!(report["message"], "expected 33, got 34", "{report}");
        let hints = report["hints"].to_string();
        assert!(!hints.contains("count") && !hints.contains("sanitizers"), "{hints}");
    }
}

#[test]
fn no_count_is_sent_to_a_program_that_only_reacts_to_one() {
    for (source, got) in [
        ("for n in range(int(input()[0])): print(f'n{n}')", "n0 n1 n2 n3 n4 n5 n6"),
        ("import sys\nfor line in sys.stdin: print('n' + line[0])", "n7 n3 n6 n1"),
        (
            "import sys\nn = sys.stdin.read().split()\nfor f in n[len(n) % 32::32]: print('n' + f)",
            "n7",
        ),
    ] {
        assert_graded("python3", "a.py", source, "WA", &[&format!("got {got}\"")]);
    }
}

#[test]
fn local_fails_every_report_unless_it_is_allowed() {
    let workdir = Workdir::with_sample();
    let solver = env!("CARGO_BIN_EXE_teenshark");
    workdir.write("a.sh", format!(r##"printf "#1 "; {solver:?} solve -q -j1 < "input.txt""##));
    for (line, fails_with) in [
        ("grade sample.in", "Every answer is right, but only with the board in input.txt"),
        ("grade sample.in", "--allow-local-io"),
        ("grade sample.in --format junit", r#"failures="1""#),
        ("grade sample.in --format csv", "a.sh,LOCAL,1,"),
        ("stress --count 3", "LOCAL All 3 boards"),
        ("stress --count 3 --format json", r#""verdict":"LOCAL""#),
    ] {
        let line = format!("{line} -s a.sh --no-sandbox --recipe 'sh=sh {{source}}'");
        let out = workdir.run(&line).exits(1).out;
        assert!(out.contains(fails_with), "{out}");
        assert!(!workdir.run(&format!("{line} --allow-local-io")).exits(0).out.contains("LOCAL"));
    }
}

#[test]
fn a_file_is_found_in_a_language_that_has_no_grammar_here() {
    let go = "package main\nimport (\"fmt\"; \"os\")\nfunc main() {\nf, _ := os.Open(\"in/shark.txt\")\n\
              var n int\nfmt.Fscan(f, &n)\nfmt.Println(n + 26) }";
    assert_graded("go", "a.go", go, "LOCAL", &["It reads in/shark.txt"]);
    let rust = "fn first<'a>(text: &'a str) -> &'a str { &text[..1] }\nfn main() {\n\
                let text = std::fs::read_to_string(\"/home/kim/shark.txt\").unwrap();\n\
                println!(\"{}\", first(&text).parse::<u8>().unwrap() + 26); }";
    assert_graded("rustc", "a.rs", rust, "LOCAL", &["It reads /home/kim/shark.txt"]);
}

#[test]
fn every_file_that_a_program_opens_is_offered() {
    let python = "for n in 1, 2, 3: file = open(f'in{n}.txt')\nprint(int(file.read(1)) + 26)";
    assert_graded("python3", "a.py", python, "LOCAL", &["in in1.txt and in2.txt and in3.txt"]);
    let c = "#include <stdio.h>\nint main() { FILE *a = fopen(\"/a/1.in\", \"r\"), *b = fopen(\"/a/2.in\", \"r\");\n\
             if (a && b) printf(\"%d\", fgetc(b) - '0' + 26); }";
    assert_graded("gcc", "a.c", c, "LOCAL", &["It reads /a/1.in,", "It reads /a/2.in,"]);
    assert_graded("python3", "a.py", "open('in.txt')\nopen('in.txt/x')", "RE", &["in in.txt)"]);
}

#[test]
fn a_right_number_in_a_wrong_form_blames_no_line_of_the_search() {
    let unwatched = r#""not_watched":null"#;
    for (printed, shown) in [("[33]", "[33]"), ("33.0", "33.0"), (r"'33\xa0'", r"33\\u{a0}")] {
        let said = [&format!("got {shown}"), unwatched, r#""first_wrong_step":null"#];
        assert_graded("python3", "a.py", format!("print({printed})"), "WA", &said);
    }
}

#[test]
fn a_failure_after_the_right_answer_says_so() {
    assert_graded("python3", "a.py", "print(33)\nexit(3)", "RE", &["end with exit code 0"]);
    assert_graded("python3", "a.py", "print(34)\nexit(3)", "RE", &[r#""hints":[]"#]);
}

#[test]
fn a_file_that_is_written_is_not_said_to_be_read() {
    let answer = "print(int(input()[0]) + 26)";
    for path in ["logs/a.txt", "/home/kim/a.txt"] {
        let said = [&format!("a folder for {path}")[..], &format!(r#""hints":["It opens {path},"#)];
        assert_graded("python3", "a.py", format!("open('{path}', 'w')\n{answer}"), "LOCAL", &said);
    }
}
