//! Standard error: progress, notes and errors.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use console::Term;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::progress_line::ProgressLine;
use crate::progress::Progress;
use crate::read::Skipped;
use crate::report::counted;
use crate::write::one_line;

#[derive(Clone)]
pub(super) struct Console {
    quiet: bool,
    /// Hidden until a command asks for it.
    bar: ProgressBar,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bar: ProgressBar::hidden().with_finish(ProgressFinish::AndClear) }
    }

    pub fn stop(&self) {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    /// Takes the bar off the screen while something else is written there.
    pub fn suspend<R>(&self, write: impl FnOnce() -> R) -> R {
        self.bar.suspend(write)
    }

    /// Ends the progress with a line that `--quiet` hides.
    pub fn summary(&self, text: impl Display) {
        self.stop();
        if !self.quiet {
            self.print(&format!("{text}\n"));
        }
    }

    pub fn report_skipped(&self, skipped: &Skipped) {
        if let Some(first) = &skipped.first {
            let lines = counted(skipped.lines, "line");
            let first = one_line(first);
            self.summary(format_args!("Skipped {lines} with no board or answer, first {first}"));
        }
    }

    /// Something that the user must know, even under `--quiet`.
    pub fn note(&self, text: impl Display) {
        self.labelled("note", AnsiColor::Yellow, text);
    }

    pub fn error(&self, text: impl Display) {
        self.labelled("error", AnsiColor::Red, text);
    }

    /// Prints text that is safe already. If standard error is closed there is nobody to tell.
    pub fn print(&self, text: &str) {
        self.suspend(|| anstream::stderr().write_all(text.as_bytes()).ok());
    }

    fn labelled(&self, label: &str, colour: AnsiColor, text: impl Display) {
        let style: Style = colour.on_default().bold();
        self.print(&format!("{style}{label}:{style:#} {}\n", one_line(&text.to_string())));
    }
}

impl Progress for Console {
    fn is_shown(&self) -> bool {
        !self.quiet && !ProgressDrawTarget::stderr().is_hidden()
    }

    fn start(&self, length: Option<u64>, counter: &str) {
        if !self.is_shown() {
            return;
        }
        let template = match length {
            Some(_) => format!("{{wide_bar}} {counter}, {{eta}} left"),
            None => format!("{{spinner}} {counter}, {{elapsed}}"),
        };
        self.bar.set_style(ProgressStyle::with_template(&template).expect("the template is ours"));
        self.bar.reset();
        self.bar.set_length(length.unwrap_or(u64::MAX));
        let line = Box::new(ProgressLine(Term::buffered_stderr()));
        self.bar.set_draw_target(ProgressDrawTarget::term_like_with_hz(line, 20));
        self.bar.enable_steady_tick(Duration::from_millis(100));
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn show_boards(&self, position: u64, boards: u64) {
        if !self.bar.is_hidden() {
            self.bar.set_message(throughput(boards, self.bar.elapsed()));
            self.bar.set_position(position);
        }
    }
}

/// `2,000,000 boards, 25.1 million a second`.
pub(super) fn throughput(boards: u64, time: Duration) -> String {
    let rate = boards as f64 / time.as_secs_f64().max(1e-6);
    let rate = if rate >= 1e6 {
        format!("{:.1} million", rate / 1e6)
    } else {
        HumanCount(rate.round() as u64).to_string()
    };
    format!("{}, {rate} a second", counted(boards, "board"))
}
