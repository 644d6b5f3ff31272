// A stage as coloured lines, alone or as a diff against the stage before.
import { diffArrays } from "diff";
import type { Range, Stage } from "../src/protocol";
import { element } from "./dom";

const DIFF_TIMEOUT_MS = 1000;
/** Longer listings go uncoloured, to keep the page small. */
const MAX_COLOURED_LINES = 5000;

const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*)/,
    /(?<string>"(?:[^"\\]|\\.)*")/,
    /(?<value>%[\w$.#-]+)/,
    /(?<label>\^[\w$.-]+)/,
    /(?<symbol>@[\w$.]+)/,
    /(?<op>[A-Za-z_][\w$]*\.[\w$.]+|\b(?:return|call|module)\b)/,
    /(?<type>![\w$.]+|(?<=\b|\dx|\?x)(?:[su]?i\d+|b?f\d+\w*|index|memref|tensor|vector|complex)\b)/,
    /(?<number>#[\w$.]+|\b\d+(?:\.\d*(?:e[-+]?\d+)?)?)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export interface Row {
  node: HTMLElement;
  /** The line in the stage's text; removed lines have none. */
  line?: number;
  source: Range | null;
}

export function linesOf(stage: Stage): string[] {
  return stage.text.replace(/\n$/, "").split("\n");
}

function colour(into: HTMLElement, text: string): void {
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined)?.[0] ?? "";
    into.append(text.slice(done, match.index), element("span", kind, match[0]));
    done = match.index + match[0].length;
  }
  into.append(text.slice(done));
}

function row(stage: Stage, text: string, line: number, change: "" | "added" | "removed"): Row {
  const node = element("div", `line ${change}`);
  if (stage.lines.length > MAX_COLOURED_LINES) node.append(text);
  else colour(node, text);
  return { node, line: change === "removed" ? undefined : line, source: stage.lines[line] ?? null };
}

export function textRows(stage: Stage): Row[] {
  return linesOf(stage).map((text, line) => row(stage, text, line, ""));
}

export function diffRows(before: Stage, after: Stage): Row[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const trimmed = (lines: string[]): string[] => lines.map((text) => text.trim());
  // Lowering a loop re-indents its body, which is no change worth showing.
  const changes = diffArrays(trimmed(old), trimmed(fresh), { timeout: DIFF_TIMEOUT_MS }) ?? [
    { count: old.length, removed: true, added: false },
    { count: fresh.length, removed: false, added: true },
  ];
  const rows: Row[] = [];
  let [oldLine, freshLine] = [0, 0];
  for (const { count, added, removed } of changes) {
    for (let n = 0; n < count; n++) {
      if (removed) rows.push(row(before, old[oldLine] ?? "", oldLine, "removed"));
      else rows.push(row(after, fresh[freshLine] ?? "", freshLine, added ? "added" : ""));
      if (!added) oldLine++;
      if (!removed) freshLine++;
    }
  }
  return rows;
}
