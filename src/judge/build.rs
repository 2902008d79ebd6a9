//! From a submission to a program that can be run, or to its compile error.

use std::time::Duration;

use super::crash::shortened;
use super::languages::{Companion, Notebook};
use super::protocol::Ending;
use super::source::Source;
use super::workshop::{BuildFailure, Workshop, without_folder};
use super::{Judge, JudgeError, Language, Limits, Program, Runner, Submission};
use crate::generate::suite;

/// Lines of a compiler's message that are kept. Its first complaint is the one that matters.
const MOST_LINES: usize = 20;

pub(crate) struct Built {
    /// The program, or the compiler's message.
    pub program: Result<Program, String>,
    pub hints: Vec<String>,
}

/// How a program is to differ when it is built again in order to be looked into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    /// Instead of [`Program::text`]. It should keep each line's number.
    pub text: Option<String>,
    /// The name and the text of each file to put beside the source.
    pub files: Vec<(String, String)>,
    /// Given to the compiler after its own. Name a file of `files` here to have it compiled.
    pub compiler_arguments: Vec<String>,
    /// A script among `files` that an interpreter runs instead, with the source as its argument.
    pub driver: Option<String>,
    /// Stop at the first bad access or undefined behaviour, and say where it was.
    pub sanitized: bool,
    /// The author's other files, to compile with it. The judge fills this in.
    pub companions: Vec<Companion>,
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
        let (file, language, companions) = match submission {
            Submission::Source { file, language, companions } => (file, *language, companions),
            Submission::Command { words, .. } => {
                return Ok(Built { program: Ok(Program::command(words)), hints: Vec::new() });
            }
        };
        let Source { name, text, garbled } = Source::read(file)?;
        if Notebook::is_at(&file.path) {
            let unreadable = |cause: String| JudgeError::Source { path: file.path.clone(), cause };
            let notebook = Notebook::parse(&text).map_err(unreadable)?;
            return self.make_notebook(language, &name, &notebook, variant);
        }
        let mut built = self.make(language, &name, &text, None, variant)?;
        if let Some((other, hint)) =
            language.recipe().mistaken_for(&text).filter(|_| built.program.is_err())
        {
            built = self.make(other, &name, &text, None, variant)?;
            built.hints.push(hint.into());
        }
        // Only the compiler knows for sure that a name means a neighbour's type.
        if built.program.is_err() && !companions.is_empty() {
            let together = Variant { companions: companions.clone(), ..variant.clone() };
            built = self.make(language, &name, &text, None, &together)?;
            let files: Vec<&str> = companions.iter().map(|other| other.file.as_str()).collect();
            built.hints.push(format!(
                "It was compiled with {}, but the real judge takes one file: join them.",
                files.join(", ")
            ));
        }
        if garbled {
            built.hints.push(
                "The source is not UTF-8 (CP949?), so its non-ASCII text was replaced: save it as UTF-8.".into(),
            );
        }
        Ok(built)
    }

    /// All of its code or, if that crashes and its last attempt does not, that attempt.
    fn make_notebook(
        &self,
        language: Language,
        name: &str,
        notebook: &Notebook,
        variant: &Variant,
    ) -> Result<Built, JudgeError> {
        let runs = |built: &Built| match &built.program {
            Ok(program) => {
                Runner::new(self, program).run(suite()[0]).map(|run| run.ended_normally())
            }
            Err(_) => Ok(false),
        };
        let whole = self.make(language, name, &notebook.whole(), None, variant)?;
        if let Some((text, cell)) = notebook.last_attempt()
            && !runs(&whole)?
        {
            let mut attempt = self.make(language, name, &text, None, variant)?;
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

    /// Builds a program again, with its habits, or gives the compiler's message. A command has no
    /// source, and so no variants.
    pub fn build_variant(
        &self,
        program: &Program,
        variant: &Variant,
    ) -> Result<Result<Program, String>, JudgeError> {
        let Some(Workshop { language, authors_file, text, dialect, variant: first, .. }) =
            program.workshop()
        else {
            return Ok(Err("a command has no source".into()));
        };
        let variant = Variant { companions: first.companions.clone(), ..variant.clone() };
        let built = self.make(*language, authors_file, text, *dialect, &variant)?;
        Ok(built.program.map(|rebuilt| rebuilt.with_habits(program.habits.clone())))
    }

    fn make(
        &self,
        language: Language,
        authors_file: &str,
        text: &str,
        dialect: Option<&'static str>,
        variant: &Variant,
    ) -> Result<Built, JudgeError> {
        let text = variant.text.as_deref().unwrap_or(text);
        let mut workshop = Workshop {
            language,
            toolchain: self.toolchain(language)?,
            folder: self.new_folder()?,
            text: text.to_owned(),
            file: language.recipe().file_name(text),
            authors_file: authors_file.to_owned(),
            variant: variant.clone(),
            dialect,
            entry: String::new(),
            hints: Vec::new(),
        };
        workshop.write(&workshop.file, text)?;
        variant.files.iter().try_for_each(|(name, text)| workshop.write(name, text))?;
        for Companion { file, text, .. } in &variant.companions {
            workshop.write(file, text)?;
            workshop.variant.compiler_arguments.push(file.clone());
        }
        let mut made = language.recipe().build(&mut workshop, self);
        if let Err(BuildFailure::WrapperFailed(_)) = made
            && let Some(wrapped) = workshop.toolchain.wrapped.clone()
        {
            workshop.toolchain.tool = wrapped;
            made = language.recipe().build(&mut workshop, self);
        }
        let hints = std::mem::take(&mut workshop.hints);
        let program = match made {
            Ok(()) => Ok(Program::built(workshop)),
            Err(BuildFailure::Judge(error)) => return Err(error),
            Err(BuildFailure::Refused(said) | BuildFailure::WrapperFailed(said)) => {
                let said =
                    workshop.in_authors_terms(&without_folder(&said, workshop.folder.path()));
                let lines = said.trim_end().lines().take(MOST_LINES).map(shortened);
                Err(lines.collect::<Vec<String>>().join("\n"))
            }
        };
        Ok(Built { program, hints })
    }

    /// Before a failure is held against its author, a program that does nothing must succeed under
    /// the same conditions. That finds every kind of broken toolchain without knowing its words.
    pub(super) fn control(&self, language: Language) -> Result<(), JudgeError> {
        let remedy = if self.settings.confined {
            "check its toolchain and `ulimit -a`; if it works with --no-sandbox, the toolchain \
             needs files that confinement hides"
        } else {
            "check its toolchain and `ulimit -a`"
        };
        let check = || match self.empty_program_failure(language)? {
            None => Ok(()),
            Some(said) => {
                let cause = said.lines().take(3).map(str::trim).collect::<Vec<&str>>().join("; ");
                Err(JudgeError::BrokenToolchain { language: language.name().into(), cause, remedy })
            }
        };
        self.controls.of(language).get_or_init(check).clone()
    }

    fn empty_program_failure(&self, language: Language) -> Result<Option<String>, JudgeError> {
        let Some(text) = language.recipe().empty_program() else {
            return Ok(None);
        };
        let built = self.make(
            language,
            &language.recipe().file_name(text),
            text,
            None,
            &Variant::default(),
        )?;
        let program = match built.program {
            Ok(program) => program,
            Err(said) => return Ok(Some(said)),
        };
        // The user's limits may be too tight for any program, and that is a verdict.
        let limits = Limits { cpu: Duration::from_secs(5), memory_mb: 1024, stack_mb: 512 };
        let run = Runner::with_limits(self, &program, limits).feed("", None)?;
        let said = String::from_utf8_lossy(&[run.errors, run.output].concat()).into_owned();
        Ok((run.ending != Ending::Exited(0)).then(|| format!("{}\n{said}", run.ending)))
    }
}
