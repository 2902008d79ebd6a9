//! What is wrong with each part of a program, in the words and pictures that every report shares.

pub(crate) mod screen;

use serde_json::{Value, json};

use super::words::counted;
use crate::board::{Cell, Direction, Fish};
use crate::diagnose::{Part, Seen, ShownLine, Standing, Symptom, Watched, WrongStep, route, total};

/// Its name in JSON, its title, and what one check of it covers.
fn names(part: Part) -> [&'static str; 3] {
    match part {
        Part::Restore => ["restore", "Putting the board back", "later bite"],
        Part::Move => ["move", "Moving the fish", "round"],
        Part::Bite => ["bite", "Choosing a bite", "round"],
        Part::Score => ["score", "Keeping the score", "game"],
    }
}

/// `Moving the fish: fish 3 moves a second time`. Only the board that is shown is spoken of.
pub(super) fn headline(step: &WrongStep, is_shown: bool) -> String {
    let name = |fish: Fish| if is_shown { format!("fish {fish}") } else { "a fish".into() };
    let seen = step.seen.as_ref().filter(|_| is_shown);
    let differs =
        |otherwise: &str| seen.and_then(|it| difference(step, it)).unwrap_or(otherwise.into());
    let what = match step.symptom {
        Symptom::BoardChanged => differs("a round starts with a changed board"),
        Symptom::EatsInCopy => "the shark eats on one board, and the fish swim on another".into(),
        Symptom::StaysEaten(it) => name(it) + ", which another branch ate, stays still",
        Symptom::WrongCell(fish) | Symptom::AvoidsEmpty(fish) => {
            let cell = seen.and_then(|seen| seen.fish.iter().find(|it| it.0 == fish));
            name(fish) + " goes to " + &cell.map_or("a wrong cell".into(), |it| it.1.to_string())
        }
        Symptom::IntoShark(it) => name(it) + " swims into the shark's cell",
        Symptom::WrongDirection(_) => differs("a move leaves a fish facing a wrong way"),
        Symptom::WrongState(_) => differs("a move leaves a wrong board"),
        Symptom::OutOfDate(it) => {
            let variable = step.seen.as_ref().map_or("", |seen| &seen.at_fault);
            format!("`{variable}` does not follow {}", name(it))
        }
        Symptom::Stuck(it) | Symptom::LostTurn(it) => name(it) + " does not move in its turn",
        Symptom::SecondTurn(it) => name(it) + " moves a second time",
        Symptom::EatenMoves(it) => name(it) + " moves, though it has been eaten",
        Symptom::NoSwim => "the fish do not move after a bite".into(),
        Symptom::NotPrinted => "it never prints the right board".into(),
        Symptom::OutOfReach(it) => format!("it eats {} from out of reach", name(it)),
        Symptom::NoPrey => "the fish move again, though none was eaten".into(),
        Symptom::SeveralPrey => "one bite takes more than one fish".into(),
        Symptom::MissedBite(it) => format!("it never goes on from {} in its reach", name(it)),
        Symptom::WrongTotal(_) if !is_shown => "it does not print the best total".into(),
        Symptom::WrongTotal(Some(number)) => format!("the last number that it prints is {number}"),
        Symptom::WrongTotal(None) => "it prints no number".into(),
    };
    format!("{}: {what}", names(step.symptom.part())[1])
}

/// One way in which the two pictures differ. A missing fish comes last, since it may be the prey.
fn difference(step: &WrongStep, seen: &Seen) -> Option<String> {
    let mut missing = Vec::new();
    for (fish, cell, facing) in step.right.living() {
        match Vec::from_iter(seen.fish.iter().filter(|it| it.0 == fish))[..] {
            [] => missing.push(fish.to_string()),
            [&(_, at, _)] if at != cell => return Some(format!("fish {fish} is at {at}")),
            [&(_, _, Some(other))] if other != facing => {
                return Some(format!(
                    "fish {fish} faces {}, not {}",
                    other.arrow(),
                    facing.arrow()
                ));
            }
            [_] => {}
            _ => return Some(format!("fish {fish} is in more than one cell")),
        }
    }
    match &missing[..] {
        [lost] if step.symptom != Symptom::BoardChanged => Some(format!("fish {lost} is gone")),
        [first, second, ..] => Some(format!("fish {first} and {second} are both gone")),
        _ => None,
    }
}

/// Where in the hunt it happens, and what the rules ask for there.
pub(super) fn caption(step: &WrongStep) -> String {
    let asked = match step.symptom {
        Symptom::WrongTotal(_) => {
            return format!("The best hunt is {}, for {}.", route(&step.route), total(&step.route));
        }
        Symptom::BoardChanged | Symptom::EatsInCopy | Symptom::SeveralPrey => {
            "the next round should start as this one ends, less any prey".into()
        }
        Symptom::WrongCell(fish)
        | Symptom::IntoShark(fish)
        | Symptom::AvoidsEmpty(fish)
        | Symptom::WrongState(fish)
        | Symptom::WrongDirection(fish)
        | Symptom::Stuck(fish)
        | Symptom::LostTurn(fish)
        | Symptom::StaysEaten(fish) => step.right.place(fish).map_or(String::new(), |(to, way)| {
            format!("fish {fish} should swim {} to {to}", way.arrow())
        }),
        Symptom::OutOfDate(fish) => format!("fish {fish} comes to its turn"),
        Symptom::SecondTurn(_) | Symptom::EatenMoves(_) | Symptom::NoSwim | Symptom::NotPrinted => {
            "each living fish should move once".into()
        }
        Symptom::OutOfReach(_) | Symptom::NoPrey | Symptom::MissedBite(_) => {
            let in_reach = Vec::from_iter(step.right.in_reach().iter().map(Fish::to_string));
            match in_reach.len() {
                0 => "no fish is in its reach".into(),
                _ => format!("it can go on to fish {}", in_reach.join(" or ")),
            }
        }
    };
    format!("After the shark eats {}, {asked}.", route(&step.route))
}

