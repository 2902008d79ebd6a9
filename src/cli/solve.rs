//! `teenshark solve`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use clap::Args;

use super::console::{Console, throughput};
use super::flags::{ReadFlags, column_name, one_of};
use super::output::{self, DirFlags, Force, Output, OutputForm, Reader};
use super::{Context, Status, solve_dir};
use crate::batch::{Reading, SolveJob, Solved};
use crate::files::{Input, find_boards};
use crate::progress::Progress;
use crate::read::{KeptLayout, ReadOptions, Skipped};
use crate::report::{Spread, counted};
use crate::solver::{Engine, Solver, Split};
use crate::write::{Document, ResultFormat, ResultWriter, printable};

const FORMATS: [(&str, ResultFormat); 4] = [
    ("plain", ResultFormat::Plain),
    ("csv", ResultFormat::Csv),
    ("jsonl", ResultFormat::Jsonl),
    ("json", ResultFormat::Json),
];
const ENGINES: [(&str, Engine); 2] = [("simd", Engine::Simd), ("reference", Engine::Reference)];
const SPLITS: [(&str, Split); 2] = [("branches", Split::Branches), ("boards", Split::Boards)];

/// Print the answer of every board, in order
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark solve < sample.txt
  teenshark solve week3.csv --route -o answers.csv
  teenshark solve sheet.csv --keep-columns --bom -o joined.csv
  teenshark solve tests/ --dir mended
  teenshark solve tests/ more.txt.gz --keep-going --format jsonl")]
#[command(mut_arg("dir", |flag| flag.conflicts_with_all(["format", "route", "keep_columns", "summary", "bom"])))]
pub(super) struct Flags {
    /// Files, .gz files, folders or zips [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write to this file, which is replaced only by a finished run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    tests: DirFlags,
    #[command(flatten)]
    force: Force,
    /// How answers are written [default: by the extension of -o, else plain]
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<ResultFormat>,
    /// Add the fish in the order eaten
    #[arg(long)]
    route: bool,
    /// Write an error in a bad board's place, and go on
    #[arg(long)]
    keep_going: bool,
    /// Write each CSV or JSON record back whole, with its answer added
    #[arg(long)]
    keep_columns: bool,
    /// Change no cell and no id: for a file that no spreadsheet will open
    #[arg(long)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    no_guard: bool,
    /// The column or key that holds each board's id [default: id, else name]
    #[arg(long, value_name = "NAME", value_parser = column_name)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    id_column: Option<&'static str>,
    /// Draw the spread of the answers on standard error
    #[arg(long)]
    summary: bool,
    /// Start the output with the byte-order mark that Excel needs to show Korean
    #[arg(long)]
    bom: bool,
    /// Which search to use
    #[arg(long, default_value = "simd", value_parser = one_of(ENGINES))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    engine: Engine,
    /// Whether the shark's first choices are separate tasks
    #[arg(long, default_value = "branches", value_parser = one_of(SPLITS))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    split: Split,
    #[command(flatten)]
    read: ReadFlags,
}

impl Flags {
    /// The format that was asked for, by flag or by name.
    fn format(&self) -> anyhow::Result<Option<ResultFormat>> {
        let mut formats = FORMATS[1..].to_vec();
        formats.push(("ndjson", ResultFormat::Jsonl));
        if self.keep_columns {
            formats.push(("tsv", ResultFormat::Csv));
        }
        output::format_for(self.output.as_deref(), self.format, &formats)
    }

    /// Kept records keep their separator, so the output's name must not promise another.
    fn is_named_for(&self, kept: KeptLayout) -> bool {
        match self.output.as_deref().map(output::extension).as_deref() {
            Some("tsv") => kept == KeptLayout::Csv { delimiter: b'\t' },
            Some("csv") => output::extension(&self.paths[0]) != "tsv",
            _ => true,
        }
    }

    fn job(&self, format: Option<ResultFormat>) -> SolveJob {
        let format = format.unwrap_or(ResultFormat::Plain);
        let errors = self.keep_going || self.keep_columns;
        let writer = ResultWriter { format, routes: self.route, errors, guard: !self.no_guard };
        let solver = Solver::new().engine(self.engine).split(self.split);
        SolveJob { solver, writer, keep_columns: self.keep_columns }
    }

