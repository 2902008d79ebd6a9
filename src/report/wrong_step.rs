//! A program's first wrong step, in words, as two boards and as lines of its source.

use serde_json::{Value, json};

use super::picture;
use super::terminal::{self, BAD, BOLD, DIM, NOTABLE, paint, paragraph, quotation};
use crate::board::{Cell, Direction, Fish};
use crate::diagnose::{Entry, Inspection, NamedNumber, Observation, Seen, WrongStep, route};
use crate::judge::Verdict;
use crate::mistakes::{Explanation, Frame, Step};
use crate::write::one_line;

pub(super) const LEGEND: &str =
    "7↘ a fish and its direction   S the shark   * differs   rows count from 1";

/// When it happens.
pub(super) fn heading(step: &WrongStep) -> String {
    let eaten = route(&step.difference.route);
    match step.difference.observation {
        Observation::Score { .. } => "No wrong move was seen, but the result is wrong:".into(),
        Observation::NotPrinted { .. } => {
            format!(
                "First right board that it never prints, where the right game has eaten {eaten}:"
            )
        }
        _ => format!("First wrong step found, where the right game has eaten {eaten}:"),
    }
}

/// What the right game does, and what the program was seen to do.
pub(super) fn sentences(step: &WrongStep) -> Vec<String> {
    let right = &step.difference.right;
    let mut said = match &step.difference.observation {
        Observation::WrongMove { seen, out_of_turn } => {
            let mut said = vec![
                right_move(right),
                format!(
                    "`{}` had every fish in its right cell before this move. {}",
                    seen.variable,
                    holds("After", seen, right)
                ),
            ];
            if let Some(fish) = *out_of_turn {
                let past = if is_living(right, fish) { "had its turn" } else { "been eaten" };
                said.push(format!("Fish {fish} has {past}, yet its place changes here."));
            }
            said
        }
        Observation::NoMove { variable } => vec![
            right_move(right),
            format!(
                "`{variable}` had every fish in its right cell before this move, but no variable was seen to hold the board after it."
            ),
        ],
        // It has every fish in its right cell only because it has one of them twice.
        Observation::Disagreement { made_in, seen, is_inherited: false }
            if *made_in == seen.variable && matches!(seen.entries[..], [Entry::Cells(..)]) =>
        {
            vec![right_move(right), holds("After", seen, right)]
        }
        Observation::Disagreement { made_in, seen, is_inherited: false } => {
            vec![
                right_move(right),
                format!(
                    "`{made_in}` had every fish in its right cell after this move. {}",
                    holds("But after", seen, right)
                ),
            ]
        }
        Observation::Disagreement { seen, is_inherited: true, .. } => {
            vec![format!(
                "The first fish of this round moves rightly. {}",
                holds("But after", seen, right)
            )]
        }
        Observation::Bite { prey, cell, calls, changed } => {
            let heading = right.heading.arrow();
            let shark = right.shark;
            let mut said = vec![
                format!("The shark at {shark} faces {heading}, and can eat fish {prey} at {cell}."),
                "The program had the living fish in these cells. No variable was seen to hold the \
                 board after that bite and all the moves that follow it."
                    .into(),
            ];
            let calls = calls
                .iter()
                .map(|call| format!("`{}({})`", call.function, assignments(&call.arguments)));
            let calls = Vec::from_iter(calls);
            if !calls.is_empty() {
                said.push(format!("From here it calls {}.", calls.join(", then ")));
            }
            said.extend(changed.iter().map(|seen| {
                format!(
                    "The first call starts with the fish in their right cells. {}",
                    holds("In a later one, from", seen, right)
                )
            }));
            said
        }
        Observation::NotPrinted { .. } => {
            vec![
                "If it prints the board each time that all the fish have moved, it goes wrong in \
                 this bite or in the moves after it."
                    .into(),
            ]
        }
        Observation::Score { rounds, held } => {
            let mut said = vec![format!(
                "The best hunt is {}, for {}.",
                route(&step.difference.route),
                right.score
            )];
            match rounds {
                0 => {}
                1 => said
                    .push("The program held the right board for the one round that was compared.".into()),
                _ => said.push(format!(
                    "The program held the right board for each of the {rounds} rounds that were compared."
                )),
            }
            said.extend(
                held.iter()
                    .map(|(name, line)| format!("`{name}` held {} at line {line}.", right.score)),
            );
            said
        }
    };
    if sides(step).iter().flat_map(|side| &side.squares).any(|square| square.text.starts_with('('))
    {
        said.push("A fish in brackets has been eaten in the right game.".into());
    }
    // A crash leads with its own error and line.
    let place = if step.verdict == Verdict::WrongAnswer { said.len() } else { 0 };
    said.insert(place, format!("On this board: {}.", step.message.trim_end_matches('.')));
    said
}

