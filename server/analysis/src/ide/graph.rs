//! The control flow graph of printed IR, in any dialect.

use super::sketch::Sketch;
use std::collections::HashMap;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub blocks: Vec<GraphBlock>,
    pub edges: Vec<Edge>,
}

/// Lines count from 0.
#[derive(Debug, PartialEq, Eq)]
pub struct GraphBlock {
    pub label: String,
    pub line: usize,
    pub end_line: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// It leads into a region of one of the block's ops, and is no branch.
    pub enters_region: bool,
}

pub fn graph(text: &str) -> Graph {
    let sketch = Sketch::of(text);
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: u32| breaks.partition_point(|&at| at < offset as usize);
    let owner_of = |block: usize| &sketch.ops[sketch.regions[sketch.blocks[block].region].op];
    let name_of =
        |block: usize| owner_of(block).name.map_or("", |name| text[name.range()].trim_matches('"'));

    let mut graph = Graph::default();
    let mut nodes = HashMap::new();
    let mut labelled = HashMap::new();
    let mut entered = vec![false; sketch.regions.len()];
    for (index, block) in sketch.blocks.iter().enumerate() {
        // A module only holds functions; control does not flow through it.
        if name_of(index).ends_with("module") && !name_of(index).starts_with("hw.") {
            continue;
        }
        let node = graph.blocks.len();
        nodes.insert(index, node);
        let written = block.label.map(|label| &text[label.range()]);
        labelled.extend(written.map(|label| ((block.region, label), node)));
        let mut label = written.unwrap_or_default();
        if !std::mem::replace(&mut entered[block.region], true) {
            let owner = owner_of(index);
            let outer = owner.block.and_then(|outer| nodes.get(&outer));
            graph.edges.extend(outer.map(|&from| Edge { from, to: node, enters_region: true }));
            label = owner.symbol.map_or(name_of(index), |symbol| &text[symbol.range()]);
        }
        let (line, end_line) = (line_of(block.span.start), line_of(block.span.end));
        graph.blocks.push(GraphBlock { label: label.to_owned(), line, end_line });
    }
    for op in &sketch.ops {
        let Some((block, &from)) = op.block.and_then(|block| Some((block, nodes.get(&block)?)))
        else {
            continue;
        };
        for successor in &op.successors {
            let target = labelled.get(&(sketch.blocks[block].region, &text[successor.range()]));
            graph.edges.extend(target.map(|&to| Edge { from, to, enters_region: false }));
        }
    }
    graph
}
