//! What can be told about a Java source without its compiler.

use tree_sitter::Node;

use crate::judge::syntax::{Syntax, nodes};

const TYPE_KINDS: [&str; 4] =
    ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

#[derive(Default)]
pub(super) struct JavaOutline {
    pub package: Option<String>,
    public_type: Option<String>,
    pub mains: Vec<MainMethod>,
}

pub(super) struct MainMethod {
    /// As the runtime names it, such as `Outer$Inner`, but without its package.
    pub class: String,
    /// It is `public static` and takes arguments, as every Java before 25 demands.
    pub is_classic: bool,
}

impl JavaOutline {
    pub fn of(text: &str) -> Self {
        let tree = Syntax::Java.parse(text);
        let written = |node: Option<Node>| node.map_or("", |node| &text[node.byte_range()]);
        let name = |node: Node| written(node.child_by_field_name("name"));
        let has_modifier = |node: Node, modifier: &str| {
            let Some(modifiers) = node.child(0) else { return false };
            modifiers.children(&mut node.walk()).any(|word| word.kind() == modifier)
        };
        let mut outline = Self::default();
        for node in nodes(&tree) {
            match node.kind() {
                "package_declaration" => {
                    let path = node
                        .named_children(&mut node.walk())
                        .find(|part| part.kind().ends_with("identifier"));
                    outline.package = Some(written(path).split_whitespace().collect());
                }
                "method_declaration" if name(node) == "main" => {
                    let outer = std::iter::successors(node.parent(), Node::parent);
                    let mut classes: Vec<&str> = outer
                        .filter(|outer| TYPE_KINDS.contains(&outer.kind()))
                        .map(name)
                        .collect();
                    classes.reverse();
                    let is_in_interface =
                        node.parent().is_some_and(|body| body.kind() == "interface_body");
                    outline.mains.push(MainMethod {
                        // Since Java 25, methods outside any class make one that is named as the file.
                        class: if classes.is_empty() { "Main".into() } else { classes.join("$") },
                        is_classic: (has_modifier(node, "public") || is_in_interface)
                            && has_modifier(node, "static")
                            && written(node.child_by_field_name("parameters")).contains("String")
                            && !classes.is_empty(),
                    });
                }
                kind if TYPE_KINDS.contains(&kind)
                    && has_modifier(node, "public")
                    && node.parent() == Some(tree.root_node()) =>
                {
                    outline.public_type.get_or_insert(name(node).into());
                }
                _ => {}
            }
        }
        outline
    }

    /// `javac` wants that of the public class. One too long for a file is left for it to refuse.
    pub fn file_name(&self) -> String {
        let class = self.public_type.as_deref().filter(|name| name.len() < 200);
        format!("{}.java", class.unwrap_or("Main"))
    }
}
