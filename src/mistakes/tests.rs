use std::convert::Infallible;

use super::rules::Style;
use super::*;
use crate::generate::Stream;
use crate::{Board, best_route, solve};

fn rules(id: &str) -> Rules {
    Rules::with(Mistake::by_id(id).unwrap()).next().unwrap()
}

fn diagnosis_of(program: impl Fn(&Board) -> u32) -> Option<Vec<&'static str>> {
    let run = |boards: &[Board]| {
        boards.iter().map(|&board| Reply { board, answer: program(&board).into() }).collect()
    };
    let found = diagnose(run(&crate::suite()), &Stream::Hard.boards(9, 0..400), |it| {
        Ok::<_, Infallible>(run(it))
    });
    found.unwrap().map(|it| it.names().iter().map(|it| it.id).collect())
}

#[test]
fn without_a_mistake_every_style_plays_the_right_game() {
    for board in Stream::Hard.boards(1, 0..150) {
        for style in Style::ALL {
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
    assert_eq!(diagnosis_of(|it| both.answer(it).unwrap()), Some(vec!["clockwise", "two-steps"]));
}

#[test]
fn a_match_by_chance_is_refuted_on_fresh_boards() {
    let (suite, rare) = (crate::suite(), rules("score-only-at-wall"));
    let program = |it: &Board| {
        if suite.contains(it) { rare.answer(it).unwrap() } else { solve(it).get().into() }
    };
    assert_eq!(diagnosis_of(program), None);
}

#[test]
fn one_answer_that_does_not_fit_withholds_the_diagnosis() {
    let (odd, greedy) = (crate::suite()[50], rules("greedy"));
    assert_eq!(diagnosis_of(|it| greedy.answer(it).unwrap()), Some(vec!["greedy"]));
    assert_eq!(diagnosis_of(|it| greedy.answer(it).unwrap() + u32::from(*it == odd)), None);
}

#[test]
fn the_story_of_the_best_hunt_follows_the_best_route() {
    for board in Stream::Hard.boards(2, 0..50) {
        let frames = Explanation::of_best_hunt(board).right.frames;
        let eaten = frames
            .iter()
            .filter_map(|it| if let Step::Bite { prey } = it.step { Some(prey) } else { None });
        assert_eq!(eaten.collect::<Vec<_>>(), best_route(&board).fish());
    }
}

#[test]
fn whenever_a_mistake_changes_the_answer_the_stories_part() {
    for mistake in Mistake::ALL {
        for board in Stream::Hard.boards(3, 0..40) {
            let Explanation { right, wrong, parting, .. } = Explanation::of_mistake(board, mistake);
            let wrong = wrong.unwrap();
            assert!(
                parting.is_some() || wrong.answer == right.answer || wrong.answer.is_none(),
                "{}",
                mistake.id
            );
        }
    }
}
