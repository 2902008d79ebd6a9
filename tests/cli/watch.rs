//! Right programs in many styles of storage, each given one bug that no catalogue lists.

use serde_json::Value;

use crate::support::*;

struct Edited {
    workdir: Workdir,
    name: &'static str,
    source: String,
}

fn edited(name: &'static str, edits: &[(&str, &str)]) -> Edited {
    let source = std::fs::read_to_string(project("tests/watched").join(name)).unwrap();
    let source = edits.iter().fold(source, |source, (old, new)| {
        assert_eq!(source.matches(old).count(), 1, "{name}: {old}");
        source.replace(old, new)
    });
    let workdir = Workdir::with_sample();
    workdir.write(name, &source);
    workdir.copy("data/published.csv", "tests.csv");
    Edited { workdir, name, source }
}

impl Edited {
    fn graded(&self) -> Value {
        self.workdir.grade(&format!("tests.csv -s {} --time-limit 5", self.name))
    }

    /// The first wrong step says `words`, on the line that holds `code`.
    #[track_caller]
    fn assert_step(&self, code: &str, words: &str) {
        let report = self.graded();
        let (step, line) = (
            &report["first_wrong_step"],
            self.source.lines().position(|line| line.contains(code)).unwrap() + 1,
        );
        assert!(
            step["summary"].as_str().is_some_and(|summary| summary.contains(words)),
            "{step} {}",
            report["hints"]
        );
        assert_eq!(step["line"], line, "{step}");
    }
}

#[test]
fn a_fish_that_moves_wrongly_is_found_however_the_board_is_stored() {
    if has("python3") {
        edited("nested_lists.py", &[("(y, x) != shark", "(fish > 9 or (y, x) != shark)")])
            .assert_step("= sea[y][x], sea[r][c]", "into the shark's cell");
        edited("fish_objects.py", &[("(fish.way + 1) % 8", "(fish.way + 3) % 8")])
            .assert_step("fish.row, fish.column = row", "should turn");
    }
    if has("gcc") {
        edited("padded_flat.c", &[("int fish = 1;", "int fish = 2;")])
            .assert_step("sea[to] = fish", "fish 1 at");
    }
    if has("g++") {
        edited(
            "struct_vectors.cpp",
            &[("inside(y, x) && (y != shark_r || x != shark_c)", "inside(y, x) && y != shark_r")],
        )
        .assert_step("swap(fish", "; it swims");
    }
    if has("javac") {
        edited(
            "Transposed.java",
            &[("new Fish(number, way)", "number % 2 == 0 ? fish : new Fish(number, way)")],
        )
        .assert_step("sea[x][y] = number", "before it turned");
    }
}

#[test]
fn a_board_that_comes_back_changed_is_found() {
    if has("python3") {
        edited("nested_lists.py", &[("copy.deepcopy(sea)", "sea")])
            .assert_step("sea[r][c] = None", "should be as it was");
    }
}

#[test]
fn a_bite_that_is_illegal_or_never_tried_is_found() {
    if has("python3") {
        edited("nested_lists.py", &[("for far in (1, 2, 3)", "for far in (1, 3)")])
            .assert_step("for far in", "should also try fish 12, two cells →");
        edited("nested_lists.py", &[("c + STEPS[way][1] * far", "(c + STEPS[way][1] * far) % 4")])
            .assert_step("sea[r][c] = None", "is taken off the board");
    }
}

#[test]
fn a_score_that_is_wrong_or_never_recorded_is_found() {
    if has("gcc") {
        edited("padded_flat.c", &[("score += prey;", "score += prey == 15 ? 20 : prey;")])
            .assert_step("score +=", "`score` becomes 36, which no hunt on this board scores");
        edited("padded_flat.c", &[("score > best", "score > best && prey != 11")])
            .assert_step("facing[i] = ways[i]", "the hunt 7, 15, 11 ends with 33");
    }
}

#[test]
fn a_program_that_crashes_or_never_ends_is_watched_until_then() {
    if has("gcc") {
        let skips = ("int fish = 1;", "int fish = 2;");
        for (ending, verdict) in [("*(volatile int *)0 = 1;", "RE"), ("for (;;) best++;", "TLE")] {
            let program = edited(
                "padded_flat.c",
                &[skips, ("  swim(shark);", &format!("  swim(shark); {ending}"))],
            );
            let report = program.workdir.grade("sample.in -s padded_flat.c --time-limit 0.2");
            assert_eq!(report["verdict"], verdict);
            assert_mentions(&report["first_wrong_step"], "fish 1 at row 2, column 2 should");
        }
    }
}

#[test]
fn right_moves_are_never_faulted_and_a_wrong_number_is_a_clue() {
    let spoilt = [
        ("python3", "nested_lists.py", "print(best)", "print(22)"),
        ("python3", "fish_objects.py", "print(hunt(", "print(22 + 0 * hunt("),
        ("gcc", "padded_flat.c", "\\n\", best", "\\n\", 22"),
        ("g++", "struct_vectors.cpp", "<< best", "<< 22"),
        ("javac", "Transposed.java", "Collections.max(scores)", "22"),
    ];
    for (_, name, old, new) in spoilt.into_iter().filter(|(tool, ..)| has(tool)) {
        let out = edited(name, &[(old, new)])
            .workdir
            .run(&format!("explain sample.in -s {name} --time-limit 5"))
            .exits(1)
            .out;
        assert!(
            out.contains("No wrong step was seen")
                && out.contains("22 is the best hunt (7, 15, 11) without its last bite"),
            "{name}\n{out}"
        );
    }
}

#[test]
fn printed_boards_stand_in_for_a_recorder_and_explain_shows_the_whole_output() {
    if has("node") {
        let right = edited("prints_boards.js", &[])
            .workdir
            .run("explain sample.in -s prints_boards.js")
            .exits(0)
            .out;
        assert!(right.contains("| . 2 15 9\n") && right.contains("right answer, 33"), "{right}");
        let wrong = edited("prints_boards.js", &[("fish <= 16", "fish <= 13")]);
        let step = &wrong.workdir.grade("tests.csv -c 'node prints_boards.js'")["first_wrong_step"];
        assert!(step["line"].is_null());
        assert_mentions(step, "prints a board that the right game never reaches");
    }
}

#[test]
fn the_step_is_drawn_by_stress_and_on_the_pages() {
    if has("python3") {
        let program =
            edited("nested_lists.py", &[("(y, x) != shark", "(fish > 9 or (y, x) != shark)")]);
        let out = program.workdir.run("stress -s nested_lists.py --seed 1").exits(1).out;
        assert!(
            out.contains("First wrong step, nested_lists.py line 20")
                && out.contains("The program's fish"),
            "{out}"
        );
        let page =
            program.workdir.run("grade tests.csv -s nested_lists.py --format html").exits(1).out;
        assert!(page.contains("nested_lists.py line 20") && page.contains("<mark>"));
    }
}
