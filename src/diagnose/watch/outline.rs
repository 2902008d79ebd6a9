//! What each line of a source reads, writes and depends on.
//!
//! The five grammars name most things alike, so one walk serves them all.

use std::collections::BTreeMap;

use tree_sitter::Node;

const BRANCHES: [&str; 2] = ["if_statement", "elif_clause"];
const LOOPS: [&str; 6] = [
    "for_statement",
    "for_in_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
];
pub(super) const JUMPS: [&str; 3] = ["return_statement", "break_statement", "continue_statement"];
pub(super) const DECLARATIONS: [&str; 5] = [
    "declaration",
    "local_variable_declaration",
    "lexical_declaration",
    "variable_declaration",
    "field_declaration",
];
const PLAIN: [&str; 4] =
    ["expression_statement", "empty_statement", "pass_statement", "delete_statement"];
const BLOCKS: [&str; 5] =
    ["block", "compound_statement", "statement_block", "field_declaration_list", "class_body"];
const CALLS: [&str; 3] = ["call", "call_expression", "method_invocation"];
const SUBSCRIPTS: [&str; 3] = ["subscript", "subscript_expression", "array_access"];
const MEMBERS: [&str; 5] =
    ["attribute", "field_expression", "field_access", "member_expression", "pointer_expression"];

/// One statement, or all that start on one line. Of an `if` or a loop, only the head counts.
#[derive(Clone, Default)]
pub(super) struct Statement<'a> {
    pub writes: Vec<&'a str>,
    pub reads: Vec<&'a str>,
    pub is_test: bool,
    pub is_loop: bool,
    pub is_jump: bool,
    /// It assigns to a part of a container, or is a call that is made for its effect.
    pub is_store: bool,
    /// The functions and methods that it calls.
    pub calls: Vec<&'a str>,
    pub has_sum: bool,
    pub has_remainder: bool,
    pub has_comparison: bool,
    pub has_equality: bool,
    pub has_subscript: bool,
    /// The line of the nearest `if` or loop around it.
    pub guard: Option<u32>,
    /// The lines of the loops that it is or is inside, the outermost first.
    pub loops: Vec<u32>,
    /// The first line of its function.
    pub function: Option<u32>,
}

impl<'a> Statement<'a> {
    pub fn of(node: Node, source: &'a str) -> Self {
        let mut statement = Self::default();
        statement.add(node, source);
        statement
    }

    pub fn has_call(&self) -> bool {
        !self.calls.is_empty()
    }

    /// An `if` or a `while`, as against a loop that counts.
    pub fn is_condition(&self) -> bool {
        self.is_test && (!self.is_loop || self.writes.is_empty())
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.writes.iter().chain(&self.reads).copied()
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names().any(|mentioned| mentioned == name)
    }

    fn add(&mut self, node: Node, source: &'a str) {
        self.is_test |= is_test(node);
        self.is_loop |= LOOPS.contains(&node.kind());
        self.is_jump |= JUMPS.contains(&node.kind());
        self.is_store |= node.kind() == "delete_statement"
            || node.kind() == "expression_statement"
                && node.named_child(0).is_some_and(|only| CALLS.contains(&only.kind()));
        self.read(node, source);
    }

