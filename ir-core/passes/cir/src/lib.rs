//! Simplification, flattening and lowering of ClangIR.
