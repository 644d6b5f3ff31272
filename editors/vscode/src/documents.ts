// Which documents the server reads, and how they are named in requests.
import * as vscode from "vscode";
import type { At, InDocument, Range } from "./protocol";

// Old versions in a diff are left out, since their diagnostics would double those of the file.
// `.ll` files are matched by name, so that their language stays with whichever extension has it.
export const SERVED = [
  ...["file", "untitled", "vscode-vfs", "vscode-notebook-cell"].map((scheme) => ({ scheme, language: "mlir" })),
  { scheme: "file", pattern: "**/*.ll" },
  { scheme: "file", pattern: "**/mlir-analyzer.toml" },
];

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SERVED, document) > 0;
}

export function holdsIr(document: vscode.TextDocument): boolean {
  return isServed(document) && !document.fileName.endsWith(".toml");
}

export function inDocument(uri: vscode.Uri): InDocument {
  return { textDocument: { uri: uri.toString() } };
}

export function atCursor(editor: vscode.TextEditor): At {
  const { line, character } = editor.selection.active;
  return { ...inDocument(editor.document.uri), position: { line, character } };
}

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export async function openAsMlir(content: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: "mlir", content });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
}
