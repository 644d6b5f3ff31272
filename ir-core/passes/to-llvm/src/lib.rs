//! Type conversion, and lowering to the llvm dialect.
