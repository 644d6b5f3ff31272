//! C attributes such as `_ABI(SystemV_x86_64)`, on types and on arguments.

use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Attr, Checked, Instance};

use crate::DIALECT;

/// A view of a `#clift.c_attribute`.
#[derive(Clone, Copy)]
pub struct CAttribute<'a> {
    pub name: &'a str,
    pub arguments: Option<&'a [Attr]>,
}

impl<'a> CAttribute<'a> {
    pub fn of(attr: &'a Attr) -> Option<CAttribute<'a>> {
        let instance = attr.instance().filter(|instance| instance.name() == "clift.c_attribute")?;
        let arguments = instance.param("arguments").and_then(Attr::as_array);
        Some(CAttribute { name: instance.param("name")?.as_str()?, arguments })
    }

    /// The argument, if there is exactly one and it is an identifier.
    pub fn only_identifier(self) -> Option<&'a str> {
        let [argument] = self.arguments? else { return None };
        argument.instance().filter(|it| it.name() == "clift.identifier")?.param("name")?.as_str()
    }

    /// The attribute for one of rev.ng's macros, with at most one identifier as its argument.
    pub fn make(name: &str, argument: Option<&str>) -> Attr {
        let identifier = |text| DIALECT.make_attr("identifier", vec![Attr::string(text)]);
        let arguments =
            argument.map_or_else(Attr::absent, |text| Attr::array(vec![identifier(text)]));
        let handle = Attr::string(&format!("/macro/{name}"));
        DIALECT.make_attr("c_attribute", vec![Attr::string(name), handle, arguments])
    }
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.attr("identifier").parse(|parser| parse(parser, false)).print(print);
    hooks.attr("c_attribute").parse(|parser| parse(parser, true)).print(print);
}

fn parse(parser: &mut Parser<'_>, takes_arguments: bool) -> Checked<Vec<Attr>> {
    parser.expect(Tok::Less)?;
    let mut params = vec![Attr::string(&parser.string()?), Attr::absent()];
    if parser.eat(Tok::Colon) {
        params[1] = Attr::string(&parser.string()?);
    }
    if takes_arguments && parser.at(Tok::LSquare) {
        params.push(parser.attr()?);
    }
    parser.expect(Tok::Greater)?;
    Ok(params)
}

fn print(printer: &mut Printer<'_>, instance: &Instance) {
    for (name, lead) in [("name", "<"), ("handle", " : "), ("arguments", " ")] {
        if let Some(param) = instance.param(name) {
            printer.write(lead);
            printer.attr(param);
        }
    }
    printer.write(">");
}
