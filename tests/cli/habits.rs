//! Programs that are tied to their authors' machines are graded on their logic.

use crate::languages::assert_graded;
use crate::support::*;

#[test]
fn a_file_is_offered_under_a_name_that_is_put_together_or_only_a_macro() {
    let joined = "import os\nhere = os.path.dirname(__file__)\n\
                  print(int(open(os.path.join(here, 'data', f'{19236}.txt')).read(1)) + 26)";
    assert_graded("python3", "a.py", joined, "AC", &["It reads data/19236.txt,"]);
    let c = "#include <stdio.h>\n#define NAME \"s_input.txt\"\n\
             int main() { int n = 0; freopen(NAME, \"r\", stdin); scanf(\"%d\", &n); printf(\"%d\", n + 26); }";
    assert_graded("gcc", "a.c", c, "AC", &[r#""hints":["It reads s_input.txt,"#]);
}

#[test]
fn a_path_that_leads_elsewhere_is_redirected() {
    for (path, shown) in [
        ("'/Users/kim/boj/input.txt'", "/Users/kim/boj/input.txt"),
        ("'../in/19236'", "../in/19236"),
        (r"'C:\\boj\\' + 'input.txt'", r"C:\\boj\\input.txt"),
    ] {
        let source = format!("print(int(open({path}).read(1)) + 26)");
        assert_graded("python3", "a.py", source, "AC", &[&format!("It reads {shown},")]);
    }
}

#[test]
fn a_bug_behind_a_habit_is_found() {
    let source = "import sys\nsys.stdin = open('in.txt')\nfor case in range(int(input())):\n    \
                  print('#%d' % (case + 1), [input() for _ in range(4)][0][0])";
    assert_graded("python3", "a.py", source, "WA", &["got 7", "in.txt", "count", "#1"]);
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
        workdir.write("a.py", "import sys\nprint(open(sys.path[0] + '/in.txt').read().split()[0])");
        let report = workdir.grade("boards.txt -s a.py -j4");
        let boards = workdir.read("boards.txt");
        let first_fish: Vec<_> = boards.split_whitespace().step_by(32).collect();
        let got: Vec<_> =
            report["tests"].as_array().unwrap().iter().map(|test| &test["got"]).collect();
        assert_eq!(got, first_fish);
    }
}