fn is_living(frame: &Frame, fish: Fish) -> bool {
    Cell::all().any(|cell| frame.fish_in(cell) == Some(fish))
}

fn right_move(frame: &Frame) -> String {
    let Step::Swim { fish, from, to, direction, turned, .. } = frame.step else {
        return String::new();
    };
    let goes = if turned { "turn and swim" } else { "swim" };
    let swap =
        frame.fish_in(from).map_or(String::new(), |other| format!(", swapping with fish {other}"));
    format!("Fish {fish} at {from} should {goes} {} to {to}{swap}.", direction.arrow())
}

/// `After line 20, `sea` has fish 3 at row 1, column 2.`
fn holds(when: &str, seen: &Seen, right: &Frame) -> String {
    const MOST_ENTRIES: usize = 3;
    let entries = seen.entries.iter().take(MOST_ENTRIES).map(|entry| match entry {
        Entry::Cells(fish, cells) if cells.is_empty() => format!("fish {fish} in no cell"),
        Entry::Cells(fish, cells) => {
            let stays = match right.step {
                Step::Swim { fish: mover, from, .. } => mover == *fish && cells[..] == [from],
                _ => false,
            };
            let still = if stays { "still " } else { "" };
            let cells = Vec::from_iter(cells.iter().map(Cell::to_string));
            format!("fish {fish} {still}at {}", cells.join(" and at "))
        }
        Entry::Direction { fish, stored, right: (facing, number) } => {
            let stored = stored.map_or("no number".into(), |stored| stored.to_string());
            format!(
                "{stored} for the direction of fish {fish}, which should be {number} ({})",
                facing.arrow()
            )
        }
    });
    format!(
        "{when} line {}, `{}` has {}.",
        seen.line,
        seen.variable,
        Vec::from_iter(entries).join("; ")
    )
}

fn assignments(values: &[NamedNumber]) -> String {
    Vec::from_iter(values.iter().map(|(name, number)| format!("{name} = {number}"))).join(", ")
}

pub(super) fn summary(step: &WrongStep) -> String {
    let lines = Vec::from_iter(step.lines.iter().take(3).map(|shown| shown.line.to_string()));
    let look = match lines.len() {
        0 => String::new(),
        1 => format!(" Look at line {}.", lines[0]),
        _ => format!(" Look first at lines {}.", lines.join(", ")),
    };
    format!("{} {}{look}", heading(step), sentences(step).join(" "))
}

/// A line of the author's source, with the values that it had at the wrong step.
pub(super) struct Excerpt {
    pub line: u32,
    pub source: String,
    pub note: String,
}

/// The lines to look at, likeliest first.
pub(super) fn excerpts(step: &WrongStep) -> Vec<Excerpt> {
    let lines = step.lines.iter().map(|shown| Excerpt {
        line: shown.line,
        source: shown.source.clone(),
        note: assignments(&shown.values),
    });
    lines.collect()
}

/// One of the boards that are drawn together.
pub(super) struct Side {
    pub title: String,
    /// In reading order.
    pub squares: Vec<Square>,
}

pub(super) struct Square {
    /// Such as `7↘`, `S→` for the shark, or nothing for an empty cell.
    pub text: String,
    pub differs: bool,
}

/// The right board, and the program's beside it if that is what is wrong.
pub(super) fn sides(step: &WrongStep) -> Vec<Side> {
    let right = &step.difference.right;
    let drawn = |fish: Fish, facing: Option<Direction>| {
        format!("{fish}{}", facing.map_or(' ', Direction::arrow))
    };
    let squares = Cell::all().map(|cell| {
        let text = match right.fish[cell.index()] {
            Some((fish, facing)) => drawn(fish, Some(facing)),
            None if cell == right.shark => format!("S{}", right.heading.arrow()),
            None => String::new(),
        };
        Square { text, differs: false }
    });
    let mut sides = vec![Side { title: "The right game".into(), squares: squares.collect() }];
    let (title, seen) = match &step.difference.observation {
        Observation::NotPrinted { next: Some(seen) } => {
            ("Its first board that differs".into(), seen)
        }
        Observation::WrongMove { seen, .. }
        | Observation::Disagreement { seen, .. }
        | Observation::Bite { changed: Some(seen), .. }
            if !seen.fish.is_empty() =>
        {
            (format!("The program's fish, line {}", seen.line), seen)
        }
        _ => return sides,
    };
    let squares = Cell::all().map(|cell| {
        let here = seen.fish.iter().filter(|(_, at, _)| *at == cell);
        let (living, eaten): (Vec<_>, Vec<_>) =
            here.copied().partition(|&(fish, ..)| is_living(right, fish));
        match (&living[..], right.fish[cell.index()]) {
            ([], right) => Square {
                text: eaten.first().map_or(String::new(), |(fish, ..)| format!("({fish})")),
                differs: right.is_some(),
            },
            ([(fish, _, facing)], right) => Square {
                text: drawn(*fish, *facing),
                differs: right
                    .is_none_or(|right| right.0 != *fish || facing.is_some_and(|it| it != right.1)),
            },
            // A table can put several fish in one cell.
            ([first, second], _) => {
                Square { text: format!("{}+{}", first.0, second.0), differs: true }
            }
            ([first, ..], _) => Square { text: format!("{}+…", first.0), differs: true },
        }
    });
    sides.push(Side { title, squares: squares.collect() });
    sides
}

