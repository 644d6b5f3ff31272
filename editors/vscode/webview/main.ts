// The preview's page: a strip of stages, and the chosen one as text, a diff or a graph.
import { ORIGINS } from "../src/protocol";
import type { FromWebview, Graph, Position, Preview, Range, Stage, ToWebview, View } from "../src/protocol";
import { button, element } from "./dom";
import { drawGraph } from "./graph";
import { diffRows, linesOf, textRows } from "./listing";
import type { Row } from "./listing";

const VIEWS: [View, string][] = [
  ["text", "IR"],
  ["diff", "Diff"],
  ["graph", "Graph"],
];

const host = acquireVsCodeApi();
const header = element("header", "");
const strip = element("nav", "stages");
const notice = element("p", "notice");
const content = element("main", "");

let preview: Preview | undefined;
/** The stage that the user picked; without one, the last is shown. */
let picked: number | undefined;
let view: View = "text";
let cursor: Position | undefined;
let rows: Row[] = [];

function send(message: FromWebview): void {
  host.postMessage(message);
}

function stageIndex(): number {
  return Math.min(picked ?? Infinity, (preview?.stages.length ?? 1) - 1);
}

function pick(index: number): void {
  const last = (preview?.stages.length ?? 1) - 1;
  picked = index >= last ? undefined : Math.max(index, 0);
  render();
}

function switchTo(wanted: View): void {
  view = wanted;
  render();
}

function stageButton(stage: Stage, index: number): HTMLElement {
  const unchanged = index > 0 && !stage.changed;
  const facts = [unchanged ? "no change" : `${stage.ops} ops`];
  if (stage.milliseconds !== undefined) facts.push(`${stage.milliseconds.toFixed(2)} ms`);
  const made = button(
    unchanged ? "stage unchanged" : "stage",
    stage.pass,
    () => pick(index),
    element("span", "pass", stage.pass),
    element("span", "facts", facts.join(" · ")),
  );
  made.setAttribute("aria-pressed", String(index === stageIndex()));
  return made;
}

function renderHeader({ name, pipeline }: Preview, stage: Stage): void {
  const source = `pipeline: ${ORIGINS[pipeline.origin]}`;
  const fixed = pipeline.origin === "log" || pipeline.origin === "import";
  const views = VIEWS.map(([which, label]) => {
    const made = button("view", label, () => switchTo(which), label);
    made.setAttribute("aria-pressed", String(which === view));
    return made;
  });
  header.replaceChildren(
    element("strong", "name", name),
    fixed ? "" : button("link", `${pipeline.text} (${pipeline.runner})`, () => send({ kind: "choosePipeline" }), source),
    element("span", "spacer"),
    button("previous", "Previous pass (←)", () => pick(stageIndex() - 1), "‹"),
    button("next", "Next pass (→)", () => pick(stageIndex() + 1), "›"),
    ...views,
    button("open", "Open this stage as a document", () => send({ kind: "open", text: stage.text }), "Open"),
  );
}

function render(): void {
  const stage = preview?.stages[stageIndex()];
  if (!preview || !stage) return;
  renderHeader(preview, stage);
  strip.replaceChildren(...preview.stages.map(stageButton));
  strip.children[stageIndex()]?.scrollIntoView({ block: "nearest" });
  if (view === "graph") {
    rows = [];
    send({ kind: "graph", text: stage.text });
    return;
  }
  const before = preview.stages[stageIndex() - 1];
  rows = view === "diff" && before ? diffRows(before, stage) : textRows(stage);
  const listing = element("div", "listing");
  for (const row of rows) {
    row.node.addEventListener("click", () => trace(row));
    listing.append(row.node);
  }
  content.replaceChildren(listing);
  markCursor();
}

function mark(source: Range | undefined): HTMLElement | undefined {
  const marked = rows.filter((row) => {
    const same = source !== undefined && row.source?.start.line === source.start.line;
    return row.node.classList.toggle("traced", same);
  });
  return marked[0]?.node;
}

/** Marks what the innermost op at the cursor became. The input stage knows every op, even one that was erased. */
function markCursor(): void {
  const line = cursor?.line ?? -1;
  let innermost: Range | undefined;
  for (const range of preview?.stages[0]?.lines ?? []) {
    const holds = range && range.start.line <= line && line <= range.end.line;
    if (holds && range.start.line >= (innermost?.start.line ?? 0)) innermost = range;
  }
  mark(innermost)?.scrollIntoView({ block: "nearest", inline: "start" });
}

function trace({ source }: Row): void {
  mark(source ?? undefined);
  if (source) send({ kind: "reveal", range: source });
}

function showBlock({ line, endLine }: Graph["blocks"][number]): void {
  switchTo("text");
  rows.forEach(({ node }, index) => node.classList.toggle("traced", line <= index && index <= endLine));
  rows[line]?.node.scrollIntoView({ block: "center", inline: "start" });
}

function receive(message: ToWebview): void {
  switch (message.kind) {
    case "preview":
      if (message.preview.pipeline.text !== preview?.pipeline.text) picked = undefined;
      ({ preview, cursor } = message);
      notice.textContent = preview.stopped ?? preview.pipeline.note ?? "";
      document.body.classList.remove("stale");
      return render();
    case "problem":
      // Text is broken for most of the time that one types, so the last good stages stay.
      notice.textContent = message.message;
      return document.body.classList.add("stale");
    case "cursor":
      cursor = message.cursor;
      return markCursor();
    case "step":
      return pick(stageIndex() + message.by);
    case "view":
      return switchTo(message.view);
    case "graph": {
      const stage = preview?.stages[stageIndex()];
      if (view === "graph" && stage?.text === message.text) {
        content.replaceChildren(drawGraph(message.graph, linesOf(stage), showBlock));
      }
    }
  }
}

document.body.append(header, strip, notice, content);
window.addEventListener("message", (event: MessageEvent<ToWebview>) => receive(event.data));
window.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft") pick(stageIndex() - 1);
  if (key === "ArrowRight") pick(stageIndex() + 1);
});
send({ kind: "ready" });
