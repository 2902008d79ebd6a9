//! Finds the habits that tie a program to its author's machine, so that its logic can be graded.
//!
//! The program first meets the judge's own conditions, on the judge's first sample. Only if it fails
//! is anything changed, and a change is kept only if the program is seen to depend on it.

use std::path::{Component, Path};

use crate::board::Board;
use crate::format::judge_input;
use crate::judge::{
    Ending, Habits, Judge, JudgeError, Literal, Outcome, Program, Runner, Variant, Verdict,
};

const SAMPLES: [&str; 2] = [
    "7 6 2 3 15 6 9 8 3 1 1 8 14 7 10 1 6 1 13 6 4 3 11 4 16 1 8 7 5 2 12 2",
    "16 7 1 4 4 3 12 8 14 7 7 6 3 4 10 2 5 2 15 2 8 3 6 4 11 8 2 4 13 5 9 4",
];

/// Names that are tried for one program.
const MOST_FILES: usize = 8;

fn sample(index: usize) -> Board {
    SAMPLES[index].parse().expect("the samples are legal")
}

/// A program, and how it does on the first sample.
struct Trial<'a> {
    judge: &'a Judge,
    program: Program,
    outcome: Outcome,
}

/// The program with the habits that it has, and a hint for each. A command is left as it is.
pub(super) fn humour(
    judge: &Judge,
    program: Program,
    hints: &mut Vec<String>,
) -> Result<Program, JudgeError> {
    if program.language().is_none() {
        return Ok(program);
    }
    let mut trial = Trial::new(judge, program)?;
    if trial.outcome.passed() {
        return Ok(trial.program);
    }
    let offered = match trial.with_local_files()? {
        None => trial.with_redirected_files()?,
        offered => offered,
    };
    if let Some((with_files, names)) = offered {
        hints.extend(names.iter().map(|name| {
            format!("It reads {name}, which the real judge does not provide: read standard input.")
        }));
        trial = with_files;
    }
    if let Some(counted) = trial.with_count()? {
        hints.push(
            "It reads a count of cases first, which the real judge does not send: read one board."
                .into(),
        );
        trial = counted;
    }
    let mut program = trial.program;
    if Outcome::without_label(&trial.outcome.got).is_some() {
        hints.push(
            "It prints a label such as `#1`, which the real judge refuses: print the answer alone."
                .into(),
        );
        program.habits.labelled = true;
    }
    Ok(program)
}

impl<'a> Trial<'a> {
    fn new(judge: &'a Judge, program: Program) -> Result<Self, JudgeError> {
        let outcome = Runner::new(judge, &program).run(sample(0))?;
        Ok(Self { judge, program, outcome })
    }

    fn offering(&self, files: Vec<String>) -> Result<Self, JudgeError> {
        Self::new(self.judge, self.program.with_habits(Habits { files, ..Habits::default() }))
    }

