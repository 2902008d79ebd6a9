//! What every use does with a submission, before and after its own tests.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Suspects, habits, sanitizers};
use crate::judge::{Built, Judge, JudgeError, Runner, Submission};

pub(crate) struct Examined<R> {
    /// What the tests gave, or the compiler's message.
    pub tested: Result<R, String>,
    pub hints: Vec<String>,
}

/// Builds a submission, humours its local habits, hands it to `test`, and tries the boards that
/// `test` suspects under the sanitizers. Runs on the current pool, and deletes every build.
pub(crate) fn examine<R: Send>(
    judge: &Judge,
    submission: &Submission,
    test: impl FnOnce(&Runner) -> Result<(R, Suspects), JudgeError> + Send,
) -> Result<Examined<R>, JudgeError> {
    let is_hopeless = AtomicBool::new(false);
    let ordinary = || {
        let built = judge.build(submission);
        is_hopeless.store(!built.as_ref().is_ok_and(|built| built.program.is_ok()), Relaxed);
        let Built { program, mut hints } = built?;
        let tested = match program {
            Err(message) => Err(message),
            Ok(program) => {
                let program = habits::humour(judge, program, &mut hints)?;
                Ok((test(&Runner::new(judge, &program))?, program))
            }
        };
        Ok::<_, JudgeError>((tested, hints))
    };
    // A compiler leaves all cores but one idle, so with one submission this costs little time.
    let sanitized = || (!is_hopeless.load(Relaxed)).then(|| sanitizers::build(judge, submission));
    let (ordinary, sanitized) = rayon::join(ordinary, sanitized);
    let (tested, mut hints) = ordinary?;
    let tested = tested.map(|((result, suspects), program)| {
        let hint = sanitized.flatten().and_then(|built| suspects.hint(judge, &program, &built));
        hints.splice(..0, hint);
        result
    });
    Ok(Examined { tested, hints })
}
