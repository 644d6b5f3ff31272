//! Types and attributes that a dialect declares.

use super::{Parser, Tok};
use crate::spec::ParamSpec;
use crate::{Checked, Diagnostic, Dialect, Instance, Span};

impl Parser<'_> {
    /// Reads what follows `!dialect.name`, `#dialect.name` or `#dialect`. `None`: it is to be kept opaque.
    pub(super) fn dialect_instance(
        &mut self,
        is_type: bool,
        name: &str,
        span: Span,
    ) -> Checked<Option<Instance>> {
        let (prefix, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        let Some(dialect) = self.registry.dialect(prefix) else { return Ok(None) };
        self.enter_dialect(dialect);
        let op_name = self.frame.custom_name.take();
        let outcome = self.nested(|parser| {
            if !mnemonic.is_empty() {
                return parser.named_instance(dialect, is_type, mnemonic, span);
            }
            parser.expect(Tok::Less)?;
            let span = parser.span();
            let mnemonic = parser.optional_keyword().unwrap_or_default();
            let instance = parser.named_instance(dialect, is_type, mnemonic, span)?;
            instance.map(|instance| parser.expect(Tok::Greater).map(|()| instance)).transpose()
        });
        self.frame.custom_name = op_name;
        let instance = outcome?;
        if let Some(instance) = &instance {
            let parts = || instance.params.iter();
            let depth = parts().map(crate::Attr::depth).max().unwrap_or(0);
            self.within_limits(self.span_from(span), depth as u32, 0)?;
        }
        Ok(instance)
    }

    fn named_instance(
        &mut self,
        dialect: &'static Dialect,
        is_type: bool,
        mnemonic: &str,
        span: Span,
    ) -> Checked<Option<Instance>> {
        if let Some(respelled) = dialect.hooks().respelled
            && let Some(instance) = respelled(self, is_type, mnemonic)?
        {
            return Ok(Some(instance));
        }
        if let Some(entry) = dialect.param_entry(is_type, mnemonic) {
            let spec = entry.spec().filter(|spec| !spec.is_opaque);
            return spec.map(|spec| self.instance_body(spec, span)).transpose();
        }
        if dialect.has_open_params() {
            return Ok(None);
        }
        let message = match (dialect.param_names(is_type).is_empty(), is_type) {
            (true, true) => format!("dialect '{}' provides no type parsing hook", dialect.name),
            (true, false) => {
                format!("dialect '{}' provides no attribute parsing hook", dialect.name)
            }
            (false, true) => format!("unknown  type `{mnemonic}` in dialect `{}`", dialect.name),
            (false, false) => {
                format!("unknown attribute `{mnemonic}` in dialect `{}`", dialect.name)
            }
        };
        Err(Diagnostic::error(span, message))
    }

    /// Reads and verifies what follows the mnemonic. A fault in the parameters is reported at `start`.
    pub fn instance_body(&mut self, spec: &'static ParamSpec, start: Span) -> Checked<Instance> {
        self.enter_dialect(spec.dialect);
        let params = match (spec.hooks.parse, &spec.format) {
            (Some(parse), _) => parse(self)?,
            (None, Some(format)) => format.parse_params(self, spec)?,
            (None, None) => Vec::new(),
        };
        let instance = spec.instance(params);
        match spec.hooks.verify.map(|verify| verify(&instance)) {
            Some(Err(message)) if !instance.params.iter().any(crate::Attr::has_opaque) => {
                Err(self.error(self.span_from(start), message))
            }
            _ => Ok(instance),
        }
    }
}
