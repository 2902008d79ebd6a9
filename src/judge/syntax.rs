//! The grammars with which a source is read without its compiler.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    C,
    Cpp,
    Java,
    JavaScript,
    Python,
}

impl Syntax {
    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::JavaScript => tree_sitter_javascript::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
        }
    }

    /// Any text gives a tree. What the grammar cannot place becomes an `ERROR` node in it.
    pub fn parse(self, text: &str) -> Tree {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar()).expect("the grammars match the library's version");
        parser.parse(text, None).expect("it has a grammar, and nothing cancels it")
    }

    /// Where the text of each string is, between its quotes and with its escapes as written.
    pub fn strings(self, text: &str) -> Vec<Range<usize>> {
        // The grammars of C and C++ leave the body of a macro as one node.
        let kinds = ["string", "string_literal", "template_string", "preproc_arg"];
        let between_quotes = |node: Node| {
            let written = &text[node.byte_range()];
            let quote = written.find(['"', '\'', '`'])?;
            let length = written[quote + 1..].find(&written[quote..=quote])?;
            let start = node.start_byte() + quote + 1;
            Some(start..start + length)
        };
        let tree = self.parse(text);
        nodes(&tree)
            .filter(|node| kinds.contains(&node.kind()))
            .filter_map(between_quotes)
            .collect()
    }
}

/// Every node, in the order of the text.
pub(super) fn nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = tree.walk();
    std::iter::successors(Some(tree.root_node()), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}
