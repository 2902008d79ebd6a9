//! Streams the test files past the solver, and notes each test that is at fault.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use serde::Serialize;

use super::{answers, strict};
use crate::batch::{Batch, Reading};
use crate::board::{Board, Score};
use crate::files::{Input, PassedOver, TestFile};
use crate::generate::{Strength, suite};
use crate::progress::Progress;
use crate::read::{Entry, Id, Problem, ReadError, ReadOptions, Skipped, Wanted};
use crate::solver::Solver;
use crate::write::judge_input;

/// Of each kind of fault, so many are listed and the rest only counted: memory stays bounded.
const MOST_LISTED: u64 = 100_000;

/// How tests are read, and what is asked of them besides right answers.
#[derive(Clone, Copy)]
pub(crate) struct Checks {
    pub read: ReadOptions,
    /// The judge's exact format, and no board twice.
    pub strict: bool,
    pub strength: bool,
    /// The boards are kept, and a missing answer is no fault, since the solver supplies it.
    pub for_submissions: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub name: String,
    pub board: Board,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Wrong { stated: u32, answer: Score },
    Missing { answer: Score },
    Invalid { message: String },
}

#[derive(Clone, Debug)]
pub(crate) struct FaultyTest {
    pub name: String,
    pub fault: Fault,
    /// For a test that states no answer: the text beside it that could be one.
    pub unread: Option<String>,
}

impl FaultyTest {
    fn new(name: String, fault: Fault) -> Self {
        Self { name, fault, unread: None }
    }

    pub fn message(&self) -> String {
        match &self.fault {
            Fault::Wrong { stated, answer } => {
                format!("states {stated}, but the answer is {answer}")
            }
            Fault::Missing { answer } => match &self.unread {
                Some(unread) => format!("states no answer; it is {answer}; {unread}"),
                None => format!("states no answer; it is {answer}"),
            },
            Fault::Invalid { message } => message.clone(),
        }
    }

    fn invalid_too(&self, message: &str) -> Fault {
        Fault::Invalid { message: format!("{message}; also: {}", self.message()) }
    }
}

/// Of all tests, listed or not. The fields are those of the JSON report.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Counts {
    pub right: u64,
    pub wrong: u64,
    pub missing: u64,
    pub invalid: u64,
}

impl Counts {
    pub fn faulty(&self) -> u64 {
        self.wrong + self.missing + self.invalid
    }

