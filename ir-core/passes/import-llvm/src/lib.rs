//! Reads textual LLVM IR into the llvm dialect.
