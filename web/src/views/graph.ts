import { button, field, fill, h, paragraphs, saveButton } from "../dom";
import type { Graph } from "../protocol";
import { t } from "../strings";
import { verdict } from "./cells";
import { Pan, ZOOM_STEP } from "./pan";
import { View, type Bench } from "./view";

/** The graph below a position, with the moves of a chosen node beside it. */
export class GraphView extends View {
  private graph: Graph | undefined;
  private readonly pan = new Pan();
  private readonly details = h("aside", { class: "details" });
  private readonly position: HTMLInputElement;
  /** The states from which the user has drawn since the position was set. */
  private trail: string[][] = [];

  constructor(bench: Bench) {
    super(bench);
    const redraw = (): void => this.draw();
    this.position = this.entry("at", () => this.refresh(), { title: t.sumHint });
    const depth = this.entry("depth", redraw, { type: "number", min: 1, class: "short", placeholder: t.allDepths });
    const strategy = this.toggle("strategy", t.strategyOnly, redraw);
    fill(this.controls, field(t.position, this.position), field(t.depth, depth), strategy);
    const nodeAt = ({ target }: Event): string | null | undefined =>
      target instanceof Element ? target.closest("[data-id]")?.getAttribute("data-id") : null;
    this.pan.element.addEventListener("click", (event) => this.choose(nodeAt(event)));
    this.pan.element.addEventListener("dblclick", (event) => this.drawFrom(nodeAt(event)));
  }

  refresh(): void {
    this.trail = [];
    this.draw();
  }

  private draw(): void {
    const depth = Math.floor(Number(this.address.get("depth")));
    const args = {
      at: this.trail.at(-1) ?? this.address.get("at"),
      depth: depth > 0 ? Math.min(depth, 1e6) : null,
      strategy: this.address.flag("strategy"),
    };
    this.job.run("graph", args, (graph) => this.show(graph));
  }

  private show(graph: Graph): void {
    this.graph = graph;
    this.position.placeholder = graph.axes.join(",");
    const hadFocus = this.job.body.contains(document.activeElement);
    const back = (): void => {
      this.trail.pop();
      this.draw();
    };
    const tools = h(
      "div",
      { class: "tools" },
      this.trail.length > 0 && button(t.back, back),
      button("−", () => this.pan.zoom(1 / ZOOM_STEP), { "aria-label": t.zoomOut }),
      button("+", () => this.pan.zoom(ZOOM_STEP), { "aria-label": t.zoomIn }),
      button(t.fit, () => this.pan.fit()),
      saveButton("SVG", "graph.svg", graph.svg),
    );
    const stage = h("div", { class: "stage" }, this.pan.element, tools);
    fill(
      this.job.body,
      h("div", { class: "graph" }, stage, this.details),
      ...paragraphs(graph.notes, { class: "quiet" }),
    );
    // The server's drawing escapes every label, and the page's policy would run no script in it anyway.
    this.pan.show(new DOMParser().parseFromString(graph.svg, "image/svg+xml").documentElement);
    this.choose(graph.nodes[0]?.id);
    if (hadFocus) this.pan.element.focus();
  }

  private drawFrom(id: string | null | undefined): void {
    const node = this.graph?.nodes.find((node) => node.id === id);
    if (!node?.parts.length) return;
    this.trail.push(node.parts);
    this.draw();
  }

  private choose(id: string | null | undefined): void {
    const node = this.graph?.nodes.find((node) => node.id === id);
    if (!this.graph || !node) return;
    for (const part of this.pan.element.querySelectorAll(".node, .edge")) {
      part.classList.toggle("chosen", (part.getAttribute("data-id") ?? part.getAttribute("data-from")) === id);
      if (part.getAttribute("data-id") === id) this.pan.reveal(part);
    }
    const moves = this.graph.edges.filter(({ from }) => from === id).map((edge) => this.moveButton(edge));
    const hadFocus = this.details.contains(document.activeElement);
    fill(
      this.details,
      h("h3", { tabindex: -1 }, h("b", { class: `key ${node.outcome}` }, node.outcome), h("code", {}, node.id)),
      h("p", { class: "quiet" }, verdict(node.outcome, node.value)),
      h("div", { class: "options" }, ...moves),
      node !== this.graph.nodes[0] && node.parts.length > 0 && button(t.drawFromHere, () => this.drawFrom(id)),
    );
    if (hadFocus) this.details.querySelector("h3")?.focus();
  }

  private moveButton({ to, label, winning }: Graph["edges"][number]): HTMLElement {
    const element = button(null, () => this.choose(to), { class: winning ? "option wins" : "option" });
    const caption = [label, winning ? t.winningMove : ""].filter(Boolean).join(" · ");
    fill(element, h("code", {}, `→ ${to}`), h("small", {}, caption));
    return element;
  }
}
