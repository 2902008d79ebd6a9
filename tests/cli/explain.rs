use crate::support::*;

#[test]
fn the_best_hunt_is_drawn_bite_by_bite() {
    let out = Workdir::new().feed("explain", SAMPLE).exits(0).out;
    assert!(out.contains("Bite 1. The shark eats 7 and faces ↘. Score 7."), "{out}");
    assert!(out.contains("│  <S↘>   2←   15↘    9↗  │"), "{out}");
    assert!(out.ends_with("Answer: 33 (7 + 15 + 11)\n") && !out.contains('\x1b'), "{out}");
}

#[test]
fn a_mistake_stands_beside_the_right_rule_where_they_part() {
    let workdir = Workdir::with_sample();
    let out = workdir.run("explain sample.in --mistake first-fish-twice").exits(0).out;
    assert!(
        out.contains("They part at the first bite.") && out.contains("Wrong rule: 40"),
        "{out}"
    );
    assert!(
        workdir
            .run("explain sample.in --mistake score-only-at-wall")
            .out
            .contains("makes no difference")
    );
    workdir.run("explain sample.in --mistake nonsense").complains("clockwise");
}

#[test]
fn a_board_is_chosen_by_its_number() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "boards.csv");
    assert!(workdir.run("explain boards.csv --board 3").out.contains("Answer: 76"));
    workdir.run("explain boards.csv --board 9").complains("only 8 boards");
}

#[test]
fn colour_can_be_forced_and_obeys_no_color() {
    let workdir = Workdir::with_sample();
    let coloured = |variables: &[&str]| {
        let mut command = workdir.command("explain sample.in");
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        finish(command.spawn().unwrap()).out.contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_route_is_followed_though_it_is_not_the_best() {
    let workdir = Workdir::with_sample();
    let out = workdir.run("explain sample.in --route '7 12'").exits(0).out;
    assert!(out.contains("Bite 2. The shark eats 12"), "{out}");
    assert!(out.contains("This hunt: 25 (7 + 12 + 6)\nAnswer: 33 (7 + 15 + 11)\n"), "{out}");
    assert!(out.contains("The route 7 + 12 scores 19."), "{out}");
    assert_eq!(workdir.run("explain sample.in --route 7,12").out, out);
}

#[test]
fn a_route_that_cannot_be_followed_names_what_is_in_reach() {
    let workdir = Workdir::with_sample();
    workdir.run("explain sample.in --route 15").complains("starts with 7");
    workdir
        .run("explain sample.in --route '7 3'")
        .complains("after 7 it can reach only 12 or 15 or 8");
    workdir.run("explain sample.in --route '7 15 11 1'").complains("ends after 7, 15, 11");
    workdir.run("explain sample.in --route '7 17'").complains("from 1 to 16");
    workdir.run("explain sample.in --route ''").complains("at least the first");
}

#[test]
fn the_tree_lists_every_branch_with_its_score() {
    let workdir = Workdir::with_sample();
    let out = workdir.run("explain sample.in --tree").exits(0).out;
    assert!(out.contains("Answer: 33\nfish 7, score 7\n├─ fish 12, score 19\n"), "{out}");
    assert!(out.contains("fish 11, score 33  best\n") && out.matches("best").count() == 1, "{out}");
    let both = workdir.run("explain sample.in --tree --mistake first-fish-twice").exits(0).out;
    assert_eq!(both.matches(", score").count(), 2 * out.matches(", score").count());
    assert!(both.contains("fish 11, score 40  best"), "{both}");
}

#[test]
fn where_two_hunts_part_the_picture_says_what_differs() {
    let workdir = Workdir::new();
    workdir.copy("data/published.csv", "boards.csv");
    let explain = |flags: &str| workdir.run(&format!("explain boards.csv {flags}")).exits(0).out;
    let out = explain("--mistake turn-not-kept");
    assert!(out.contains("{2←}") && out.contains("facing ←"), "{out}");
    let out = explain("--board 2 --mistake prey-not-restored");
    assert!(out.contains("   . *") && out.contains("tried earlier"), "{out}");
    let out = explain("--board 3 --mistake swim-not-undone");
    assert!(out.contains("This hunt follows the other side's"), "{out}");
    let out = explain("--mistake eaten-fish-moves");
    assert!(out.contains("{x7↘}") && out.contains("Fish 7, which has been eaten,"), "{out}");
    let out = explain("--mistake stale-position");
    assert!(out.contains("Fish 3 is looked for at") && out.contains("holds fish 2"), "{out}");
    let out = explain("--mistake fish-16-still");
    assert!(out.contains("They part") && out.contains("not this board's answer"), "{out}");
}

#[test]
fn a_compile_error_replaces_the_report_of_an_earlier_run() {
    let workdir = Workdir::with_sample();
    workdir.write("mine.c", "int main() { return <b>; }");
    for name in ["hunt.html", "hunt.txt"] {
        workdir.run(&format!("explain sample.in -o {name}")).exits(0);
        workdir.run(&format!("explain sample.in -s mine.c -o {name}")).exits(1);
        let report = workdir.read(name);
        assert!(report.contains("It does not compile") && report.contains("mine.c"), "{report}");
        assert_eq!(report.contains("return <b>"), name == "hunt.txt");
    }
}
