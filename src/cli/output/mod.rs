//! The one place that opens outputs. Three rules hold for all of them: a file is what its name says
//! (`format`), it replaces only the command's own output (`form`), and it appears whole (`draft`).

mod claim;
mod draft;
mod form;
mod format;
mod inputs;
mod test_files;
mod test_set;

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use super::interrupt;
use crate::files::{Input, is_gzip, tests_answered_by};
use crate::read::{Boards, ReadOptions};
use crate::report;
use crate::solver::solve;
use draft::Draft;
pub(super) use form::OutputForm;
pub(super) use format::{extension, format_for};
pub(super) use inputs::refuse_input;
use inputs::{is_input, is_stream};
pub(super) use test_files::NewFiles;
pub(super) use test_set::{DirFlags, MOST_TESTS, Numbering, TestSet};

/// So much of an old file is checked before the run, so that a wrong name costs no time.
const GLANCE_BYTES: u64 = 64 << 10;

const OTHER_FORM: &str = "is not what this command writes";

#[derive(Args, Clone, Copy)]
pub(super) struct Force {
    /// Replace a file that is not this command's own earlier output
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Fails unless the flag was given. `action` is what the flag would do.
    fn permit(self, path: &Path, reason: &str, action: &str) -> anyhow::Result<()> {
        let path = path.display();
        ensure!(self.force, "{path} {reason}: write elsewhere, or add --force to {action}");
        Ok(())
    }
}

enum Sink {
    Stdout,
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

pub(super) struct Output {
    sink: Sink,
    name: String,
    gathered: Vec<u8>,
    draft: Option<Draft>,
    /// What the old file must look like, unless `--force` was given.
    form: Option<OutputForm>,
    /// The test whose answers the old file states, unless that test is plainly the input.
    answered_test: Option<PathBuf>,
}

/// Whether anyone still reads the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Present,
    Gone,
}

impl Output {
    pub fn stdout() -> Self {
        Self::new(Sink::Stdout, "standard output".into(), None)
    }

    fn new(sink: Sink, name: String, draft: Option<Draft>) -> Self {
        Self { sink, name, gathered: Vec::new(), draft, form: None, answered_test: None }
    }

    /// Opens `path` for output of this `form`, unless it is one of the `inputs` or holds anything else.
    pub fn create(
        path: Option<&Path>,
        form: OutputForm,
        inputs: &[PathBuf],
        force: Force,
    ) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::stdout());
        };
        refuse_input(path, inputs)?;
        if is_stream(path, Handle::stdout()) {
            return Ok(Self::stdout());
        }
        let mut answered_test = None;
        if !force.force && path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
            if !form.fits(path, GLANCE_BYTES) {
                force.permit(path, OTHER_FORM, "replace it")?;
            }
            if matches!(form, OutputForm::Answers | OutputForm::KeptRecords) {
                let tests = tests_answered_by(&path.canonicalize().unwrap_or_else(|_| path.into()));
                let is_only_input =
                    |test: &PathBuf| matches!(inputs, [only] if is_input(test, only));
                answered_test = tests.first().filter(|_| !tests.iter().any(is_only_input)).cloned();
            }
        }
        let name = path.display().to_string();
        let (file, draft) = draft::create(path).with_context(|| format!("{name}: cannot write"))?;
        let sink = if is_gzip(path) {
            Sink::Gzip(GzEncoder::new(file, Compression::fast()).into())
        } else {
            Sink::File(file)
        };
        let form = (!force.force).then_some(form);
        Ok(Self { form, answered_test, ..Self::new(sink, name, draft) })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.sink, Sink::Stdout) && io::stdout().is_terminal()
    }

    /// Lets a short text wait for the next [`Self::write`] or for more, since a file takes one long
    /// write three times as fast as several short ones.
    pub fn gather(&mut self, bytes: &[u8]) -> anyhow::Result<Reader> {
        const LONG_WRITE_BYTES: usize = 128 << 10;
        if bytes.len() >= LONG_WRITE_BYTES / 2 {
            return self.write(bytes);
        }
        self.gathered.extend_from_slice(bytes);
        if self.gathered.len() < LONG_WRITE_BYTES { Ok(Reader::Present) } else { self.write(&[]) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> anyhow::Result<Reader> {
        let mut write_all = |bytes: &[u8]| match &mut self.sink {
            Sink::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::File(file) => file.write_all(bytes),
            Sink::Gzip(encoder) => encoder.write_all(bytes),
        };
        let written = write_all(&self.gathered).and_then(|()| write_all(bytes));
        self.gathered.clear();
        match written {
            Ok(()) => Ok(Reader::Present),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Reader::Gone),
            Err(error) => Err(error).with_context(|| format!("{}: cannot write", self.name)),
        }
    }

    /// Puts the file in its place. Dropping the output instead leaves the old one as it was.
    pub fn finish(self) -> anyhow::Result<()> {
        let cannot_write = || format!("{}: cannot write", self.name);
        match self.sink {
            Sink::Gzip(encoder) => drop(encoder.finish().with_context(cannot_write)?),
            sink => drop(sink),
        }
        let Some(draft) = self.draft else { return Ok(()) };
        // Comparing is several times quicker than checking the form, and spares a second run that.
        if let Some(form) = self.form
            && draft.would_lose_bytes()
        {
            let refuse = |reason: &str| {
                Force { force: false }.permit(self.name.as_ref(), reason, "replace it")
            };
            if !form.fits(&draft.target, u64::MAX) {
                refuse(OTHER_FORM)?;
            }
            // Only now can we tell: a pipe may have held that test.
            if let Some(test) = &self.answered_test
                && fs::read(draft.path()).ok() != answers_of(test)
            {
                refuse(&format!("is the answer of {}", test.display()))?;
            }
        }
        interrupt::commit(|| draft.publish()).with_context(cannot_write)
    }

    /// As [`Self::finish_with`], for prose. A file gets a last line that protects notes added to it.
    pub fn finish_with_prose(self, text: &str) -> anyhow::Result<()> {
        if self.draft.is_none() {
            return self.finish_with(text);
        }
        self.finish_with(&form::sealed(&report::plain(text)))
    }

    /// Writes a whole text and finishes. Its colours are kept only where they are wanted.
    pub fn finish_with(mut self, text: &str) -> anyhow::Result<()> {
        let is_coloured = matches!(self.sink, Sink::Stdout)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        if is_coloured || !text.contains('\x1b') {
            self.write(text.as_bytes())?;
        } else {
            self.write(report::plain(text).as_bytes())?;
        }
        self.finish()
    }
}

/// What `solve` prints for a test.
fn answers_of(test: &Path) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for record in Boards::new(Input::named(test).open().ok()?, ReadOptions::default()) {
        writeln!(text, "{}", solve(&record.ok()?.board)).ok()?;
    }
    Some(text)
}
