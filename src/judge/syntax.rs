//! The grammars with which a source is read without its compiler.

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
}

/// Every node, in the order of the text.
pub(crate) fn nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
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
