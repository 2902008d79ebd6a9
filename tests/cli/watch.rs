//! Which parts of a program are wrong: programs in many styles of storage, each with a bug or two.

use serde_json::json;

use crate::support::*;

const RESTORE: &str = "Putting the board back";
const MOVE: &str = "Moving the fish";
const BITE: &str = "Choosing a bite";
const SCORE: &str = "Keeping the score";

struct Edited {
    workdir: Workdir,
    name: String,
    source: String,
}

fn edited(name: &str, edits: &[(&str, &str)]) -> Edited {
    let source = std::fs::read_to_string(project("tests/fixtures/watched").join(name)).unwrap();
    let source = edits.iter().fold(source, |source, (old, new)| {
        assert_eq!(source.matches(old).count(), 1, "{name}: {old}");
        source.replace(old, new)
    });
    let workdir = Workdir::with_sample();
    workdir.write(name, &source);
    Edited { workdir, name: name.into(), source }
}

impl Edited {
    fn on(self, board: &str) -> Self {
        self.workdir.write("sample.in", board);
        self
    }

    /// What `explain` says, on one line. It looks for no known mistake, and so is quick.
    fn explained(&self, flags: &str) -> String {
        let limit = if flags.contains("--time-limit") { "" } else { "--time-limit 9" };
        let done = self.workdir.run(&format!("explain sample.in -s {} {flags} {limit}", self.name));
        done.exits(1).out.split_whitespace().collect::<Vec<&str>>().join(" ")
    }

    /// This is the only wrong part, the report says `words`, and it shows the line that has `code`.
    #[track_caller]
    fn assert_wrong(&self, part: &str, words: &str, code: &str) {
        let out = self.explained("");
        assert_eq!(wrong_parts(&out), [part], "{out}");
        assert_says(&out, words);
        let line = self.source.lines().position(|line| line.contains(code)).unwrap() + 1;
        assert_says(&out, &format!(" {line} | "));
    }
}

/// In the order of the report.
fn wrong_parts(out: &str) -> Vec<&'static str> {
    let place = |part: &str| out.find(&format!("wrong {part}:"));
    let mut parts = vec![RESTORE, MOVE, BITE, SCORE];
    parts.retain(|part| place(part).is_some());
    parts.sort_by_key(|part| place(part));
    parts
}

#[track_caller]
fn assert_says(out: &str, words: &str) {
    assert!(out.contains(words), "{words}\n{out}");
}

const ENTERS_THE_SHARK: (&str, &str) = ("(y, x) != shark", "(fish > 9 or (y, x) != shark)");
const SKIPS_FISH_1: (&str, &str) = ("int fish = 1;", "int fish = 2;");
const SKIPS_A_BITE: (&str, &str) = ("for far in (1, 2, 3)", "for far in (1, 3)");
const SHARES_THE_BOARD: (&str, &str) = ("hunt(copy.deepcopy(sea), y", "hunt(sea, y");
const SAMPLE_3: &str = "12 6 14 5 4 5 6 7 15 1 11 7 3 7 7 5 10 3 8 3 16 6 1 1 5 8 2 7 13 6 9 2";
const SAMPLE_4: &str = "2 6 10 8 6 7 9 4 1 7 16 6 4 2 5 8 3 7 8 6 7 6 14 8 12 7 15 4 11 3 13 3";
const COUNTEREXAMPLE_4: &str =
    "7 6 2 6 15 7 9 3 3 5 1 4 14 1 10 6 6 4 13 3 4 6 11 1 16 5 8 7 5 2 12 2";
/// A board on which the shark eats all sixteen.
const LONG_HUNT: &str = "13 6 4 1 3 2 8 3 16 7 9 7 11 6 6 7 10 6 1 7 7 5 14 8 5 6 15 3 12 7 2 2";