    fn read(&mut self, node: Node, source: &'a str) {
        let kind = node.kind();
        if CALLS.contains(&kind) {
            let callee = ["function", "name"].iter().find_map(|f| node.child_by_field_name(f));
            let callee = callee.map_or("", |callee| &source[callee.byte_range()]);
            self.calls.extend(callee.rsplit(['.', '>', ':']).next());
        }
        self.has_subscript |= SUBSCRIPTS.contains(&kind);
        self.has_sum |= matches!(kind, "+" | "+=" | "++" | "-=" | "--");
        self.has_remainder |= matches!(kind, "%" | "%=");
        self.has_comparison |= matches!(kind, "<" | "<=" | ">" | ">=");
        self.has_equality |= matches!(kind, "==" | "!=" | "===" | "!==");
        // In C++, `x < 0 || y > 3` can be taken for a template and its types.
        if matches!(kind, "identifier" | "type_identifier" | "shorthand_property_identifier") {
            self.reads.push(&source[node.byte_range()]);
        }
        let assigns = kind.contains("assignment") || LOOPS.contains(&kind);
        for (field, child) in children(node) {
            let is_target = match field {
                "left" => assigns,
                "declarator" => child.child_by_field_name("value").is_none(),
                "name" => matches!(kind, "variable_declarator" | "enhanced_for_statement"),
                _ => kind == "update_expression",
            };
            let is_body = BLOCKS.contains(&child.kind())
                || is_test(node) && matches!(field, "body" | "consequence" | "alternative");
            if is_target {
                self.write(child, source);
            }
            // `x = 1` does not read `x`, but `x += 1` and `x[i] = 1` do.
            let is_replaced = is_target
                && child.kind() == "identifier"
                && !["augmented_assignment", "update_expression"].iter().any(|k| kind.contains(k))
                && node.child_by_field_name("operator").is_none_or(|sign| sign.kind() == "=");
            if !(is_body || is_replaced || matches!(field, "attribute" | "field")) {
                self.read(child, source);
            }
        }
        // The variables of a comprehension are its own, and hide any others of their names.
        for (_, clause) in children(node).iter().filter(|(_, it)| it.kind() == "for_in_clause") {
            let own = clause.child_by_field_name("left").map(|left| declared(left, source));
            self.reads.retain(|name| own.as_ref().is_none_or(|own| !own.contains(name)));
        }
    }

    fn write(&mut self, target: Node, source: &'a str) {
        let kind = target.kind();
        if SUBSCRIPTS.contains(&kind) || MEMBERS.contains(&kind) {
            self.is_store = true;
            if let Some(container) = target.named_child(0) {
                self.write(container, source);
            }
        } else if kind.ends_with("identifier") || kind == "shorthand_property_identifier_pattern" {
            self.writes.push(&source[target.byte_range()]);
        } else {
            for (field, part) in children(target) {
                if !matches!(field, "size" | "parameters" | "value" | "right" | "key") {
                    self.write(part, source);
                }
            }
        }
    }
}

/// The names that a declarator, a parameter or a pattern brings in.
pub(super) fn declared<'a>(node: Node, source: &'a str) -> Vec<&'a str> {
    let mut statement = Statement::default();
    statement.write(node, source);
    statement.writes
}

/// Each child, with the name of its field or `""`.
pub(super) fn children(node: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let mut cursor = node.walk();
    let mut children = Vec::new();
    let mut has_more = cursor.goto_first_child();
    while has_more {
        children.push((cursor.field_name().unwrap_or(""), cursor.node()));
        has_more = cursor.goto_next_sibling();
    }
    children
}

pub(super) fn is_test(node: Node) -> bool {
    BRANCHES.contains(&node.kind()) || LOOPS.contains(&node.kind())
}

/// A statement that declares nothing and holds no other. Java's empty one is a bare `;`.
pub(super) fn is_simple(node: Node) -> bool {
    let is_empty = node.kind() == ";" && node.parent().is_some_and(|it| it.kind() == "block");
    is_empty || PLAIN.contains(&node.kind()) || JUMPS.contains(&node.kind())
}

/// Where a statement is said to be. The test of a `do` loop is at its end.
pub(super) fn line_of(node: Node) -> u32 {
    let test = node.child_by_field_name("condition").filter(|_| node.kind() == "do_statement");
    test.unwrap_or(node).start_position().row as u32 + 1
}

/// Whether the walks here, which recurse, would overflow the stack.
pub(super) fn is_too_deep(root: Node) -> bool {
    const MOST_LEVELS: usize = 200;
    let mut level = vec![root];
    for _ in 0..MOST_LEVELS {
        level = level.into_iter().flat_map(children).map(|(_, child)| child).collect();
    }
    !level.is_empty()
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    source: &'a str,
    pub lines: BTreeMap<u32, Statement<'a>>,
    /// For each later line of a statement, its first.
    continued: BTreeMap<u32, u32>,
    /// The name of the function that starts on each line.
    pub functions: BTreeMap<u32, &'a str>,
    blank: Statement<'a>,
}