/// A word and a sentence for each part that is not wrong.
pub(super) fn other_parts(watched: &Watched) -> Vec<(&'static str, String)> {
    let parts = watched.parts.iter().flat_map(|parts| Part::ALL.into_iter().zip(*parts));
    let said = parts.filter_map(|(part, standing)| match (standing, names(part)) {
        (Standing::Wrong, _) => None,
        (Standing::Right(count), [_, title, unit]) => {
            Some(("right", format!("{title}, in {}", counted(count, unit))))
        }
        _ if part == Part::Score && !watched.steps.is_empty() => {
            Some(("", "The score is checked once the rest is right".into()))
        }
        (Standing::Unchecked, [_, title, _]) => Some(("", format!("{title} was not checked"))),
    });
    said.collect()
}

/// ` Look at lines 17, 10, 20.`, or nothing.
fn where_to_look(step: &WrongStep) -> String {
    let lines = Vec::from_iter(step.lines.iter().map(|shown| shown.line.to_string()));
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    lines.first().map_or(String::new(), |_| format!(" Look at {noun} {}.", lines.join(", ")))
}

/// For a place where another board than the step's may be shown.
pub(super) fn on_any_board(step: &WrongStep) -> String {
    format!("{}.{}", headline(step, false), where_to_look(step))
}

/// `y = 2, x = 0`.
pub(super) fn note(shown: &ShownLine) -> String {
    let values = shown.values.iter().map(|(name, number)| format!("{name} = {number}"));
    Vec::from_iter(values).join(", ")
}

/// One of the boards that are drawn together.
pub(super) struct DrawnBoard {
    pub title: String,
    /// In reading order: a text such as `7↘`, or `S→` for the shark, and whether it differs.
    pub squares: Vec<(String, bool)>,
}

/// The board that the rules ask for, and what the program held if that is what is wrong.
pub(super) fn sides(step: &WrongStep) -> Vec<DrawnBoard> {
    let right = &step.right;
    let drawn = |fish: Fish, facing: Option<Direction>| {
        format!("{fish}{}", facing.map_or(' ', Direction::arrow))
    };
    let wanted = |cell| right.living().find(|it| it.1 == cell);
    let squares = Cell::all().map(|cell| match wanted(cell) {
        Some((fish, _, facing)) => (drawn(fish, Some(facing)), false),
        None if cell == right.shark => (format!("S{}", right.heading.arrow()), false),
        None => (String::new(), false),
    });
    let title = match (step.symptom, &step.seen) {
        (Symptom::WrongTotal(_), _) => return Vec::new(),
        (_, None) | (Symptom::OutOfDate(_), _) => "The program's board",
        (Symptom::BoardChanged | Symptom::SeveralPrey, _) => "As it was",
        _ => "The right rule",
    };
    let mut sides = vec![DrawnBoard { title: title.into(), squares: squares.collect() }];
    let Some(seen) = &step.seen else { return sides };
    let squares = Cell::all().map(|cell| {
        let here = seen.fish.iter().filter(|it| it.1 == cell);
        let (living, eaten): (Vec<_>, Vec<_>) = here.partition(|it| right.place(it.0).is_some());
        match living[..] {
            [] => {
                let eaten = eaten.first().map(|(fish, ..)| format!("({fish})"));
                (eaten.unwrap_or_default(), wanted(cell).is_some())
            }
            [&(fish, _, facing)] => {
                let is_right = |it: (Fish, Cell, _)| it.0 == fish && facing.unwrap_or(it.2) == it.2;
                (drawn(fish, facing), !wanted(cell).is_some_and(is_right))
            }
            // A table can put several fish in one cell.
            [first, ..] => (format!("{}+…", first.0), true),
        }
    });
    let squares = Vec::from_iter(squares);
    let names = Vec::from_iter(seen.variables.iter().map(|name| format!("`{name}`"))).join(" and ");
    let mut title = if names.is_empty() { "What it prints".into() } else { format!("In {names}") };
    if squares.iter().any(|(text, _)| text.starts_with('(')) {
        title += ", with (eaten) fish";
    }
    sides.push(DrawnBoard { title, squares });
    sides
}

/// The fields that `stress` and `grade` both have in JSON.
pub(super) fn fields(watched: &Watched) -> Value {
    let step = |step: &WrongStep| {
        let lines = step.lines.iter().map(|it| json!({"line": it.line, "note": note(it)}));
        json!({
            "kind": names(step.symptom.part())[0],
            "line": step.lines.first().map(|shown| shown.line),
            "lines": Vec::from_iter(lines),
            "summary": format!("{} {}.{}", caption(step), headline(step, true), where_to_look(step)),
            "board": step.board.numbers(),
        })
    };
    let word = |standing| match standing {
        Standing::Right(_) => "right",
        Standing::Wrong => "wrong",
        Standing::Unchecked => "unchecked",
    };
    let parts =
        |parts: [Standing; 4]| Part::ALL.map(|it| names(it)[0]).into_iter().zip(parts.map(word));
    json!({
        "parts": watched.parts.map(|it| Value::from_iter(parts(it))),
        "wrong_steps": Vec::from_iter(watched.steps.iter().map(step)),
        "first_wrong_step": watched.steps.first().map(step),
        "not_watched": watched.not_watched,
    })
}
