//! Puts a call to the recorder after each statement of a C, C++ or Java source.
//!
//! Nothing is added on a line of its own, so every line keeps its number. What this does not
//! understand it leaves alone, such as a lambda or a constructor. If the result does not compile,
//! the program is simply not watched.

use super::declarations::{Place, Variable, declared, parameters};
use super::tokens::{Token, closing, find_outside, tokens};

/// Statements nested deeper than this are left alone, so that no source can overflow our stack.
const DEEPEST: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavour {
    C,
    Java,
}

struct Prober<'a> {
    flavour: Flavour,
    tokens: &'a [Token<'a>],
    /// What to add, and at which byte of the source.
    additions: Vec<(usize, String)>,
    /// The variables in scope in the present function.
    locals: Vec<&'a str>,
    /// The classes around the present function, the outermost first.
    classes: Vec<&'a str>,
    depth: usize,
}

pub(super) fn add_probes(source: &str, flavour: Flavour) -> String {
    let tokens = tokens(source);
    let (additions, locals, classes) = Default::default();
    let mut prober = Prober { flavour, tokens: &tokens, additions, locals, classes, depth: 0 };
    prober.members(0, tokens.len());
    prober.additions.sort_by_key(|(at, _)| *at);
    let (mut probed, mut copied) = (String::new(), 0);
    for (at, text) in &prober.additions {
        probed.extend([&source[std::mem::replace(&mut copied, *at)..*at], text]);
    }
    probed + &source[copied..]
}

