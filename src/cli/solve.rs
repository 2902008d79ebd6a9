//! `teenshark solve`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::bail;
use clap::{Args, ValueEnum};

use super::console::{Console, throughput};
use super::flags::ReadFlags;
use super::output::{self, Output, Reader};
use super::{Context, Status};
use crate::batch::{Reading, SolveJob};
use crate::files::{Input, find_boards};
use crate::format::{ReadOptions, ResultFormat, ResultWriter};
use crate::report::{Spread, counted};
use crate::solver::{Engine, Solver, Split};

/// Print the answer of every board, in order
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark solve < sample.txt
  teenshark solve week3.csv --route -o answers.csv
  teenshark solve sheet.csv --keep-columns --bom -o joined.csv
  teenshark solve tests/ more.txt.gz --keep-going --format jsonl")]
pub(super) struct Flags {
    /// Files, .gz files, folders or zips [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write to this file, which is replaced only by a finished run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How answers are written [default: by the extension of -o, else plain]
    #[arg(long)]
    format: Option<FormatFlag>,
    /// Add the fish in the order eaten
    #[arg(long)]
    route: bool,
    /// Write an error in a bad board's place, and go on
    #[arg(long)]
    keep_going: bool,
    /// Write each CSV or JSON record back whole, with its answer added
    #[arg(long)]
    keep_columns: bool,
    /// The column or key that holds each board's id [default: id, else name]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// Draw the spread of the answers on standard error
    #[arg(long)]
    summary: bool,
    /// Start the output with the byte-order mark that Excel needs to show Korean
    #[arg(long)]
    bom: bool,
    /// Which search to use
    #[arg(long, default_value = "simd")]
    engine: EngineFlag,
    /// Whether the shark's first choices are separate tasks
    #[arg(long, default_value = "branches")]
    split: SplitFlag,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatFlag {
    Plain,
    Csv,
    Jsonl,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineFlag {
    Simd,
    Reference,
}

#[derive(Clone, Copy, ValueEnum)]
enum SplitFlag {
    Branches,
    Boards,
}

impl Flags {
    /// The format that was asked for, by flag or by name.
    fn format(&self, console: &Console) -> Option<ResultFormat> {
        Some(match (self.format, output::extension(self.output.as_deref()).as_str()) {
            (Some(FormatFlag::Plain), _) => ResultFormat::Plain,
            (Some(FormatFlag::Csv), _) | (None, "csv") => ResultFormat::Csv,
            (Some(FormatFlag::Jsonl), _) | (None, "jsonl" | "ndjson" | "json") => {
                ResultFormat::Jsonl
            }
            (None, foreign) => {
                let written =
                    if self.keep_columns { "in the input's layout" } else { "plain answers" };
                if output::is_foreign(foreign) && !(self.keep_columns && foreign == "tsv") {
                    console.note(format_args!(
                        "solve does not write .{foreign} files, so this one is text, {written}: \
                         name it .csv or .jsonl for a table"
                    ));
                }
                return None;
            }
        })
    }

    fn job(&self, format: Option<ResultFormat>) -> SolveJob {
        let format = format.unwrap_or(ResultFormat::Plain);
        let engine = match self.engine {
            EngineFlag::Simd => Engine::Simd,
            EngineFlag::Reference => Engine::Reference,
        };
        let split = match self.split {
            SplitFlag::Branches => Split::Branches,
            SplitFlag::Boards => Split::Boards,
        };
        let writer = ResultWriter { format, routes: self.route, errors: self.keep_going };
        SolveJob {
            solver: Solver::new().engine(engine).split(split),
            writer,
            keep_columns: self.keep_columns,
        }
    }

    pub fn run(mut self, Context { pool, console }: &Context) -> anyhow::Result<Status> {
        if self.paths.is_empty() {
            self.paths.push("-".into());
        }
        let id_column = self.id_column.take().map(|name| &*name.leak());
        let options = ReadOptions { id_column, ..self.read.options() };
        let (format, inputs) = (self.format(console), find_boards(&self.paths, options.encoding));
        if self.keep_columns && (inputs.len() > 1 || format == Some(ResultFormat::Plain)) {
            bail!(
                "--keep-columns writes one file back in its own layout: give one, and no --format plain"
            );
        }
        let job = self.job(format);
        let mark = if self.bom { "\u{feff}" } else { "" };
        let header = if self.keep_columns { String::new() } else { job.writer.header() };
        let mut output =
            Output::open(self.output.as_deref(), &inputs)?.with_header(mark.to_owned() + &header);
        if inputs.iter().any(Input::is_stdin) && std::io::stdin().is_terminal() {
            console.summary("Type or paste boards. Ctrl-D ends (on Windows, Ctrl-Z and Enter).");
        } else if console.shows_progress() {
            console.start(inputs.iter().map(Input::size).sum(), "{msg}");
        }
        let reading = Reading::new(inputs, options);
        let (tally, start) = (Arc::clone(&reading.tally), Instant::now());
        let mut spread = self.summary.then(Spread::default);
        let (mut boards, mut errors) = (0, 0_u64);
        let mut read_any = false;
        let status = |errors: u64| if errors > 0 { Status::Trouble } else { Status::Passed };
        for solved in job.run(pool, reading) {
            match (solved.keeps_json, format) {
                (Some(true), Some(ResultFormat::Csv))
                | (Some(false), Some(ResultFormat::Jsonl)) => {
                    bail!(
                        "--keep-columns writes CSV as CSV and JSON as JSON: ask for the input's format"
                    )
                }
                _ => {}
            }
            let on_screen = output.is_terminal();
            let mut write = || output.write(&solved.text);
            let reader = if on_screen { console.suspend(write)? } else { write()? };
            for error in &solved.errors {
                console.error(format_args!("{}: {error}", solved.file));
                errors += 1;
                read_any |= error.line().is_some();
            }
            solved.passed_over.iter().for_each(|stray| console.note(stray));
            if reader == Reader::Gone || (errors > 0 && !self.keep_going && !self.keep_columns) {
                return Ok(status(errors));
            }
            boards += solved.answers.len() as u64;
            spread.iter_mut().for_each(|spread| spread.add(&solved.answers));
            console.show_boards(tally.bytes.load(Relaxed), boards);
        }
        // A mistyped name must not cost the old results, even under --keep-going.
        match (boards > 0 || read_any, errors) {
            (true, _) => {}
            (false, 0) => bail!("no boards found in {}", self.paths[0].display()),
            (false, _) => return Ok(Status::Trouble),
        }
        output.finish()?;
        spread.iter().for_each(|spread| console.print(&spread.draw()));
        let (time, bad) =
            (start.elapsed(), (errors > 0).then(|| format!("; {}", counted(errors, "error"))));
        let done = if boards > 1000 { throughput(boards, time) } else { counted(boards, "board") };
        console.summary(format_args!(
            "Solved {done}, in {:.3} s{}",
            time.as_secs_f64(),
            bad.unwrap_or_default()
        ));
        Ok(status(errors))
    }
}
