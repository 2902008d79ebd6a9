//! The sentences that every kind of report shares.

use crate::board::Cell;
use crate::diagnose::{Finding, Findings};
use crate::grade::{Fault, FaultyTest, Graded};
use crate::mistakes::{Explanation, Frame, Mistake, Step, Story};

/// `1 board`, `2,000 boards`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A submission's most time and most memory, rounded up, if it ran at all.
pub(super) fn peaks(graded: &Graded) -> Option<[String; 2]> {
    let (cpu, memory_kb) = graded.peaks()?;
    Some([
        format!("{} ms", cpu.as_micros().div_ceil(1000)),
        format!("{} MB", memory_kb.div_ceil(1024)),
    ])
}

/// One mistake, or several that no board can tell apart.
pub(super) struct Described {
    pub ids: String,
    pub does: String,
    pub rule: &'static str,
}

pub(super) fn describe(twins: &[&'static Mistake]) -> Described {
    let all =
        |part: fn(&Mistake) -> &'static str| twins.iter().map(|it| part(it)).collect::<Vec<&str>>();
    Described {
        ids: all(|it| it.id).join(" or "),
        does: all(|it| it.does).join(" Or, with the same effect: "),
        rule: twins.first().map_or("", |it| it.rule),
    }
}

pub(super) fn mistakes(findings: &Findings) -> Vec<Described> {
    findings
        .diagnosis()
        .map_or(Vec::new(), |it| it.mistakes.iter().map(|twins| describe(twins)).collect())
}

pub(super) fn support(findings: &Findings) -> Option<String> {
    match &findings.finding {
        Finding::NothingToExplain => None,
        Finding::NoKnownMistake => Some("No known mistake matches all of its answers.".to_owned()),
        Finding::Diagnosed(it) => Some(format!(
            "This reproduces all {} that it gave ({} wrong), and predicted the last {}.",
            counted(it.answers, "answer"),
            it.wrong,
            it.fresh
        )),
    }
}

impl FaultyTest {
    pub(super) fn problem(&self) -> &'static str {
        match self.fault {
            Fault::Wrong { .. } => "wrong",
            Fault::Missing { .. } => "missing",
            Fault::Invalid { .. } => "invalid",
        }
    }

    pub(super) fn message(&self) -> String {
        match &self.fault {
            Fault::Wrong { stated, answer } => {
                format!("states {stated}, but the answer is {answer}")
            }
            Fault::Missing { answer } => format!("states no answer; it is {answer}"),
            Fault::Invalid { message } => message.clone(),
        }
    }
}

pub(super) fn outcome(story: &Story) -> String {
    story.answer.map_or_else(|| "its search runs away".to_owned(), |it| it.to_string())
}

/// Said of a wrong rule that looks no different along the hunt that is shown.
pub(super) fn no_parting(explanation: &Explanation) -> Option<&'static str> {
    let wrong = explanation.wrong.as_ref().filter(|_| explanation.parting.is_none())?;
    Some(if wrong.answer == explanation.right.answer {
        "The mistake makes no difference to this board's best hunt."
    } else {
        "The two agree along this hunt, and part on another branch."
    })
}

/// What happened to reach a frame.
pub(super) fn caption(frame: &Frame) -> String {
    let prey = |cell: Cell| {
        frame.fish[cell.index()].map_or("a fish".to_owned(), |(fish, _)| fish.to_string())
    };
    match &frame.step {
        Step::Bite { prey } => {
            format!(
                "The shark eats {prey} and faces {}. Score {}.",
                frame.heading.arrow(),
                frame.score
            )
        }
        Step::Swim { fish, from, to, direction, turned } => {
            let goes = if *turned { "turns and swims" } else { "swims" };
            let swap = frame.fish[from.index()]
                .map_or(String::new(), |(other, _)| format!(", swapping with {other}"));
            format!("Fish {fish} {goes} {} to {to}{swap}.", direction.arrow())
        }
        Step::Choose { options, taken } => match &options[..] {
            [_] => format!("The shark tries only {}.", prey(*taken)),
            _ => {
                let each = options
                    .iter()
                    .map(|(cell, best)| format!("{} (for {best} in all)", prey(*cell)));
                format!(
                    "The shark can eat {}. It takes {}.",
                    each.collect::<Vec<String>>().join(" or "),
                    prey(*taken)
                )
            }
        },
        Step::End { counted } => {
            let why = if frame.shark.neighbour(frame.heading).is_none() {
                "faces a wall"
            } else {
                "finds no prey"
            };
            let lost = if *counted { "" } else { ", which is never recorded" };
            format!("The shark {why}. The hunt ends with {}{lost}.", frame.score)
        }
    }
}
