// The requests of docs/protocol.md, and the messages between the extension and its webview.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface InDocument {
  textDocument: { uri: string };
}

export interface At extends InDocument {
  position: Position;
  pipeline?: string;
}

export interface Pipeline {
  text: string;
  origin: "request" | "run-line" | "config" | "setting" | "automatic" | "log" | "import";
  runner: string;
  note?: string;
}

export interface Stage {
  pass: string;
  text: string;
  lines: (Range | null)[];
  changed: boolean;
  ops: number;
  milliseconds?: number;
}

export interface Preview {
  version: number;
  name: string;
  range: Range;
  pipeline: Pipeline;
  stages: Stage[];
  stopped?: string;
}

export interface Graph {
  blocks: { label: string; line: number; endLine: number }[];
  edges: { from: number; to: number; kind: "branch" | "region" }[];
}

export interface TestCase {
  name: string;
  range: Range;
}

export interface TestResult extends TestCase {
  outcome: "passed" | "failed" | "skipped";
  failures: { range: Range; message: string }[];
}

/** Each request's parameters and result. */
export interface Requests {
  "mlir/preview": [At, Preview];
  "mlir/graph": [{ text: string }, Graph];
  "mlir/pipeline": [At, Pipeline];
  "mlir/setPipeline": [InDocument & { pipeline: string | null }, null];
  "mlir/passes": [object, { name: string; summary: string }[]];
  "mlir/run": [At & { arguments: string[] }, { text: string }];
  "mlir/validate": [At, { text: string }];
  "mlir/extract": [At, { text: string }];
  "mlir/reduce": [At, { text: string }];
  "mlir/tests": [InDocument, TestCase[]];
  "mlir/runTests": [InDocument, TestResult[]];
}

export const ORIGINS: Record<Pipeline["origin"], string> = {
  request: "chosen",
  "run-line": "RUN line",
  config: "mlir-analyzer.toml",
  setting: "setting",
  automatic: "automatic",
  log: "log",
  import: "import",
};

export type View = "text" | "diff" | "graph";

export type ToWebview =
  | { kind: "preview"; preview: Preview; cursor: Position }
  | { kind: "problem"; message: string }
  | { kind: "cursor"; cursor: Position }
  | { kind: "graph"; text: string; graph: Graph }
  | { kind: "step"; by: number }
  | { kind: "view"; view: View };

export type FromWebview =
  | { kind: "ready" }
  | { kind: "reveal"; range: Range }
  | { kind: "graph"; text: string }
  | { kind: "open"; text: string }
  | { kind: "choosePipeline" };
