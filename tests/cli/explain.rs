use crate::support::*;

#[test]
fn the_best_hunt_is_drawn_bite_by_bite() {
    let out = Desk::new().feed("explain", SAMPLE).exits(0).out;
    assert!(out.contains("Bite 1. The shark eats 7 and faces ↘. Score 7."), "{out}");
    assert!(out.contains("│  <S↘>   2←   15↘    9↗  │"), "{out}");
    assert!(out.ends_with("Answer: 33 (7 + 15 + 11)\n") && !out.contains('\x1b'), "{out}");
}

#[test]
fn a_mistake_stands_beside_the_right_rule_where_they_part() {
    let desk = Desk::with_sample();
    let out = desk.run("explain sample.in --mistake first-fish-twice").exits(0).out;
    assert!(
        out.contains("They part at the first bite.") && out.contains("Wrong rule: 40"),
        "{out}"
    );
    assert!(
        desk.run("explain sample.in --mistake score-only-at-wall")
            .out
            .contains("makes no difference")
    );
    desk.run("explain sample.in --mistake nonsense").complains("clockwise");
}

#[test]
fn a_board_is_chosen_by_its_number() {
    let desk = Desk::new();
    desk.copy("data/published.csv", "boards.csv");
    assert!(desk.run("explain boards.csv --board 3").out.contains("Answer: 76"));
    desk.run("explain boards.csv --board 9").complains("only 8 boards");
}

#[test]
fn colour_can_be_forced_and_obeys_no_color() {
    let desk = Desk::with_sample();
    let coloured = |variables: &[&str]| {
        let mut command = desk.command("explain sample.in");
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        finish(command.spawn().unwrap()).out.contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
