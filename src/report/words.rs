//! The sentences that every kind of report shares.

use crate::board::{Cell, Direction, Fish};
use crate::diagnose::{Finding, Findings};
use crate::grade::{Fault, FaultyTest, Graded};
use crate::judge::Verdict;
use crate::mistakes::{Explanation, Frame, Mistake, Step, StepKind, Trace};

/// `1 board`, `2,000 boards`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// What a verdict's code stands for.
pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "Accepted",
        Verdict::WrongAnswer => "Wrong answer",
        Verdict::TimeLimit => "Time limit exceeded",
        Verdict::MemoryLimit => "Memory limit exceeded",
        Verdict::OutputLimit => "Output limit exceeded",
        Verdict::RuntimeError => "Runtime error",
        Verdict::CompileError => "Compile error",
    }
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
    let all = |part: fn(&Mistake) -> &'static str| {
        twins.iter().map(|twin| part(twin)).collect::<Vec<&str>>()
    };
    Described {
        ids: all(|twin| twin.id).join(" or "),
        does: all(|twin| twin.does).join(" Or, with the same effect: "),
        rule: twins.first().map_or("", |twin| twin.rule),
    }
}

pub(super) fn mistakes(findings: &Findings) -> Vec<Described> {
    findings.diagnosis().map_or(Vec::new(), |diagnosis| {
        diagnosis.mistakes.iter().map(|twins| describe(twins)).collect()
    })
}

pub(super) fn support(findings: &Findings) -> Option<String> {
    match &findings.finding {
        Finding::NothingToExplain => None,
        Finding::NoKnownMistake => Some("No known mistake matches all of its answers.".to_owned()),
        Finding::Diagnosed(diagnosis) => Some(format!(
            "This reproduces all {} that it gave ({} wrong), and predicted the last {}.",
            counted(diagnosis.answers, "answer"),
            diagnosis.wrong,
            diagnosis.fresh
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

pub(super) fn outcome(trace: &Trace) -> String {
    trace.answer.map_or_else(|| "its search runs away".to_owned(), |answer| answer.to_string())
}

/// `7 + 15 + 11`.
pub(super) fn sum(route: &[Fish]) -> String {
    route.iter().map(Fish::to_string).collect::<Vec<String>>().join(" + ")
}

/// Said of a wrong rule that leaves the answer alone, or looks no different along this hunt.
pub(super) fn remark(explanation: &Explanation) -> Option<&'static str> {
    let same_answer = explanation.wrong.as_ref()?.answer == explanation.right.answer;
    match (same_answer, explanation.parting) {
        (true, None) => Some("The mistake makes no difference to this hunt, or to the answer."),
        (true, Some(_)) => Some("The mistake changes this hunt, but not this board's answer."),
        (false, None) => Some("The two agree along this hunt, and part on another branch."),
        (false, Some(_)) => None,
    }
}

/// Where a side's answer comes from, if not from the end of the hunt that is shown.
pub(super) fn source_of_answer(trace: &Trace) -> Option<String> {
    let (answer, end) = (trace.answer?, trace.frames.last()?);
    let is_counted = end.step == Step::End { counted: true };
    let lost = if is_counted { "" } else { ", unrecorded" };
    let source = match &trace.best_route[..] {
        _ if is_counted && end.score == answer => return None,
        [] => format!("No other is recorded, so the answer stays {answer}."),
        route => format!("The {answer} comes from eating {}.", sum(route)),
    };
    Some(format!("This hunt ends with {}{lost}. {source}", end.score))
}

/// The right and the wrong side's captions where they part, each saying what it has of its own.
pub(super) fn parting_captions(explanation: &Explanation) -> Option<[String; 2]> {
    /// More than these are counted, not listed.
    const MOST_CELLS: usize = 3;
    let at = explanation.parting?;
    let frames = [&explanation.right, explanation.wrong.as_ref()?].map(|trace| &trace.frames[at]);
    let captions = frames.map(caption);
    if frames[0].step != frames[1].step {
        return Some(captions);
    }
    let cells = explanation.differing_cells();
    Some([0, 1].map(|side| {
        let contrast = |cell: &Cell| match [side, 1 - side].map(|of| frames[of].fish[cell.index()])
        {
            [Some((fish, facing)), Some((other, _))] if fish == other => {
                facing_of(fish, facing, &frames[side].step)
            }
            [Some((fish, _)), _] => format!("Fish {fish} is at {cell}."),
            [None, _] => format!("No fish is at {cell}."),
        };
        let mut sentences = vec![captions[side].clone()];
        sentences.extend(cells.iter().take(MOST_CELLS).map(contrast));
        if cells.len() > MOST_CELLS {
            sentences.push(format!("In all, {} cells differ.", cells.len()));
        }
        sentences.join(" ")
    }))
}

fn facing_of(fish: Fish, facing: Direction, step: &Step) -> String {
    match *step {
        Step::Swim { fish: mover, direction, .. } if mover == fish && direction != facing => {
            format!("But it is left facing {}.", facing.arrow())
        }
        Step::Swim { fish: mover, .. } if mover == fish => {
            format!("It now faces {}.", facing.arrow())
        }
        _ => format!("Fish {fish} faces {}.", facing.arrow()),
    }
}

/// Why the two sides can differ at a bite, before any fish has moved wrongly.
pub(super) fn earlier_branch(explanation: &Explanation) -> Option<&'static str> {
    let at = explanation.parting.filter(|&at| at > 0)?;
    let is_bite = matches!(explanation.wrong.as_ref()?.frames[at].step, Step::Bite { .. });
    let spoils_return = |mistake: &&Mistake| mistake.spoils == StepKind::Return;
    (is_bite && explanation.mistakes.iter().any(spoils_return))
        .then_some("Under the wrong rule, a branch tried earlier has left the board changed.")
}

/// How much of the hunt that is shown was chosen by hand, if the shark went on from there.
pub(super) fn chosen_route(explanation: &Explanation) -> Option<String> {
    let (chosen, frames) = (&explanation.chosen, &explanation.right.frames);
    let eaten = Frame::eaten(frames);
    let goes_on = !chosen.is_empty() && eaten.starts_with(chosen) && eaten.len() > chosen.len();
    let score: u32 = chosen.iter().map(|fish| u32::from(fish.number())).sum();
    goes_on.then(|| {
        format!("The route {} scores {score}. From there, the best bites are shown.", sum(chosen))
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
