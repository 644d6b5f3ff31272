//! The syntax of global variables, aliases and function headers.

use super::lexer::Kind;
use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId};
use super::{Result, fail};

const LINKAGES: [&str; 11] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "weak",
    "common",
    "appending",
    "extern_weak",
    "linkonce_odr",
    "weak_odr",
    "external",
];
const UNNAMED_ADDRESSES: [&str; 2] = ["unnamed_addr", "local_unnamed_addr"];

impl<'a> Parser<'a> {
    /// Reads `@name`, whose address space must be the same wherever one is stated.
    pub fn symbol(&mut self, address_space: Option<u32>) -> Result<SymbolId> {
        if !self.at_sigil(b'@') {
            return self.error("expected the name of a global");
        }
        let span = self.token.span;
        let name = self.name()?;
        let symbols = &mut self.module.symbols;
        let id = *self.symbols.entry(name).or_insert_with_key(|name| {
            let name = name.clone();
            symbols.push(Symbol { name, first_mention: span, address_space, definition: None });
            SymbolId(symbols.len() as u32 - 1)
        });
        if let Some(space) = address_space {
            self.place_symbol(id, space, span)?;
        }
        Ok(id)
    }

    fn place_symbol(&mut self, id: SymbolId, space: u32, span: Span) -> Result<()> {
        let symbol = &mut self.module.symbols[id.index()];
        let known = *symbol.address_space.get_or_insert(space);
        if known == space {
            return Ok(());
        }
        let name = &symbol.name;
        fail(span, format!("'@{name}' is in address space {space} here, but {known} elsewhere"))
    }

    fn define_symbol(&mut self, global: &Global, name: Span, definition: Definition) -> Result<()> {
        self.place_symbol(global.symbol, global.address_space, name)?;
        let symbol = &mut self.module.symbols[global.symbol.index()];
        match symbol.definition.replace(definition) {
            Some(_) => fail(name, format!("redefinition of global '@{}'", symbol.name)),
            None => Ok(()),
        }
    }