    fn of(&mut self, fault: &Fault) -> &mut u64 {
        match fault {
            Fault::Wrong { .. } => &mut self.wrong,
            Fault::Missing { .. } => &mut self.missing,
            Fault::Invalid { .. } => &mut self.invalid,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Checked {
    /// Every legal board, if submissions or further checks need them.
    pub tests: Vec<Test>,
    pub faulty: Vec<FaultyTest>,
    pub counts: Counts,
    /// Stray files in a folder that held no boards.
    pub passed_over: Vec<PassedOver>,
    pub skipped: Skipped,
    pub strength: Option<Strength>,
    /// Whether some fault is only in an answer or a spelling, which `solve --dir` would mend.
    pub is_mendable: bool,
    pub mend_command: Option<String>,
    /// Whether `--write-answers` would supply some missing answer.
    pub can_write_answers: bool,
}

impl Checked {
    pub(super) fn built_in_suite() -> Self {
        let mut checked = Self::default();
        for (number, board) in (1_u32..).zip(suite()) {
            checked.tests.push(Test { name: format!("suite#{number}"), board });
            checked.counts.right += 1;
        }
        checked
    }

    /// The name of the first test with this board.
    pub fn name_of(&self, board: &Board) -> Option<&str> {
        self.tests.iter().find(|test| test.board == *board).map(|test| test.name.as_str())
    }

    pub fn names(&self) -> Vec<&str> {
        self.tests.iter().map(|test| test.name.as_str()).collect()
    }

    fn add(&mut self, test: FaultyTest) {
        let count = self.counts.of(&test.fault);
        *count += 1;
        if *count <= MOST_LISTED {
            self.faulty.push(test);
        }
    }

    /// A repeat that has another fault too stays one test, with both in its message.
    fn refuse_repeats(&mut self) {
        let names = self.faulty.iter().map(|test| test.name.clone());
        let mut listed: HashMap<String, usize> = names.zip(0..).collect();
        let tests = std::mem::take(&mut self.tests);
        let mut first_with_board: HashMap<Board, &Test> = HashMap::new();
        for test in &tests {
            let Some(first) = first_with_board.get(&test.board) else {
                first_with_board.insert(test.board, test);
                continue;
            };
            let line = if test.name.contains('#') { "" } else { "line 1: " };
            let message = format!("{line}it repeats the board of {}", first.name);
            if let Some(at) = listed.remove(&test.name) {
                let other = self.faulty[at].clone();
                *self.counts.of(&other.fault) -= 1;
                self.counts.invalid += 1;
                self.faulty[at].fault = other.invalid_too(&message);
            } else {
                self.counts.right = self.counts.right.saturating_sub(1);
                self.add(FaultyTest::new(test.name.clone(), Fault::Invalid { message }));
            }
        }
        self.tests = tests;
    }

    /// `later` is one batch, which lists all of its faults and has counted none.
    fn append(&mut self, mut later: Self) {
        for test in later.faulty {
            self.add(test);
        }
        self.is_mendable |= later.is_mendable;
        self.can_write_answers |= later.can_write_answers;
        self.tests.append(&mut later.tests);
        self.passed_over.append(&mut later.passed_over);
        self.skipped.lines += later.skipped.lines;
        self.skipped.first = self.skipped.first.take().or(later.skipped.first);
        self.counts.right += later.counts.right;
    }
}

/// A test file's answer files, read when its first batch needs them.
struct AnswerFiles(Vec<Input>, OnceLock<Result<Vec<u32>, String>>);

/// Checks every stated answer.
pub(super) fn check_tests(
    pool: &ThreadPool,
    files: Vec<TestFile>,
    checks: Checks,
    progress: &impl Progress,
) -> Checked {
    if progress.is_shown() {
        progress.start(files.iter().map(|file| file.boards.size()).sum(), "{msg}");
    }
    let options = checks.read;
    let apart = |file: TestFile| (file.boards, AnswerFiles(file.answers, OnceLock::new()));
    let (inputs, answers): (Vec<Input>, Vec<AnswerFiles>) = files.into_iter().map(apart).unzip();
    let wanted = Wanted { unread: !checks.for_submissions, ..Wanted::ALL };
    let reading = Reading::new(inputs, ReadOptions { wanted, ..options });
    let tally = Arc::clone(&reading.tally);
    let check = move |batch: Batch| {
        let AnswerFiles(files, stated) = &answers[batch.input_index];
        let stated = stated.get_or_init(|| answers::stated_in(files, options.encoding));
        check_batch(batch, files, stated, checks)
    };
    let mut all = Checked::default();
    for checked in reading.map(pool, check) {
        all.append(checked);
        let Counts { right, wrong, missing, .. } = all.counts;
        progress.show_boards(tally.bytes.load(Relaxed), right + wrong + missing);
    }
    // Answer files with our answers would hide the ones that were not read.
    all.can_write_answers &= all.faulty.iter().all(|test| test.unread.is_none());
    if checks.strict {
        all.refuse_repeats();
    }
    all
}

/// Where the file of a first board, or else one of its answer files, leaves the judge's format.
fn departure(
    input: &Input,
    board: &Board,
    answer_files: &[Input],
    stated: Option<u32>,
) -> Option<String> {
    let in_answers = |file: &Input| {
        let departure = strict::departure(file, &format!("{}\n", stated?))?;
        Some(format!("{}: {departure}", file.name()))
    };
    strict::departure(input, &judge_input(board))
        .or_else(|| answer_files.iter().find_map(in_answers))
}

fn check_batch(
    mut batch: Batch,
    answer_files: &[Input],
    in_files: &Result<Vec<u32>, String>,
    checks: Checks,
) -> Checked {
    let mut checked = Checked::default();
    let file = batch.input.name();
    if let Some(stray) = batch.pass_over_if_stray() {
        if batch.input.could_be_answers() {
            let message = "it answers no test: name it as its test is named, or remove it".into();
            checked.faulty.push(FaultyTest::new(file, Fault::Invalid { message }));
        } else {
            checked.passed_over.push(stray);
        }
        return checked;
    }
    checked.skipped.append(&file, &batch.records.skipped);
    let Batch { input, records, is_last, .. } = batch;
    let name = |id: Option<Id>| match id {
        Some(Id { own: None | Some(""), .. }) if is_last && records.places() == 1 => file.clone(),
        // A bare number could be taken for another board's id.
        Some(Id { own: Some(""), number }) => format!("{file}#({number})"),
        Some(id) => format!("{file}#{}", id.text()),
        None => file.clone(),
    };
    let invalid =
        |id: Option<Id>, message: String| FaultyTest::new(name(id), Fault::Invalid { message });
    let is_unread = |error: &ReadError| matches!(error.problem(), Problem::NotUnderstood(_));
    let is_bad = |entry: Entry| matches!(entry, Entry::Fault { error, .. } if !is_unread(error));
    let answers_fault = match in_files {
        _ if !is_last => None,
        Err(message) => Some(message.clone()),
        Ok(stated) if stated.is_empty() || stated.len() as u64 == records.places() => None,
        Ok(_) if records.entries().any(is_bad) => None,
        Ok(stated) => Some(format!(
            "{} has {} answer(s) for {} board(s): keep one for each",
            answer_files.first().map(Input::name).unwrap_or_default(),
            stated.len(),
            records.places()
        )),
    };
    let answers = Solver::new().solve_all(records.boards());
    let mut is_unanswered = false;
    for entry in records.entries() {
        let follows_unanswered = std::mem::take(&mut is_unanswered);
        let (id, index) = match entry {
            Entry::Board { id, index } => (id, index),
            Entry::Fault { error, .. } if is_unread(error) => {
                if let Some(test) = checked.faulty.last_mut().filter(|_| follows_unanswered) {
                    test.unread = Some(error.to_string());
                }
                continue;
            }
            Entry::Fault { id, error } => {
                checked.faulty.push(invalid(id, error.to_string()));
                continue;
            }
        };
        let board = &records.boards()[index];
        if checks.for_submissions || checks.strict || checks.strength {
            checked.tests.push(Test { name: name(Some(id)), board: *board });
        }
        let Ok(in_files) = in_files else {
            continue;
        };
        // The only test of a file is counted once, below.
        if answers_fault.is_some() && records.places() == 1 {
            continue;
        }
        let answer = answers[index];
        let stated = [records.stated(index), in_files.get(id.number as usize - 1).copied()];
        let is_held_to_format = checks.strict && id.number == 1;
        let departure =
            if is_held_to_format { departure(input, board, answer_files, stated[1]) } else { None };
        let wrong = stated.into_iter().flatten().find(|&stated| !answer.is(stated));
        let wrong = match stated {
            [Some(beside), Some(apart)] if beside != apart => Some(Fault::Invalid {
                message: format!(
                    "it states {beside}, but its answer file {apart}: keep one answer"
                ),
            }),
            _ => wrong.map(|stated| Fault::Wrong { stated, answer }),
        };
        checked.is_mendable |= wrong.is_some() || departure.is_some();
        let fault = match (departure, wrong) {
            (Some(message), Some(fault)) => {
                FaultyTest::new(file.clone(), fault).invalid_too(&message)
            }
            (Some(message), None) => Fault::Invalid { message },
            (None, Some(wrong)) => wrong,
            (None, None) if stated == [None; 2] && !checks.for_submissions => {
                is_unanswered = true;
                Fault::Missing { answer }
            }
            (None, None) => {
                checked.counts.right += 1;
                continue;
            }
        };
        checked.faulty.push(FaultyTest::new(name(Some(id)), fault));
    }
    if let Some(message) = answers_fault {
        checked.is_mendable = true;
        checked.faulty.push(invalid(None, message));
    }
    if checked.faulty.iter().any(|test| matches!(test.fault, Fault::Missing { .. })) {
        checked.can_write_answers = input.place_for_answers().is_some();
        checked.is_mendable |= !checked.can_write_answers;
    }
    checked
}
