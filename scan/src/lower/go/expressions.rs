//! Go's expressions.

use tree_sitter::Node;

use super::{Go, children, field, fields, list, position, strings};
use crate::ir::{Call, Expr, Op, Path, Record, number};
use crate::lower::{Lowering, comparison};

impl Go<'_> {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> Expr {
        node.map_or(Expr::UNKNOWN, |node| self.expression(node))
    }

    pub(super) fn expressions(&mut self, nodes: &[Node<'_>]) -> Vec<Expr> {
        nodes.iter().map(|&node| self.expression(node)).collect()
    }

    fn part(&mut self, node: Node<'_>, name: &str) -> Expr {
        self.optional(field(node, name))
    }

    pub(super) fn expression(&mut self, node: Node<'_>) -> Expr {
        self.nested(|go| match node.kind() {
            "identifier" | "type_identifier" => match go.builder.local(go.text(node)) {
                Some(slot) => Expr::Local(slot),
                None => Expr::Global(vec![go.builder.mention(go.text(node))]),
            },
            "interpreted_string_literal" | "raw_string_literal" => {
                Expr::Text(strings::unquote(go.text(node)))
            }
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "nil" => Expr::Zero,
            "int_literal" | "float_literal" | "rune_literal" => Expr::Symbol(go.text(node).into()),
            "selector_expression" => {
                let name = go.builder.mention(go.field_text(node, "field"));
                match go.part(node, "operand") {
                    // Only the whole program knows whether the first name is a package.
                    Expr::Global(path) => Expr::Global([path, vec![name]].concat()),
                    operand => operand.field(name),
                }
            }
            "call_expression" => go.call(node),
            "composite_literal" => field(node, "body")
                .map_or(Expr::UNKNOWN, |body| go.literal(body, field(node, "type"))),
            "func_literal" => Expr::Closure(go.function(node, "", Path::new())),
            "binary_expression" => {
                let (left, right) = (go.part(node, "left"), go.part(node, "right"));
                comparison(go.field_text(node, "operator"), left, right)
            }
            "unary_expression" => match (go.field_text(node, "operator"), go.part(node, "operand"))
            {
                ("!", operand) => operand.negated(),
                ("&" | "*", operand) => operand,
                ("<-", channel) => Expr::Op(Op::Element, vec![channel, Expr::UNKNOWN]),
                (_, operand) => Expr::Opaque(vec![operand]),
            },
            "index_expression" => {
                Expr::Op(Op::Index, vec![go.part(node, "operand"), go.part(node, "index")])
            }
            "slice_expression" => Expr::Op(Op::Slice, vec![go.part(node, "operand")]),
            "type_assertion_expression" | "type_conversion_expression" => {
                go.part(node, "operand").typed(go.type_path(field(node, "type")))
            }
            "type_instantiation_expression" => Expr::Global(go.type_path(field(node, "type"))),
            "parenthesized_expression" | "variadic_argument" | "literal_element" => {
                go.optional(children(node).pop())
            }
            _ => Expr::UNKNOWN,
        })
    }

    fn call(&mut self, node: Node<'_>) -> Expr {
        let (function, nodes) = (field(node, "function"), list(node, "arguments"));
        let is_spread = nodes.last().is_some_and(|last| last.kind() == "variadic_argument");
        let (callee, mut arguments) = (self.optional(function), self.expressions(&nodes));
        // The language's own functions, unless a variable hides them.
        let written = if let Expr::Global(path) = &callee
            && path.len() == 1
        {
            function.map_or("", |function| self.text(function))
        } else {
            ""
        };
        if written == "panic" {
            return Expr::Block(vec![
                Expr::Opaque(arguments),
                self.builder.return_value(Expr::Never),
            ]);
        }
        match (written, &arguments[..]) {
            ("string", [_]) => return arguments.remove(0),
            ("make", _) => return Expr::Zero.typed(self.type_path(nodes.first().copied())),
            ("new", [_]) if nodes.iter().any(|node| node.kind().ends_with("literal")) => {
                return arguments.remove(0);
            }
            ("new", _) => {
                let type_path = self.type_path(nodes.first().copied());
                return Expr::Record(Box::new(Record { type_path, ..Record::default() }));
            }
            ("append", [_, ..]) if is_spread => return Expr::Op(Op::Join, arguments),
            ("append", [_, ..]) => {
                let added = Expr::Op(Op::List, arguments.split_off(1));
                return Expr::Op(Op::Join, vec![arguments.remove(0), added]);
            }
            _ => {}
        }
        // A function that takes only a type, as `reflect.TypeFor[T]()` does, is given a value of it.
        let (callee, arguments) = match (callee, list(node, "type_arguments").pop()) {
            (Expr::Op(Op::Index, mut parts), _)
                if arguments.is_empty()
                    && matches!(&parts[..], [Expr::Global(name), Expr::Global(_)] if name.len() == 2) =>
            {
                let Some(Expr::Global(of_type)) = parts.pop() else { return Expr::UNKNOWN };
                (parts.remove(0), vec![Expr::UNKNOWN.typed(of_type)])
            }
            (callee, Some(of_type))
                if arguments.is_empty()
                    && matches!(&callee, Expr::Global(name) if name.len() == 2) =>
            {
                (callee, vec![Expr::UNKNOWN.typed(self.type_path(of_type.named_child(0)))])
            }
            (callee, _) => (callee, arguments),
        };
        let lent = nodes.iter().filter_map(|&node| self.text(node).strip_prefix('&'));
        let lent = lent.filter_map(|name| self.builder.local(name)).collect();
        // In a chain over several lines, the method's name is what a reader looks for.
        let name = function.and_then(|function| field(function, "field"));
        let position = position(name.unwrap_or(node));
        Expr::Call(Box::new(Call { callee, arguments, is_spread, lent, position }))
    }

    /// A struct, list or map. Inside a list or map, the type of each element may be left out.
    fn literal(&mut self, body: Node<'_>, of_type: Option<Node<'_>>) -> Expr {
        let element_type = of_type.and_then(|t| field(t, "element").or_else(|| field(t, "value")));
        let entries: Vec<_> = (children(body).into_iter())
            .map(|entry| (field(entry, "key"), field(entry, "value").unwrap_or(entry)))
            .collect();
        let lower = |go: &mut Self, element: Node<'_>| match children(element).pop() {
            Some(inner) if inner.kind() == "literal_value" => {
                go.nested(|go| go.literal(inner, element_type))
            }
            inner => go.optional(inner),
        };
        let type_path = self.type_path(of_type);
        let is_field = |key: Node<'_>| key.named_child(0).is_some_and(|k| k.kind() == "identifier");
        if element_type.is_some() || !entries.iter().all(|(key, _)| key.is_none_or(is_field)) {
            let has_keys = entries.iter().all(|(key, _)| key.is_some());
            let nodes =
                entries.iter().flat_map(|&(key, value)| [key.filter(|_| has_keys), Some(value)]);
            let operands = nodes.flatten().map(|node| lower(self, node)).collect();
            return Expr::Op(if has_keys { Op::Map } else { Op::List }, operands).typed(type_path);
        }
        self.builder.mentions.extend(type_path.last().cloned());
        let mut record = Record { type_path, position: position(body), ..Record::default() };
        // A struct without a name has no declaration to look its fields up in.
        let inline = of_type.filter(|t| t.kind() == "struct_type").and_then(|t| t.named_child(0));
        let declared: Vec<_> = inline
            .map(children)
            .into_iter()
            .flatten()
            .flat_map(|each| fields(each, "name"))
            .collect();
        for (index, (key, value)) in entries.into_iter().enumerate() {
            let key = key.or(declared.get(index).copied());
            let name = key.map_or_else(|| number(index), |key| self.text(key).into());
            let value = lower(self, value);
            self.builder.note_store(&name, &value);
            record.fields.push((name, value));
        }
        Expr::Record(Box::new(record))
    }
}
