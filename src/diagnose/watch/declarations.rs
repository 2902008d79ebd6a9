//! The variables that a statement or a parameter list of C, C++ or Java declares.
//!
//! Two names in a row, such as `Fish prey`, make a declaration in all three, and nothing else does.

use super::tokens::{Token, closing, find_outside};

/// Statements that start with one of these declare no variable whose address can be taken.
const NOT_DECLARATIONS: &str = "return typedef using delete goto throw else case import package extern \
    friend template new assert yield break continue register enum namespace void";
const TYPE_WORDS: &str = "int long short char bool boolean double float auto const unsigned signed void \
    struct class union final static operator";

#[derive(Clone, Debug)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub is_initialised: bool,
    pub is_pointer: bool,
    /// What stands in each pair of square brackets after the name.
    pub extents: Vec<String>,
}

/// Where `name(…)` may be a function as well as a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    InFunction,
    Outside,
}

pub(super) fn declared<'a>(statement: &[Token<'a>], place: Place) -> Vec<Variable<'a>> {
    let Some(mut at) = past_type(statement) else {
        return Vec::new();
    };
    let mut variables = Vec::new();
    while let Some(variable) = declarator(&statement[at..], place) {
        variables.push(variable);
        let Some(comma) = find_outside(statement, at, ",") else { break };
        at = comma + 1;
    }
    variables
}

pub(super) fn parameters<'a>(mut list: &[Token<'a>]) -> Vec<Variable<'a>> {
    let mut variables = Vec::new();
    loop {
        let name = past_type(list);
        variables.extend(name.and_then(|at| declarator(&list[at..], Place::InFunction)));
        let Some(comma) = find_outside(list, name.unwrap_or(0), ",") else {
            return variables;
        };
        list = &list[comma + 1..];
    }
}

/// Where the first declarator starts, with its `*` or `&`.
fn past_type(tokens: &[Token]) -> Option<usize> {
    let (mut at, mut last_word) = (0, None);
    while let Some(token) = tokens.get(at) {
        let next = tokens.get(at + 1).map_or("", |next| next.text);
        at += match token.text {
            _ if token.is_among(NOT_DECLARATIONS) => return None,
            _ if token.is_word() => {
                let is_qualified = at > 0 && tokens[at - 1].is_among(": .");
                last_word = Some(at).filter(|_| at > 0 && !is_qualified);
                1
            }
            ":" if next == ":" => 2,
            "." => 1,
            "[" if next == "]"
                && last_word.is_none_or(|word| {
                    tokens[word].is_among(TYPE_WORDS) || is_followed_by_name(tokens, at)
                }) =>
            {
                last_word = None;
                2
            }
            "<" if at > 0 => {
                last_word = None;
                angle_brackets(&tokens[at..])?
            }
            "*" | "&" if at > 0 => return Some(at),
            "(" if at > 0 && matches!(next, "*" | "&") && tokens.get(at + 4)?.text == "[" => {
                return Some(at);
            }
            _ => break,
        };
    }
    last_word.filter(|&word| word + 1 == at && !tokens[word - 1].is_among("struct class union"))
}

/// Whether only empty square brackets stand between `at` and a name, as in Java's `Fish[][] sea`.
fn is_followed_by_name(tokens: &[Token], at: usize) -> bool {
    tokens[at..].iter().find(|token| !token.is_among("[ ]")).is_some_and(Token::is_word)
        && tokens[at..].iter().take_while(|token| token.is_among("[ ]")).count() % 2 == 0
}

/// How many tokens a list of type arguments takes. `None` if this `<` is an operator.
fn angle_brackets(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        if depth == 0 {
            return Some(at + 1);
        }
        if token.is_among("= |") || (at == 1 && token.text == "<") {
            break;
        }
    }
    None
}

fn declarator<'a>(tokens: &[Token<'a>], place: Place) -> Option<Variable<'a>> {
    let signs = tokens.iter().take_while(|token| token.is_among("( * & const")).count();
    let name = tokens.get(signs).filter(|name| name.is_word() && !name.is_among(TYPE_WORDS))?;
    let is_bracketed = tokens[0].text == "(";
    let mut is_pointer = tokens[..signs].iter().any(|sign| sign.text == "*");
    let (mut at, mut extents) = (signs + 1 + usize::from(is_bracketed), Vec::new());
    if is_bracketed && std::mem::take(&mut is_pointer) {
        extents.push(String::new());
    }
    while tokens.get(at).is_some_and(|token| token.text == "[") {
        let end = closing(tokens, at);
        extents.push(tokens.get(at + 1..end)?.iter().map(|token| token.text).collect());
        at = end + 1;
    }
    let after = tokens.get(at).map_or(",", |token| token.text);
    let is_variable = match (after, place) {
        ("(", Place::InFunction) => tokens.get(at + 1)?.text != ")",
        ("(", Place::Outside) => {
            tokens.get(at + 1)?.text.starts_with(|first: char| first.is_ascii_digit())
        }
        _ => matches!(after, "," | "=" | "{"),
    };
    is_variable.then_some(Variable {
        name: name.text,
        is_initialised: after != ",",
        is_pointer,
        extents,
    })
}
