//! From a submission to a program that can be run, or to its compile error.

use std::sync::Arc;
use std::time::Duration;

use super::build::{Build, BuildFailure, Variant};
use super::crash::shortened;
use super::languages::Notebook;
use super::pool::Pool;
use super::source::Source;
use super::{Ending, Judge, JudgeError, Language, Limits, MEGABYTE, Program, SAMPLES, Submission};

/// Lines of a compiler's message that are kept. Its first complaint is the one that matters.
const MOST_LINES: usize = 20;

pub(crate) struct Built {
    /// The program, or the compiler's message.
    pub program: Result<Program, String>,
    pub hints: Vec<String>,
}

impl Judge {
    pub fn build(&self, submission: &Submission) -> Result<Built, JudgeError> {
        let built = self.build_as(submission, &Variant::default())?;
        if let (Err(_), Some(language)) = (&built.program, submission.language()) {
            self.control(language)?;
        }
        Ok(built)
    }

    /// Builds a variant of a submission without waiting for the ordinary build.
    pub fn build_as(
        &self,
        submission: &Submission,
        variant: &Variant,
    ) -> Result<Built, JudgeError> {
        let (file, language) = match submission {
            Submission::Source { file, language } => (file, language),
            Submission::Command { words, .. } => {
                return Ok(Built { program: Ok(Program::command(words)), hints: Vec::new() });
            }
        };
        let source = Source::read(file)?;
        if Notebook::is_at(&file.path) {
            let unreadable = |cause: String| JudgeError::Source { path: file.path.clone(), cause };
            let notebook = Notebook::parse(&source.text).map_err(unreadable)?;
            return self.make_notebook(language, &source, &notebook, variant);
        }
        let mut built = self.make(language, &source, variant)?;
        if built.program.is_err()
            && let Some((other, hint)) = language.mistaken_for(&source.text)
        {
            built = self.make(&other, &source, variant)?;
            built.hints.push(hint.into());
        }
        if source.is_recoded {
            let hint = "The source is not UTF-8 (CP949?): save it as UTF-8.";
            built.hints.push(hint.into());
        }
        Ok(built)
    }

    /// All of its code or, if that crashes and its last attempt does not, that attempt.
    fn make_notebook(
        &self,
        language: &Language,
        source: &Source,
        notebook: &Notebook,
        variant: &Variant,
    ) -> Result<Built, JudgeError> {
        let make = |text: String| self.make(language, &Source { text, ..source.clone() }, variant);
        let runs = |built: &Built| -> Result<bool, JudgeError> {
            let Ok(program) = &built.program else { return Ok(false) };
            let pool = Pool::cold(&self.workspace, program, self.limits(Some(language)));
            Ok(pool.run(&program.request(SAMPLES[0].0, None))?.ending == Ending::Exited(0))
        };
        let whole = make(notebook.whole())?;
        if let Some((text, cell)) = notebook.last_attempt()
            && !runs(&whole)?
        {
            let mut attempt = make(text)?;
            if runs(&attempt)? {
                attempt.hints.push(format!(
                    "The notebook fails when run from the top, so it was graded from code cell \
                     {cell}, the last that reads input."
                ));
                return Ok(attempt);
            }
        }
        Ok(whole)
    }

    /// Builds a program again, with the same local input and output, or gives the compiler's
    /// message. A command has no source, and so no variants.
    pub fn build_variant(
        &self,
        program: &Program,
        variant: &Variant,
    ) -> Result<Result<Program, String>, JudgeError> {
        let Some(build) = program.build() else {
            return Ok(Err("a command has no source".into()));
        };
        let built = self.make(&build.language, &build.source, variant)?;
        Ok(built.program.map(|rebuilt| rebuilt.with_local_io(program.local_io.clone())))
    }

    fn make(
        &self,
        language: &Language,
        source: &Source,
        variant: &Variant,
    ) -> Result<Built, JudgeError> {
        let text = variant.text.as_ref().unwrap_or(&source.text);
        let mut build = Build {
            language: language.clone(),
            source: Source { text: text.clone(), ..source.clone() },
            file: language.file_name(text),
            folder: self.workspace.new_folder()?,
            workspace: Arc::clone(&self.workspace),
            toolchain: language.toolchain()?,
            variant: variant.clone(),
            stack_bytes: self.limits(Some(language)).stack_mb * MEGABYTE,
            entry: String::new(),
            hints: Vec::new(),
            formalities: Vec::new(),
        };
        for (name, text) in build.files() {
            build.write(&name, &text)?;
        }
        let mut made = (language.recipe().build)(&mut build);
        if let Err(BuildFailure::WrapperFailed(_)) = made
            && let Some(wrapped) = build.toolchain.wrapped.clone()
        {
            build.toolchain.tool = wrapped;
            made = (language.recipe().build)(&mut build);
        }
        let mut hints = std::mem::take(&mut build.hints);
        let program = match made {
            Ok(()) => Ok(Program::built(build)),
            Err(BuildFailure::Judge(error)) => return Err(error),
            Err(BuildFailure::Refused(said) | BuildFailure::WrapperFailed(said)) => {
                let is_doubtful = (language.recipe().may_compile_elsewhere)(text, &said);
                hints.extend(build.toolchain.caveat.clone().filter(|_| is_doubtful));
                let said = build.in_authors_terms(&build.folder.hide_in(&said));
                let lines = said.trim_end().lines().take(MOST_LINES).map(shortened);
                Err(lines.collect::<Vec<String>>().join("\n"))
            }
        };
        Ok(Built { program, hints })
    }

    /// Before a failure is held against its author, a program that does nothing must succeed under
    /// the same conditions. That finds every kind of broken toolchain without knowing its words.
    pub(super) fn control(&self, language: &Language) -> Result<(), JudgeError> {
        let remedy = if cfg!(windows) {
            "check its toolchain, and whether an antivirus program stops it"
        } else if self.settings.confined {
            "check its toolchain and `ulimit -a`; if it works with --no-sandbox, the toolchain \
             needs files that confinement hides"
        } else {
            "check its toolchain and `ulimit -a`"
        };
        let run = || {
            let Some(said) = self.empty_program_failure(language)? else { return Ok(()) };
            let cause = said.lines().take(3).map(str::trim).collect::<Vec<&str>>().join("; ");
            Err(JudgeError::BrokenToolchain { language: language.name().into(), cause, remedy })
        };
        language.control.get_or_init(run).clone()
    }

    fn empty_program_failure(&self, language: &Language) -> Result<Option<String>, JudgeError> {
        let Some(text) = language.recipe().empty_program else { return Ok(None) };
        let name = language.file_name(text);
        let source = Source { name, text: text.into(), ..Source::default() };
        let program = match self.make(language, &source, &Variant::default())?.program {
            Ok(program) => program,
            Err(said) => return Ok(Some(said)),
        };
        // The user's limits may be too tight for any program, and that is a verdict.
        let limits = Limits {
            cpu: Duration::from_secs(5),
            memory_mb: 1024,
            stack_mb: 512,
            ..self.limits(None)
        };
        let run = Pool::cold(&self.workspace, &program, limits).run(&program.request("", None))?;
        if run.ending == Ending::Exited(0) {
            return Ok(None);
        }
        Ok(Some(format!("{}\n{}{}", run.ending, run.errors, run.output)))
    }
}