pub(super) fn json(step: Option<&WrongStep>) -> Value {
    let Some(step) = step else { return Value::Null };
    let kind = match step.difference.observation {
        Observation::Score { .. } => "score",
        Observation::Bite { .. } | Observation::Disagreement { is_inherited: true, .. } => "bite",
        _ => "move",
    };
    let lines = excerpts(step).into_iter().map(|it| json!({"line": it.line, "note": it.note}));
    json!({
        "kind": kind,
        "line": step.lines.first().map(|shown| shown.line),
        "lines": Vec::from_iter(lines),
        "summary": summary(step),
        "board": step.board.numbers(),
    })
}

pub(super) fn text(indent: &str, step: &WrongStep) -> String {
    let inner = format!("{indent}  ");
    let mut text = paragraph(indent, &heading(step));
    text.extend(sentences(step).iter().map(|sentence| paragraph(&inner, sentence)));
    if !step.is_about_score() {
        text += "\n";
        text.extend(boards(step).lines().map(|line| format!("{inner}{line}\n")));
    }
    if !step.lines.is_empty() {
        text += "\n";
        text += &paragraph(
            &inner,
            &format!("Lines of {} to look at, the likeliest first:", one_line(&step.file)),
        );
    }
    let bar = paint(DIM, '|');
    for Excerpt { line, source, note } in excerpts(step) {
        text += &format!(
            "{inner}{} {bar} {}\n",
            paint(BOLD, format!("{line:>4}")),
            one_line(&source.replace('\t', " "))
        );
        if !note.is_empty() {
            text += &format!(
                "{inner}     {bar}   {}\n",
                paint(NOTABLE, format!("└ {}", one_line(&note)))
            );
        }
    }
    text
}

fn boards(step: &WrongStep) -> String {
    let mut drawn = [Vec::new(), Vec::new()];
    for (lines, side) in drawn.iter_mut().zip(sides(step)) {
        let squares = side.squares.iter().map(|square| {
            let text = if square.text.is_empty() { ". " } else { &square.text };
            if square.differs { paint(BAD, format!("{text:>5}*")) } else { format!("{text:>5} ") }
        });
        lines.push(paint(BOLD, &side.title));
        lines.extend(picture::framed(squares.collect()));
    }
    picture::side_by_side(&drawn, "") + &paint(DIM, LEGEND)
}

/// What is said of a program that `explain` ran, in order: its verdict, and what watching showed.
pub(super) fn remarks(Inspection { outcome, watched, .. }: &Inspection) -> Vec<String> {
    if outcome.passed() {
        return vec![
            format!("It gives the right answer, {}.", outcome.expected),
            "`stress` finds a board that it gets wrong, if there is one.".into(),
        ];
    }
    let verdict =
        format!("{}: {}", outcome.verdict, outcome.message.lines().next().unwrap_or_default());
    [verdict].into_iter().chain(watched.not_watched.clone()).chain(watched.hint.clone()).collect()
}

/// One run of a program, with all that it printed, and the right hunt if no step is to blame.
pub(crate) fn inspection(inspection: &Inspection, right: &Explanation) -> String {
    let mut sections = Vec::new();
    for (title, said) in inspection.streams() {
        sections.push(format!("{}\n{}", paint(BOLD, title), quotation("", said.lines())));
    }
    let step = inspection.watched.step();
    sections.push(step.map_or_else(|| picture::explain(right), |step| text("", step)));
    let hints = inspection.hints.iter().map(|hint| terminal::paragraph("Hint: ", hint));
    sections.push(
        remarks(inspection).iter().map(|remark| paragraph("", remark)).chain(hints).collect(),
    );
    sections.join("\n")
}
