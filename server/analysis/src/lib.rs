//! Documents kept parsed, and the editor's questions about them.
