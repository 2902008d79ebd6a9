use std::convert::Infallible;

use super::rules::Style;
use super::*;
use crate::generate::Stream;
use crate::{Board, best_route, solve};

fn mistake(id: &str) -> &'static Mistake {
    Mistake::ALL.iter().find(|mistake| mistake.id == id).unwrap()
}

fn rules(id: &str) -> Rules {
    Rules::with(mistake(id)).next().unwrap()
}

/// `program` gives `None` where it crashes.
fn diagnosis_of(program: impl Fn(&Board) -> Option<u32>) -> Option<Vec<&'static str>> {
    let run = |boards: &[Board]| {
        let reply = |&board: &Board| Some(Reply { board, answer: program(&board)?.into() });
        boards.iter().filter_map(reply).collect()
    };
    let fresh = [Stream::Hard.boards(9, 0..400), Stream::Uniform.boards(9, 0..40)].concat();
    let found = diagnose(run(&crate::suite()), &fresh, |boards| Ok::<_, Infallible>(run(boards)));
    found.unwrap().map(|diagnosis| diagnosis.names().iter().map(|mistake| mistake.id).collect())
}

#[test]
fn without_a_mistake_every_style_plays_the_right_game() {
    for board in Stream::Hard.boards(1, 0..150) {
        for &style in Style::ALL {
            assert_eq!(
                Rules { style, ..Rules::RIGHT }.answer(&board),
                Some(solve(&board).get().into())
            );
        }
    }
}

#[test]
fn the_rare_mistake_gives_its_known_wrong_answer() {
    let board =
        "6 6 3 7 7 4 1 7 13 3 12 8 15 8 9 1 8 5 14 8 11 7 16 4 10 7 4 8 2 1 5 7".parse().unwrap();
    assert_eq!((solve(&board).get(), rules("score-only-at-wall").answer(&board)), (49, Some(48)));
}

#[test]
fn two_mistakes_at_once_are_both_named() {
    let both = Rules { steps: 2, ..rules("clockwise") };
    assert_eq!(diagnosis_of(|board| both.answer(board)), Some(vec!["clockwise", "two-steps"]));
}

#[test]
fn a_match_by_chance_is_refuted_on_fresh_boards() {
    let suite = crate::suite();
    let rare = rules("score-only-at-wall");
    let program =
        |board: &Board| if suite.contains(board) { rare } else { Rules::RIGHT }.answer(board);
    assert_eq!(diagnosis_of(program), None);
}

#[test]
fn one_answer_that_does_not_fit_withholds_the_diagnosis() {
    let odd = crate::suite()[50];
    let greedy = rules("greedy");
    assert_eq!(diagnosis_of(|board| greedy.answer(board)), Some(vec!["greedy"]));
    assert_eq!(diagnosis_of(|board| Some(greedy.answer(board)? + u32::from(*board == odd))), None);
}

#[test]
fn the_trace_of_the_best_hunt_follows_the_best_route() {
    for board in Stream::Hard.boards(2, 0..50) {
        let frames = Explanation::of_best_hunt(board).right.frames;
        assert_eq!(Frame::eaten(&frames), best_route(&board).fish());
    }
}

#[test]
fn whenever_a_mistake_changes_the_answer_the_traces_part() {
    for mistake in Mistake::ALL {
        for board in Stream::Hard.boards(3, 0..40) {
            let Explanation { right, wrong, parting, .. } = Explanation::of_mistake(board, mistake);
            let wrong = wrong.unwrap();
            assert!(
                parting.is_some()
                    || wrong.search.answer.is_none_or(|answer| Some(answer) == right.search.answer),
                "{}",
                mistake.id
            );
        }
    }
}

#[test]
fn a_program_that_gives_no_number_on_fresh_boards_is_not_diagnosed() {
    let suite = crate::suite();
    let greedy = rules("greedy");
    assert_eq!(diagnosis_of(|board| greedy.answer(board).filter(|_| suite.contains(board))), None);
}

#[test]
fn a_program_that_answers_only_one_bite_boards_is_not_diagnosed() {
    let one_bite = |board: &Board| best_route(board).fish().len() == 1;
    assert_eq!(diagnosis_of(|board| one_bite(board).then_some(0)), None);
}

#[test]
fn a_few_crashes_do_not_withhold_a_diagnosis() {
    let greedy = rules("greedy");
    let program = |board: &Board| greedy.answer(board).filter(|answer| answer % 10 != 0);
    assert_eq!(diagnosis_of(program), Some(vec!["greedy"]));
}

#[test]
fn a_hunt_of_one_bite_or_of_sixteen_is_all_that_its_mistake_loses() {
    for board in Stream::Hard.boards(4, 0..400).iter().chain(&crate::suite()) {
        let bites = best_route(board).fish().len();
        for (id, lost) in [("one-bite-unscored", 1), ("full-hunt-unscored", 16)] {
            for rules in Rules::with(mistake(id)) {
                assert_eq!(rules.answer(board) != Rules::RIGHT.answer(board), bites == lost);
            }
        }
    }
}

#[test]
fn the_best_route_of_a_trace_adds_up_to_its_answer() {
    for mistake in Mistake::ALL.iter().filter(|mistake| !mistake.id.starts_with("first-fish")) {
        for board in Stream::Hard.boards(5, 0..10) {
            let wrong = Explanation::of_mistake(board, mistake).wrong.unwrap().search;
            let sum: u32 = wrong.best_route().iter().map(|fish| u32::from(fish.number())).sum();
            assert_eq!(sum, wrong.answer.unwrap_or(0), "{}", mistake.id);
        }
    }
}
