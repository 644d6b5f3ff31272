//! YAML as a tree whose nodes know their byte ranges.
//!
//! An alias shares the node that it names, so memory follows the text. What the tree would hold
//! if aliases were copied is counted all the same, since reading it visits that much.

use std::borrow::Cow;
use std::ops::Range;

use ir::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Fault;

pub(crate) const MAX_BYTES: usize = 256 << 20;
const MAX_DEPTH: usize = 200;
/// How much aliases may add, counting one for each node and each byte of a scalar.
const MAX_ALIAS_WEIGHT: u64 = 16 << 20;

enum Content<'t> {
    Null,
    Scalar(Cow<'t, str>),
    List(Vec<usize>),
    /// Keys and values in turn.
    Map(Vec<usize>),
}

struct Stored<'t> {
    content: Content<'t>,
    range: Range<usize>,
    weight: u64,
}

/// One parsed YAML document.
pub(super) struct Tree<'t> {
    nodes: Vec<Stored<'t>>,
    root: Option<usize>,
}

/// A collection whose end has not been read yet.
struct Open {
    children: Vec<usize>,
    start: usize,
    end: usize,
    anchor: usize,
}

/// Turns the parser's character counts into byte offsets, walking from the last answer.
struct Offsets<'t> {
    text: &'t str,
    is_ascii: bool,
    base: usize,
    characters: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, characters: usize) -> usize {
        if self.is_ascii {
            return self.base + characters.min(self.text.len());
        }
        while self.characters < characters
            && let Some(next) = self.text[self.bytes..].chars().next()
        {
            self.bytes += next.len_utf8();
            self.characters += 1;
        }
        while self.characters > characters
            && let Some(previous) = self.text[..self.bytes].chars().next_back()
        {
            self.bytes -= previous.len_utf8();
            self.characters -= 1;
        }
        self.base + self.bytes
    }
}

/// What a paste from a web page or an editor's settings may have left near a syntax error.
fn likely_cause(source: &str, at: usize) -> &'static str {
    let end = source[at..].find('\n').map_or(source.len(), |length| at + length);
    let lines = || source[..end].rsplit('\n').take(2);
    if lines().any(|line| {
        line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}')
    }) {
        "; there is a no-break space where a space belongs"
    } else if lines().any(|line| line.trim_start_matches(' ').starts_with('\t')) {
        "; YAML is indented with spaces, not tabs"
    } else if lines().any(|line| line.starts_with("```")) {
        "; remove the Markdown fence"
    } else {
        ""
    }
}

