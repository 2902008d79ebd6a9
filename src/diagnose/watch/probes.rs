//! Adds calls of the recorder to a copy of a C, C++, Java or JavaScript source.
//!
//! ```text
//!   if (free)  sea[y][x] = fish;
//!   if (line(7) && see(free) && (free))  { line(7); sea[y][x] = fish; see(all in scope); }
//! ```
//!
//! No line is added, so each keeps its number. What the grammar cannot read is left as it is.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::outline::{self, DECLARATIONS, JUMPS, Statement, children, declared, line_of};
use crate::judge::Syntax;

/// As many as `record.h` has room for.
const MOST_NAMES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Global,
    /// Of the object whose method is running.
    Field,
    Local,
}

struct Prober<'a> {
    source: &'a str,
    syntax: Syntax,
    /// Text to insert, and the byte before which it goes.
    insertions: Vec<(usize, String)>,
    scope: Vec<(&'a str, Storage)>,
    /// The variables that an inner one of the same name has hidden for a while.
    hidden: BTreeSet<&'a str>,
    /// Every name so far. C and C++ know a variable by its place here.
    names: Vec<&'a str>,
    /// A macro may stand for several statements or half of one, and braces would change it.
    macros: Vec<&'a str>,
    /// Whether the statements here run inside a call that the recorder knows of.
    is_recorded: bool,
}

pub(super) fn add_probes(root: Node, source: &str, syntax: Syntax) -> String {
    let mut prober = Prober {
        source,
        syntax,
        insertions: Vec::new(),
        scope: Vec::new(),
        hidden: BTreeSet::new(),
        names: Vec::new(),
        macros: Vec::new(),
        is_recorded: syntax == Syntax::JavaScript,
    };
    prober.visit(root);
    prober.insertions.sort_by_key(|(at, _)| *at);
    let mut text = String::new();
    let mut copied = 0;
    for (at, insertion) in prober.insertions {
        text += &source[copied..at];
        text += &insertion;
        copied = at;
    }
    text + &source[copied..]
}

impl<'a> Prober<'a> {
    fn visit(&mut self, node: Node) {
        let kind = node.kind();
        let outer = self.scope.len();
        let parent = node.parent().map_or("", |parent| parent.kind());
        if DECLARATIONS.contains(&kind) {
            return self.declaration(node, parent);
        }
        // The grammar takes `REPEAT(i) { … }` for a function inside a function.
        let is_macro = kind == "function_definition" && self.is_recorded;
        if let Some(parameters) = outline::parameters(node, self.source).filter(|_| !is_macro) {
            self.function(node, parameters);
        } else if matches!(kind, "class_body" | "field_declaration_list" | "enum_body") {
            self.class(node);
        } else if outline::is_test(node) && self.is_recorded {
            self.test(node);
        } else if outline::is_simple(node) {
            self.statement(node, parent);
        } else if matches!(kind, "preproc_function_def" | "preproc_def") {
            self.macros.extend(node.child_by_field_name("name").map(|name| self.text(name)));
        } else {
            if self.syntax == Syntax::JavaScript {
                // A function may use a variable that is declared further down.
                for (_, child) in children(node) {
                    self.declare(
                        child,
                        if kind == "program" { Storage::Global } else { Storage::Local },
                    );
                }
            } else if self.syntax == Syntax::Java && kind == "program" {
                // A source without a class has its fields here.
                for (_, child) in children(node) {
                    self.declare(child, Storage::Global);
                }
            }
            self.visit_children(node);
        }
        self.scope.truncate(outer);
    }

    fn visit_children(&mut self, node: Node) {
        for (_, child) in children(node) {
            self.visit(child);
        }
    }

    fn function(&mut self, node: Node, parameters: Vec<&'a str>) {
        let Some(body) = node.child_by_field_name("body") else { return };
        let head = &self.source[node.start_byte()..body.start_byte()];
        let has_word = |word: &str| head.split_whitespace().any(|other| other == word);
        let is_lambda = node.kind() == "lambda_expression";
        let sees_outer = self.syntax == Syntax::JavaScript || head.starts_with("[&]");
        let sees_fields = !(is_lambda || has_word("static") || has_word("friend"));
        let outer = self.scope.clone();
        let was_recorded = self.is_recorded;
        self.scope.retain_mut(|(_, storage)| {
            if sees_outer && *storage == Storage::Local {
                *storage = Storage::Global;
            }
            *storage == Storage::Global || *storage == Storage::Field && sees_fields
        });
        self.scope.extend(parameters.into_iter().map(|name| (name, Storage::Local)));
        // A constructor has no type, and may be run on an object that is not whole yet.
        let is_c = matches!(self.syntax, Syntax::C | Syntax::Cpp);
        let has_type = is_lambda || !is_c || node.child_by_field_name("type").is_some();
        self.is_recorded = has_type && !has_word("constexpr");
        if self.is_recorded {
            let line = line_of(node);
            let see = self.see(None);
            let start = match self.syntax {
                _ if is_c => format!("TEENSHARK_ENTER({line}); {see}; "),
                _ => format!("{}enter({line}); {see}; try {{", self.recorder()),
            };
            self.insert(body.start_byte() + 1, start);
        }
        self.visit(body);
        if self.is_recorded && !is_c {
            self.insert(
                body.end_byte() - 1,
                format!("}} finally {{ {}leave(); }}", self.recorder()),
            );
        }
        self.scope = outer;
        self.is_recorded = was_recorded;
    }