#[test]
fn a_wrong_move_is_found_however_the_board_is_stored() {
    let moves = [
        ("python3", "nested_lists.py", ENTERS_THE_SHARK, "swims into the shark's cell"),
        ("python3", "fish_objects.py", ("way + 1) % 8", "way + 3) % 8"), "goes to row"),
        ("gcc", "padded_flat.c", SKIPS_FISH_1, "fish 1 does not move"),
        (
            "g++",
            "struct_vectors.cpp",
            ("(y != shark_r || x != shark_c)", "y != shark_r"),
            "goes to",
        ),
        ("javac", "Transposed.java", ("= new Fish(number, way);", "= fish;"), " faces "),
        ("node", "prints_boards.js", ("fish = 1;", "fish = 2;"), "fish 1 does not move"),
    ];
    for (_, name, edit, words) in moves.into_iter().filter(|(tool, ..)| has(tool)) {
        edited(name, &[edit]).on(COUNTEREXAMPLE_4).assert_wrong(MOVE, words, edit.1);
    }
}

/// Each row has a program, its wrong part, the line to edit, and a board on which it fails.
#[test]
fn each_wrong_program_gets_its_part_and_most_their_line() {
    if !(has("python3") && has("g++") && has("javac")) {
        return;
    }
    let expected = std::fs::read_to_string(project("tests/fixtures/watched/wrong/expected.tsv"));
    let mut missed = Vec::new();
    for row in expected.unwrap().lines().skip(1) {
        let [name, part, line, board, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let out = edited(&format!("wrong/{name}"), &[]).on(board).explained("");
        assert_eq!(wrong_parts(&out).first(), Some(&part), "{name}: {out}");
        if !out.contains(&format!(" {line} | ")) {
            missed.push(name.to_owned());
        }
    }
    assert_eq!(missed, ["returns_old_board.py", "swapped_axes.py"]);
}

#[test]
fn a_right_game_with_a_wrong_number_has_three_right_parts() {
    let spoilt = [
        ("python3", "nested_lists.py", "print(best)", "print(22)"),
        ("python3", "fish_objects.py", "print(hunt(", "print(22 + 0 * hunt("),
        ("gcc", "padded_flat.c", "\\n\", best", "\\n\", 22"),
        ("g++", "struct_vectors.cpp", "<< best", "<< 22"),
        ("javac", "Transposed.java", "Collections.max(scores)", "22"),
        ("node", "prints_boards.js", "log(hunt(", "log(22 + 0 * hunt("),
    ];
    for (_, name, old, new) in spoilt.into_iter().filter(|(tool, ..)| has(tool)) {
        let out = edited(name, &[(old, new)]).explained("");
        assert_says(&out, "The best hunt is 7 → 15 → 11, for 33.");
        assert_says(&out, "wrong Keeping the score: the last number that it prints is 22");
        assert_says(&out, "right Putting the board back, in 2 later bites");
        assert_says(&out, "right Moving the fish, in 6 rounds right Choosing a bite, in 3 rounds");
    }
}

#[test]
fn a_bite_that_is_never_tried_is_found_whether_or_not_eaten_fish_stay_on_the_grid() {
    if has("python3") {
        edited("nested_lists.py", &[SKIPS_A_BITE]).assert_wrong(BITE, "from fish 15", "for far in");
    }
    if has("g++") {
        let skips = ("int far = 1;", "int far = 3;");
        edited("struct_vectors.cpp", &[skips]).assert_wrong(BITE, "never goes on from", "far = 3");
    }
}

#[test]
fn a_bite_that_is_aimed_rightly_and_turned_down_shows_its_test() {
    if has("python3") {
        let choosy =
            (" and sea[y][x]:", " and sea[y][x]:\n            if sea[y][x][0] > 14: continue");
        edited("nested_lists.py", &[choosy]).assert_wrong(BITE, "from fish 15", "> 14");
    }
}

#[test]
fn a_loop_that_moves_no_fish_at_all_is_still_the_round() {
    if has("python3") {
        let never = ("(y, x) != shark", "y > 4");
        let out = edited("nested_lists.py", &[never]).explained("");
        assert_eq!(wrong_parts(&out).first(), Some(&MOVE), "{out}");
        assert_says(&out, "fish 1 does not move in its turn");
        // The values are those of fish 1, in row 1 and column 1, and not of the last fish to try.
        assert_says(&out, "way = 6, r = 1, c = 1");
    }
}

#[test]
fn a_search_by_stack_that_copies_cell_by_cell_is_followed() {
    if has("python3") {
        let stack =
            "stack = [(sea, 0, 0, 0)]\nwhile stack:\n    hunt(*stack.pop())\nprint(best - 1)";
        let copies = "twin = [[None] * 4 for _ in range(4)]\n            \
                      for at in range(16):\n                \
                      if sea[at // 4][at % 4]: twin[at // 4][at % 4] = sea[at // 4][at % 4][:]\n            \
                      stack.append((twin, y, x, score))";
        let edits = [
            ("hunt(copy.deepcopy(sea), y, x, score)", copies),
            ("hunt(sea, 0, 0, 0)\nprint(best)", stack),
        ];
        edited("nested_lists.py", &edits).assert_wrong(SCORE, "in 6 rounds", "best - 1");
    }
}

#[test]
fn a_list_of_eaten_fish_that_is_not_put_back_is_no_wrong_move() {
    if has("python3") {
        let edits = [
            ("best = 0\n", "best = 0\neaten = [0] * 17\n"),
            ("        found =", "        if eaten[fish]: continue\n        found ="),
            ("    score += prey\n", "    score += prey\n    eaten[prey] = 1\n"),
        ];
        edited("nested_lists.py", &edits).on(SAMPLE_4).assert_wrong(
            RESTORE,
            "another branch ate",
            "[prey] = 1",
        );
    }
}

#[test]
fn a_crash_keeps_its_line_and_a_time_out_names_its_loop() {
    if has("python3") {
        let crash = ("    for far in", "    [][0]\n    for far in");
        let program = edited("nested_lists.py", &[("range(1, 17)", "range(2, 17)"), crash]);
        program.assert_wrong(
            MOVE,
            "IndexError: list index out of range, at nested_lists.py:31",
            "(2, 17)",
        );
    }
    if has("gcc") {
        let endless = ("  swim(shark);", "  swim(shark);\n  for (;;) best++;");
        let out = edited("padded_flat.c", &[endless]).explained("--time-limit 0.2");
        assert_says(&out, "the loop at line 31");
        assert_says(&out, "no wrong step was seen before that");
        assert_says(&out, "right Moving the fish, in 1 round Choosing a bite was not checked");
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
        program.workdir.write(&program.name, source);
        let out = program.on(LONG_HUNT).explained("");
        assert!(wrong_parts(&out).iter().all(|&part| part == SCORE), "{out}");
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
        assert_eq!(wrong_parts(&edited("nested_lists.py", &queued).explained("")), [BITE]);
    }
}

#[test]
fn a_fish_that_moves_out_of_turn_is_named() {
    if has("python3") {
        let never_eaten = [("    sea[r][c] = None\n", ""), ("and sea[y][x]:", "and score < 30:")];
        let out = edited("nested_lists.py", &never_eaten).explained("");
        assert_says(&out, "fish 7 moves, though it has been eaten");
        assert_says(&out, "with (eaten) fish");
        assert_says(&out, "(7)");
        let out = edited("wrong/moves_twice.py", &[]).explained("");
        assert_says(&out, "fish 2 moves a second time");
    }
}

#[test]
fn a_second_fish_that_vanishes_with_the_prey_is_a_wrong_bite() {
    if has("python3") {
        let eats_two =
            ("    score += prey\n", "    if score: sea[3][0] = None\n    score += prey\n");
        edited("nested_lists.py", &[eats_two]).on(SAMPLE_3).assert_wrong(
            BITE,
            "more than one fish",
            "[3][0]",
        );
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
        assert_says(&out, "hunt(to, score); } to = 21, score = 7");
    }
}

#[test]
fn a_number_that_is_kept_in_the_sharks_cell_is_no_fish() {
    if has("python3") {
        let edits = [
            ("sea[r][c] = None", "sea[r][c] = [prey + 2, way]"),
            ("[0] == fish]", "[0] == fish and (r, c) != shark]"),
            ("    for far in", "    sea[r][c] = None\n    for far in"),
            ("print(best)", "print(best - 1)"),
        ];
        edited("nested_lists.py", &edits).assert_wrong(SCORE, "in 6 rounds", "best - 1");
    }
}

#[test]
fn a_table_that_does_not_follow_a_displaced_fish_is_named_and_drawn() {
    if has("python3") {
        let table = "    cells = {sea[r][c][0]: (r, c) for r in range(4) for c in range(4) if sea[r][c]}\n    for fish in";
        let edits = [
            ("    for fish in", table),
            (
                "in found:",
                "in [cells[fish]] if found and sea[cells[fish][0]][cells[fish][1]] else []:",
            ),
            ("x], sea[r][c]", "x], sea[r][c]; cells[fish] = (y, x)"),
        ];
        let program = edited("nested_lists.py", &edits);
        program.assert_wrong(MOVE, "`cells` does not follow fish 3", "cells[fish] = (y, x)");
        assert_says(&program.explained(""), "2+…*");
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
        assert_says(&edited("nested_lists.py", &edits).explained(""), "│ 1←* 3↑* 14→ 10↑ │");
    }
}

#[test]
fn nothing_is_said_of_a_copy_that_prints_something_else() {
    if has("python3") {
        let knows = ("print(best)", "import sys; print(1 if sys.gettrace() else 2)");
        let out = edited("nested_lists.py", &[ENTERS_THE_SHARK, knows]).explained("");
        assert_says(&out, "printed or ended differently");
        assert!(!out.contains(MOVE), "{out}");
    }
}

#[test]
fn no_bite_is_blamed_when_the_fish_swim_on_another_board_than_the_shark_eats_on() {
    if has("python3") {
        let edits = [
            ("def swim(sea, shark):", "def swim(shark):"),
            ("    swim(sea, (r, c))", "    swim((r, c))"),
            ("print(best)", "print(-1)"),
        ];
        let out = edited("nested_lists.py", &edits).explained("");
        assert_says(&out, "right Moving the fish");
        assert_eq!(wrong_parts(&out), [RESTORE], "{out}");
        assert_says(&out, "the shark eats on one board, and the fish swim on another");
    }
}

#[test]
fn a_fish_that_stays_still_is_not_taken_for_the_prey_of_a_bite_at_an_empty_cell() {
    if has("python3") {
        let edits = [
            ("range(1, 17)", "range(1, 17 if best == 7 else 16)"),
            ("    prey, way = sea[r][c]", "    prey, way = sea[r][c] or (1, 0)"),
            ("for far in (1, 2, 3)", "for far in (0,) * (score == 7)"),
            (" and sea[y][x]:", ":"),
        ];
        edited("nested_lists.py", &edits).assert_wrong(BITE, "none was eaten", "hunt(copy");
    }
}

#[test]
fn a_direction_of_0_among_1_to_8_gets_no_arrow_and_a_stuck_fish_is_drawn_before_the_next_moves() {
    if has("python3") {
        let edits = [
            ("STEPS = [", "STEPS = [(0, 0), "),
            ("numbers[at + 1] - 1", "numbers[at + 1]"),
            ("turns) % 8", "turns) % 9 * (fish > 1)"),
        ];
        let out = edited("nested_lists.py", &edits).explained("");
        assert_says(&out, "fish 1 does not move in its turn");
        assert_says(&out, "│ 3↑ 1 * 14→ 10↑ │");
    }
}

#[test]
fn an_answer_that_is_printed_twice_blames_no_part() {
    if has("python3") {
        let twice = ("print(best)", "print(best, best, sep='')");
        let out = edited("nested_lists.py", &[twice]).explained("");
        assert!(wrong_parts(&out).is_empty(), "{out}");
    }
}

#[test]
fn a_recipe_is_watched_as_the_language_that_it_replaces() {
    if has("node") {
        let program = edited("prints_boards.js", &[("fish = 1;", "fish = 2;")]);
        assert_says(&program.explained("--recipe 'js=node {source}'"), "fish 1 does not move");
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
        assert_mentions(&printing["first_wrong_step"], "never prints the right board");
    }
}

#[test]
fn stress_goes_past_debugging_output_and_fits_one_wrong_part_in_32_lines() {
    if has("python3") {
        let prints = ("    score += prey\n", "    score += prey; print('ate', prey)\n");
        let rare = ("(1, 17)", "(1, 16 if any(None in row for row in sea[1:]) else 17)");
        let program = edited("nested_lists.py", &[prints, rare]);
        let done =
            program.workdir.run("stress -s nested_lists.py --seed 1 --kind uniform").exits(1);
        let whole = done.err + &done.out;
        assert_says(&whole, "wrong  Moving the fish: fish 16 does not move in its turn");
        assert_says(&whole, "remove any debugging output");
        assert!(
            whole
                .ends_with("\nNext: teenshark stress -s nested_lists.py --seed 1 --kind uniform\n")
        );
        assert!(whole.lines().count() <= 32, "{whole}");
        assert!(done.out.lines().all(|line| line.chars().count() <= 80), "{whole}");
    }
}

#[test]
fn three_bugs_are_shown_in_one_run_and_in_the_last_24_lines() {
    if !has("python3") {
        return;
    }
    let edits = [("range(1, 17)", "range(2, 17)"), SKIPS_A_BITE, SHARES_THE_BOARD];
    let wrong_heading =
        ("    for far in", "    way = 7 - way if score > 7 and c < 2 else way\n    for far in");
    let workdir = edited("nested_lists.py", &[&edits[..], &[wrong_heading]].concat()).workdir;
    let done =
        workdir.run("grade sample.in -s nested_lists.py --format table -o - -o r.json").exits(1);
    let report: serde_json::Value = serde_json::from_str(&workdir.read("r.json")).unwrap();
    let report = &report["submissions"][0];
    let parts = json!({"restore": "wrong", "move": "wrong", "bite": "wrong", "score": "unchecked"});
    assert_eq!(report["parts"], parts, "{}", done.out);
    assert_eq!(report["wrong_steps"][0], report["first_wrong_step"]);
    assert_eq!(report["wrong_steps"][0]["kind"], "move");
    let done = workdir.run("grade sample.in -s nested_lists.py").exits(1);
    let whole = done.out + &done.err;
    let in_sight = Vec::from_iter(whole.lines().rev().take(24));
    assert_eq!(in_sight[0], "Next: teenshark grade sample.in -s nested_lists.py");
    assert_eq!(in_sight.iter().filter(|line| line.starts_with("wrong  ")).count(), 3, "{whole}");
    assert!(in_sight.iter().any(|line| line.starts_with("WA: expected ")), "{whole}");
}

#[test]
fn a_class_gets_the_table_and_a_line_for_each_failure() {
    if has("python3") {
        let workdir = edited("nested_lists.py", &[SKIPS_A_BITE]).workdir;
        workdir.write("crash.py", "[][0]");
        let out = workdir.run("grade sample.in -s nested_lists.py -s crash.py").exits(1).out;
        let out = out.split_whitespace().collect::<Vec<&str>>().join(" ");
        assert!(out.starts_with("submission verdict") && !out.contains('│'), "{out}");
        assert_says(
            &out,
            "nested_lists.py: Choosing a bite: it never goes on from a fish in its reach",
        );
        assert_says(&out, "crash.py: Runtime error: exited with code 1: IndexError");
    }
}

#[test]
fn eleven_times_a_small_answer_is_a_wrong_answer_but_a_doubled_long_one_is_not() {
    if !has("python3") {
        return;
    }
    let answer_is_3 = "3 1 2 3 15 6 9 8\n7 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2\n";
    let doubled = || edited("nested_lists.py", &[("print(best)", "print(str(best) * 2)")]);
    assert_says(&doubled().on(answer_is_3).explained(""), "the last number that it prints is 33");
    let out = doubled().explained("");
    assert!(out.contains("got 3333") && wrong_parts(&out).is_empty(), "{out}");
}
