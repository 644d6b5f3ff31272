//! Chooses the printed names of values and blocks, by MLIR's rules.

use super::PrintOptions;
use crate::{
    BlockId, Body, FxHashMap, FxHashSet, Name, OpId, OpRef, RegionId, SecondaryMap, ValueId,
};
use smol_str::format_smolstr;

#[derive(Clone, Debug)]
pub(super) enum Label {
    Number(u32),
    Text(Name),
}

#[derive(Clone, Debug)]
pub(super) struct ValueName {
    pub label: Label,
    /// Its place in a group of several results.
    pub member: Option<u32>,
}

#[derive(Default)]
pub(super) struct Names {
    pub values: SecondaryMap<ValueId, ValueName>,
    /// The position of each block in its region, and its name if that is not `bb<position>`.
    pub blocks: SecondaryMap<BlockId, (u32, Option<Name>)>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

struct Namer<'a> {
    body: &'a Body,
    options: &'a PrintOptions,
    names: Names,
    next: Counters,
    taken: FxHashSet<Name>,
    /// The names in `taken`, in the order in which they were added.
    taken_log: Vec<Name>,
    suggested: FxHashMap<ValueId, Name>,
    /// Numbers that the source uses as names, which a fresh number must avoid.
    reserved: FxHashSet<u32>,
}

const IN_VALUE_NAMES: &[u8] = b"$._-";
/// Room for all of a larger body would be wasted where only a few of its ops are printed.
const SMALL_BODY_OPS: usize = 1024;

impl Names {
    pub fn of(body: &Body, ops: &[OpId], options: &PrintOptions) -> Names {
        let mut namer = Namer {
            body,
            options,
            names: Names::default(),
            next: Counters::default(),
            taken: FxHashSet::default(),
            taken_log: Vec::new(),
            suggested: FxHashMap::default(),
            reserved: FxHashSet::default(),
        };
        if body.op_count() <= SMALL_BODY_OPS {
            namer.names.values.set_capacity(body.op_count() + body.op_count() / 2);
            namer.taken.reserve(body.op_count() / 4);
        }
        if options.keep_names {
            ops.iter().for_each(|&op| namer.reserve_numbers(op));
        }
        ops.iter().for_each(|&op| namer.results(op));
        let regions = ops.iter().flat_map(|&op| outer_regions(body.op(op)));
        namer.nested_regions(regions.copied().collect());
        namer.names
    }
}

