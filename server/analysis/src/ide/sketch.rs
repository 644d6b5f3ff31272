//! Where ops, blocks and regions begin and end, told from tokens alone.
//!
//! It needs no dialect and no valid text, so it also serves the output of other programs.

use ir::Span;
use ir::parse::{Lexer, Tok, Token};

/// Ops that are commonly written without their dialect.
const BARE_OPS: [&str; 6] = ["return", "call", "call_indirect", "constant", "module", "yield"];
/// Words that go on with the op of the line before.
const CLAUSES: [&str; 12] = [
    "ins",
    "outs",
    "attributes",
    "attrs",
    "else",
    "do",
    "to",
    "into",
    "iter_args",
    "case",
    "default",
    "loc",
];

#[derive(Debug, Default)]
pub(super) struct Sketch {
    /// In the order of the text, as are regions and blocks. Alias definitions count as ops.
    pub ops: Vec<Op>,
    pub regions: Vec<Region>,
    pub blocks: Vec<Block>,
    /// The first token of each line.
    pub lines: Vec<(Token, Role)>,
    /// A bracket or a string is not closed, or a bracket closes nothing.
    pub is_broken: bool,
}

#[derive(Debug)]
pub(super) struct Op {
    pub span: Span,
    /// Missing while only the results have been typed.
    pub name: Option<Span>,
    /// The `@name` that directly follows the op's name or its keywords.
    pub symbol: Option<Span>,
    pub block: Option<usize>,
    pub successors: Vec<Span>,
}

#[derive(Debug)]
pub(super) struct Region {
    pub span: Span,
    pub op: usize,
    /// The region's text is indented from the line that holds this offset.
    pub anchor: u32,
}

#[derive(Debug)]
pub(super) struct Block {
    pub span: Span,
    pub label: Option<Span>,
    pub region: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// Starts an op in this region, or at the top level.
    Op(Option<usize>),
    Label(usize),
    RegionEnd(usize),
    /// Goes on with what began at `head`, inside the bracket that opened at `bracket`.
    Continuation {
        head: u32,
        bracket: Option<u32>,
    },
    /// Lies in a dialect's `<...>`, where white space may be part of the value.
    Verbatim,
}

#[derive(Clone, Copy)]
struct Bracket {
    closer: Tok,
    start: u32,
    is_verbatim: bool,
}

/// A region being read, or the top level.
#[derive(Default)]
struct Scope {
    region: Option<usize>,
    block: Option<usize>,
    op: Option<usize>,
    /// Where the current op or block header starts, and that line's indentation.
    head: u32,
    indent: usize,
    in_label: bool,
    awaits_name: bool,
    may_name_symbol: bool,
    brackets: Vec<Bracket>,
}

struct Reader<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    sketch: Sketch,
    scope: Scope,
    outer: Vec<Scope>,
    previous: Token,
    indent: usize,
}

impl Sketch {
    pub fn of(text: &str) -> Sketch {
        let mut reader = Reader {
            text,
            lexer: Lexer::new(text),
            sketch: Sketch::default(),
            scope: Scope::default(),
            outer: Vec::new(),
            previous: Token { kind: Tok::End, span: Span::default() },
            indent: 0,
        };
        while let Some(token) = reader.lexer.next() {
            reader.read(token);
            reader.previous = token;
        }
        reader.drop_brackets(0);
        while !reader.outer.is_empty() {
            reader.sketch.is_broken = true;
            reader.close_region(text.len() as u32);
        }
        reader.sketch
    }

    /// The innermost op whose text holds `offset`.
    pub fn op_at(&self, offset: u32) -> Option<usize> {
        self.ancestry(self.op_before(offset)?).find(|&op| self.ops[op].span.touches(offset))
    }

    /// The last op that starts at or before `offset`.
    pub fn op_before(&self, offset: u32) -> Option<usize> {
        self.ops.partition_point(|op| op.span.start <= offset).checked_sub(1)
    }

    pub fn parent(&self, op: usize) -> Option<usize> {
        Some(self.regions[self.blocks[self.ops[op].block?].region].op)
    }

