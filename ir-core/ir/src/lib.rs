//! The IR with its parser, printer, verifier, rewriter and pass runner.