impl Namer<'_> {
    fn reserve_numbers(&mut self, root: OpId) {
        let body = self.body;
        body.walk(root, &mut |op| {
            let blocks = op.regions().iter().flat_map(|&region| body.blocks(region));
            let values = blocks.flat_map(|block| body.arguments(block)).chain(op.results());
            self.reserved
                .extend(values.filter_map(|&value| body.value_name(value)?.parse::<u32>().ok()));
        });
    }

    /// Each region starts from the counters of its parent. In generic form they run on instead, and
    /// MLIR visits the last region first.
    fn nested_regions(&mut self, regions: Vec<RegionId>) {
        let (counters, taken) = (self.next, self.taken_log.len());
        for region in regions.into_iter().rev() {
            if !self.options.generic {
                self.next = counters;
            }
            self.region(region);
            for name in self.taken_log.drain(taken..) {
                self.taken.remove(&name);
            }
        }
    }

    fn region(&mut self, region: RegionId) {
        let (body, mut nested) = (self.body, Vec::new());
        self.label_blocks(region);
        if !self.suggested.is_empty() {
            for &argument in body.blocks(region).flat_map(|block| body.arguments(block)) {
                if let Some(name) = self.suggested.remove(&argument) {
                    self.name_group(&[argument], Some(name));
                }
            }
        }
        for (position, block) in body.blocks(region).enumerate() {
            for &argument in body.arguments(block) {
                if !self.names.values.contains_key(argument) {
                    let name = self.source_name(argument).or_else(|| {
                        self.next.argument += u32::from(position == 0);
                        (position == 0).then(|| numbered("arg", self.next.argument - 1))
                    });
                    self.name_group(&[argument], name);
                }
            }
            for op in body.ops(block) {
                self.results(op);
                nested.extend(outer_regions(body.op(op)));
            }
        }
        if let Some(holder) = body.region_parent(region).map(|op| body.op(op))
            && holder.is_unparsed()
            && holder.region(0) == region
        {
            nested.extend(&holder.regions()[1..]);
        }
        self.nested_regions(nested);
    }

    fn label_blocks(&mut self, region: RegionId) {
        let body = self.body;
        let source_name =
            |block: BlockId| body.block_name(block).filter(|_| self.options.keep_names);
        let written: FxHashSet<&Name> = body.blocks(region).filter_map(source_name).collect();
        let mut used = FxHashSet::default();
        for (position, block) in body.blocks(region).enumerate() {
            let own = source_name(block).filter(|name| used.insert(*name)).cloned();
            let name = own.or_else(|| {
                let mut name = (!written.is_empty()).then(|| format_smolstr!("bb{position}"))?;
                while written.contains(&name) {
                    name = format_smolstr!("{name}_");
                }
                Some(name)
            });
            self.names.blocks.insert(block, (position as u32, name));
        }
    }

    fn source_name(&self, value: ValueId) -> Option<Name> {
        self.options.keep_names.then(|| self.body.value_name(value).map(Name::from)).flatten()
    }

    fn results(&mut self, op: OpId) {
        let op = self.body.op(op);
        if let Some(suggest) = op.spec.hooks.names.filter(|_| !self.options.generic) {
            let (body, keeps_names) = (self.body, self.options.keep_names);
            suggest(op, &mut |value, name| {
                if !keeps_names || body.value_name(value).is_none() {
                    self.suggested.insert(value, sanitized(name, IN_VALUE_NAMES));
                }
            });
        } else if op.spec.results.len() > 1 && !self.options.generic {
            // As in MLIR, an op that declares several results calls them by their slots' names.
            for (index, slot) in op.spec.results.iter().enumerate() {
                if let Some(&first) = op.result_group(index).first()
                    && self.source_name(first).is_none()
                {
                    self.suggested.insert(first, sanitized(&slot.name, IN_VALUE_NAMES));
                }
            }
        }
        let results = op.results();
        let mut start = 0;
        while start < results.len() {
            let source = self.source_name(results[start]);
            let continues = |value: &&ValueId| {
                !self.suggested.contains_key(value) && self.source_name(**value) == source
            };
            let end = start + 1 + results[start + 1..].iter().take_while(continues).count();
            let suggested =
                (!self.suggested.is_empty()).then(|| self.suggested.remove(&results[start]));
            self.name_group(&results[start..end], source.or(suggested.flatten()));
            start = end;
        }
    }

    fn name_group(&mut self, values: &[ValueId], name: Option<Name>) {
        let label = name.filter(|name| !name.is_empty()).and_then(|name| self.unique(name));
        let label = label.map_or_else(|| Label::Number(self.fresh_number()), Label::Text);
        for (at, &value) in values.iter().enumerate() {
            let member = (values.len() > 1).then_some(at as u32);
            self.names.values.insert(value, ValueName { label: label.clone(), member });
        }
    }

    fn fresh_number(&mut self) -> u32 {
        while self.reserved.contains(&self.next.value) {
            self.next.value += 1;
        }
        self.next.value += 1;
        self.next.value - 1
    }

    /// `None` for a number that is taken, since it can have no suffix.
    fn unique(&mut self, wanted: Name) -> Option<Name> {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            if wanted.starts_with(|c: char| c.is_ascii_digit()) {
                return None;
            }
            name = format_smolstr!("{wanted}_{}", self.next.conflict);
            self.next.conflict += 1;
        }
        self.taken_log.push(name.clone());
        Some(name)
    }
}

/// The names that the header of an unparsed op declares, in its region 0, are in sight in its other
/// regions. So those count as nested in that one.
fn outer_regions<'a>(op: OpRef<'a>) -> &'a [RegionId] {
    if op.is_unparsed() { &op.regions()[..1] } else { op.regions() }
}

fn numbered(stem: &str, number: u32) -> Name {
    let mut name = smol_str::SmolStrBuilder::new();
    name.push_str(stem);
    name.push_str(itoa::Buffer::new().format(number));
    name.finish()
}

/// Makes a suggested name an identifier of letters, digits and this punctuation.
pub(super) fn sanitized(name: &str, punctuation: &[u8]) -> Name {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || punctuation.contains(&byte);
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit(name) && name.bytes().all(is_allowed) {
        return name.into();
    }
    let mut text = String::new();
    for byte in name.bytes() {
        match byte {
            b' ' => text.push('_'),
            _ if is_allowed(byte) => text.push(char::from(byte)),
            _ => text.push_str(&format!("{byte:X}")),
        }
    }
    if starts_with_digit(&text) {
        text.insert(0, '_');
    }
    text.into()
}
