//! The words and signs of a C, C++ or Java source, without its comments and preprocessor lines.

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    /// A word, a number, a whole literal, or one sign.
    pub text: &'a str,
    pub start: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
    }

    pub fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line) = (Vec::new(), 0, 1);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let (len, is_kept) = match first {
            '/' if rest.starts_with("//") => (until("\n", 2), false),
            '/' if rest.starts_with("/*") => (until("*/", 2), false),
            '#' => (past_unescaped(rest, '\n'), false),
            '"' | '\'' => (past_unescaped(rest, first), true),
            _ if is_in_word(first) => {
                (rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()), true)
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_kept.then_some(Token { text: &rest[..len], start, line }));
        line += rest[..len].matches('\n').count() as u32;
        start += len;
    }
    tokens
}

/// Just past the next `end` or line end that no backslash escapes, not counting the first letter.
fn past_unescaped(text: &str, end: char) -> usize {
    let mut escaped = false;
    let mut is_end = |&(_, letter): &(usize, char)| {
        let is_end = (letter == end || letter == '\n') && !escaped;
        escaped = if letter == '\r' { escaped } else { letter == '\\' && !escaped };
        is_end
    };
    text.char_indices().skip(1).find(&mut is_end).map_or(text.len(), |(at, _)| at + 1)
}

/// The index of the bracket that closes the one at `open`, or of the last token.
pub(super) fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is_among("( [ {")) - i32::from(token.is_among(") ] }"));
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len() - 1, |at| open + at)
}

/// The index of the first of `signs` from `from` on that stands in no bracket.
pub(super) fn find_outside(tokens: &[Token], mut from: usize, signs: &str) -> Option<usize> {
    while !tokens.get(from)?.is_among(signs) {
        from = 1 + if tokens[from].is_among("( [ {") { closing(tokens, from) } else { from };
    }
    Some(from)
}
