//! The func, arith, math, index, ub, complex, cf, scf, affine and memref dialects.

pub mod affine;
pub mod arith;
pub mod cf;
pub mod complex;
pub mod func;
pub mod index;
mod lanes;
pub mod math;
pub mod memref;
pub mod scf;
pub mod syntax;
pub mod ub;

pub fn register(registry: &mut ir::Registry) {
    registry.add_dialect(&affine::DIALECT);
    registry.add_dialect(&arith::DIALECT);
    registry.add_dialect(&cf::DIALECT);
    registry.add_dialect(&complex::DIALECT);
    registry.add_dialect(&func::DIALECT);
    registry.add_dialect(&index::DIALECT);
    registry.add_dialect(&math::DIALECT);
    registry.add_dialect(&memref::DIALECT);
    registry.add_dialect(&scf::DIALECT);
    registry.add_dialect(&ub::DIALECT);
}
