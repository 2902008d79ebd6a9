//! The one place that opens outputs. A file is replaced only by a finished run.

mod draft;
mod protect;
mod test_files;

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use super::interrupt;
use crate::files::{Input, is_gzip};
use draft::Draft;
pub(super) use protect::{Contents, Force, refuse_input};
pub(super) use test_files::{MOST_TESTS, NewFiles, add_tests, save_test, write_numbered};

/// Extensions that promise something other than plain text.
const FORMATS: &str = "csv tsv json jsonl ndjson html htm xml junit md yaml yml toml xls xlsx ods \
    parquet feather pkl npy sqlite db pdf doc docx hwp png jpg svg zip xz bz2 zst 7z tar tgz";

enum Sink {
    Standard,
    File(File),
    Gzip(Box<GzEncoder<File>>),
}

pub(super) struct Output {
    sink: Sink,
    name: String,
    /// Waits for the first row, so that a run with none prints nothing.
    header: Vec<u8>,
    draft: Option<Draft>,
}

/// Whether anyone still reads the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Present,
    Gone,
}

/// The extension that chooses a format, in lower case and without `.gz`.
pub(super) fn extension(path: Option<&Path>) -> String {
    let path =
        path.map(|path| if is_gzip(path) { path.with_extension("") } else { path.to_owned() });
    path.as_deref().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format to write to `path`: the one that its extension names, else the one that was `asked`
/// for. `formats` are the command's own, by extension. A file never belies its name.
pub(super) fn format_for<F: Copy + PartialEq>(
    path: Option<&Path>,
    asked: Option<F>,
    formats: &[(&str, F)],
) -> anyhow::Result<Option<F>> {
    let extension = extension(path);
    let name = path.unwrap_or(Path::new("")).display();
    match formats.iter().find(|(known, _)| *known == extension) {
        Some(&(_, named)) if asked.is_none_or(|asked| asked == named) => Ok(Some(named)),
        Some(_) => bail!("{name}: .{extension} is not the format that was asked for: change one"),
        None if FORMATS.split(' ').any(|known| known == extension) => {
            let known: Vec<&str> = formats.iter().map(|(known, _)| *known).collect();
            bail!("{name}: this command does not write .{extension}: use .{}", known.join(", ."))
        }
        None => Ok(asked),
    }
}

impl Output {
    pub fn standard() -> Self {
        Self {
            sink: Sink::Standard,
            name: "standard output".into(),
            header: Vec::new(),
            draft: None,
        }
    }

    /// Opens the place for a report.
    pub fn open<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> anyhow::Result<Self> {
        Self::open_for(Contents::Report, path, inputs, Force::NotOffered)
    }

    /// Opens `path`, unless it is one of the `inputs` or otherwise the user's own work.
    pub fn open_for<'a>(
        contents: Contents,
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a Input>,
        force: Force,
    ) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::standard());
        };
        refuse_input(path, inputs)?;
        if protect::is_stream(path, Handle::stdout()) {
            return Ok(Self::standard());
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
        Ok(Self { sink, name, header: Vec::new(), draft })
    }

    pub fn with_header(self, header: String) -> Self {
        Self { header: header.into_bytes(), ..self }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.sink, Sink::Standard) && io::stdout().is_terminal()
    }

    pub fn write(&mut self, bytes: &[u8]) -> anyhow::Result<Reader> {
        if !bytes.is_empty() && !self.header.is_empty() {
            let mut first = std::mem::take(&mut self.header);
            first.extend_from_slice(bytes);
            return self.write(&first);
        }
        let written = match &mut self.sink {
            Sink::Standard => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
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
        let finish = || {
            match self.sink {
                Sink::Gzip(encoder) => drop(encoder.finish()?),
                sink => drop(sink),
            }
            interrupt::die_if_interrupted();
            self.draft.map_or(Ok(()), |draft| interrupt::commit(|| draft.publish()))
        };
        finish().with_context(|| format!("{}: cannot write", self.name))
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.write(bytes)?;
        self.finish()
    }

    /// Writes a whole report, keeping its colours only where they are wanted.
    pub fn finish_with_report(self, report: &str) -> anyhow::Result<()> {
        let coloured = matches!(self.sink, Sink::Standard)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        if coloured || !report.contains('\x1b') {
            return self.finish_with(report.as_bytes());
        }
        self.finish_with(anstream::adapter::strip_str(report).to_string().as_bytes())
    }
}
