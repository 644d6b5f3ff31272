//! The ClangIR dialect.
