//! The first wrong step: programs in many styles of storage, each with one bug.

use serde_json::Value;

use crate::support::*;

struct Edited {
    workdir: Workdir,
    name: &'static str,
    source: String,
}

fn edited(name: &'static str, edits: &[(&str, &str)]) -> Edited {
    let source = std::fs::read_to_string(project("tests/fixtures/watched").join(name)).unwrap();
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
    /// What `explain` says of the first sample, on one line.
    fn explained(&self, flags: &str) -> String {
        let done = self.workdir.run(&format!("explain sample.in -s {} {flags}", self.name));
        done.exits(1).out.split_whitespace().collect::<Vec<&str>>().join(" ")
    }

    /// The step is of this kind, says `words`, and shows the line that holds `code`.
    #[track_caller]
    fn assert_step(&self, kind: &str, words: &str, code: &str) {
        let report = self.workdir.grade(&format!("tests.csv -s {} --time-limit 5", self.name));
        let step = &report["first_wrong_step"];
        assert_eq!(step["kind"], kind, "{report}");
        assert_mentions(&step["summary"], words);
        let line = self.source.lines().position(|line| line.contains(code)).unwrap() + 1;
        assert!(shows(step, line), "line {line}: {step}");
    }
}

fn shows(step: &Value, line: usize) -> bool {
    step["lines"].as_array().is_some_and(|lines| lines.iter().any(|shown| shown["line"] == line))
}

#[track_caller]
fn assert_says(out: &str, words: &str) {
    assert!(out.contains(words), "{words}\n{out}");
}

const ENTERS_THE_SHARK: (&str, &str) = ("(y, x) != shark", "(fish > 9 or (y, x) != shark)");
/// A board on which the shark eats all sixteen.
const LONG_HUNT: &str = "13 6 4 1 3 2 8 3 16 7 9 7 11 6 6 7 10 6 1 7 7 5 14 8 5 6 15 3 12 7 2 2";
const SKIPS_FISH_1: (&str, &str) = ("int fish = 1;", "int fish = 2;");

#[test]
fn a_wrong_move_is_found_however_the_board_is_stored() {
    if has("python3") {
        edited("nested_lists.py", &[ENTERS_THE_SHARK]).assert_step(
            "move",
            "should turn",
            "fish > 9",
        );
        edited("fish_objects.py", &[("(fish.way + 1) % 8", "(fish.way + 3) % 8")]).assert_step(
            "move",
            "should turn",
            "+ 3",
        );
    }
    if has("gcc") {
        edited("padded_flat.c", &[SKIPS_FISH_1]).assert_step("move", "fish 1 still at", "fish = 2");
    }
    if has("g++") {
        edited("struct_vectors.cpp", &[("(y != shark_r || x != shark_c)", "y != shark_r")])
            .assert_step("move", "should", "y != shark_r");
    }
    if has("javac") {
        edited("Transposed.java", &[("new Fish(number, way)", "fish")]).assert_step(
            "move",
            "for the direction of fish",
            "sea[x][y] = fish",
        );
    }
    if has("node") {
        edited("prints_boards.js", &[("fish = 1;", "fish = 2;")]).assert_step(
            "move",
            "fish 1 still at",
            "fish = 2",
        );
    }
}

#[test]
fn a_fish_that_is_lifted_off_the_board_is_judged_where_it_is_put_down() {
    if has("python3") {
        let workdir = Workdir::new();
        workdir.copy("data/solutions/shark.py", "shark.py");
        let report = workdir.run("stress -s shark.py --seed 1 --format json").exits(1).json();
        assert_mentions(&report["first_wrong_step"], "`sea` has fish 6 at row 1, column 1");
    }
}

#[test]
fn a_bite_that_is_never_tried_is_found() {
    if has("python3") {
        edited("nested_lists.py", &[("for far in (1, 2, 3)", "for far in (1, 3)")]).assert_step(
            "bite",
            "can eat fish",
            "for far in",
        );
    }
}

