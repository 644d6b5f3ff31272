//! The tensor, vector, linalg and bufferization dialects.

pub mod bufferization;
mod destination;
pub mod linalg;
pub mod tensor;
pub mod vector;

pub fn register(registry: &mut ir::Registry) {
    registry.add_dialect(&bufferization::DIALECT);
    registry.add_dialect(&linalg::DIALECT);
    registry.add_dialect(&tensor::DIALECT);
    registry.add_dialect(&vector::DIALECT);
}
