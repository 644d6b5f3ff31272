//! The func, arith, math, index, ub, complex, cf, scf, affine and memref dialects.