/// Each of these was once told of a step that did not go wrong, or of none.
#[test]
fn the_line_to_edit_is_shown_and_a_right_game_is_never_faulted() {
    if !(has("python3") && has("g++") && has("javac")) {
        return;
    }
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "tests.csv");
    workdir.copy("tests/fixtures/watched/wrong/undo_log.in", "undo_log.in");
    let expected = std::fs::read_to_string(project("tests/fixtures/watched/wrong/expected.tsv"));
    let mut missed = Vec::new();
    for row in expected.unwrap().lines().skip(1) {
        let [name, line, bug] = row.split('\t').collect::<Vec<&str>>()[..] else { panic!("{row}") };
        workdir.copy(&format!("tests/fixtures/watched/wrong/{name}"), name);
        let report = workdir.grade(&format!("tests.csv undo_log.in -s {name} --time-limit 5"));
        let step = &report["first_wrong_step"];
        assert!(step.is_object(), "{report}");
        if bug.starts_with("The game is right") {
            assert_eq!(step["kind"], "score", "{name}: {step}");
        }
        if name == "undo_log.py" {
            assert_eq!(step["kind"], "bite", "{step}");
        }
        if !shows(step, line.parse().unwrap()) {
            missed.push(name.to_owned());
        }
    }
    assert!(missed.len() <= 3, "{missed:?}");
}

#[test]
fn right_moves_with_a_wrong_number_are_about_the_score() {
    let spoilt = [
        ("python3", "nested_lists.py", "print(best)", "print(22)"),
        ("python3", "fish_objects.py", "print(hunt(", "print(22 + 0 * hunt("),
        ("gcc", "padded_flat.c", "\\n\", best", "\\n\", 22"),
        ("g++", "struct_vectors.cpp", "<< best", "<< 22"),
        ("javac", "Transposed.java", "Collections.max(scores)", "22"),
        ("node", "prints_boards.js", "log(hunt(", "log(22 + 0 * hunt("),
    ];
    for (_, name, old, new) in spoilt.into_iter().filter(|(tool, ..)| has(tool)) {
        let out = edited(name, &[(old, new)]).explained("--time-limit 5");
        assert_says(&out, "No wrong move was seen");
        assert_says(&out, "The best hunt is 7 → 15 → 11, for 33.");
        // Three more rounds begin with the shark facing a wall.
        assert_says(&out, "each of the 3 rounds that were compared");
    }
}

#[test]
fn a_crash_leads_and_a_time_out_names_its_loop() {
    if has("python3") {
        let crash = ("    for far in", "    [][0]\n    for far in");
        let out =
            edited("nested_lists.py", &[("range(1, 17)", "range(2, 17)"), crash]).explained("");
        let [error, step] = ["IndexError: list index out of range, at", "Fish 1 at"]
            .map(|words| out.find(words).unwrap());
        assert!(error < step, "{out}");
    }
    if has("gcc") {
        let endless = ("  swim(shark);", "  swim(shark);\n  for (;;) best++;");
        let out = edited("padded_flat.c", &[endless]).explained("--time-limit 0.2");
        assert_says(&out, "the loop at line 31");
        assert_says(&out, "no wrong move was seen before that");
    }
}

#[test]
fn a_board_for_each_depth_is_not_faulted_late_in_a_long_hunt() {
    if has("python3") {
        let stacked = [
            ("best = 0\n", "best = 0\nseas = [sea] + [None] * 16\n"),
            ("def hunt(sea, r, c, score):", "def hunt(depth, r, c, score):"),
            ("def swim(sea, shark):", "def swim(depth, shark):"),
            ("    swim(sea, (r, c))", "    swim(depth, (r, c))"),
            (
                "hunt(copy.deepcopy(sea), y",
                "seas[depth + 1] = copy.deepcopy(sea); hunt(depth + 1, y",
            ),
            ("hunt(sea, 0, 0, 0)\nprint(best)", "hunt(0, 0, 0, 0)\nprint(best - 1)"),
        ];
        let program = edited("nested_lists.py", &stacked);
        let source = program
            .source
            .replace("sea[", "seas[depth][")
            .replace("copy(sea)", "copy(seas[depth])");
        program.workdir.write(program.name, source);
        program.workdir.write("sample.in", LONG_HUNT);
        assert!(!program.explained("").contains("First wrong step"));
    }
}