    pub fn run(mut self, context: &Context) -> anyhow::Result<Status> {
        let Context { pool, console } = context;
        if self.paths.is_empty() {
            self.paths.push("-".into());
        }
        let mut options = ReadOptions { id_column: self.id_column, ..self.read.options() };
        options.wanted.utf8 = self.keep_columns && (self.bom || options.encoding.is_some());
        if let Some(place) = &self.tests.dir {
            let set = self.tests.set(place, self.force);
            return solve_dir::run(&self.paths, options, self.keep_going, set, context);
        }
        let format = self.format()?;
        let inputs = find_boards(&self.paths, options.encoding);
        if self.keep_columns && (inputs.len() > 1 || format == Some(ResultFormat::Plain)) {
            bail!(
                "--keep-columns writes one file back in its own layout: give one, and no --format plain"
            );
        }
        let job = self.job(format);
        let form = if self.keep_columns { OutputForm::KeptRecords } else { OutputForm::Answers };
        // The inputs of a zip are its members, so the zip itself is listed too.
        let read = inputs.iter().map(|input| &input.path).chain(&self.paths);
        let read: Vec<PathBuf> = read.cloned().collect();
        let mut output = Output::create(self.output.as_deref(), form, &read, self.force)?;
        let mut document = Document::new(&job.writer, self.bom, self.keep_columns);
        if inputs.iter().any(Input::is_stdin) && std::io::stdin().is_terminal() {
            console.summary("Type or paste boards. Ctrl-D ends (on Windows, Ctrl-Z and Enter).");
        } else if console.is_shown() {
            console.start(inputs.iter().map(Input::size).sum(), "{msg}");
        }
        // A pipe's usual 64 KB make chunks too small to fill the search's vectors. This fails,
        // harmlessly, on what is no pipe.
        #[cfg(target_os = "linux")]
        if inputs.iter().any(Input::is_stdin) {
            rustix::pipe::fcntl_setpipe_size(std::io::stdin(), crate::read::CHUNK_BYTES).ok();
        }
        let is_awaited = output.is_terminal() || inputs.iter().any(Input::may_wait);
        let reading = Reading::new(inputs, options);
        let tally = Arc::clone(&reading.tally);
        let start = Instant::now();
        let mut totals = Totals { spread: self.summary.then(Spread::default), ..Totals::default() };
        for solved in job.run(pool, reading) {
            if self.keep_columns
                && let Some(kept) = solved.kept_layout
                && !(job.writer.can_keep(kept) && self.is_named_for(kept))
            {
                bail!(
                    "--keep-columns writes CSV as CSV, TSV as TSV and JSON as JSON: ask for the \
                     input's format"
                );
            }
            let (header, rows) = document.next(&solved.text);
            if let Some(header) = header {
                output.write(header.as_bytes())?;
            }
            let is_urgent = is_awaited || !solved.errors.is_empty();
            let reader =
                if is_urgent { write(&mut output, rows, console)? } else { output.gather(rows)? };
            totals.add(&solved, console);
            if reader == Reader::Gone {
                return Ok(totals.status());
            }
            let is_stopped = !job.writer.errors && !solved.errors.is_empty();
            // A table that lacks its last rows must not replace a whole one.
            if is_stopped || (self.keep_columns && solved.is_cut_short) {
                return Ok(Status::Trouble);
            }
            console.show_boards(tally.bytes.load(Relaxed), totals.boards);
        }
        if output.write(document.footer().as_bytes())? == Reader::Gone && totals.boards > 0 {
            return Ok(totals.status());
        }
        // A run that solved nothing must not cost the old results, even under --keep-going.
        if totals.boards == 0 {
            ensure!(totals.errors > 0, "no boards found in {}", self.paths[0].display());
            return Ok(Status::Trouble);
        }
        output.finish()?;
        totals.report(start.elapsed(), console);
        Ok(totals.status())
    }
}

fn write(output: &mut Output, text: &[u8], console: &Console) -> anyhow::Result<Reader> {
    if !output.is_terminal() {
        return output.write(text);
    }
    // Kept cells are as the user's file had them, control characters and all.
    let text = String::from_utf8_lossy(text);
    console.suspend(|| output.write(printable(&text).as_bytes()))
}

/// What the summary says.
#[derive(Default)]
struct Totals {
    boards: u64,
    errors: u64,
    skipped: Skipped,
    guarded_cells: u64,
    spread: Option<Spread>,
}

impl Totals {
    /// Counts a batch, and prints its errors.
    fn add(&mut self, solved: &Solved, console: &Console) {
        for error in &solved.errors {
            console.error(format_args!("{}: {error}", solved.file));
        }
        if let Some(stray) = &solved.passed_over {
            console.note(stray);
        }
        self.boards += solved.answers.len() as u64;
        self.errors += solved.errors.len() as u64;
        self.skipped.append(&solved.file, &solved.skipped);
        self.guarded_cells += solved.guarded_cells;
        if let Some(spread) = &mut self.spread {
            spread.add(&solved.answers);
        }
    }

    fn status(&self) -> Status {
        if self.errors > 0 { Status::Trouble } else { Status::Passed }
    }

    fn report(&self, time: Duration, console: &Console) {
        if let Some(spread) = &self.spread {
            console.print(&spread.draw());
        }
        let boards = self.boards;
        let done = if boards > 1000 { throughput(boards, time) } else { counted(boards, "board") };
        let mut line = format!("Solved {done}, in {:.3} s", time.as_secs_f64());
        if self.errors > 0 {
            line += &format!("; {}", counted(self.errors, "error"));
        }
        console.summary(line);
        console.report_skipped(&self.skipped);
        if self.guarded_cells > 0 {
            console.summary(format_args!(
                "Put an apostrophe before {} that a spreadsheet could run (--no-guard changes none)",
                counted(self.guarded_cells, "cell")
            ));
        }
    }
}
