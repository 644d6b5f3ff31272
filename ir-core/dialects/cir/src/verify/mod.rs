//! The checks that declarations cannot express.

mod casts;
mod control;
mod symbols;
mod values;

use ir::Hooks;

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.op("cast").verify(casts::verify);

    control::bind(hooks);
    symbols::bind(hooks);
    values::bind(hooks);
}
