//! Which of the files beside a source belong to it: its own headers, modules and classes.
//!
//! A file that is a program itself never does, so no submission is built from a classmate's.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use tree_sitter::Node;

use super::Language;
use super::languages::JavaOutline;
use super::os::path_text;
use super::source::{Companion, Source, stays_inside};
use super::syntax::{Syntax, nodes};
use crate::files::Input;

pub(crate) struct Neighbours {
    files: HashMap<PathBuf, Input>,
    java: Vec<JavaFile>,
}

impl Neighbours {
    pub fn among(files: &[Input]) -> Self {
        let java = files.iter().filter(|file| is_java(&file.path)).filter_map(JavaFile::read);
        let by_path = files.iter().map(|file| (file.path.clone(), file.clone()));
        Self { files: by_path.collect(), java: java.collect() }
    }

    /// Those of a source that was named on its own.
    pub fn beside(path: &Path) -> Self {
        Self::among(&if is_java(path) { Input::beside(path) } else { Vec::new() })
    }

    pub(super) fn needed_by(&self, file: &Input, language: Language) -> Vec<Companion> {
        match language.syntax() {
            Some(Syntax::Java) => self.named_by_java(&file.path),
            Some(syntax) => self.imported_by(&file.path, syntax),
            None => Vec::new(),
        }
    }

    fn text_at(&self, path: &Path) -> Option<String> {
        let on_disk = || path.is_file().then(|| Input::named(path));
        Some(Source::read(&self.files.get(path).cloned().or_else(on_disk)?).ok()?.text)
    }

    fn imported_by(&self, source: &Path, syntax: Syntax) -> Vec<Companion> {
        let mut found: Vec<Companion> = Vec::new();
        let mut wanted = VecDeque::new();
        want_imports(&self.text_at(source).unwrap_or_default(), "", syntax, &mut wanted);
        while let Some((file, is_compiled)) = wanted.pop_front() {
            let path = source.with_file_name(&file);
            if stays_inside(&file)
                && path != source
                && found.iter().all(|companion| companion.path != path)
                && let Some(text) = self.text_at(&path).filter(|text| !is_program(text, syntax))
            {
                want_imports(&text, &file, syntax, &mut wanted);
                found.push(Companion { path, file, text, is_compiled });
            }
        }
        found
    }

    /// Java names a neighbour only by using a type that it declares.
    fn named_by_java(&self, source: &Path) -> Vec<Companion> {
        let start = self.java.iter().find(|file| file.path == source && file.has_main());
        let mut group: Vec<&JavaFile> = start.into_iter().collect();
        let mut looked_at = 0;
        while let Some(&user) = group.get(looked_at) {
            for helper in self.java.iter().filter(|other| !other.has_main() && user.can_see(other))
            {
                let is_lacking = |name: &String| {
                    user.outline.names.contains(name)
                        && !group.iter().any(|member| member.outline.types.contains(name))
                };
                if helper.outline.types.iter().any(is_lacking) {
                    group.push(helper);
                }
            }
            looked_at += 1;
        }
        group.into_iter().skip(1).map(JavaFile::companion).collect()
    }
}

/// Queues each file that the imports in `text` could mean, and whether it is one to compile.
fn want_imports(text: &str, importer: &str, syntax: Syntax, wanted: &mut VecDeque<(String, bool)>) {
    for name in syntax.imports(text) {
        let beside = Path::new(importer).with_file_name(name.trim_start_matches("./"));
        let beside = path_text(beside).replace('\\', "/");
        match (syntax, beside.rsplit_once('.')) {
            (Syntax::Python, _) => {
                // A leading dot means the importer's own package.
                let module = match (name.strip_prefix('.'), importer.rsplit_once('/')) {
                    (Some(name), Some((package, _))) => format!("{package}.{name}"),
                    _ => name,
                };
                let module = module.replace('.', "/");
                wanted.push_back((format!("{module}.py"), false));
                wanted.push_back((format!("{module}/__init__.py"), false));
            }
            (Syntax::JavaScript, _) if !name.starts_with("./") => {}
            (Syntax::JavaScript, Some((_, "js" | "cjs" | "mjs"))) => {
                wanted.push_back((beside, false))
            }
            (Syntax::JavaScript, _) => wanted.push_back((format!("{beside}.js"), false)),
            // Included files come first, so that none is compiled a second time as a header's body.
            (_, Some((stem, "h" | "hh" | "hpp" | "inl" | "c" | "cc" | "cpp"))) => {
                wanted.extend(["c", "cc", "cpp"].map(|kind| (format!("{stem}.{kind}"), true)));
                wanted.push_front((beside, false));
            }
            _ => {}
        }
    }
}

/// Whether it defines `main` or, as a script, both reads its input and prints.
fn is_program(text: &str, syntax: Syntax) -> bool {
    let tree = syntax.parse(text);
    if syntax == Syntax::Python && only_defines(tree.root_node()) {
        return false;
    }
    if matches!(syntax, Syntax::Python | Syntax::JavaScript) {
        let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
        return has_any(&["input(", "stdin", "open(0", "Sync(0"])
            && has_any(&["print(", "stdout", "console.log"]);
    }
    let functions = nodes(&tree).filter(|node| node.kind() == "function_declarator");
    functions
        .filter_map(|function| function.child(0))
        .any(|name| &text[name.byte_range()] == "main")
}

/// Whether a Python module only imports, defines and assigns, whatever its functions may do.
fn only_defines(module: Node) -> bool {
    module.named_children(&mut module.walk()).all(|statement| match statement.kind() {
        "expression_statement" => {
            statement.child(0).is_some_and(|first| matches!(first.kind(), "assignment" | "string"))
        }
        kind => kind.ends_with("_definition") || kind.contains("import") || kind == "comment",
    })
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
}

struct JavaFile {
    path: PathBuf,
    text: String,
    outline: JavaOutline,
}

impl JavaFile {
    fn read(file: &Input) -> Option<Self> {
        let text = Source::read(file).ok()?.text;
        Some(Self { path: file.path.clone(), outline: JavaOutline::of(&text), text })
    }

    fn has_main(&self) -> bool {
        !self.outline.mains.is_empty()
    }

    /// The folder that its package starts from.
    fn root(&self) -> Option<&Path> {
        let depth = self.outline.package.as_ref().map_or(0, |package| package.split('.').count());
        self.path.ancestors().nth(depth + 1)
    }

    fn can_see(&self, other: &Self) -> bool {
        let package = &other.outline.package;
        let is_named = |package: &String| self.text.contains(&format!("{package}."));
        (self.path.parent() == other.path.parent() && self.outline.package == *package)
            || (self.root() == other.root() && package.as_ref().is_some_and(is_named))
    }

    fn companion(&self) -> Companion {
        let class = self.outline.public_type.as_ref().unwrap_or(&self.outline.types[0]);
        let file = format!("{class}.java");
        Companion { path: self.path.clone(), file, text: self.text.clone(), is_compiled: true }
    }
}