    fn behaves_like(&self, other: &Self) -> bool {
        // Which limit a runaway meets first is a matter of chance.
        let runs_away = |trial: &Self| {
            matches!(trial.outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        };
        self.outcome.message == other.outcome.message || (runs_away(self) && runs_away(other))
    }

    fn is_right(&self) -> bool {
        let Outcome { got, expected, .. } = &self.outcome;
        self.outcome.ended_normally()
            && Outcome::without_label(got).unwrap_or(got) == expected.to_string()
    }

    /// Offers the board under the names that its errors give, or else those in its source.
    fn with_local_files(&self) -> Result<Option<(Self, Vec<String>)>, JudgeError> {
        let (mut names, mut latest) = (Vec::new(), None::<Self>);
        while let Some(name) = &latest.as_ref().unwrap_or(self).outcome.missing_file
            && is_local(name)
            && can_join(&names, name)
        {
            names.push(name.clone());
            latest = Some(self.offering(names.clone())?);
        }
        if let Some(trial) = latest.filter(|trial| trial.outcome.missing_file.is_none()) {
            return Ok(Some((trial, names)));
        }
        // Most programs open one file, and others beside it could only confuse them.
        let candidates = candidates(&self.program);
        let mut offered = self.with_needed(candidates.get(..1).unwrap_or_default())?;
        if offered.is_none() && candidates.len() > 1 {
            offered = self.with_needed(&candidates)?;
        }
        Ok(offered.map(|trial| {
            let names = trial.program.habits.files.clone();
            (trial, names)
        }))
    }

    /// With those of these files that make a difference, if any does.
    fn with_needed(&self, names: &[String]) -> Result<Option<Self>, JudgeError> {
        if names.is_empty() {
            return Ok(None);
        }
        let mut best = self.offering(names.into())?;
        // One that never says the same thing twice would seem to depend on anything.
        if best.behaves_like(self) || !best.behaves_like(&self.offering(names.into())?) {
            return Ok(None);
        }
        for name in names {
            let others: Vec<String> =
                best.program.habits.files.iter().filter(|other| *other != name).cloned().collect();
            if !others.is_empty() {
                let without = self.offering(others)?;
                if without.behaves_like(&best) {
                    best = without;
                }
            }
        }
        Ok(Some(best))
    }

    /// Rewrites each path that leads out of its folder, in our copy, and offers the board there.
    fn with_redirected_files(&self) -> Result<Option<(Self, Vec<String>)>, JudgeError> {
        let mut paths = self.program.literals();
        paths.retain(|literal| leads_away(literal.text));
        let Some(mut text) = self.program.text().filter(|_| !paths.is_empty()).map(String::from)
        else {
            return Ok(None);
        };
        paths
            .iter()
            .rev()
            .for_each(|path| text.replace_range(path.range.clone(), &redirected(path.text)));
        let variant = Variant { text: Some(text), ..Variant::default() };
        let Ok(program) = self.judge.build_variant(&self.program, &variant)? else {
            return Ok(None);
        };
        let Some((trial, names)) = Self::new(self.judge, program)?.with_local_files()? else {
            return Ok(None);
        };
        // A program that only wants the file to exist is after something other than its board.
        let runner = Runner::new(self.judge, &trial.program);
        let (full, empty) = (runner.observe(sample(0), None)?, runner.feed("", None)?);
        if (full.ending, full.output) == (empty.ending, empty.output) {
            return Ok(None);
        }
        let as_written = |name: String| {
            let restore = |name: String, path: &Literal| {
                name.replacen(&redirected(path.text), &path.text.replace(r"\\", r"\"), 1)
            };
            paths.iter().fold(name, restore)
        };
        let names = names.into_iter().map(as_written).collect();
        Ok(Some((trial, names)))
    }

    /// With a count before the board, if it then answers once for each board or is simply right.
    fn with_count(&self) -> Result<Option<Self>, JudgeError> {
        if self.is_right() {
            return Ok(None);
        }
        let habits = Habits { counted: true, ..self.program.habits.clone() };
        let counted = Self::new(self.judge, self.program.with_habits(habits))?;
        if !counted.outcome.ended_normally() || counted.behaves_like(self) {
            return Ok(None);
        }
        let answers_twice_or_rightly = {
            let runner = Runner::new(self.judge, &counted.program);
            let twice = runner.feed(&format!("2\n{}", judge_input(&sample(0)).repeat(2)), None)?;
            let words = |output: &[u8]| String::from_utf8_lossy(output).split_whitespace().count();
            let once = words(&runner.observe(sample(0), None)?.output);
            (twice.ending == Ending::Exited(0) && once > 0 && words(&twice.output) == 2 * once)
                || (counted.is_right() && {
                    let second = runner.run(sample(1))?;
                    second.reply().is_some_and(|reply| second.expected.is(reply.answer))
                })
        };
        Ok(answers_twice_or_rightly.then_some(counted))
    }
}

/// Whether a name stays inside the folder that it is relative to, and can be a file's.
fn is_local(name: &str) -> bool {
    let stays = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
    let path = Path::new(name);
    path.components().all(stays)
        && path.file_name().is_some_and(|last| name.ends_with(&*last.to_string_lossy()))
        && name.len() < 250
        && !name.contains(['\0', '\\'])
}

/// One name cannot be both a file and a folder.
fn can_join(names: &[String], name: &str) -> bool {
    let whole = |name: &str| Path::new(".").join(name);
    let clashes = |other: &String| {
        whole(other).starts_with(whole(name)) || whole(name).starts_with(whole(other))
    };
    names.len() < MOST_FILES && !names.iter().any(clashes)
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_alphabetic())
    })
}

/// The literals that may name the file that it reads, the likeliest first.
fn candidates(program: &Program) -> Vec<String> {
    let is_opened = |literal: &Literal| {
        let line = literal.line.to_lowercase();
        ["open", "file", "fstream", "path", "fs::"].iter().any(|word| line.contains(word))
    };
    let mut literals = program.literals();
    let opens_any = literals.iter().any(is_opened);
    literals.retain(|literal| {
        let is_name = literal.text.len() > 1 && !literal.text.contains(['%', '{']);
        is_name && !is_device(literal.text) && (has_extension(literal.text) || is_opened(literal))
    });
    literals.sort_by_key(|literal| (!has_extension(literal.text), !is_opened(literal)));
    // A leading slash may only join the name to the source's folder.
    let found = literals.iter().map(|literal| literal.text.trim_start_matches('/'));
    let mut names = Vec::new();
    for name in found.chain(opens_any.then_some("input.txt")) {
        if is_local(name) && can_join(&names, name) {
            names.push(name.to_owned());
        }
    }
    names
}

fn is_device(text: &str) -> bool {
    text.starts_with("/dev/") || text.starts_with("/proc/")
}

/// Whether a literal is an absolute path, climbs out of its folder, or is written for Windows.
fn leads_away(text: &str) -> bool {
    let is_absolute =
        text.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let has_drive = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && [":/", ":\\"].iter().any(|root| text[1..].starts_with(root));
    let climbs = text.split(['/', '\\']).any(|part| part == "..");
    (is_absolute && !is_device(text))
        || has_drive
        || climbs
        || (text.contains('\\') && has_extension(text))
}

/// A path inside the scratch folder. It ends as the original does, so more can be joined to it.
fn redirected(path: &str) -> String {
    format!("_{}", path.replace(['\\', ':'], "_").replace("..", "__"))
}
