//! The `affine` dialect: loops, conditions and memory accesses whose indices are affine
//! expressions of induction variables and of symbols.

mod applied;
mod basis;
mod basis_patterns;
mod eval;
mod flow;
mod fold;
mod loop_syntax;
mod patterns;
mod ranges;
mod role_sources;
mod roles;
mod syntax;
mod verify;
mod view;

pub use applied::{Applied, apply, max, min};
pub use basis::{Extent, is_disjoint, padded_basis};
pub use role_sources::role_sources;
pub use roles::{Role, role};
pub use view::{Access, For, Parallel, condition};

use crate::arith;
use ir::spec::{Dialect, Hooks};

pub static DIALECT: Dialect =
    Dialect::new("affine", &[include_str!("ops.decl")], &[&arith::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(arith::materialize);
    syntax::bind(hooks);
    loop_syntax::bind(hooks);
    verify::bind(hooks);
    flow::bind(hooks);
    fold::bind(hooks);
    patterns::bind(hooks);
    basis::bind(hooks);
    basis_patterns::bind(hooks);
    eval::bind(hooks);
}