    pub fn depth_exceeds(&self, limit: usize) -> bool {
        let mut depths: Vec<usize> = Vec::with_capacity(self.ops.len());
        (0..self.ops.len()).any(|op| {
            depths.push(self.parent(op).map_or(0, |parent| depths[parent] + 1));
            depths[op] > limit
        })
    }

    /// `op`, then the ops around it.
    pub fn ancestry(&self, op: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(op), |&op| self.parent(op))
    }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// The white space that starts the line of `offset`.
pub(super) fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Reader<'_> {
    fn spelling(&self, token: Token) -> &str {
        &self.text[token.span.range()]
    }

    fn read(&mut self, token: Token) {
        let gap = &self.text[self.previous.span.end as usize..token.span.start as usize];
        let line_break = gap.rfind(['\n', '\r']);
        let is_first = line_break.is_some() || self.previous.kind == Tok::End;
        if is_first {
            self.indent = gap.len() - line_break.map_or(0, |at| at + 1);
        }
        let role = self.place(token, is_first);
        if is_first {
            self.sketch.lines.push((token, role));
        }
        if !matches!(role, Role::RegionEnd(_)) {
            self.absorb(token);
        }
        if let Some(op) = self.scope.op {
            self.sketch.ops[op].span.end = token.span.end;
        }
        if let Some(block) = self.scope.block {
            self.sketch.blocks[block].span.end = token.span.end;
        }
    }

    /// Starts an op or a block at `token`, ends a region, or does neither.
    fn place(&mut self, token: Token, is_first: bool) -> Role {
        let is_in_braces =
            || self.scope.brackets.iter().rev().take(8).any(|b| b.closer == Tok::RBrace);
        if let (Tok::RBrace, Some(region)) = (token.kind, self.scope.region)
            && !is_in_braces()
        {
            self.close_region(token.span.end);
            return Role::RegionEnd(region);
        }
        if let Some(region) = self.scope.region
            && self.starts_block(token, is_first)
        {
            self.begin(token);
            self.add_block(token, Some(token.span), region);
            (self.scope.op, self.scope.in_label) = (None, true);
            return Role::Label(region);
        }
        if self.starts_op(token, is_first) {
            self.begin(token);
            if let (Some(region), None) = (self.scope.region, self.scope.block) {
                self.add_block(token, None, region);
            }
            let block = self.scope.block;
            self.scope.op = Some(self.sketch.ops.len());
            self.scope.awaits_name = matches!(token.kind, Tok::Percent | Tok::Bare | Tok::String);
            let successors = Vec::new();
            self.sketch.ops.push(Op {
                span: token.span,
                name: None,
                symbol: None,
                block,
                successors,
            });
            return Role::Op(self.scope.region);
        }
        match self.scope.brackets.last() {
            Some(bracket) if bracket.is_verbatim => Role::Verbatim,
            bracket => {
                Role::Continuation { head: self.scope.head, bracket: bracket.map(|b| b.start) }
            }
        }
    }

    fn begin(&mut self, token: Token) {
        self.drop_brackets(0);
        let scope = &mut self.scope;
        (scope.head, scope.indent) = (token.span.start, self.indent);
        (scope.in_label, scope.awaits_name, scope.may_name_symbol) = (false, false, false);
    }

    fn add_block(&mut self, first: Token, label: Option<Span>, region: usize) {
        self.scope.block = Some(self.sketch.blocks.len());
        self.sketch.blocks.push(Block { span: first.span, label, region });
    }

    /// `^name:` and `^name(%a: type):` are labels; `^name(%a : type)` alone is a successor.
    fn starts_block(&self, token: Token, is_first: bool) -> bool {
        if token.kind != Tok::Caret || !(is_first || self.scope.brackets.is_empty()) {
            return false;
        }
        let mut depth = 0;
        for next in self.lexer.clone() {
            match next.kind {
                Tok::LParen => depth += 1,
                Tok::RParen if depth > 0 => depth -= 1,
                Tok::Caret => break,
                kind if depth == 0 => return kind == Tok::Colon,
                _ => {}
            }
        }
        false
    }

    fn starts_op(&self, token: Token, is_first: bool) -> bool {
        let scope = &self.scope;
        let is_bracketed = !scope.brackets.is_empty();
        if scope.op.is_none() && !scope.in_label {
            return true;
        }
        if !is_first && (is_bracketed || !matches!(token.kind, Tok::Percent | Tok::Bare)) {
            return false;
        }
        let next = self.lexer.clone().next_token().kind;
        let word = self.spelling(token);
        let is_flush = is_first && !is_bracketed && self.indent <= scope.indent;
        match token.kind {
            Tok::Percent if scope.awaits_name && self.previous.kind == Tok::Comma => false,
            Tok::Percent => match self.after_results() {
                Some(name) if self.is_op_name(name) => true,
                Some(name) => is_first && !is_bracketed && (is_flush || name.kind == Tok::Bare),
                None => is_flush && self.previous.kind != Tok::Comma,
            },
            _ if scope.awaits_name && !is_flush => false,
            Tok::Bare if matches!(next, Tok::Equal | Tok::Comma) => false,
            Tok::Bare if is_bracketed => self.is_op_name(token) && next != Tok::RBrace,
            Tok::Bare if !is_first => {
                word == "return" || word.contains('.') && self.follows_an_op()
            }
            Tok::Bare => self.is_op_name(token) || is_flush && !CLAUSES.contains(&word),
            Tok::String => next == Tok::LParen && !is_bracketed,
            Tok::Hash | Tok::Bang => next == Tok::Equal && !is_bracketed,
            Tok::TrailerOpen => true,
            _ => false,
        }
    }

    fn follows_an_op(&self) -> bool {
        !self.scope.awaits_name
            && !matches!(self.previous.kind, Tok::Equal | Tok::Comma | Tok::Less)
    }

    fn is_op_name(&self, token: Token) -> bool {
        let word = self.spelling(token);
        match token.kind {
            Tok::Bare => word.contains('.') || BARE_OPS.contains(&word),
            Tok::String => word.contains('.'),
            _ => false,
        }
    }

    /// The token after `, %b:2 =`, if a list of results goes on here.
    fn after_results(&self) -> Option<Token> {
        // Bounded, since each operand of a long list is tried in turn.
        const LOOKAHEAD: usize = 256;
        let mut ahead = self.lexer.clone();
        let mut last = Tok::Percent;
        for _ in 0..LOOKAHEAD {
            let kind = ahead.next_token().kind;
            match (last, kind) {
                (Tok::Percent | Tok::Int, Tok::Equal) => return Some(ahead.next_token()),
                (Tok::Percent, Tok::Colon | Tok::Comma) | (Tok::Colon, Tok::Int) => {}
                (Tok::Int, Tok::Comma) | (Tok::Comma, Tok::Percent) => {}
                _ => return None,
            }
            last = kind;
        }
        None
    }

    fn absorb(&mut self, token: Token) {
        let scope = &mut self.scope;
        if let Some(op) = scope.op.map(|op| &mut self.sketch.ops[op]) {
            match token.kind {
                Tok::Bare | Tok::String if scope.awaits_name => {
                    op.name = Some(token.span);
                    (scope.awaits_name, scope.may_name_symbol) = (false, true);
                }
                Tok::At if scope.may_name_symbol => {
                    op.symbol = Some(token.span);
                    scope.may_name_symbol = false;
                }
                Tok::Caret => op.successors.push(token.span),
                Tok::Bare | Tok::String => {}
                _ => scope.may_name_symbol = false,
            }
        }
        let is_verbatim = scope.brackets.last().is_some_and(|bracket| bracket.is_verbatim);
        let opens = |closer| Bracket { closer, start: token.span.start, is_verbatim };
        match token.kind {
            Tok::Colon if scope.brackets.is_empty() => scope.in_label = false,
            Tok::LParen => scope.brackets.push(opens(Tok::RParen)),
            Tok::LSquare => scope.brackets.push(opens(Tok::RSquare)),
            Tok::TrailerOpen => scope.brackets.push(opens(Tok::TrailerClose)),
            Tok::Less if is_verbatim || matches!(self.previous.kind, Tok::Hash | Tok::Bang) => {
                scope.brackets.push(Bracket { is_verbatim: true, ..opens(Tok::Greater) });
            }
            Tok::Greater => drop(scope.brackets.pop_if(|bracket| bracket.closer == Tok::Greater)),
            Tok::LBrace => match self.scope.op {
                Some(op) if !is_verbatim && self.opens_region(token) => self.open_region(token, op),
                _ => self.scope.brackets.push(opens(Tok::RBrace)),
            },
            Tok::RParen | Tok::RSquare | Tok::RBrace | Tok::TrailerClose => self.close(token.kind),
            Tok::Error => self.sketch.is_broken |= self.spelling(token).contains('"'),
            _ => {}
        }
    }

    fn close(&mut self, closer: Tok) {
        let brackets = &self.scope.brackets;
        match brackets.iter().rev().take(8).position(|bracket| bracket.closer == closer) {
            Some(skipped) => {
                self.drop_brackets(brackets.len() - skipped);
                self.scope.brackets.pop();
            }
            None => self.sketch.is_broken = true,
        }
    }

    /// Gives up on the brackets past the first `kept`. A `<` may have been a comparison.
    fn drop_brackets(&mut self, kept: usize) {
        let mut dropped = self.scope.brackets.drain(kept..);
        self.sketch.is_broken |= dropped.any(|bracket| bracket.closer != Tok::Greater);
    }

    /// Tells a region from a dictionary.
    fn opens_region(&self, brace: Token) -> bool {
        let enclosing = self.scope.brackets.last().map(|bracket| bracket.closer);
        if matches!(self.previous.kind, Tok::Less | Tok::Equal)
            || matches!(enclosing, Some(Tok::RBrace | Tok::TrailerClose))
        {
            return false;
        }
        let mut ahead = self.lexer.clone();
        let (first, second) = (ahead.next_token(), ahead.next_token());
        let is_below = self.text[brace.span.to(first.span).range()].contains(['\n', '\r']);
        match (first.kind, second.kind) {
            (Tok::Percent | Tok::Caret | Tok::End | Tok::Error, _) | (Tok::String, Tok::LParen) => {
                true
            }
            (Tok::Bare, Tok::Equal | Tok::Comma) => false,
            (Tok::Bare, Tok::RBrace) if !is_below => {
                ["return", "yield"].iter().any(|end| self.spelling(first).ends_with(end))
            }
            (Tok::Bare, _) => true,
            (Tok::RBrace, _) => is_below,
            _ => false,
        }
    }

    fn open_region(&mut self, brace: Token, op: usize) {
        let anchor = match self.sketch.lines.last() {
            Some(&(first, Role::Continuation { head, bracket })) if head == self.scope.head => {
                let is_in_list =
                    self.scope.brackets.iter().take(8).any(|b| Some(b.start) == bracket);
                let is_own_header = first.kind == Tok::LParen
                    && self.sketch.ops[op].symbol.is_none()
                    || matches!(self.spelling(first), "case" | "default");
                if is_in_list || is_own_header { first.span.start } else { head }
            }
            Some(&(first, Role::RegionEnd(_))) => first.span.start,
            _ => self.scope.head,
        };
        let region = Some(self.sketch.regions.len());
        self.sketch.regions.push(Region { span: brace.span, op, anchor });
        self.outer.push(std::mem::replace(&mut self.scope, Scope { region, ..Scope::default() }));
    }

    fn close_region(&mut self, end: u32) {
        self.drop_brackets(0);
        if let Some(region) = self.scope.region.map(|region| &mut self.sketch.regions[region]) {
            region.span.end = end;
            self.sketch.ops[region.op].span.end = end;
        }
        self.scope = self.outer.pop().unwrap_or_default();
    }
}