impl<'a> Prober<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn after(&mut self, token: usize, text: String) {
        self.additions.push((self.tokens[token].end(), text));
    }

    /// The declarations of a file, a namespace or a class.
    fn members(&mut self, mut start: usize, end: usize) {
        let (tokens, mut fields) = (&self.tokens[..end], Vec::new());
        // What a class's closing brace is followed by belongs to it, as in `struct {…} sea[4][4];`.
        let (mut from, mut type_end) = (start, None);
        while let Some(stop) = find_outside(tokens, from, "; {").filter(|_| self.depth < DEEPEST) {
            while self.tokens[start].is_among("public private protected")
                && self.text(start + 1) == ":"
            {
                start += 2;
            }
            let head = &tokens[start.min(stop)..stop];
            let has = |words: &str| head.iter().position(|token| token.is_among(words));
            let last = if self.text(stop) == "{" { closing(tokens, stop) } else { stop };
            from = last + 1;
            let class =
                has("class struct union interface record").filter(|_| has("enum").is_none());
            match (self.text(stop), has("=").filter(|_| has("operator").is_none()), has("(")) {
                (";", ..)
                    if self.flavour == Flavour::C && has("typedef const constexpr").is_none() =>
                {
                    let unnamed = [Token { text: "Type", ..tokens[stop] }];
                    let statement = type_end.map_or(head.to_vec(), |at: usize| {
                        [&unnamed, &tokens[at + 1..stop]].concat()
                    });
                    let variables = declared(&statement, Place::Outside);
                    if self.classes.is_empty() {
                        self.globals(&variables, stop);
                    } else {
                        fields.extend(variables.into_iter().filter(|_| has("static").is_none()));
                    }
                }
                (";", ..) => {}
                (_, Some(_), _) => continue,
                (_, None, Some(_)) if has("record").is_none() || self.flavour == Flavour::C => {
                    self.function(start, stop, &fields)
                }
                _ if has("namespace extern").is_some() || class.is_some() => {
                    self.classes.extend(class.map(|at| self.text(start + at + 1)));
                    self.depth += 1;
                    self.members(stop + 1, last);
                    self.depth -= 1;
                    if class.and_then(|_| self.classes.pop()).is_some()
                        && self.flavour == Flavour::C
                    {
                        type_end = Some(last);
                        continue;
                    }
                }
                _ if self.flavour == Flavour::C => continue,
                _ => {}
            }
            (start, type_end) = (from, None);
        }
    }

    fn globals(&mut self, variables: &[Variable], semicolon: usize) {
        let calls: String =
            variables.iter().filter_map(|variable| declare(-1, variable, false)).collect();
        let text = format!(
            " __attribute__((constructor)) static void teenshark_{semicolon}(void) {{{calls}}}"
        );
        self.after(semicolon, text);
    }

    /// `fields` are those of its C++ class. Java's recorder finds fields by itself.
    fn function(&mut self, start: usize, open: usize, fields: &[Variable<'a>]) {
        let tokens = self.tokens;
        let (head, close) = (&tokens[start..open], closing(tokens, open));
        let has = |words: &str| head.iter().any(|token| token.is_among(words));
        // Java's annotations and C's attributes have brackets too, so the last pair is the list.
        let lists = std::iter::successors(find_outside(head, 0, "("), |&at| {
            find_outside(head, closing(head, at) + 1, "(")
        });
        let Some(list) = lists.last().filter(|&list| list > 0) else { return };
        let name = head[list - 1].text;
        let has_type = list > 1 && (head[list - 2].is_word() || head[list - 2].is_among("> * & ]"));
        if !(has_type || name == "main")
            || self.classes.last() == Some(&name)
            || has("operator constexpr")
        {
            return;
        }
        let is_recursive =
            tokens[open..close].windows(2).any(|pair| pair[0].text == name && pair[1].text == "(");
        let mut entry = match (self.flavour, self.classes.first()) {
            (Flavour::Java, Some(owner)) => {
                format!(" TeensharkRecorder.enter({owner}.class, {is_recursive}); try {{")
            }
            (Flavour::Java, None) => return,
            (Flavour::C, _) => format!(" TEENSHARK_ENTER({});", u8::from(is_recursive)),
        };
        self.locals.clear();
        let parameters = parameters(head.get(list + 1..closing(head, list)).unwrap_or_default());
        for parameter in &parameters {
            entry += &self.local(&Variable { is_initialised: true, ..parameter.clone() }, true);
        }
        let is_shadowed =
            |field: &Variable| parameters.iter().any(|parameter| parameter.name == field.name);
        for field in fields.iter().filter(|field| !has("static friend") && !is_shadowed(field)) {
            entry += &self.local(field, false);
        }
        self.locals.extend((self.flavour == Flavour::Java && !has("static")).then_some("this"));
        self.after(open, entry + &self.probe(open));
        self.block(open + 1, close);
        if self.flavour == Flavour::Java {
            self.additions
                .push((tokens[close].start, "} finally { TeensharkRecorder.leave(); } ".into()));
        }
    }

    /// Takes a variable into scope, and returns the code that tells the recorder of it.
    fn local(&mut self, variable: &Variable<'a>, is_parameter: bool) -> String {
        let code = match self.flavour {
            // Java refuses to read what may have no value yet.
            Flavour::Java => variable.is_initialised.then(String::new),
            Flavour::C => declare(self.locals.len() as isize, variable, is_parameter),
        };
        self.locals.extend(code.is_some().then_some(variable.name));
        code.unwrap_or_default()
    }

    fn probe(&self, token: usize) -> String {
        let line = self.tokens[token].line;
        match self.flavour {
            Flavour::C => format!(" teenshark_at({line}, {});", self.locals.len()),
            Flavour::Java => {
                let locals: String =
                    self.locals.iter().map(|name| format!(", \"{name}\", {name}")).collect();
                format!(" TeensharkRecorder.at({line}{locals});")
            }
        }
    }

    fn block(&mut self, mut at: usize, end: usize) {
        let outer = self.locals.len();
        while at < end {
            if self.tokens[at].is_among("case default") {
                // A jump to here passes the declarations above.
                self.locals.truncate(outer);
            }
            at = self.statement(at, end);
        }
        self.locals.truncate(outer);
    }

    /// The statement that a loop or a condition governs. It gets braces, to make room for a probe.
    fn body(&mut self, at: usize, end: usize) -> usize {
        if at >= end
            || self.tokens[at].is_among("{ if") && self.text(at - 1) != ")"
            || self.text(at) == "{"
        {
            return self.statement(at, end);
        }
        let outer = self.locals.len();
        self.after(at - 1, " {".into());
        let next = self.statement(at, end);
        self.after(next - 1, " }".into());
        self.locals.truncate(outer);
        next
    }

    /// Probes the statement at `at`, and says where the next one starts.
    fn statement(&mut self, at: usize, end: usize) -> usize {
        if at >= end || self.depth >= DEEPEST {
            return end;
        }
        self.depth += 1;
        let tokens = &self.tokens[..end];
        let past_brackets = if self.text(at + 1) == "(" && at + 1 < end {
            closing(tokens, at + 1) + 1
        } else {
            at + 1
        };
        let past = |signs: &str| find_outside(tokens, at, signs).map_or(end, |found| found + 1);
        let next = match self.text(at) {
            "{" => {
                self.block(at + 1, closing(tokens, at));
                closing(tokens, at) + 1
            }
            "if" => match self.body(past_brackets, end) {
                next if self.text(next) == "else" => self.body(next + 1, end),
                next => next,
            },
            "for" | "while" | "synchronized" => self.body(past_brackets, end),
            "do" => {
                find_outside(tokens, self.body(at + 1, end), ";").map_or(end, |found| found + 1)
            }
            "try" | "catch" | "finally" => match self.body(past_brackets, end) {
                next if matches!(self.text(next), "catch" | "finally") => self.statement(next, end),
                next => next,
            },
            // The arms of Java's `case … ->` are no statements, and take no probe.
            "switch"
                if self.flavour == Flavour::Java
                    && past_brackets < end
                    && tokens[past_brackets..closing(tokens, past_brackets)]
                        .iter()
                        .any(|token| token.text == ">") =>
            {
                closing(tokens, past_brackets) + 1
            }
            "switch" => self.body(past_brackets, end),
            "case" | "default" => past(":"),
            "class" if self.flavour == Flavour::Java => {
                find_outside(tokens, at, "{").map_or(end, |open| closing(tokens, open) + 1)
            }
            "return" | "break" | "continue" | "goto" | "throw" => {
                self.additions.push((tokens[at].start, self.probe(at)));
                past(";")
            }
            _ if self.text(at + 1) == ":" && self.text(at + 2) != ":" => {
                self.statement(at + 2, end)
            }
            // A macro that stands for the head of a loop, such as `FOR(i, 4)`.
            _ if past_brackets > at + 1
                && tokens
                    .get(past_brackets)
                    .is_some_and(|next| next.is_word() || next.text == "{") =>
            {
                self.body(past_brackets, end)
            }
            _ => self.simple(at, past(";")),
        };
        self.depth -= 1;
        next.min(end)
    }

    fn simple(&mut self, at: usize, next: usize) -> usize {
        if self.text(next - 1) == ";" && next - 1 > at {
            let variables = declared(&self.tokens[at..next - 1], Place::InFunction);
            let declarations: String =
                variables.iter().map(|variable| self.local(variable, false)).collect();
            self.after(next - 1, declarations + &self.probe(at));
        }
        next
    }
}