#[test]
fn a_table_of_the_fish_that_have_yet_to_move_is_not_faulted() {
    if has("python3") {
        let queued = [
            (
                "    for fish in range(1, 17):\n",
                "    todo = {sea[r][c][0]: (r, c) for r in range(4) for c in range(4) if sea[r][c]}\n    \
                 for fish in range(1, 17):\n",
            ),
            (
                "                    sea[r][c][1] = way\n",
                "                    del todo[fish]\n                    sea[r][c][1] = way\n",
            ),
            ("score += prey", "score += prey; way = 0 if score > prey else way"),
        ];
        let program = edited("nested_lists.py", &queued);
        let report = program.workdir.grade("tests.csv -s nested_lists.py --time-limit 5");
        assert_eq!(report["first_wrong_step"]["kind"], "bite", "{report}");
    }
}

/// The fish that swim first are the same in both branches, though another has been eaten.
#[test]
fn a_bite_that_is_never_tried_is_no_wrong_move_where_eaten_fish_stay_on_the_grid() {
    if has("g++") {
        let skips = ("int far = 1;", "int far = 2;");
        edited("struct_vectors.cpp", &[skips]).assert_step("bite", "can eat fish", "far = 2");
    }
}

#[test]
fn an_eaten_fish_that_the_program_still_holds_is_drawn() {
    if has("python3") {
        let out =
            edited("nested_lists.py", &[("    sea[r][c] = None\n", ""), ("(1, 17)", "(2, 17)")]);
        let out = out.explained("");
        assert_says(&out, "(7)");
        assert_says(&out, "A fish in brackets has been eaten in the right game.");
    }
}

#[test]
fn a_fish_that_vanishes_far_from_the_move_is_no_wrong_move() {
    if has("python3") {
        let eats_two = "twin = copy.deepcopy(sea)\n            twin[y][x] = None\n            \
                        twin[3][3] = None";
        let program =
            edited("nested_lists.py", &[("hunt(copy.deepcopy(sea), y, x, score)", eats_two)]);
        assert_says(&program.explained(""), "can eat fish 12");
    }
}

#[test]
fn a_fish_that_moves_out_of_turn_is_named() {
    if has("python3") {
        let never_eaten = [("    sea[r][c] = None\n", ""), ("and sea[y][x]:", "and score < 30:")];
        assert_says(
            &edited("nested_lists.py", &never_eaten).explained(""),
            "Fish 7 has been eaten",
        );
        assert_says(&edited("wrong/moves_twice.py", &[]).explained(""), "Fish 2 has had its turn");
    }
}

#[test]
fn a_variable_is_not_mixed_up_with_another_of_its_name() {
    if has("python3") {
        let on_a_copy = ("hunt(sea, 0,", "hunt(copy.deepcopy(sea), 0,");
        let slip = ("sea[r][c], sea[y][x] =", "sea[r][c], sea[r][x] =");
        let out = edited("nested_lists.py", &[on_a_copy, slip]).explained("");
        assert_says(&out, "3↑ 15↘ 1↗* 10↑");
    }
    if has("gcc") {
        let inner = "{\n for (int to = 0; to < 77; to++) saved[0] = WALL;\n hunt(to, score); }";
        let edits = [("hunt(to, score);", inner), ("facing[i] = ways[i];", ";")];
        let out = edited("padded_flat.c", &edits).explained("");
        assert_says(&out, "hunt(to, score); } | └ to = 21, score = 7");
    }
}

#[test]
fn a_number_that_is_kept_in_the_sharks_cell_is_no_fish() {
    if has("python3") {
        let edits = [
            ("sea[r][c] = None", "sea[r][c] = [prey + 2, way]"),
            ("[0] == fish]", "[0] == fish and (r, c) != shark]"),
            ("    for far in", "    sea[r][c] = None\n    for far in"),
            ("[1] + turns)", "[1] + turns + (fish == 5))"),
        ];
        let out = edited("nested_lists.py", &edits).explained("");
        assert_says(&out, "`sea` has fish 5 at row 4, column 2; fish 8 at row 4, column 3.");
        assert_says(&out, "│ . 2↙ 1↗ 9↗ │");
    }
}

#[test]
fn a_fish_that_is_swapped_into_the_sharks_cell_is_shown_there() {
    if has("python3") {
        let indent = " ".repeat(20);
        let two_stores =
            format!("mover = sea[r][c]; sea[r][c] = sea[y][x]\n{indent}sea[y][x] = mover");
        let edits = [
            ("    sea[r][c] = None\n", ""),
            ("and sea[y][x]:", "and score < 30:"),
            ("sea[r][c], sea[y][x] = sea[y][x], sea[r][c]", &two_stores),
        ];
        let out = edited("nested_lists.py", &edits).explained("");
        assert_says(&out, "fish 15 at row 1, column 1");
    }
}

