//! What a recorder wrote: a line for each event, the same for every language.
//!
//! ```text
//!   >r                     a function is entered; r if it calls itself
//!   @42                    line 42 has run, and changed the variables that follow
//!   score=7                a local variable
//!   *sea=[[7 5] [2 _]]     a global one; _ is anything that is no number
//!   at={(0 1)7}            a dictionary, whose keys are some numbers each
//!   <                      the function returns
//!   !                      the recorder ran out of time or room
//! ```

use std::collections::HashMap;

pub(super) const FILE: &str = "teenshark.trace";

/// Where a number stands in a value. Each index on the way down to it is a digit in base [`BASE`],
/// so that the places of an array's elements are evenly spaced, however they are nested.
pub(super) type Place = i64;
const BASE: Place = 4099;

#[derive(Debug, Default)]
pub(super) struct Value {
    pub numbers: HashMap<Place, i32>,
    /// How many items it has, if it is a list.
    pub len: Option<usize>,
}

impl Value {
    pub fn parse(text: &str) -> Self {
        let mut value = Self::default();
        // For each open bracket: its own place, and the items in it so far.
        let mut open: Vec<(Place, Place)> = Vec::new();
        let (mut key, mut in_key) = (None::<Place>, false);
        let below = |place: Place, index: Place| {
            place.wrapping_mul(BASE).wrapping_add(index).wrapping_add(1)
        };
        let words =
            text.split_inclusive(['[', ']', '{', '}', '(', ')', '_', ' ']).flat_map(|piece| {
                let digits = piece.trim_end_matches(|last: char| !last.is_ascii_digit());
                [digits, piece[digits.len()..].trim()]
            });
        for word in words.filter(|word| !word.is_empty()) {
            match word {
                "(" => (key, in_key) = (open.last().map(|(place, _)| *place), true),
                ")" => in_key = false,
                _ if in_key => key = key.map(|place| below(place, word.parse().unwrap_or(0))),
                "]" | "}" => {
                    let items = open.pop().map(|(_, items)| items as usize);
                    value.len = items.filter(|_| word == "]");
                }
                _ => {
                    let listed = open.last_mut().map_or(0, |(place, items)| {
                        *items += 1;
                        below(*place, *items - 1)
                    });
                    let place = key.take().unwrap_or(listed);
                    match word.parse() {
                        Ok(number) => drop(value.numbers.insert(place, number)),
                        Err(_) => open.extend(matches!(word, "[" | "{").then_some((place, 0))),
                    }
                }
            }
        }
        value
    }
}

/// One call of a function.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Call {
    pub is_recursive: bool,
    /// The last line that ran in it, and the moment at which it returned.
    pub last_line: Option<u32>,
    pub returned: Option<Moment>,
    pub entered: Moment,
}

/// How many changes had been recorded by then.
pub(super) type Moment = usize;

/// A variable takes a new value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change<'a> {
    pub name: &'a str,
    /// The call that the variable belongs to. A global belongs to none.
    pub owner: Option<usize>,
    /// Absent for a board that was printed.
    pub line: Option<u32>,
    pub text: &'a str,
}

impl Change<'_> {
    pub fn number(&self) -> Option<i64> {
        self.text.trim().parse().ok()
    }
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub changes: Vec<Change<'a>>,
    pub calls: Vec<Call>,
    /// It goes on to the program's end.
    pub is_whole: bool,
    /// The lines that ran after the last return of a function that calls itself.
    pub lines_after_search: usize,
}

impl<'a> Record<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut record = Self { is_whole: true, ..Self::default() };
        let (mut open, mut line) = (Vec::<usize>::new(), None);
        // A crash may have cut the last line off anywhere.
        for event in text[..text.rfind('\n').unwrap_or(0)].lines() {
            let (now, call) = (record.changes.len(), open.last().copied());
            match (event.as_bytes(), call) {
                ([b'>', ..], _) => {
                    open.push(record.calls.len());
                    record.calls.push(Call {
                        is_recursive: event == ">r",
                        entered: now,
                        ..Call::default()
                    });
                }
                ([b'<'], Some(call)) => {
                    open.pop();
                    record.calls[call].returned = Some(now);
                    record.lines_after_search *= usize::from(!record.calls[call].is_recursive);
                }
                ([b'@', ..], Some(call)) => {
                    line = event[1..].parse().ok().filter(|&line| line > 0);
                    record.calls[call].last_line = line;
                    record.lines_after_search += 1;
                }
                _ => match event.split_once('=') {
                    Some((name, text)) => {
                        let owner = call.filter(|_| !name.starts_with('*'));
                        record.changes.push(Change {
                            name: name.trim_start_matches('*'),
                            owner,
                            line,
                            text,
                        });
                    }
                    None => record.is_whole = false,
                },
            }
        }
        record
    }
}