impl<'t> Tree<'t> {
    pub(super) fn parse(source: &'t str) -> Result<Tree<'t>, Fault> {
        if source.len() > MAX_BYTES {
            return Err(Fault::new(
                0..0,
                format!("the model is larger than {} MiB", MAX_BYTES >> 20),
            ));
        }
        // The YAML parser takes a NUL for the end of its input, which would lose the rest silently.
        if let Some(at) = source.find('\0') {
            return Err(Fault::new(
                at..at + 1,
                "the model holds a NUL character; save it as UTF-8",
            ));
        }
        let text = source.trim_start_matches('\u{feff}');
        let base = source.len() - text.len();
        let mut offsets =
            Offsets { text, is_ascii: text.is_ascii(), base, characters: 0, bytes: 0 };
        let mut tree = Tree { nodes: Vec::new(), root: None };
        let mut open: Vec<Open> = Vec::new();
        let mut anchors: FxHashMap<usize, usize> = FxHashMap::default();
        let mut alias_weight = 0;
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                let at = offsets.of(error.marker().index());
                Fault::new(
                    at..at,
                    format!("invalid YAML: {}{}", error.info(), likely_cause(source, at)),
                )
            })?;
            let start = offsets.of(span.start.index());
            let mut range = start..offsets.of(span.end.index()).max(start);
            let (node, anchor) = match event {
                Event::Scalar(value, style, anchor, _) => {
                    let weight = 1 + value.len() as u64;
                    // rev.ng reads a plain `null` as a name like any other.
                    let content = match (style, &*value) {
                        (ScalarStyle::Plain, "" | "~") => Content::Null,
                        _ => Content::Scalar(value),
                    };
                    (tree.add(content, range.clone(), weight), anchor)
                }
                Event::Alias(anchor) => {
                    let Some(&node) = anchors.get(&anchor) else {
                        return Err(Fault::new(
                            range,
                            "an alias cannot stand inside what it names",
                        ));
                    };
                    alias_weight += tree.nodes[node].weight;
                    if alias_weight > MAX_ALIAS_WEIGHT {
                        let limit = MAX_ALIAS_WEIGHT >> 20;
                        return Err(Fault::new(
                            range,
                            format!("aliases expand to more than {limit} MiB"),
                        ));
                    }
                    (node, 0)
                }
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    if open.len() == MAX_DEPTH {
                        return Err(Fault::new(
                            range,
                            format!("the model nests deeper than {MAX_DEPTH} levels"),
                        ));
                    }
                    open.push(Open { children: Vec::new(), start, end: range.end, anchor });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some(done) = open.pop() else { continue };
                    // A block's end is reported at the next token, and a flow's at its bracket.
                    let is_flow = matches!(source.as_bytes().get(done.start), Some(b'[' | b'{'));
                    range = done.start..if is_flow { range.end.max(done.end) } else { done.end };
                    let weights = done.children.iter().map(|&child| tree.nodes[child].weight);
                    let weight = 1 + weights.sum::<u64>();
                    let content = if event == Event::MappingEnd {
                        Content::Map(tree.merged(done.children)?)
                    } else {
                        Content::List(done.children)
                    };
                    (tree.add(content, range.clone(), weight), done.anchor)
                }
                _ => continue,
            };
            if anchor != 0 {
                anchors.insert(anchor, node);
            }
            if let Some(parent) = open.last_mut() {
                parent.children.push(node);
                parent.end = parent.end.max(range.end);
            } else if !matches!(tree.nodes[node].content, Content::Null)
                && tree.root.replace(node).is_some()
            {
                return Err(Fault::new(
                    range.start..range.start,
                    "a model is one YAML document, and a second starts here",
                ));
            }
        }
        Ok(tree)
    }

    pub(super) fn root(&self) -> Option<Node<'_>> {
        self.root.map(|index| self.node(index))
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, stored: &self.nodes[index] }
    }

    fn add(&mut self, content: Content<'t>, range: Range<usize>, weight: u64) -> usize {
        self.nodes.push(Stored { content, range, weight });
        self.nodes.len() - 1
    }

    /// The entries of a mapping with those that its `<<` keys bring. A repeated key is a fault.
    fn merged(&self, mut entries: Vec<usize>) -> Result<Vec<usize>, Fault> {
        let mut seen = FxHashSet::default();
        let mut sources = Vec::new();
        for &[key, value] in entries.as_chunks().0 {
            match self.node(key).text() {
                Some("<<") => match &self.nodes[value].content {
                    Content::List(items) => sources.extend(items),
                    _ => sources.push(value),
                },
                Some(name) if !seen.insert(name) => {
                    return Err(Fault::new(
                        self.node(key).range(),
                        format!("the key '{name}' is repeated"),
                    ));
                }
                _ => {}
            }
        }
        for source in sources {
            let Content::Map(inherited) = &self.nodes[source].content else {
                return Err(Fault::new(
                    self.node(source).range(),
                    "'<<' takes a mapping or a list of mappings",
                ));
            };
            for &[key, value] in inherited.as_chunks().0 {
                if self.node(key).text().is_some_and(|name| name != "<<" && seen.insert(name)) {
                    entries.extend([key, value]);
                }
            }
        }
        Ok(entries)
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree<'a>,
    stored: &'a Stored<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn range(self) -> Range<usize> {
        self.stored.range.clone()
    }

    pub(super) fn text(self) -> Option<&'a str> {
        match &self.stored.content {
            Content::Scalar(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_map(self) -> bool {
        matches!(self.stored.content, Content::Map(_))
    }

    pub(super) fn items(self) -> Option<impl Iterator<Item = Node<'a>>> {
        match &self.stored.content {
            Content::List(items) => Some(items.iter().map(move |&item| self.tree.node(item))),
            _ => None,
        }
    }

    /// The value under a key, unless it is left blank.
    pub(super) fn get(self, name: &str) -> Option<Node<'a>> {
        let Content::Map(entries) = &self.stored.content else { return None };
        let mut pairs = entries.as_chunks().0.iter();
        let [_, value] = pairs.find(|[key, _]| self.tree.node(*key).text() == Some(name))?;
        Some(self.tree.node(*value)).filter(|node| !matches!(node.stored.content, Content::Null))
    }
}
