// A small dialect for signal processing. docs/own-dialects.md walks through it.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

def Toy_SignalType : TypeDef<Toy_Dialect, "Signal"> {
  let mnemonic = "signal";
  let summary = "a stream of samples";
  let parameters = (ins "unsigned":$rate, "::mlir::Type":$sample);
  let assemblyFormat = "`<` $rate `,` $sample `>`";
}

def Toy_Band : I32EnumAttr<"Band", "a frequency band", [
    I32EnumAttrCase<"Low", 0, "low">, I32EnumAttrCase<"High", 1, "high">]> {
  let cppNamespace = "::toy";
}

def Toy_MixOp : Op<Toy_Dialect, "mix", [Pure, Commutative, SameOperandsAndResultType]> {
  let summary = "Adds two signals, sample by sample.";
  let arguments = (ins Toy_SignalType:$lhs, Toy_SignalType:$rhs);
  let results = (outs Toy_SignalType:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($result))";
}

def Toy_FilterOp : Op<Toy_Dialect, "filter", [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "Keeps one band of a signal.";
  let description = [{
    A higher `order` gives a steeper edge at the `cutoff`, which is in hertz.
  }];
  let arguments = (ins Toy_Band:$band, Toy_SignalType:$input, AnyFloat:$cutoff,
                       ConfinedAttr<I32Attr, [IntPositive]>:$order);
  let results = (outs Toy_SignalType:$result);
  let assemblyFormat = [{
    $band $input `at` $cutoff `order` $order attr-dict `:` qualified(type($input)) `,` type($cutoff)
  }];
}
