//! A submission is one file, as on every judge. These hints are for a source that wants more.

use tree_sitter::Node;

use crate::judge::{Program, Syntax, nodes};

const ADVICE: &str = "A submission is one file: if that is in another file of yours, copy it in.";

/// How compilers say that a file, a type or a function is nowhere. One line must hold both parts.
const COMPLAINTS: [(&str, &str); 10] = [
    ("| #include \"", ""),
    ("fatal error: '", "' file not found"),
    ("link error: `", ")` is never defined"),
    ("error: package ", " does not exist"),
    ("symbol: ", " class "),
    ("error[E0583]", ""),
    (".go:", ": undefined: "),
    (".kt:", "nresolved reference"),
    ("error CS0246", ""),
    ("error CS0103", ""),
];

/// For what a compiler said as it refused a source.
pub(super) fn undefined_name_hint(said: &str) -> Option<String> {
    // Java takes an unknown `Sea` in `Sea.move()` for a variable.
    let is_class = |line: &str| {
        let name = line.split_once("symbol:   variable ").map_or("", |(_, name)| name);
        name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
    };
    let complains = |line: &str| {
        COMPLAINTS.iter().any(|(start, end)| line.contains(start) && line.contains(end))
    };
    let is_lacking = said.lines().any(|line| complains(line) || is_class(line));
    is_lacking.then(|| format!("It uses a name that it does not define or import. {ADVICE}"))
}

/// For a script. The module may be installed here, so the script need not fail.
pub(super) fn import_hint(program: &Program) -> Option<String> {
    let library = program.library();
    let syntax = program.language()?.syntax().filter(|_| !library.is_empty())?;
    let text = program.text()?;
    let tree = syntax.parse(text);
    let name = nodes(&tree)
        .flat_map(|node| imported_by(node, syntax, text))
        .find(|name| library.iter().all(|known| top_module(known) != *name))?;
    Some(format!("It imports `{name}`, which is not in the standard library. {ADVICE}"))
}

fn imported_by<'a>(node: Node, syntax: Syntax, text: &'a str) -> Vec<&'a str> {
    let written = |node: Node| &text[node.byte_range()];
    let field = match node.kind() {
        "import_from_statement" => "module_name",
        "import_statement" if syntax == Syntax::Python => "name",
        "import_statement" => "source",
        "call_expression" if is_require(node, text) => "arguments",
        _ => return Vec::new(),
    };
    let mut cursor = node.walk();
    let names = node.children_by_field_name(field, &mut cursor).map(written);
    names.map(|name| top_module(name.trim_matches(['"', '\'', '`', '(', ')', ' ']))).collect()
}

fn is_require(call: Node, text: &str) -> bool {
    let first_argument = call.child(1).and_then(|arguments| arguments.named_child(0));
    call.child(0).is_some_and(|function| &text[function.byte_range()] == "require")
        && first_argument.is_some_and(|argument| argument.kind() == "string")
}

/// `os` of `os.path as paths`, `fs` of `node:fs/promises`, and all of `./board`.
fn top_module(name: &str) -> &str {
    let top = name.trim_start_matches("node:").split(['.', '/', ' ']).next();
    top.filter(|top| !top.is_empty()).unwrap_or(name)
}