impl<'a> Outline<'a> {
    pub fn of(root: Node, source: &'a str) -> Self {
        let mut outline = Self { source, ..Self::default() };
        outline.visit(root, source, &Statement::default());
        outline
    }

    pub fn at(&self, line: u32) -> &Statement<'a> {
        self.lines.get(&line).unwrap_or(&self.blank)
    }

    pub fn text(&self, line: u32) -> &'a str {
        self.source.lines().nth((line as usize).wrapping_sub(1)).unwrap_or_default()
    }

    /// The line on which the statement that covers `line` starts.
    pub fn start_of(&self, line: u32) -> u32 {
        let start = self.continued.get(&line).filter(|_| !self.lines.contains_key(&line));
        *start.unwrap_or(&line)
    }

    /// The lines that the statement on `start` covers.
    pub fn lines_of(&self, start: u32) -> impl Iterator<Item = u32> {
        (start..).take_while(move |&line| self.start_of(line) == start)
    }

    /// `around` has the guard, the loops and the function that `node` stands in.
    fn visit(&mut self, node: Node, source: &'a str, around: &Statement<'a>) {
        let line = line_of(node);
        let mut inside = around.clone();
        if LOOPS.contains(&node.kind()) && !inside.loops.contains(&line) {
            inside.loops.push(line);
        }
        if is_test(node) || is_simple(node) || DECLARATIONS.contains(&node.kind()) {
            let statement = self.lines.entry(line).or_insert_with(|| around.clone());
            if statement.function == inside.function && statement.loops.len() < inside.loops.len() {
                statement.loops.clone_from(&inside.loops);
            }
            statement.add(node, source);
            let head = node.child_by_field_name("condition").unwrap_or(node);
            for later in line + 1..=head.end_position().row as u32 + 1 {
                self.continued.insert(later, line);
            }
        }
        if is_test(node) {
            inside.guard = Some(line);
        } else if parameters(node, source).is_some() {
            let name = ["name", "declarator"].iter().find_map(|f| node.child_by_field_name(f));
            let name = name.and_then(|name| declared(name, source).pop());
            self.functions.insert(line, name.unwrap_or(""));
            inside = Statement { function: Some(line), ..Statement::default() };
        }
        for (_, child) in children(node) {
            self.visit(child, source, &inside);
        }
    }
}

/// The names of a function's parameters, if this is a function with a body.
pub(super) fn parameters<'a>(node: Node, source: &'a str) -> Option<Vec<&'a str>> {
    let kind = node.kind();
    let is_function = ["function", "method", "lambda"].iter().any(|word| kind.contains(word));
    if !is_function || !BLOCKS.contains(&node.child_by_field_name("body")?.kind()) {
        return None;
    }
    // In C, the list is somewhere inside the declarator.
    let mut owners = std::iter::successors(Some(node), |owner| {
        let is_reference = owner.kind() == "reference_declarator";
        owner.child_by_field_name("declarator").or(owner.named_child(0).filter(|_| is_reference))
    });
    let Some(list) = owners.find_map(|owner| owner.child_by_field_name("parameters")) else {
        return Some(
            node.child_by_field_name("parameter").map_or(Vec::new(), |only| declared(only, source)),
        );
    };
    let mut names = Vec::new();
    for (_, parameter) in children(list) {
        let name = ["declarator", "name"].iter().find_map(|f| parameter.child_by_field_name(f));
        match name {
            Some(name) => names.extend(declared(name, source)),
            None if parameter.child_by_field_name("type").is_none()
                && parameter.kind() != "spread_parameter" =>
            {
                names.extend(declared(parameter, source));
            }
            None => {}
        }
    }
    Some(names)
}
