// An op in a graph region that folds to its own result is rewritten forever.
%one = arith.constant 1 : i16
%self = arith.muli %self, %one : i16
"func.call"(%self) <{callee = @use}> : (i16) -> ()
func.func private @use(i16)
