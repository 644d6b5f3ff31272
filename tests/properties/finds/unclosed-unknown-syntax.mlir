// ARGS: opt --allow-unregistered-dialect --verify-diagnostics
// expected-error @below {{expected '}'}}
my.table @t { { my.key }
