//! The look of text on a terminal: colours, wrapping and tables.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

use super::words::Described;
use crate::diagnose::Findings;
use crate::judge::Verdict;
use crate::write::{one_line, printable};

pub(super) const WIDTH_COLUMNS: usize = 80;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const SHARK: Style = AnsiColor::Cyan.on_default().bold();

pub(super) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Without its colours.
pub(crate) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub(super) fn verdict(verdict: Verdict) -> String {
    paint(if verdict == Verdict::Accepted { GOOD } else { BAD }, verdict)
}

/// Prose behind a label, wrapped under itself.
pub(super) fn paragraph(label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len());
    let options = whole_words(WIDTH_COLUMNS).initial_indent(label).subsequent_indent(&indent);
    textwrap::fill(&printable(text), options) + "\n"
}

/// A word or a name that is too long sticks out, so that it can be read and copied.
fn whole_words(width: usize) -> Options<'static> {
    Options::new(width)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(WordSeparator::AsciiSpace)
}

/// What a program or a compiler said, set off so that it cannot pass for ours.
pub(super) fn quotation<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines {
        for piece in textwrap::wrap(&printable(line).replace('\t', "    "), WIDTH_COLUMNS - 2) {
            text += &format!("{} {piece}\n", paint(DIM, '|'));
        }
    }
    text
}

pub(super) fn mistake(Described { ids, does, rule }: Described) -> String {
    let title = format!("Mistake: {}\n", paint(NOTABLE, ids));
    title + &paragraph("  Does: ", &does) + &paragraph("  Rule: ", rule)
}

/// Why there is no wrong step, and the hints.
pub(super) fn advice(findings: &Findings) -> String {
    let reason = findings.watched.not_watched.iter().map(|reason| paragraph("", reason));
    reason.chain(findings.hints.iter().map(|hint| paragraph("Hint: ", hint))).collect()
}

/// How a column behaves when the table is too wide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    /// After a space or a folder's name. A table has at most one such column.
    Wraps,
    Word,
    Number,
}

pub(super) fn table<const N: usize>(
    columns: [(&str, Column); N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut cells = vec![columns.map(|(title, _)| title.to_owned())];
    cells.extend(rows.map(|row| row.map(|cell| one_line(&cell).into_owned())));
    let widest = |at: usize| cells.iter().map(|row| display_width(&row[at])).max().unwrap_or(0);
    if let Some(wraps) = columns.iter().position(|(_, kind)| *kind == Column::Wraps) {
        let taken: usize = (0..N).filter(|&at| at != wraps).map(|at| widest(at) + 2).sum();
        let parts = WordSeparator::Custom(|name| {
            Box::new(name.split_inclusive([' ', '/', '\\']).map(Word::from))
        });
        let options = whole_words(WIDTH_COLUMNS.saturating_sub(taken)).word_separator(parts);
        for row in &mut cells {
            row[wraps] = textwrap::fill(&row[wraps], &options);
        }
    }
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(cells);
    for (at, (column, (_, kind))) in table.column_iter_mut().zip(columns).enumerate() {
        column.set_padding((0, if at + 1 < N { 2 } else { 0 }));
        if kind == Column::Number {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let text = table.trim_fmt();
    let (header, body) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{}\n{body}\n", paint(BOLD, header))
}
