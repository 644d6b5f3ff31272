//! Settings, test files, and the user's own programs as child processes.
