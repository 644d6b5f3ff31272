//! Ops, regions and blocks.

use super::names::{Label, ValueName};
use super::{Mark, Printer};
use crate::attr::Location;
use crate::{
    Attr, Attrs, BlockId, Body, OpId, OpRef, Origin, Piece, RegionId, Trait, Type, ValueId,
};

/// What a region shows besides its ops.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// False where the op's header has already named the entry block's arguments.
    pub entry_arguments: bool,
    /// False leaves out the entry block's terminator.
    pub terminators: bool,
    /// Labels an entry block that has no ops.
    pub empty_block: bool,
}

impl RegionStyle {
    pub const FULL: RegionStyle = RegionStyle::new(true, true);

    pub const fn new(entry_arguments: bool, terminators: bool) -> RegionStyle {
        RegionStyle { entry_arguments, terminators, empty_block: false }
    }
}

impl<'a> Printer<'a> {
    /// The op being printed; for use in the directives of an op's format.
    pub fn current_op(&self) -> OpRef<'a> {
        self.ir().op(self.current.expect("an op is being printed"))
    }

    pub(super) fn ir(&self) -> &'a Body {
        self.body.expect("an op is being printed")
    }

    /// Prints `%name`, and gives the value's place in its group.
    fn value_label(&mut self, value: ValueId) -> Option<u32> {
        self.out.push('%');
        let Some(ValueName { label, member }) = self.names.values.get(value) else {
            let name = self
                .body
                .filter(|body| body.is_live_value(value))
                .and_then(|body| body.value_name(value));
            self.write(name.unwrap_or("<<UNKNOWN SSA VALUE>>"));
            return None;
        };
        let member = *member;
        match label {
            Label::Text(text) => self.out.push_str(text),
            &Label::Number(number) => self.integer(number),
        }
        member
    }

    pub fn value(&mut self, value: ValueId) {
        if let Some(member) = self.value_label(value) {
            self.out.push('#');
            self.integer(member);
        }
    }

    /// `%a, %b`
    pub fn values(&mut self, values: &[ValueId]) {
        self.list(values, |printer, &value| printer.value(value));
    }

    /// The types of the values, with commas.
    pub fn value_types(&mut self, values: &[ValueId]) {
        let body = self.ir();
        self.types(values.iter().map(|&value| body.ty(value)));
    }

    /// `%name: type {attributes} loc(...)`
    pub fn argument(&mut self, value: ValueId, with_type: bool, attrs: Option<&Attrs>) {
        self.value(value);
        if with_type {
            self.write(": ");
            self.ty(self.ir().ty(value));
        }
        if let Some(attrs) = attrs {
            self.borrowing_aliases(|printer| printer.attr_dict(attrs, &[]));
        }
        if self.options.debug_info {
            self.write(" ");
            self.argument_location(&self.location_of(&self.ir().value_origin(value)));
        }
    }

    pub fn successor(&mut self, block: BlockId) {
        match self.names.blocks.get(block).cloned() {
            Some((_, Some(name))) => write!(self, "^{name}"),
            Some((position, None)) => {
                self.write("^bb");
                self.integer(position);
            }
            None => self.write("^INVALIDBLOCK"),
        }
    }

    /// `^block(%a, %b : i32, i32)`
    pub fn successor_and_operands(&mut self, block: BlockId, values: &[ValueId]) {
        self.successor(block);
        if !values.is_empty() {
            self.write("(");
            self.values(values);
            self.write(" : ");
            self.value_types(values);
            self.write(")");
        }
    }

    /// ` {...}` with all entries but `elided`; nothing if none is left.
    pub fn attr_dict(&mut self, attrs: &Attrs, elided: &[&str]) {
        self.entries(" {", attrs, |name, _| !elided.contains(&name), "}");
    }

    /// As [`Self::attr_dict`], after the word `attributes`.
    pub fn attr_dict_with_keyword(&mut self, attrs: &Attrs, elided: &[&str]) {
        self.entries(" attributes {", attrs, |name, _| !elided.contains(&name), "}");
    }

    pub(crate) fn entries(
        &mut self,
        open: &str,
        attrs: &Attrs,
        is_shown: impl Fn(&str, &Attr) -> bool,
        close: &str,
    ) {
        let mut shown = attrs.iter().filter(|(name, value)| is_shown(name, value)).peekable();
        if shown.peek().is_some() {
            self.write(open);
            self.list(shown, |printer, (name, value)| printer.named_attr(name, value));
            self.write(close);
        }
    }

    fn mark(&mut self) {
        if let Some(op) = self.current.filter(|_| self.options.trace) {
            self.marks.push(Mark { offset: self.out.len(), op });
        }
    }

    fn location_of(&self, origin: &Origin) -> Attr {
        let located = self.options.source.as_ref().map(|source| source.locate(origin.span));
        origin
            .location
            .clone()
            .unwrap_or_else(|| Attr::location(located.unwrap_or(Location::Unknown)))
    }

    pub(super) fn op(&mut self, id: OpId) {
        let op = self.ir().op(id);
        let outer = self.current.replace(id);
        self.mark();
        let location = self.options.debug_info.then(|| self.location_of(op.origin()));
        if let Some(location) = &location {
            self.mention_location(location);
        }
        self.result_names(op.results());
        self.name_and_rest(op);
        if let Some(location) = location.filter(|_| !op.is_unparsed()) {
            self.write(" ");
            self.location(&location);
        }
        self.current = outer;
    }

    /// An op inside the syntax of another: without its result names and its location.
    pub fn op_without_results(&mut self, id: OpId) {
        let outer = self.current.replace(id);
        self.name_and_rest(self.ir().op(id));
        self.current = outer;
    }

    fn name_and_rest(&mut self, op: OpRef<'a>) {
        let is_custom = !self.options.generic
            && (op.spec.hooks.print.is_some() || op.spec.format.is_some())
            && op.spec.hooks.fits_syntax.is_none_or(|fits| fits(op));
        match op.foreign().and_then(|foreign| foreign.unparsed.as_ref()) {
            Some(pieces) => self.unparsed(op, pieces),
            None if is_custom => self.custom(op),
            None => self.generic(op),
        }
    }

    fn result_names(&mut self, results: &[ValueId]) {
        let mut rest = results;
        while let Some((&first, others)) = rest.split_first() {
            self.value_label(first);
            let is_member = |value: &&ValueId| {
                self.names.values.get(**value).is_some_and(|it| it.member > Some(0))
            };
            let members = others.iter().take_while(is_member).count();
            if members > 0 {
                write!(self, ":{}", members + 1);
            }
            rest = &others[members..];
            self.write(if rest.is_empty() { " = " } else { ", " });
        }
    }

    fn custom(&mut self, op: OpRef<'a>) {
        let short =
            op.name().strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        self.write(short.filter(|short| !short.contains('.')).unwrap_or(op.name()));
        match (op.spec.hooks.print, &op.spec.format) {
            (Some(print), _) => print(self, op),
            (None, Some(format)) => format.print_op(self, op),
            (None, None) => {}
        }
    }

    fn unparsed(&mut self, op: OpRef<'a>, pieces: &[Piece]) {
        self.write(op.name());
        for (index, piece) in pieces.iter().enumerate() {
            match *piece {
                Piece::Text(ref text) => {
                    // A number such as `%0` ends before a letter, but its new name would not.
                    let continues = |char: char| char.is_alphanumeric() || "$._-".contains(char);
                    let follows_name = matches!(
                        pieces[..index],
                        [.., Piece::Operand(_) | Piece::Declared(_) | Piece::Successor(_)]
                    );
                    self.write(if follows_name && text.starts_with(continues) { " " } else { "" });
                    self.write(text);
                }
                Piece::Type(ref ty) => self.ty(ty),
                Piece::Attr(ref attr) => self.attr(attr),
                Piece::Operand(index) => self.value(op.operand(index)),
                Piece::Declared(index) => self.value(op.region_arguments(0)[index]),
                Piece::Successor(index) => self.successor(op.successors()[index]),
                Piece::Region(index) => self.region(op.region(index), RegionStyle::FULL),
            }
        }
    }

    fn generic(&mut self, op: OpRef<'a>) {
        self.string(op.name());
        self.write("(");
        self.values(op.operands());
        self.write(")");
        if !op.successors().is_empty() {
            self.write("[");
            self.list(op.successors(), |printer, &block| printer.successor(block));
            self.write("]");
        }
        self.entries(" <{", op.attrs(), |name, _| op.spec.is_inherent(name), "}>");
        if let Some(properties) = op.foreign().and_then(|foreign| foreign.properties.as_ref()) {
            self.write(" <");
            self.attr(properties);
            self.write(">");
        }
        if !op.regions().is_empty() {
            self.write(" (");
            let style = RegionStyle { empty_block: true, ..RegionStyle::FULL };
            self.list(op.regions(), |printer, &region| printer.region(region, style));
            self.write(")");
        }
        self.mention_signature(op);
        self.entries(" {", op.attrs(), |name, _| !op.spec.is_inherent(name), "}");
        self.write(" : ");
        self.function_type(&op.operand_types(), &op.result_types());
    }

    fn mention_signature(&mut self, op: OpRef<'a>) {
        for &value in op.operands().iter().chain(op.results()) {
            self.mention_type(op.body.ty(value));
        }
    }

    /// In generic form MLIR numbers aliases as it meets them in regions, then types, then attributes.
    pub(super) fn mention_generic(&mut self, body: &'a Body, id: OpId) {
        let op = body.op(id);
        if self.options.debug_info {
            self.mention_location(&self.location_of(op.origin()));
        }
        for block in op.regions().iter().flat_map(|&region| body.blocks(region)) {
            for &argument in body.arguments(block) {
                self.mention_type(body.ty(argument));
                if self.options.debug_info {
                    self.mention_attr(&self.location_of(&body.value_origin(argument)));
                }
            }
            body.ops(block).for_each(|child| self.mention_generic(body, child));
        }
        self.mention_signature(op);
        op.attrs().iter().for_each(|(_, value)| self.mention_attr(value));
    }

    /// `{...}`
    pub fn region(&mut self, region: RegionId, style: RegionStyle) {
        let body = self.ir();
        let holder = body.region_parent(region).map(|op| body.op(op));
        let default_dialect = holder.map_or("", |op| op.spec.default_dialect.as_str());
        let outer = std::mem::replace(&mut self.default_dialect, default_dialect);
        self.write("{");
        for (position, block) in body.blocks(region).enumerate() {
            let has_header = position > 0
                || (style.entry_arguments && !body.arguments(block).is_empty())
                || (style.empty_block && body.first_op(block).is_none());
            if has_header {
                self.newline();
                self.mark();
                self.block_header(block, position == 0);
            }
            let is_hidden = |op: &OpId| {
                position == 0 && !style.terminators && body.op(*op).has(Trait::Terminator)
            };
            let hidden = body.last_op(block).filter(is_hidden);
            self.indented(|printer| {
                for op in body.ops(block).filter(|&op| Some(op) != hidden) {
                    printer.newline();
                    printer.op(op);
                }
            });
        }
        self.newline();
        self.mark();
        self.write("}");
        self.default_dialect = outer;
    }

    fn block_header(&mut self, block: BlockId, is_entry: bool) {
        let body = self.ir();
        self.successor(block);
        if !body.arguments(block).is_empty() {
            self.write("(");
            self.list(body.arguments(block), |printer, &value| printer.argument(value, true, None));
            self.write(")");
        }
        self.write(":");
        let mut predecessors: Vec<BlockId> = body.predecessors(block).collect();
        predecessors.sort_by_key(|&block| self.names.blocks.get(block).map(|name| name.0));
        match predecessors.len() {
            0 if is_entry => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => write!(self, "  // {count} preds: "),
        }
        self.list(predecessors, Self::successor);
    }

    /// ` -> type` or ` -> (types)`; nothing if there are none.
    pub fn optional_arrow_types(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.write(" -> ");
            self.result_types(types);
        }
    }
}
