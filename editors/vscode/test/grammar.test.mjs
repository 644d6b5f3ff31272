import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { extension } from "./tools.mjs";

await oniguruma.loadWASM(readFileSync(join(extension, "node_modules/vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(join(extension, "syntaxes/mlir.tmLanguage.json"), "utf8")),
}).loadGrammar("source.mlir");

function scopeOf(line, text) {
  const token = grammar.tokenizeLine(line).tokens.find((t) => line.slice(t.startIndex, t.endIndex) === text);
  return token?.scopes.at(-1).replace(/\.mlir$/, "");
}

for (const [line, text, scope] of [
  ["%r#1 = arith.addi %a, %b : i32", "%r#1", "variable.other.value"],
  ["%r = arith.addi %a, %b : i32", "arith.addi", "keyword.other.operation"],
  ['%r = "toy.add"(%a) : (i1) -> i1', '"toy.add"', "keyword.other.operation"],
  ["x.y {llvm.noalias = true}", "llvm.noalias", "entity.other.attribute-name"],
  ["memref<4x?xf32>", "4x?x", "constant.numeric.shape"],
  ["memref<4x?xf32>", "f32", "entity.name.type"],
  ["tensor<0xf32>", "f32", "entity.name.type"],
  ["arith.constant 0x7F : i8", "0x7F", "constant.numeric"],
  ['call @"a b"()', '@"a b"', "entity.name.function"],
  ["cf.br ^exit", "^exit", "entity.name.label"],
  ['x.y "a // b"', "a // b", "string.quoted.double"],
  ["// CHECK-NEXT: %[[A:.*]] = x", "CHECK-NEXT:", "keyword.other.directive"],
]) {
  test(`${text} in ${line}`, () => assert.equal(scopeOf(line, text), scope));
}