    fn class(&mut self, body: Node) {
        let outer = self.scope.clone();
        let was_recorded = std::mem::replace(&mut self.is_recorded, false);
        self.scope.retain(|&(_, storage)| storage == Storage::Global);
        let first_field = self.scope.len();
        for (_, member) in children(body) {
            let is_static = self.has_modifier(member, "static");
            if !is_static || self.syntax == Syntax::Java {
                self.declare(member, if is_static { Storage::Global } else { Storage::Field });
            }
        }
        let fields = self.scope[first_field..].iter();
        let spelling: String =
            fields.map(|(name, _)| format!("::teenshark::spell({name}); ")).collect();
        self.visit_children(body);
        let is_union = body.parent().is_some_and(|class| class.kind() == "union_specifier");
        if self.syntax == Syntax::Cpp && !is_union && !body.has_error() {
            let function = format!("public: void teenshark_fields() const {{ {spelling}}} ");
            self.insert(body.end_byte() - 1, function);
        }
        self.scope = outer;
        self.is_recorded = was_recorded;
    }

    fn test(&mut self, node: Node) {
        let statement = Statement::of(node, self.source);
        let mut is_probed = false;
        for (field, child) in children(node) {
            match field {
                "condition" if self.expression_in(child).is_some() => {
                    let condition = self.expression_in(child).unwrap_or(child);
                    let probes = [self.line(node), self.see(Some(&statement))].join(" && ");
                    self.insert(condition.start_byte(), probes + " && (");
                    self.visit(condition);
                    self.insert(condition.end_byte(), ")".into());
                    is_probed = true;
                }
                "declarator" | "name" | "left" => {
                    let names = declared(child, self.source).into_iter();
                    self.scope.extend(names.map(|name| (name, Storage::Local)));
                }
                // A loop with no test of its own is probed at the start of each pass.
                "body" if !is_probed && node.kind() != "do_statement" && !child.has_error() => {
                    let probes =
                        format!("{{ {}; {}; ", self.line(node), self.see(Some(&statement)));
                    self.insert(child.start_byte(), probes);
                    self.visit(child);
                    self.insert(end_of_code(child), " }".into());
                }
                "condition" => {}
                _ => self.visit(child),
            }
        }
    }

