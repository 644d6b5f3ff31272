//! The top level of a file, and the checks that wait for its end.

use rustc_hash::FxHashSet;

use super::lexer::Kind;
use super::parser::{Parser, decode_name};
use super::tree::*;
use super::{Result, fail};

const SELECTION_KINDS: [&str; 5] = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"];

impl<'a> Parser<'a> {
    pub fn module(mut self) -> Result<(Module<'a>, Bodies<'a>)> {
        loop {
            match self.token.kind {
                Kind::End => break,
                Kind::Sigil(b'%') => self.type_definition()?,
                Kind::Sigil(b'@') => self.global_definition()?,
                Kind::Sigil(b'$') => self.comdat_definition()?,
                Kind::Sigil(b'!') => self.metadata_definition()?,
                Kind::Sigil(b'^') => self.summary_entry()?,
                _ => self.keyword_entity()?,
            }
        }
        self.check_definitions()?;
        self.check_block_addresses()?;
        Ok((self.module, self.bodies))
    }

    fn keyword_entity(&mut self) -> Result<()> {
        match self.word() {
            "define" | "declare" => return self.function(),
            "uselistorder" | "uselistorder_bb" => return self.use_list_order(),
            "attributes" | "source_filename" | "target" | "module" => {}
            _ => return self.error("expected top-level entity"),
        }
        match self.bump() {
            "attributes" => self.attribute_group()?,
            "source_filename" => {
                self.expect(b'=')?;
                self.module.source_filename = Some(self.string()?);
            }
            "target" => {
                let property =
                    self.choice(&["triple", "datalayout"], "'triple' or 'datalayout'")?;
                self.expect(b'=')?;
                if property == 0 {
                    self.module.triple = self.string()?;
                } else {
                    let span = self.string_span()?;
                    self.module.data_layout = Some((span, decode_name(self.text_of(span), span)?));
                }
            }
            _ => {
                self.expect_word("asm")?;
                let line = self.string()?;
                self.module.assembly.push(line);
            }
        }
        Ok(())
    }

    /// Passes a directive that only orders uses, which means nothing to the program.
    pub fn use_list_order(&mut self) -> Result<()> {
        while !(self.at(b',') && self.peek().kind == Kind::Punctuation(b'{')) {
            if matches!(self.token.kind, Kind::End | Kind::Invalid(_)) {
                return self.error("expected a list of indices");
            }
            self.bump();
        }
        self.bump();
        self.bump();
        self.list(b'}', |parser| parser.unsigned::<u32>().map(drop))
    }

    fn summary_entry(&mut self) -> Result<()> {
        let first = self.token.span;
        self.bump();
        self.expect(b'=')?;
        if self.token.kind != Kind::Label {
            return self.error("expected the kind of summary entry");
        }
        self.bump();
        if self.at(b'(') {
            self.skip_parentheses()?;
        } else {
            self.unsigned::<u64>()?;
        }
        self.ignore(first, "the ThinLTO summary");
        Ok(())
    }

    pub fn comdat_named(&mut self, name: Name<'a>, span: Span) -> usize {
        let name = match name {
            Name::Text(text) => text,
            Name::Number(number) => number.to_string().into(),
        };
        let comdats = &mut self.module.comdats;
        *self.comdats.entry(name).or_insert_with_key(|name| {
            comdats.push(Comdat { name: name.clone(), span, selection: None });
            comdats.len() - 1
        })
    }

    fn comdat_definition(&mut self) -> Result<()> {
        let first = self.token.span;
        let name = self.name()?;
        let index = self.comdat_named(name, first);
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let Some(selection) = self.eat_any(&SELECTION_KINDS) else {
            return self.error("unknown selection kind");
        };
        let span = self.since(first);
        let comdat = &mut self.module.comdats[index];
        comdat.span = span;
        match comdat.selection.replace(selection) {
            Some(_) => fail(first, format!("redefinition of comdat '${}'", comdat.name)),
            None => Ok(()),
        }
    }

    /// Reports the earliest use of anything that was never defined.
    fn check_definitions(&self) -> Result<()> {
        let module = &self.module;
        let undefined = [
            module.types.named.iter().find(|it| !it.is_defined).map(|it| (it.span, "type")),
            module.comdats.iter().find(|it| it.selection.is_none()).map(|it| (it.span, "comdat")),
            module.nodes.iter().find(|it| !it.is_defined).map(|it| (it.span, "metadata")),
            (module.symbols.iter())
                .find(|it| it.definition.is_none() && !it.is_intrinsic())
                .map(|it| (it.first_mention, "value")),
        ];
        match undefined.into_iter().flatten().min_by_key(|(span, _)| span.start) {
            Some((span, what)) => {
                fail(span, format!("use of undefined {what} '{}'", self.text_of(span)))
            }
            None => Ok(()),
        }
    }

    fn check_block_addresses(&self) -> Result<()> {
        let (mut seen, mut labels) = (FxHashSet::default(), FxHashSet::default());
        for &(constant, span) in &self.block_addresses {
            let ConstantKind::BlockAddress(symbol, label) = &self.module.constant(constant).kind
            else {
                continue;
            };
            if let Some(index) = self.module.function_index(*symbol).filter(|_| seen.insert(symbol))
            {
                let blocks = self.bodies[index].iter().flat_map(|body| &body.blocks);
                labels.extend(blocks.map(|block| (symbol, &block.name)));
            }
            if !labels.contains(&(symbol, &**label)) {
                return fail(span, format!("the function has no block '%{label}'"));
            }
        }
        Ok(())
    }
}

impl Symbol<'_> {
    /// Intrinsics may be called without a declaration.
    pub fn is_intrinsic(&self) -> bool {
        matches!(&self.name, Name::Text(name) if name.starts_with("llvm."))
    }
}

impl<'a> Module<'a> {
    pub fn function_index(&self, symbol: SymbolId) -> Option<usize> {
        match self.symbols[symbol.index()].definition? {
            Definition::Function(index) => Some(index),
            _ => None,
        }
    }

    pub fn function(&self, symbol: SymbolId) -> Option<&Function<'a>> {
        Some(&self.functions[self.function_index(symbol)?])
    }
}
