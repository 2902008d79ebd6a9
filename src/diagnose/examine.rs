//! What every use does with a submission, before and after its own tests.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::local_io::adapt_to_local_io;
use super::output::sandbox_hint;
use super::{RunsToRepeat, one_file, sanitizers};
use crate::judge::{Built, Judge, JudgeError, Outcome, Runner, Submission, Verdict};

pub(crate) struct Examined<R> {
    /// What the tests gave, or the compiler's message.
    pub tested: Result<R, String>,
    pub hints: Vec<String>,
}

/// Builds a submission, adapts to its local input and output, hands it to `test`, and looks again
/// at the runs that `test` suspects. Runs on the current pool, and deletes every build.
pub(crate) fn examine<R: Send>(
    judge: &Judge,
    submission: &Submission,
    test: impl FnOnce(&Runner) -> Result<(R, RunsToRepeat), JudgeError> + Send,
) -> Result<Examined<R>, JudgeError> {
    let is_hopeless = AtomicBool::new(false);
    let ordinary = || {
        let built = judge.build(submission);
        is_hopeless.store(!built.as_ref().is_ok_and(|built| built.program.is_ok()), Relaxed);
        let Built { program, mut hints } = built?;
        let tested = match program {
            Err(message) => {
                hints.extend(one_file::undefined_name_hint(&message));
                Err(message)
            }
            Ok(program) => {
                hints.extend(one_file::import_hint(&program));
                let program = adapt_to_local_io(judge, program, &mut hints)?;
                Ok((test(&Runner::new(judge, &program))?, program))
            }
        };
        Ok::<_, JudgeError>((tested, hints))
    };
    // A compiler leaves all cores but one idle, so with one submission this costs little time.
    let sanitized =
        || if is_hopeless.load(Relaxed) { None } else { sanitizers::build(judge, submission) };
    let (ordinary, sanitized) = rayon::join(ordinary, sanitized);
    let (tested, mut hints) = ordinary?;
    let tested = tested.map(|((result, to_repeat), program)| {
        let runner = Runner::new(judge, &program);
        hints.splice(..0, sanitized.and_then(|built| to_repeat.sanitizer_hint(&runner, &built)));
        hints.extend(to_repeat.0.iter().find_map(|run| sandbox_hint(&program, run)));
        hints.extend(to_repeat.0.first().and_then(|first| first_run_hint(&runner, first)));
        result
    });
    Ok(Examined { tested, hints })
}

/// About its first failure or, with none, a run that it passed.
fn first_run_hint(runner: &Runner, first: &Outcome) -> Option<String> {
    const REPEATS: usize = 4;
    let is_notebook = runner.program.authors_file().is_some_and(|name| name.ends_with(".ipynb"));
    if first.passed() && first.is_indented {
        let hint = "It prints white space before the answer, which the real judge has refused as a \
                    presentation error.";
        return Some(hint.into());
    }
    if first.verdict != Verdict::WrongAnswer {
        return None;
    }
    if is_notebook && first.got.is_empty() {
        return Some(
            "Only Jupyter shows the value of a cell's last line: `print` the answer.".into(),
        );
    }
    // A reader who tries the board and gets something else should know why.
    let mut repeats = (0..REPEATS).filter_map(|_| runner.run(first.board).ok());
    let other = repeats.find(|again| again.ended_normally() && again.got != first.got)?;
    Some(format!(
        "On one board it printed {:?} and then {:?}. Look for the order of a set, a variable with \
         no first value, or a random number.",
        first.got, other.got
    ))
}