    fn linkage_and_visibility(&mut self) -> Global<'a> {
        let linkage = self.eat_any(&LINKAGES);
        let preemption = self.eat_any(&["dso_local", "dso_preemptable"]);
        let visibility = self.eat_any(&["default", "hidden", "protected"]);
        let visibility = visibility.filter(|&word| word != "default");
        let storage = self.token.span;
        if self.eat_any(&["dllimport", "dllexport"]).is_some() {
            self.ignore(storage, "the DLL storage class");
        }
        let dso_local = preemption == Some("dso_local")
            || matches!(linkage, Some("private" | "internal"))
            || visibility.is_some() && linkage != Some("extern_weak");
        Global { linkage, visibility, dso_local, ..Global::default() }
    }

    pub fn global_definition(&mut self) -> Result<()> {
        let name = self.token.span;
        let symbol = self.symbol(None)?;
        self.expect(b'=')?;
        let mut global = Global { symbol, ..self.linkage_and_visibility() };
        global.thread_local = self.eat_word("thread_local");
        if global.thread_local && self.at(b'(') {
            let first = self.token.span;
            self.skip_parentheses()?;
            self.ignore(first, "the thread-local storage model");
        }
        global.unnamed_addr = self.eat_any(&UNNAMED_ADDRESSES);
        match self.eat_any(&["alias", "ifunc"]) {
            Some(keyword) => self.alias(global, name, keyword == "ifunc"),
            None => self.variable(global, name),
        }
    }

    fn variable(&mut self, mut global: Global<'a>, name: Span) -> Result<()> {
        global.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.choice(&["global", "constant"], "'global' or 'constant'")? == 1;
        let ty = self.ty()?;
        if matches!(self.module.types[ty], Type::Function { .. } | Type::Label | Type::Metadata) {
            return fail(self.since(name), "invalid type for global variable");
        }
        let is_declaration = matches!(global.linkage, Some("external" | "extern_weak"));
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        self.global_properties(&mut global, name)?;
        self.define_symbol(&global, name, Definition::Variable(self.module.variables.len()))?;
        let variable = Variable { global, ty, is_constant, externally_initialized, initializer };
        self.module.variables.push(variable);
        Ok(())
    }

    fn alias(&mut self, mut global: Global<'a>, name: Span, is_ifunc: bool) -> Result<()> {
        let ty = self.ty()?;
        self.expect(b',')?;
        let target = match self.word() {
            "bitcast" | "getelementptr" | "addrspacecast" | "inttoptr" => {
                let first = self.token.span;
                let word = self.bump();
                self.expression(word, first)?
            }
            _ => self.typed_constant()?,
        };
        let Type::Pointer(space) = self.module.types[self.module.constant(target).ty] else {
            return fail(self.since(name), "an alias or ifunc must have pointer type");
        };
        global.address_space = space;
        self.global_properties(&mut global, name)?;
        self.define_symbol(&global, name, Definition::Alias(self.module.aliases.len()))?;
        self.module.aliases.push(Alias { global, is_ifunc, ty, target });
        Ok(())
    }

    fn global_properties(&mut self, global: &mut Global<'a>, name: Span) -> Result<()> {
        let start = self.module.attachments.len();
        while self.eat(b',') {
            if self.at_sigil(b'!') {
                self.attachment()?;
            } else if !self.placement(global)? {
                return self.error("unknown global variable property");
            }
        }
        global.attachments = Run::new(start, self.module.attachments.len());
        global.attributes = self.attributes()?;
        global.span = self.since(name);
        Ok(())
    }

    /// Reads one of the properties that place a global in the object file, if one follows.
    fn placement(&mut self, global: &mut Global<'a>) -> Result<bool> {
        let first = self.token.span;
        if self.eat_word("section") {
            global.section = Some(self.string()?);
        } else if self.eat_word("align") {
            global.alignment = Some(self.alignment()?);
        } else if self.eat_word("comdat") {
            global.comdat = Some(self.comdat_use(global.symbol, first)?);
        } else if self.eat_any(&["partition", "code_model"]).is_some() {
            self.string_span()?;
            self.ignore(first, "the partition or code model");
        } else if self.word().contains("sanitize_") {
            self.bump();
            self.ignore(first, "a global's sanitizer setting");
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn comdat_use(&mut self, owner: SymbolId, keyword: Span) -> Result<usize> {
        if !self.eat(b'(') {
            return Ok(self.comdat_named(self.module.symbols[owner.index()].name.clone(), keyword));
        }
        let span = self.token.span;
        if !self.at_sigil(b'$') {
            return self.error("expected comdat variable");
        }
        let name = self.name()?;
        self.expect(b')')?;
        Ok(self.comdat_named(name, span))
    }

    pub fn function(&mut self) -> Result<()> {
        let first = self.token.span;
        let is_definition = self.bump() == "define";
        let attachments = self.module.attachments.len();
        self.function_attachments()?;
        let mut global = self.linkage_and_visibility();
        let convention = self.calling_convention()?;
        let result_attributes = self.attributes()?;
        let result = self.any_type()?;
        let name = self.token.span;
        global.symbol = self.symbol(None)?;
        self.open_scope(result);
        let (ty, parameter_attributes) = self.parameters(result)?;
        let header = self.since(first);
        global.unnamed_addr = self.eat_any(&UNNAMED_ADDRESSES);
        let space = self.address_space()?;
        global.address_space = space.unwrap_or(self.scope.program_address_space);
        global.attributes = self.attributes()?;
        while self.placement(&mut global)? {}
        let collector = if self.eat_word("gc") { Some(self.string()?) } else { None };
        while let (data, Some(_)) = (self.token.span, self.eat_any(&["prefix", "prologue"])) {
            self.typed_constant()?;
            self.ignore(data, "prefix or prologue data");
        }
        let has_personality = self.eat_word("personality");
        let personality = if has_personality { Some(self.typed_constant()?) } else { None };
        if is_definition {
            self.function_attachments()?;
        }
        global.attachments = Run::new(attachments, self.module.attachments.len());
        self.define_symbol(&global, name, Definition::Function(self.module.functions.len()))?;
        let body = if is_definition { Some(Box::new(self.function_body()?)) } else { None };
        self.scope.is_open = false;
        global.span = self.since(first);
        self.module.functions.push(Function {
            global,
            header,
            ty,
            convention,
            result_attributes,
            parameter_attributes,
            collector,
            personality,
        });
        self.bodies.push(body);
        Ok(())
    }

    fn parameters(&mut self, result: TypeId) -> Result<(TypeId, Vec<AttributesId>)> {
        let (mut parameters, mut attributes) = (Vec::new(), Vec::new());
        self.expect(b'(')?;
        let variadic = self.parameter_list(|parser| {
            let first = parser.token.span;
            let ty = parser.ty()?;
            if matches!(parser.module.types[ty], Type::Function { .. } | Type::Label) {
                return fail(parser.since(first), "invalid type for function argument");
            }
            parameters.push(ty);
            attributes.push(parser.attributes()?);
            let span = parser.token.span;
            match parser.token.kind {
                Kind::Sigil(b'%') => parser.name().and_then(|it| parser.define(Some(it), ty, span)),
                _ => parser.define(None, ty, parser.since(first)),
            }
            .map(drop)
        })?;
        let ty = self.intern(Type::Function { result, parameters: parameters.into(), variadic });
        Ok((ty, attributes))
    }
}
