//! What a recorder wrote: a line for each event, the same for every language.
//!
//! ```text
//!   >12                    the function that starts on line 12 is called
//!   @42                    line 42 starts to run
//!   score=7                it gave a local variable this value
//!   *sea=[[7 5] [2 _]]     a global one; _ is anything that is no number
//!   at={(0 1)7}            a dictionary, whose keys are some numbers each
//!   <                      the function returns
//!   !                      the recorder ran out of room, and ended the program
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use super::outline::Outline;

pub(super) const FILE: &str = "teenshark.trace";

/// An index into [`Record::visits`].
pub(super) type Moment = usize;

/// An index into [`Record::calls`].
pub(super) type CallId = usize;

/// A line runs, or goes on after a function that it called has returned.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub line: u32,
    pub call: CallId,
    pub is_resumed: bool,
}

pub(super) struct Call {
    /// The first line of its function.
    pub function: u32,
    pub parent: Option<CallId>,
    pub open: Range<Moment>,
    /// The nearest open call of the same function, if this one is recursive.
    pub recursed_from: Option<CallId>,
    /// The innermost recursive call that this one is, or is inside.
    pub branch: Option<CallId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// A global belongs to no call.
    pub owner: Option<CallId>,
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub visits: Vec<Visit>,
    pub calls: Vec<Call>,
    /// Each value that a variable took, as the recorder spelt it.
    pub values: BTreeMap<Variable<'a>, Vec<(Moment, &'a str)>>,
    /// The recorder ended the program.
    pub is_cut: bool,
}

impl<'a> Record<'a> {
    pub fn parse(text: &'a str, outline: &Outline) -> Self {
        let mut record = Self::default();
        // The latest visit of each open call.
        let mut open: Vec<Visit> = Vec::new();
        // A crash may have cut the last line off anywhere.
        for event in text[..text.rfind('\n').unwrap_or(0)].lines() {
            let now = record.visits.len();
            let line = event.get(1..).and_then(|line| line.parse().ok()).unwrap_or(0);
            let current = open.last().map(|visit| visit.call);
            match (event.as_bytes().first(), current) {
                (Some(b'>'), parent) => {
                    open.push(Visit { line, call: record.calls.len(), is_resumed: false });
                    record.enter(line, parent);
                    record.visits.extend(open.last());
                }
                (Some(b'@'), Some(call)) => {
                    open.pop();
                    open.push(Visit { line: outline.start_of(line), call, is_resumed: false });
                    record.visits.extend(open.last());
                }
                (Some(b'<'), Some(call)) => {
                    open.pop();
                    record.calls[call].open.end = now;
                    let resumed = open.last().map(|&visit| Visit { is_resumed: true, ..visit });
                    record.visits.extend(resumed);
                }
                (Some(b'!'), _) => record.is_cut = true,
                (_, Some(call)) => {
                    if let Some((name, value)) = event.split_once('=') {
                        let variable = match name.strip_prefix('*') {
                            Some(name) => Variable { name, owner: None },
                            None => Variable { name, owner: Some(call) },
                        };
                        record.values.entry(variable).or_default().push((now - 1, value));
                    }
                }
                (_, None) => {}
            }
        }
        record
    }

    fn enter(&mut self, function: u32, parent: Option<CallId>) {
        let mut outer = parent.into_iter().flat_map(|parent| self.stack(parent));
        let recursed_from = outer.find(|&call| self.calls[call].function == function);
        drop(outer);
        let branch = match recursed_from {
            Some(_) => Some(self.calls.len()),
            None => parent.and_then(|parent| self.calls[parent].branch),
        };
        let open = self.visits.len()..Moment::MAX;
        self.calls.push(Call { function, parent, open, recursed_from, branch });
    }

    /// Whose variable a name means in a call: its own, which hides a global of that name.
    pub fn owner(&self, name: &'a str, call: CallId) -> Option<CallId> {
        self.values.contains_key(&Variable { name, owner: Some(call) }).then_some(call)
    }

    /// What `name` held at a moment, for the line that was running then.
    pub fn value(&self, name: &'a str, moment: Moment) -> Option<&'a str> {
        [Some(self.visits[moment].call), None].into_iter().find_map(|owner| {
            let values = self.values.get(&Variable { name, owner })?;
            values[..values.partition_point(|&(at, _)| at <= moment)].last().map(|value| value.1)
        })
    }

    pub fn number(&self, name: &'a str, moment: Moment) -> Option<i64> {
        self.value(name, moment)?.trim().parse().ok()
    }

    /// The last moment before the program loops back or returns. The stores of one swap all come
    /// before that, so a board is never judged half changed.
    pub fn end_of_pass(&self, start: Moment) -> Moment {
        let Visit { call, mut line, .. } = self.visits[start];
        let end = self.calls[call].open.end.min(self.visits.len());
        for moment in start..end {
            let visit = self.visits[moment];
            if visit.call == call {
                if visit.line < line {
                    return moment - 1;
                }
                line = visit.line;
            } else if self.calls[visit.call].recursed_from.is_some() {
                return moment - 1;
            }
        }
        end - 1
    }

    /// The first moment after the last test or loop before this one, in the same call.
    pub fn start_of_pass(&self, end: Moment, outline: &Outline) -> Moment {
        let call = self.visits[end].call;
        let entered = self.calls[call].open.start;
        let is_test =
            |&at: &Moment| self.visits[at].call == call && outline.at(self.visits[at].line).is_test;
        (entered..end).rfind(is_test).map_or(entered, |test| test + 1)
    }

    /// Whether a recursive call starts among these moments.
    pub fn recurses_in(&self, moments: Range<Moment>) -> bool {
        self.calls
            .iter()
            .any(|call| call.recursed_from.is_some() && moments.contains(&call.open.start))
    }

    /// A call, and those that led to it.
    pub fn stack(&self, call: CallId) -> impl Iterator<Item = CallId> {
        std::iter::successors(Some(call), |&call| self.calls[call].parent)
    }

    /// These moments, less those of the branches that were over before the last of them.
    pub fn without_branches(&self, moments: Range<Moment>) -> Vec<Moment> {
        let end = moments.end.min(self.visits.len());
        let is_over = |call: CallId| self.calls[call].open.end < end;
        let is_kept = |&at: &Moment| !self.calls[self.visits[at].call].branch.is_some_and(is_over);
        (moments.start..end).filter(is_kept).collect()
    }
}
