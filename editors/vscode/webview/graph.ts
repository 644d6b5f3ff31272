// Draws a control flow graph. Dagre lays it out, and the style sheet colours it.
import { graphlib, layout } from "@dagrejs/dagre";
import type { Graph } from "../src/protocol";
import { element, svg } from "./dom";

/** Layout time grows faster than the graph does. */
const MAX_BLOCKS = 500;
const MAX_LINES = 6;
const MAX_COLUMNS = 44;
const [LINE_HEIGHT, PADDING, MARGIN] = [16, 8, 12];

type Block = Graph["blocks"][number];

interface Point {
  x: number;
  y: number;
}

function excerpt(lines: string[], { label, line, endLine }: Block): string[] {
  const ops = lines.slice(line, endLine + 1).map((text) => text.trim());
  if (ops[0]?.startsWith("^")) ops.shift();
  const kept = ops.length > MAX_LINES ? [...ops.slice(0, MAX_LINES - 2), "⋯", ...ops.slice(-1)] : ops;
  return [label, ...kept].map((text) => (text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS - 1)}…` : text));
}

function widthOf(texts: string[]): number {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) return MAX_COLUMNS * 8;
  context.font = `12px ${getComputedStyle(document.body).getPropertyValue("--vscode-editor-font-family")}`;
  return Math.max(...texts.map((text) => context.measureText(text).width));
}

function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return steps.join(" ");
}

export function drawGraph(graph: Graph, lines: string[], goTo: (block: Block) => void): Element {
  if (graph.blocks.length === 0) return element("p", "empty", "This stage has no blocks.");
  if (graph.blocks.length > MAX_BLOCKS) {
    return element("p", "empty", `This stage has ${graph.blocks.length} blocks; at most ${MAX_BLOCKS} are drawn.`);
  }
  const placed = new graphlib.Graph({ multigraph: true });
  const whole = { marginx: MARGIN, marginy: MARGIN, ranksep: 32, nodesep: 24, width: 0, height: 0 };
  placed.setGraph(whole);
  const boxes = graph.blocks.map((block, index) => {
    const texts = excerpt(lines, block);
    const box = { x: 0, y: 0, width: widthOf(texts) + 2 * PADDING, height: texts.length * LINE_HEIGHT + 2 * PADDING };
    placed.setNode(String(index), box);
    return { block, texts, box };
  });
  const routes = graph.edges.map(({ from, to, kind }, index) => {
    const route = { points: [] as Point[] };
    placed.setEdge(String(from), String(to), route, String(index));
    return { kind, route };
  });
  layout(placed);

  const arrow = svg(
    "marker",
    { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svg("path", { d: "M0,0 L8,4 L0,8 z" }),
  );
  const edges = routes.map(({ kind, route }) =>
    svg("path", { class: `edge ${kind}`, d: curve(route.points), "marker-end": "url(#arrow)" }),
  );
  const blocks = boxes.map(({ block, texts, box: { x, y, width, height } }) => {
    const node = svg(
      "g",
      { class: "block", tabindex: 0, role: "link", transform: `translate(${x - width / 2},${y - height / 2})` },
      svg("rect", { width, height, rx: 4 }),
      ...texts.map((text, index) => svg("text", { x: PADDING, y: PADDING + (index + 0.75) * LINE_HEIGHT }, text)),
    );
    node.addEventListener("click", () => goTo(block));
    node.addEventListener("keydown", ({ key }) => key === "Enter" && goTo(block));
    return node;
  });
  const { width, height } = whole;
  return svg("svg", { class: "graph", width, viewBox: `0 0 ${width} ${height}` }, arrow, ...edges, ...blocks);
}