/// The C that tells the recorder where a variable's elements lie, if that can be known.
fn declare(slot: isize, variable: &Variable, is_parameter: bool) -> Option<String> {
    let Variable { name, is_pointer, extents, .. } = variable;
    let first = format!("{name}{}", "[0]".repeat(extents.len() + usize::from(*is_pointer)));
    let count = match &extents[..] {
        // A pointer that the function was not given may point nowhere yet.
        _ if *is_pointer && !(is_parameter && extents.is_empty()) => return None,
        [] if *is_pointer => format!("TEENSHARK_SOME({first})"),
        [] => "1".to_owned(),
        _ if !is_parameter => format!("sizeof({name}) / sizeof({first})"),
        [rows] if rows.is_empty() => format!("TEENSHARK_SOME({first})"),
        // A parameter need not say how many rows it has. A padded board has as many as columns.
        [rows, columns, ..] if rows.is_empty() => {
            format!(
                "(({columns}) < 4 ? 17 : ({columns}) < 7 ? ({columns}) : 4) * sizeof({name}[0]) / sizeof({first})"
            )
        }
        [rows, ..] => format!("({rows}) * sizeof({name}[0]) / sizeof({first})"),
    };
    Some(format!(" TEENSHARK_DECLARE({slot}, \"{name}\", {first}, {count});"))
}
