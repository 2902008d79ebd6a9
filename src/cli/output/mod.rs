//! The one place that opens outputs. Three rules hold for all of them: a file is what its name says
//! (`format`), it never replaces the user's own work (`protect`), and it appears whole (`draft`).

mod draft;
mod format;
mod protect;
mod test_files;

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use super::interrupt;
use crate::files::is_gzip;
use draft::Draft;
pub(super) use format::{extension, format_for};
pub(super) use protect::{Contents, Force, files_of_program, refuse_input};
pub(super) use test_files::{MOST_TESTS, NewFiles, write_numbered};

enum Sink {
    Stdout,
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

pub(super) struct Output {
    sink: Sink,
    name: String,
    draft: Option<Draft>,
    /// Written before the first row, so that a run with none prints nothing.
    pub header: String,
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
        Self { sink, name, draft, header: String::new() }
    }

    /// Opens `path`, unless it is one of the `inputs` or otherwise the user's own work.
    pub fn open(
        path: Option<&Path>,
        contents: Contents,
        inputs: &[PathBuf],
        force: Force,
    ) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::stdout());
        };
        refuse_input(path, inputs)?;
        if protect::is_stream(path, Handle::stdout()) {
            return Ok(Self::stdout());
        }
        if let Some(reason) = protect::own_work(path, contents) {
            force.permit(path, reason, "replace it")?;
        }
        let name = path.display().to_string();
        let (file, draft) = draft::create(path).with_context(|| format!("{name}: cannot write"))?;
        let sink = if is_gzip(path) {
            Sink::Gzip(GzEncoder::new(file, Compression::fast()).into())
        } else {
            Sink::File(file)
        };
        Ok(Self::new(sink, name, draft))
    }

    pub fn for_report(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        Self::open(path, Contents::Report, inputs, Force::NotOffered)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.sink, Sink::Stdout) && io::stdout().is_terminal()
    }

    pub fn write(&mut self, bytes: &[u8]) -> anyhow::Result<Reader> {
        if !bytes.is_empty() && !self.header.is_empty() {
            let header = std::mem::take(&mut self.header);
            self.write(header.as_bytes())?;
        }
        let written = match &mut self.sink {
            Sink::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::File(file) => file.write_all(bytes),
            Sink::Gzip(encoder) => encoder.write_all(bytes),
        };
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
        interrupt::commit(|| draft.publish()).with_context(cannot_write)
    }

    /// Writes a whole text and finishes. Its colours are kept only where they are wanted.
    pub fn finish_with(mut self, text: &str) -> anyhow::Result<()> {
        let is_coloured = matches!(self.sink, Sink::Stdout)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        if is_coloured || !text.contains('\x1b') {
            self.write(text.as_bytes())?;
        } else {
            self.write(anstream::adapter::strip_str(text).to_string().as_bytes())?;
        }
        self.finish()
    }
}