    /// What a condition tests. Java must still see that `while (true)` has no end.
    fn expression_in<'t>(&self, condition: Node<'t>) -> Option<Node<'t>> {
        let inner = match condition.kind() {
            _ if condition.has_error() => return None,
            "condition_clause" => condition.child_by_field_name("value")?,
            "parenthesized_expression" => children(condition)
                .into_iter()
                .map(|(_, child)| child)
                .find(|child| child.is_named() && !child.is_extra())?,
            _ => condition,
        };
        let is_expression =
            inner.is_named() && !matches!(inner.kind(), "true" | "declaration" | "empty_statement");
        is_expression.then_some(inner)
    }

    fn statement(&mut self, node: Node, parent: &str) {
        let first_word = self.text(node).split(|c: char| !c.is_alphanumeric() && c != '_').next();
        let is_macro = first_word.is_some_and(|word| self.macros.contains(&word));
        let is_bare = parent == "switch_rule"
            || parent == "for_statement" && node.next_named_sibling().is_some();
        if !self.is_recorded || is_macro || is_bare || node.has_error() {
            return self.visit_children(node);
        }
        let statement = Statement::of(node, self.source);
        let see = self.see(Some(&statement));
        let [before, after] = if JUMPS.contains(&node.kind()) {
            [format!("{see}; "), String::new()]
        } else if statement.has_call() && self.hidden.iter().any(|name| statement.mentions(name)) {
            // Until the call returns, the record would have the value of the inner variable.
            [format!("{see}; "), format!("; {see};")]
        } else {
            [String::new(), format!("; {see};")]
        };
        self.insert(node.start_byte(), format!("{{ {}; {before}", self.line(node)));
        self.visit_children(node);
        self.insert(end_of_code(node), after + " }");
    }

    fn declaration(&mut self, node: Node, parent: &str) {
        let blocks = [
            "block",
            "compound_statement",
            "statement_block",
            "program",
            "switch_block_statement_group",
        ];
        let is_probed = self.is_recorded && blocks.contains(&parent) && !node.has_error();
        if is_probed {
            self.insert(node.start_byte(), format!("{}; ", self.line(node)));
        }
        self.visit_children(node);
        match parent {
            "translation_unit" => self.declare(node, Storage::Global),
            "program" => {}
            _ if self.is_recorded => self.declare(node, Storage::Local),
            _ => {}
        }
        if is_probed {
            let see = self.see(Some(&Statement::of(node, self.source)));
            self.insert(end_of_code(node), format!("; {see};"));
        }
    }

    /// Brings the variables of a declaration into scope. Anything else declares none.
    fn declare(&mut self, node: Node, storage: Storage) {
        let is_unreadable = ["extern", "register"].iter().any(|word| self.has_modifier(node, word));
        if !DECLARATIONS.contains(&node.kind()) || node.has_error() || is_unreadable {
            return;
        }
        for (field, declarator) in children(node) {
            if field != "declarator" && declarator.kind() != "variable_declarator" {
                continue;
            }
            let has_value = declarator.child_by_field_name("value").is_some();
            // Inside a function, `vector<int> ways(count);` only looks like a prototype.
            if !has_value && self.text(declarator).contains('(') && storage != Storage::Local {
                continue;
            }
            if self.syntax == Syntax::Java && storage == Storage::Local && !has_value {
                if self.has_modifier(node, "final") {
                    continue;
                }
                // Java refuses to read a variable that may have no value.
                let zero = match node.child_by_field_name("type").map(|kind| kind.kind()) {
                    _ if self.text(declarator).contains('[') => "null",
                    Some("integral_type" | "floating_point_type") => "0",
                    Some("boolean_type") => "false",
                    _ => "null",
                };
                self.insert(declarator.end_byte(), format!(" = {zero}"));
            }
            let names = declared(declarator, self.source).into_iter();
            self.scope
                .extend(names.filter(|name| !name.contains("::")).map(|name| (name, storage)));
        }
    }

    fn has_modifier(&self, node: Node, word: &str) -> bool {
        let modifiers = children(node).into_iter().map(|(_, child)| child);
        let mut modifiers = modifiers
            .filter(|child| matches!(child.kind(), "modifiers" | "storage_class_specifier"));
        modifiers.any(|child| self.text(child).split_whitespace().any(|other| other == word))
    }

    fn recorder(&self) -> &'static str {
        match self.syntax {
            Syntax::Java => "TeensharkRecorder.",
            Syntax::JavaScript => "teenshark.",
            _ => "teenshark_",
        }
    }

    fn line(&self, node: Node) -> String {
        format!("{}line({})", self.recorder(), line_of(node))
    }

    /// An expression that records the variables which a statement names, or all of them if it can
    /// change one through another name.
    fn see(&mut self, statement: Option<&Statement>) -> String {
        let only = statement.filter(|it| it.is_test || !(it.is_store || it.has_call()));
        // A macro's stores have no probe of their own.
        let only = only.filter(|_| self.macros.is_empty());
        let mut arguments = Vec::new();
        for (at, &(name, storage)) in self.scope.iter().enumerate() {
            let is_hidden = self.scope[at + 1..].iter().any(|&(later, _)| later == name);
            self.hidden.extend(is_hidden.then_some(name));
            if is_hidden || self.macros.contains(&name) || only.is_some_and(|it| !it.mentions(name))
            {
                continue;
            }
            if !self.names.contains(&name) {
                self.names.push(name);
            }
            let number = self.names.iter().position(|&known| known == name).unwrap_or(0);
            let label = format!("\"{}{name}\"", if storage == Storage::Global { "*" } else { "" });
            arguments.push(match self.syntax {
                Syntax::Java => format!("{label}, {name}"),
                Syntax::JavaScript => format!("{label}, () => {name}"),
                _ if number >= MOST_NAMES => continue,
                _ => format!("TEENSHARK_SEE({number}, {label}, {name})"),
            });
        }
        if matches!(self.syntax, Syntax::C | Syntax::Cpp) {
            arguments.push("1".into());
            return format!("({})", arguments.join(", "));
        }
        format!("{}see({})", self.recorder(), arguments.join(", "))
    }

    fn insert(&mut self, at: usize, text: String) {
        self.insertions.push((at, text));
    }

    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }
}

/// A JavaScript statement with no semicolon can take in the comment after it.
fn end_of_code(node: Node) -> usize {
    let last = children(node).into_iter().rfind(|(_, child)| !child.is_extra());
    last.map_or(node.end_byte(), |(_, child)| end_of_code(child))
}
