//! An op's syntax with its optional parts left out, for snippets and signatures.

use super::cursor::tokens;
use super::sketch::Sketch;
use ir::Span;
use ir::parse::{Tok, Token};
use ir::spec::{OpSpec, Slot};
use std::ops::Range;

enum Part<'a> {
    Literal(&'a str),
    /// What the user fills in, and the slot that it stands for.
    Blank(String, Option<&'a Slot>),
}

pub(super) struct Template<'a>(Vec<Part<'a>>);

impl<'a> Template<'a> {
    /// From the op's assembly format, if it has one.
    pub fn of_syntax(spec: &'a OpSpec) -> Option<Template<'a>> {
        let (mut parts, mut rest) = (Vec::new(), spec.syntax.trim());
        while !rest.is_empty() {
            let (element, after) = rest.split_at(element_length(rest));
            // `(...)?` and `(...):(...)?` are optional groups.
            rest = after.trim_start_matches(['?', ':', '^']).trim_start();
            let head = element.split(['(', '<']).next().unwrap_or_default();
            match (element.as_bytes()[0], head) {
                (b'`', _) => parts.extend(
                    Some(element.trim_matches('`').trim())
                        .filter(|it| !it.is_empty() && *it != "\\n")
                        .map(Part::Literal),
                ),
                (b'$', _) => parts.push(variable(spec, &element[1..])),
                (_, "type" | "qualified") if element.contains("type(") => {
                    parts.push(Part::Blank("type".into(), None))
                }
                (_, "functional-type") => parts.push(Part::Blank("(types) -> type".into(), None)),
                (_, "operands") => {
                    parts.push(Part::Blank("%operands".into(), spec.operands.first()))
                }
                (_, "custom" | "qualified") => {
                    let name =
                        element.split('$').nth(1).and_then(|it| it.split([',', ')', ' ']).next());
                    parts.extend(name.map(|name| variable(spec, name)));
                }
                // A group of operands that may be empty, as in `return`, is worth showing.
                (b'(', _)
                    if spec.operands.len() == 1
                        && element.starts_with(&format!("(${}^", spec.operands[0].name)) =>
                {
                    parts.extend([
                        variable(spec, &spec.operands[0].name),
                        Part::Literal(":"),
                        Part::Blank("types".into(), None),
                    ]);
                }
                _ => {}
            }
        }
        // A constant's type is written as part of its value.
        if spec.has(ir::Trait::Constant) && parts.len() == 1 && !spec.relations.is_empty() {
            parts.extend([Part::Literal(":"), Part::Blank("type".into(), None)]);
        }
        (!spec.syntax.is_empty() && spec.hooks.parse.is_none()).then_some(Template(parts))
    }

    /// For an op whose syntax is code: its operands, one after another.
    pub fn of_operands(spec: &'a OpSpec) -> Template<'a> {
        let blanks =
            spec.operands.iter().flat_map(|slot| [Part::Literal(","), variable(spec, &slot.name)]);
        Template(blanks.skip(1).collect())
    }

    /// `name` and the syntax on one line, with the place of each slot in it.
    pub fn label(&self, name: &str) -> (String, Vec<(Range<usize>, &'a Slot)>) {
        let mut slots = Vec::new();
        let text = self.write(name, &mut |text, blank, slot| {
            slots.extend(slot.map(|slot| (text.len()..text.len() + blank.len(), slot)));
            text.push_str(blank);
        });
        (text, slots)
    }

    /// In LSP's snippet syntax.
    pub fn snippet(&self, name: &str) -> String {
        let mut number = 0;
        self.write(&escaped(name), &mut |text, blank, slot| {
            number += 1;
            let cases = slot.and_then(|slot| slot.constraint.enumeration()).map(|it| &it.cases);
            match cases.filter(|cases| {
                cases.iter().all(|(case, _)| ir::parse::is_bare_identifier(case.as_bytes()))
            }) {
                Some(cases) => {
                    *text += &format!(
                        "${{{number}|{}|}}",
                        ir::joined(cases.iter().map(|it| &it.0)).replace(' ', "")
                    )
                }
                None if blank == "{}" => *text += &format!("{{\n\t${number}\n}}"),
                None => *text += &format!("${{{number}:{}}}", escaped(blank)),
            }
        })
    }

    fn write(
        &self,
        name: &str,
        blank: &mut dyn FnMut(&mut String, &str, Option<&'a Slot>),
    ) -> String {
        let (mut text, mut previous) = (name.to_owned(), "");
        for part in &self.0 {
            let literal = if let Part::Literal(literal) = part { *literal } else { "" };
            let is_glued = matches!(previous, "(" | "[" | "<")
                || matches!(literal, "," | ")" | "]" | ">")
                || (matches!(literal, "(" | "[" | "<")
                    && !matches!(previous, ":" | "->" | "," | "="));
            text += if is_glued { "" } else { " " };
            match part {
                Part::Literal(literal) => text += literal,
                Part::Blank(name, slot) => blank(&mut text, name, *slot),
            }
            previous = literal;
        }
        text
    }
}

fn variable<'a>(spec: &'a OpSpec, name: &str) -> Part<'a> {
    match (spec.operand_index(name), spec.attr_slot(name)) {
        (Some(index), _) => Part::Blank(format!("%{name}"), Some(&spec.operands[index])),
        (_, Some(slot)) if slot.constraint.description.contains("symbol") => {
            Part::Blank(format!("@{name}"), Some(slot))
        }
        (_, Some(slot)) => Part::Blank(name.into(), Some(slot)),
        _ if spec.successors.iter().any(|slot| slot.name == name) => {
            Part::Blank(format!("^{name}"), None)
        }
        _ => Part::Blank("{}".into(), None),
    }
}

/// The bytes of the first element: a literal, a variable, or a directive or group with its brackets.
fn element_length(syntax: &str) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    for (at, character) in syntax.char_indices() {
        match character {
            '`' if depth == 0 && at > 0 => return at + usize::from(is_quoted),
            '`' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' if depth <= 1 => return at + 1,
            ')' => depth -= 1,
            '^' | ' ' | '\n' | '\t' if depth == 0 && at > 0 => return at,
            _ => {}
        }
    }
    syntax.len()
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

/// A snippet of the op's syntax. An op whose syntax is code gets one from the example in its documentation.
pub(super) fn snippet(spec: &OpSpec, name: &str, has_results: bool) -> Option<String> {
    if let Some(template) = Template::of_syntax(spec) {
        return Some(template.snippet(name));
    }
    let example = spec.docs.description.split("```").nth(1)?.strip_prefix("mlir")?;
    let sketch = Sketch::of(example);
    let is_own = |name: Span| {
        [spec.name.as_str(), name_without_dialect(spec)].contains(&&example[name.range()])
    };
    let uses = sketch.ops.iter().enumerate().filter(|(_, op)| op.name.is_some_and(is_own));
    let (index, op) =
        uses.min_by_key(|(_, op)| example[op.span.range()].starts_with('%') != has_results)?;
    let mut bodies = sketch.regions.iter().filter(|region| region.op == index).peekable();
    let (mut snippet, mut done, mut blanks) = (escaped(name), op.name?.end, Vec::new());
    for token in tokens(example, Span { start: done, ..op.span }) {
        let word = &example[token.span.range()];
        let is_type = matches!(word, "i1" | "i32" | "i64" | "f32" | "index");
        let is_blank = is_type || matches!(token.kind, Tok::Percent | Tok::At | Tok::Caret);
        let body = bodies.next_if(|region| region.span.start == token.span.start);
        if token.span.start < done || !(is_blank || body.is_some() || is_number(example, token)) {
            continue;
        }
        let known = blanks.iter().position(|other| *other == word && token.kind == Tok::Percent);
        let number = known.unwrap_or(blanks.len()) + 1;
        blanks.push(word);
        snippet += &escaped(&example[done as usize..token.span.start as usize]);
        snippet += &match body {
            Some(_) => format!("{{\n\t${number}\n}}"),
            None => format!("${{{number}:{}}}", escaped(word)),
        };
        done = body.map_or(token.span.end, |body| body.span.end);
    }
    Some(snippet + &escaped(example.get(done as usize..op.span.end as usize)?))
}

fn name_without_dialect(spec: &OpSpec) -> &str {
    spec.name.split_once('.').map_or(&spec.name, |(_, name)| name)
}

/// A number that stands alone, and is no dimension of a shape.
fn is_number(text: &str, token: Token) -> bool {
    matches!(token.kind, Tok::Int | Tok::Float) && !text[token.span.end as usize..].starts_with('x')
}
