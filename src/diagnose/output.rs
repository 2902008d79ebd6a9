//! Hints about what a program printed. Each says no more than every run bears out.

use crate::board::Cell;
use crate::judge::{Outcome, Program, Verdict};
use crate::mistakes::Reply;

impl Outcome {
    /// The number that the program gave as its answer: its last token, if it ended normally.
    pub fn reply(&self) -> Option<Reply> {
        let answer = self.got.rsplit(' ').next()?.parse().ok()?;
        self.ended_normally().then_some(Reply { board: self.board, answer })
    }

    /// Whether it fails by more than the form of its output: the last number printed is its answer.
    pub fn misses_the_answer(&self) -> bool {
        let is_right = last_number(&self.got).is_some_and(|number| self.expected.is(number))
            || self.is_surely_doubled();
        !(self.ended_normally() && (is_right || self.passed() || self.is_wrong_only_in_form()))
    }

    fn is_doubled(&self) -> bool {
        self.unlabelled().replace(' ', "") == self.expected.to_string().repeat(2)
    }

    /// 33 for 3 may just be a wrong answer.
    fn is_surely_doubled(&self) -> bool {
        self.is_doubled() && self.unlabelled().len() > 2
    }

    /// Whether it is `WA` though its only number is the right one, as in `[33]` or `33.0`.
    fn is_wrong_only_in_form(&self) -> bool {
        let expected = self.expected.to_string();
        let is_right = match self.unlabelled().parse::<f64>() {
            Ok(number) => number.to_string() == expected,
            Err(_) => numbers(self) == [&expected],
        };
        self.verdict == Verdict::WrongAnswer && is_right
    }
}

/// What the wrong answers of a program look like.
pub(super) struct WrongOutput<'a>(Vec<&'a Outcome>);

impl<'a> WrongOutput<'a> {
    pub fn among(outcomes: &'a [Outcome]) -> Self {
        Self(outcomes.iter().filter(|outcome| outcome.verdict == Verdict::WrongAnswer).collect())
    }

    /// Whether the right answer is always its first number, or always its last. A dump of the
    /// board holds every number up to 16, so those alone prove nothing.
    fn only_adds_to_the_answer(&self) -> bool {
        let is_always = |pick: fn(Vec<&str>) -> Option<&str>| {
            self.0
                .iter()
                .all(|outcome| pick(numbers(outcome)) == Some(&outcome.expected.to_string()))
        };
        let is_telling =
            |outcome: &&Outcome| outcome.expected.get() > 16 || numbers(outcome).len() == 1;
        self.0.iter().any(is_telling)
            && (is_always(|numbers| numbers.first().copied())
                || is_always(|numbers| numbers.last().copied()))
    }

    pub fn prints_it_twice(&self) -> bool {
        self.0.iter().all(|outcome| outcome.is_doubled())
            && self.0.iter().any(|outcome| outcome.is_surely_doubled())
    }

    /// Whether it gave a wrong number, and not just the right one in a wrong form.
    pub fn has_wrong_number(&self) -> bool {
        let is_wrong = |outcome: &&Outcome| {
            outcome.reply().is_some_and(|reply| !outcome.expected.is(reply.answer))
        };
        self.0.iter().any(is_wrong) && !self.only_adds_to_the_answer() && !self.prints_it_twice()
    }

    pub fn hint(&self) -> Option<String> {
        let first = self.0.first()?;
        let is_decimal = |outcome: &&Outcome| {
            outcome.got.contains('.') && outcome.unlabelled().parse::<f64>().is_ok()
        };
        Some(if self.0.iter().any(|outcome| outcome.got.starts_with('\u{feff}')) {
            "Its output starts with an invisible byte-order mark: write UTF-8 without one.".into()
        } else if self.0.iter().all(is_decimal) {
            "It prints a decimal point: print a whole number.".into()
        } else if self.prints_it_twice() {
            "It prints the right answer twice: print it once.".into()
        } else if self.only_adds_to_the_answer() {
            "It prints more than the right answer: remove any debugging output or label.".into()
        } else if self.0.iter().any(|outcome| outcome.unlabelled().contains(' ')) {
            "It prints more than one number or word: remove any debugging output.".into()
        } else {
            let file = first.wrote.as_ref().filter(|_| first.got.is_empty())?;
            format!("It writes to {file}: print the answer on standard output.")
        })
    }
}

pub(super) fn last_number(output: &str) -> Option<i64> {
    let output = output.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let before = output.trim_end_matches(|letter: char| letter.is_ascii_digit());
    output[before.strip_suffix('-').unwrap_or(before).len()..].parse().ok()
}

fn numbers(outcome: &Outcome) -> Vec<&str> {
    outcome
        .unlabelled()
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect()
}

/// For a run whose message ends in one of the errors with which the sandbox refuses a system call.
pub(super) fn sandbox_hint(program: &Program, outcome: &Outcome) -> Option<String> {
    let signs = ["permission denied", "accessdenied", "not permitted", "function not implemented"];
    let message = outcome.message.to_lowercase();
    let hint = "It was refused something, and the sandbox allows no other files, sockets or shared \
                memory. If you trust the program, try --no-sandbox.";
    (signs.iter().any(|sign| message.contains(sign)) && program.is_confined()).then(|| hint.into())
}

/// For `void main`, or a last `input()` that keeps a window open.
pub(super) fn late_failure_hint(outcomes: &[Outcome]) -> Option<String> {
    let first = outcomes.iter().find(|outcome| !outcome.passed())?;
    let is_answered = |outcome: &Outcome| outcome.unlabelled() == outcome.expected.to_string();
    if first.verdict != Verdict::RuntimeError || !outcomes.iter().all(is_answered) {
        return None;
    }
    Some("It prints the right answer, but must then end with exit code 0.".into())
}

/// A hint for a program whose search never runs. No wrong rule is to blame for that.
pub(super) fn stall_hint(outcomes: &[Outcome]) -> Option<String> {
    const LEAST_RUNS: usize = 3;
    // The last word of a longer output may be a debugging line, and no answer at all.
    let whole_answer =
        |outcome: &Outcome| outcome.reply().filter(|_| !outcome.unlabelled().contains(' '));
    let replies = outcomes.iter().map(whole_answer).collect::<Option<Vec<_>>>()?;
    let same = replies.get(LEAST_RUNS - 1)?.answer;
    let has_other_board = outcomes.iter().any(|outcome| outcome.expected != outcomes[0].expected);
    if has_other_board && replies.iter().all(|reply| reply.answer == same) {
        return Some(format!("It always prints {same}."));
    }
    let is_first_fish =
        |reply: &Reply| reply.answer == i64::from(reply.board.at(Cell::START).0.number());
    if !replies.iter().all(is_first_fish) {
        return None;
    }
    Some("It always prints the first fish, as if the shark never got a second bite.".into())
}
