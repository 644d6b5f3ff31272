//! The syntax of metadata. Specialized nodes are read as lists of named fields.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::tree::*;
use super::{Result, fail};

impl<'a> Parser<'a> {
    /// The number of a token such as `!12`.
    fn node_number(&self) -> Option<u32> {
        self.at_sigil(b'!').then(|| self.spelling()[1..].parse().ok())?
    }

    fn new_node(&mut self, node: Node<'a>) -> NodeId {
        self.module.nodes.push(node);
        NodeId(self.module.nodes.len() as u32 - 1)
    }

    fn numbered_node(&mut self, number: u32) -> NodeId {
        let span = self.token.span;
        self.bump();
        if let Some(&known) = self.numbered_nodes.get(&number) {
            return known;
        }
        let id = self.new_node(Node { span, ..Node::default() });
        self.numbered_nodes.insert(number, id);
        id
    }

    /// Reads `!0 = ...` or `!name = !{...}`.
    pub fn metadata_definition(&mut self) -> Result<()> {
        let first = self.token.span;
        let Some(number) = self.node_number() else {
            let name = &self.bump()[1..];
            b"=!{".iter().try_for_each(|&sign| self.expect(sign))?;
            let mut nodes = Vec::new();
            self.list(b'}', |parser| parser.node().map(|node| nodes.push(node)))?;
            self.module.named_metadata.push(NamedMetadata { name, span: self.since(first), nodes });
            return Ok(());
        };
        let id = self.numbered_node(number);
        if self.module.nodes[id.index()].is_defined {
            return fail(first, format!("redefinition of metadata '!{number}'"));
        }
        self.expect(b'=')?;
        self.module.nodes[id.index()] = self.node_body(first)?;
        Ok(())
    }

    pub fn node(&mut self) -> Result<NodeId> {
        if let Some(number) = self.node_number() {
            return Ok(self.numbered_node(number));
        }
        let node = self.nested(|parser| parser.node_body(parser.token.span))?;
        Ok(self.new_node(node))
    }

    fn node_body(&mut self, first: Span) -> Result<Node<'a>> {
        let is_distinct = self.eat_word("distinct");
        let open = self.open_fields.len();
        let (kind, close) = if self.eat(b'!') {
            self.expect(b'{')?;
            ("", b'}')
        } else if self.at_sigil(b'!') && self.spelling().contains("DI") {
            let kind = &self.bump()[1..];
            self.expect(b'(')?;
            (kind, b')')
        } else {
            return self.error("expected metadata");
        };
        self.list(close, |parser| {
            let field = match parser.token.kind {
                _ if kind.is_empty() => Field { key: Span::default(), value: parser.metadata()? },
                Kind::Label => {
                    let key = Span { end: parser.token.span.end - 1, ..parser.token.span };
                    parser.bump();
                    Field { key, value: parser.field_value()? }
                }
                _ if matches!(kind, "DIExpression" | "DIArgList") => {
                    Field { key: Span::default(), value: parser.field_value()? }
                }
                _ => return parser.error("expected field label here"),
            };
            parser.open_fields.push(field);
            Ok(())
        })?;
        let start = self.module.fields.len();
        self.module.fields.extend(self.open_fields.drain(open..));
        let fields = Run::new(start, self.module.fields.len());
        Ok(Node { kind, span: self.since(first), fields, is_distinct, is_defined: true })
    }

    fn field_value(&mut self) -> Result<Metadata> {
        let first = self.token.span;
        match self.token.kind {
            Kind::String => Ok(Metadata::String(self.string_span()?)),
            // The operands of a generic node, which nothing reads.
            Kind::Punctuation(b'{') => {
                self.bump();
                self.nested(|parser| parser.list(b'}', |parser| parser.metadata().map(drop)))?;
                Ok(Metadata::Null)
            }
            Kind::Number | Kind::Word
                if self.word() != "null"
                    && matches!(self.peek().kind, Kind::Punctuation(b',' | b')' | b'|')) =>
            {
                self.bump();
                while self.eat(b'|') {
                    if !matches!(self.token.kind, Kind::Number | Kind::Word) {
                        return self.error("expected a flag");
                    }
                    self.bump();
                }
                Ok(Metadata::Words(self.since(first)))
            }
            _ => self.metadata(),
        }
    }

    pub fn metadata(&mut self) -> Result<Metadata> {
        if self.eat_word("null") {
            return Ok(Metadata::Null);
        }
        if self.at(b'!') && self.peek().kind == Kind::String {
            self.bump();
            return Ok(Metadata::String(self.string_span()?));
        }
        if self.at(b'!') || self.at_sigil(b'!') || self.word() == "distinct" {
            return Ok(Metadata::Node(self.node()?));
        }
        let ty = self.ty()?;
        if self.scope.is_open && self.at_sigil(b'%') {
            return Ok(Metadata::Local(self.local(ty)?));
        }
        Ok(Metadata::Constant(self.constant(ty)?))
    }

    /// Reads `!kind !node`.
    pub fn attachment(&mut self) -> Result<()> {
        let Token { kind: Kind::Sigil(b'!'), span } = self.token else {
            return self.error("expected metadata after comma");
        };
        self.bump();
        let node = self.node()?;
        let kind = Span { start: span.start + 1, ..span };
        self.module.attachments.push(Attachment { kind, node });
        Ok(())
    }

    /// Reads the attachments of a function, which stop where a definition of metadata starts.
    pub fn function_attachments(&mut self) -> Result<()> {
        while self.at_sigil(b'!') && self.peek().kind != Kind::Punctuation(b'=') {
            self.attachment()?;
        }
        Ok(())
    }
}
