//! Reads an op whose syntax is unknown or broken. Its names, regions and symbols are still found;
//! the rest is kept as text.

use super::unparsed_layout::Extent;
use super::{Alias, Argument, Named, Operand, Parser, Tok, Token, unescape};
use crate::{Attr, BlockId, Foreign, Name, OpState, Origin, Piece, Span, Trait, Type, builtin};

/// A `%name` in the op's header, before it is known to be a use or a declaration.
struct Loose {
    operand: Operand,
    piece: usize,
    /// It stands where headers declare names: before `:` or `=`, or after `as` or `->`.
    may_declare: bool,
}

struct Scan {
    state: OpState,
    pieces: Vec<Piece>,
    /// The text before this offset is in `pieces`.
    kept: u32,
    loose: Vec<Loose>,
    header: BlockId,
    /// Only keywords have been seen so far.
    is_at_front: bool,
    leading_symbol: Option<Name>,
}

impl Parser<'_> {
    pub(super) fn unparsed_op(&mut self, results: usize, is_broken: bool) -> OpState {
        let span = self
            .frame
            .name_span
            .unwrap_or(Span { start: self.frame.start, end: self.previous_end });
        let mut state = OpState::new(builtin::unknown_spec(), Origin::at(span));
        state.result_types = (0..results).map(|_| Type::unknown()).collect();
        let header_region = self.body.new_region();
        let header = self.body.append_block(header_region);
        state.regions.push(header_region);
        state.regions.extend(self.frame.regions.drain(..));
        let is_at_front = results == 0 && state.regions.len() == 1;
        let (pieces, loose) = (Vec::new(), Vec::new());
        let mut scan = Scan {
            state,
            pieces,
            kept: self.previous_end,
            loose,
            header,
            is_at_front,
            leading_symbol: None,
        };
        let names = self.open_names();
        self.scopes.shadow_floor = self.frame.start;
        let mut extent = Extent::new(is_broken, self.previous_end);
        while !self.halted && !self.ends_op(&mut extent) {
            extent.previous = self.scan_token(&mut scan, &mut extent);
        }
        // Inside a region, it is that region which is found not to be closed.
        let is_last = self.depth == 0 && matches!(self.token().kind, Tok::End | Tok::TrailerOpen);
        if is_last && extent.has_open_brace() && !is_broken && !self.scopes.is_cut_short {
            self.report(self.wrong_token("expected '}'"));
        }
        self.keep_text(&mut scan, self.previous_end);
        let is_in_table = self.frame.parent.is_some_and(|parent| parent.has(Trait::SymbolTable));
        let is_symbol =
            scan.leading_symbol.is_some() && (is_in_table || scan.state.regions.len() > 1);
        let has_regions = scan.state.regions.len() > 1;
        let is_named =
            scan.leading_symbol.is_some() && (is_in_table || self.frame.parent.is_none());
        self.settle(&mut scan, |loose| is_broken || is_named || (loose.may_declare && has_regions));
        self.close_names(names);
        if let Some(name) = scan.leading_symbol.filter(|_| is_symbol) {
            scan.state.attrs.set("sym_name", Attr::string(&name));
        }
        let name = match (self.frame.spec, self.frame.name_span.map(|span| self.text_of(span))) {
            (Some(spec), _) => spec.name.clone(),
            (None, Some(quoted)) if quoted.starts_with('"') => {
                String::from_utf8_lossy(&unescape(quoted)).into()
            }
            (None, name) => name.unwrap_or_default().into(),
        };
        let foreign = Foreign {
            name,
            properties: None,
            unparsed: Some(scan.pieces),
            declared: self.frame.spec,
        };
        OpState { foreign: Some(Box::new(foreign)), ..scan.state }
    }

    fn keep_text(&self, scan: &mut Scan, until: u32) {
        if scan.kept < until {
            scan.pieces
                .push(Piece::Text(self.text_of(Span { start: scan.kept, end: until }).into()));
        }
    }

    /// Ends the text before `token`, and puts `piece` for all that was consumed since.
    fn put(&self, scan: &mut Scan, token: Token, piece: Piece) {
        self.keep_text(scan, token.span.start);
        scan.pieces.push(piece);
        scan.kept = self.previous_end;
    }

    /// Consumes a token, or a whole region, and gives the last token consumed.
    fn scan_token(&mut self, scan: &mut Scan, extent: &mut Extent) -> Token {
        let token = self.token();
        match token.kind {
            Tok::Percent => self.scan_value(scan, extent.previous),
            Tok::Caret => {
                scan.state.successors.extend(self.successor());
                self.put(scan, token, Piece::Successor(scan.state.successors.len() - 1));
            }
            Tok::At => {
                let name = self.symbol_token();
                if scan.is_at_front {
                    scan.leading_symbol = Some(name);
                }
            }
            Tok::Hash | Tok::Bang => self.scan_alias_or_instance(scan),
            Tok::LBrace if self.opens_region(extent) => {
                self.scan_region(scan);
                return Token { kind: Tok::RBrace, span: token.span };
            }
            _ => extent.nest(self.bump().kind),
        }
        scan.is_at_front &= token.kind == Tok::Bare;
        token
    }

    fn scan_value(&mut self, scan: &mut Scan, previous: Token) {
        let token = self.bump();
        let is_numbered = self.at(Tok::Hash) && self.span().start == token.span.end;
        let number =
            self.spelling().get(1..).and_then(|digits| digits.parse().ok()).filter(|_| is_numbered);
        if number.is_some() {
            self.bump();
        }
        let may_declare = number.is_none()
            && (matches!(self.token().kind, Tok::Colon | Tok::Equal)
                || matches!(self.text_of(previous.span), "as" | "->"));
        let operand = self.mention(token.span, number.unwrap_or(0));
        self.put(scan, token, Piece::Operand(0));
        scan.loose.push(Loose { operand, piece: scan.pieces.len() - 1, may_declare });
    }

    fn scan_alias_or_instance(&mut self, scan: &mut Scan) {
        let name = self.spelling();
        let token = self.bump();
        if self.at(Tok::Less) && self.span().start == token.span.end || name.contains('.') {
            return;
        }
        let piece = match self.find_alias(name, true) {
            Some(Alias::Type(ty)) => Some(Piece::Type(ty)),
            Some(Alias::Attr(attr)) if attr.as_location().is_none() => Some(Piece::Attr(attr)),
            _ => None,
        };
        self.record(token.span, Named::Alias(name.into()), false);
        if let Some(piece) = piece {
            self.put(scan, token, piece);
        }
    }

    fn scan_region(&mut self, scan: &mut Scan) {
        let token = self.token();
        let redeclares = scan.leading_symbol.is_some();
        for loose in scan.loose.iter().filter(|loose| loose.may_declare) {
            self.doubt(loose.operand);
        }
        for loose in &mut scan.loose {
            if redeclares && loose.may_declare {
                loose.operand = loose.operand.unbound();
            }
        }
        self.settle(scan, |_| true);
        match self.shadowing_region(&[]) {
            Ok(region) => scan.state.regions.push(region),
            Err(error) => return self.report(error),
        }
        self.put(scan, token, Piece::Region(scan.state.regions.len() - 1));
        scan.is_at_front = false;
    }

    /// A loose name that is defined is an operand. One that is not is declared by the header if
    /// `declares` says so, and else is an operand that must be defined later.
    fn settle(&mut self, scan: &mut Scan, declares: impl Fn(&Loose) -> bool) {
        for loose in std::mem::take(&mut scan.loose) {
            let operand = loose.operand;
            let piece = if operand.known_value().is_some() || !declares(&loose) {
                scan.state.operands.push(self.resolve_untyped(operand));
                Piece::Operand(scan.state.operands.len() - 1)
            } else if operand.number == 0 && self.clash(operand.span).is_none() {
                self.add_named(scan.header, &Argument::new(operand.span, Type::unknown()));
                Piece::Declared(self.body.arguments(scan.header).len() - 1)
            } else {
                let again = self.mention(operand.span, operand.number);
                let fallback = || Piece::Text(self.text_of(operand.span).into());
                again.known_value().map_or_else(fallback, |value| {
                    scan.state.operands.push(value);
                    Piece::Operand(scan.state.operands.len() - 1)
                })
            };
            scan.pieces[loose.piece] = piece;
        }
    }
}
