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

/// An index into [`Trace::visits`].
pub(super) type Moment = usize;

/// An index into [`Trace::calls`].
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// A global belongs to no call.
    pub owner: Option<CallId>,
}

/// A variable in the source, whichever call has it: its function's first line, and its name.
pub(super) type Label<'a> = (Option<u32>, &'a str);

#[derive(Default)]
pub(super) struct Trace<'a> {
    pub visits: Vec<Visit>,
    pub calls: Vec<Call>,
    /// Each value that a variable took, as the recorder spelt it.
    pub values: BTreeMap<Variable<'a>, Vec<(Moment, &'a str)>>,
    /// The recorder ended the program.
    pub is_cut: bool,
}

impl<'a> Trace<'a> {
    pub fn parse(text: &'a str, outline: &Outline) -> Self {
        let mut trace = Self::default();
        // The latest visit of each open call.
        let mut open: Vec<Visit> = Vec::new();
        // A crash may have cut the last line off anywhere.
        for event in text[..text.rfind('\n').unwrap_or(0)].lines() {
            let now = trace.visits.len();
            let line = event.get(1..).and_then(|line| line.parse().ok()).unwrap_or(0);
            let current = open.last().map(|visit| visit.call);
            match (event.as_bytes().first(), current) {
                (Some(b'>'), parent) => {
                    open.push(Visit { line, call: trace.calls.len(), is_resumed: false });
                    trace.enter(line, parent);
                    trace.visits.extend(open.last());
                }
                (Some(b'@'), Some(call)) => {
                    open.pop();
                    open.push(Visit { line: outline.start_of(line), call, is_resumed: false });
                    trace.visits.extend(open.last());
                }
                (Some(b'<'), Some(call)) => {
                    open.pop();
                    trace.calls[call].open.end = now;
                    let resumed = open.last().map(|&visit| Visit { is_resumed: true, ..visit });
                    trace.visits.extend(resumed);
                }
                (Some(b'!'), _) => trace.is_cut = true,
                (_, Some(call)) => {
                    if let Some((name, value)) = event.split_once('=') {
                        let variable = match name.strip_prefix('*') {
                            Some(name) => Variable { name, owner: None },
                            None => Variable { name, owner: Some(call) },
                        };
                        trace.values.entry(variable).or_default().push((now - 1, value));
                    }
                }
                (_, None) => {}
            }
        }
        for visit in open {
            trace.calls[visit.call].open.end = trace.visits.len();
        }
        trace
    }

    fn enter(&mut self, function: u32, parent: Option<CallId>) {
        let mut outer = parent.into_iter().flat_map(|parent| self.stack(parent));
        let recursed_from = outer.find(|&call| self.calls[call].function == function);
        drop(outer);
        let open = self.visits.len()..Moment::MAX;
        self.calls.push(Call { function, parent, open, recursed_from });
    }

    /// The variable that a name means in a call: its own, which hides a global of that name.
    pub fn variable(&self, name: &'a str, call: CallId) -> Variable<'a> {
        let own = Variable { name, owner: Some(call) };
        if self.values.contains_key(&own) { own } else { Variable { name, owner: None } }
    }

    /// What `name` held once the line of this moment had run.
    pub fn value(&self, name: &'a str, moment: Moment) -> Option<&'a str> {
        let values = self.values.get(&self.variable(name, self.visits[moment].call))?;
        values[..values.partition_point(|&(at, _)| at <= moment)].last().map(|value| value.1)
    }

    pub fn number(&self, name: &'a str, moment: Moment) -> Option<i64> {
        self.value(name, moment)?.trim().parse().ok()
    }

    /// The moment at which a line is over, with the calls that it makes.
    pub fn end_of_visit(&self, start: Moment) -> Moment {
        let call = self.visits[start].call;
        let own = (start + 1..self.calls[call].open.end).filter(|&at| self.visits[at].call == call);
        own.take_while(|&at| self.visits[at].is_resumed).last().unwrap_or(start)
    }

    pub fn label(&self, variable: &Variable<'a>) -> Label<'a> {
        (variable.owner.map(|call| self.calls[call].function), variable.name)
    }

    /// A call, and those that led to it.
    pub fn stack(&self, call: CallId) -> impl Iterator<Item = CallId> {
        std::iter::successors(Some(call), |&call| self.calls[call].parent)
    }
}