#[test]
fn a_table_is_drawn_with_all_its_fish_and_without_the_grids_arrows() {
    if has("python3") {
        let table = "    cells = {sea[r][c][0]: (r, c) for r in range(4) for c in range(4) if sea[r][c]}\n    for fish in";
        let edits = [
            ("    for fish in", table),
            (
                "in found:",
                "in [cells[fish]] if found and sea[cells[fish][0]][cells[fish][1]] else []:",
            ),
            ("x], sea[r][c]", "x], sea[r][c]; cells[fish] = cells[15] = cells[14] = (y, x)"),
        ];
        assert_says(&edited("nested_lists.py", &edits).explained(""), "│ 2+…* . * . * 10 │");
    }
}

#[test]
fn a_direction_out_of_range_is_not_drawn_as_an_arrow() {
    if has("python3") {
        let edits =
            [("[1] = way", "[1] = way + 8"), ("[1] + turns)", "[1] + turns + (fish == 5))")];
        assert_says(&edited("nested_lists.py", &edits).explained(""), "│ . 2 1 9↗ │");
    }
}

#[test]
fn no_arrow_is_drawn_from_a_saved_copy() {
    if has("python3") {
        let edits = [
            ("def swim(", "saved = copy.deepcopy(sea)\ndef swim("),
            ("and (y, x) != shark", "and (y, x) != shark and saved"),
            ("[1] + turns)", "[1] + turns + 3)"),
        ];
        assert_says(&edited("nested_lists.py", &edits).explained(""), "│ 1 * 3 * 14→ 10↑ │");
    }
}

#[test]
fn a_line_that_takes_a_row_for_a_column_comes_first() {
    if has("python3") {
        let slip = ("hunt(copy.deepcopy(sea), y, x,", "hunt(copy.deepcopy(sea), y, c,");
        let guard = ("    prey, way =", "    if not sea[r][c]: return\n    prey, way =");
        let out = edited("nested_lists.py", &[slip, guard]).explained("");
        assert_says(&out, "the likeliest first: 35 | hunt(");
    }
}

#[test]
fn nothing_is_said_of_a_copy_that_prints_something_else() {
    if has("python3") {
        let knows = ("print(best)", "import sys; print(1 if sys.gettrace() else 2)");
        let out = edited("nested_lists.py", &[ENTERS_THE_SHARK, knows]).explained("");
        assert_says(&out, "printed or ended differently");
        assert!(!out.contains("First wrong step"), "{out}");
    }
}

#[test]
fn a_recipe_is_watched_as_the_language_that_it_replaces() {
    if has("node") {
        let program = edited("prints_boards.js", &[("fish = 1;", "fish = 2;")]);
        assert_says(&program.explained("--recipe 'js=node {source}'"), "fish 1 still at");
    }
}

#[test]
fn the_advice_to_print_the_board_works_when_it_is_followed() {
    if has("node") {
        let bug = ("fish <= 16", "fish <= 13");
        let grade = |program: Edited| program.workdir.grade("sample.in -c 'node prints_boards.js'");
        let silent = grade(edited("prints_boards.js", &[bug, ("console.error", "String")]));
        assert_mentions(&silent["not_watched"], "Print the 4×4 fish numbers");
        let printing = grade(edited("prints_boards.js", &[bug, ("= 0;\n  show(sea);", "= 0;")]));
        assert!(printing["not_watched"].is_null(), "{printing}");
        assert_mentions(&printing["first_wrong_step"], "never prints, where the right game");
    }
}

#[test]
fn stress_draws_both_boards_and_the_lines_with_their_values() {
    if has("python3") {
        let program = edited("nested_lists.py", &[ENTERS_THE_SHARK]);
        let out = program.workdir.run("stress -s nested_lists.py --seed 1").exits(1).out;
        for words in [
            "The program's fish, line 20",
            "a fish and its direction",
            "18 | if 0 <= y",
            "└ y = 0, x = 0",
        ] {
            assert_says(&out, words);
        }
    }
}
