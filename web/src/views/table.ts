import { field, fill, h } from "../dom";
import { problemBox } from "../job";
import type { Axis, Table } from "../protocol";
import { t } from "../strings";
import * as cells from "./cells";
import { View, type Bench } from "./view";

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

function grid(corner: string, columns: string[], rows: [string, HTMLElement[]][], caption = ""): HTMLElement {
  const head = columns.map((label) => h("th", { scope: "col" }, label));
  const body = rows.map(([label, row]) => h("tr", {}, h("th", { scope: "row" }, label), ...row));
  return h(
    "table",
    { class: "values" },
    caption !== "" && h("caption", {}, caption),
    h("thead", {}, h("tr", {}, h("th", { class: "corner" }, corner), ...head)),
    h("tbody", {}, ...body),
  );
}

/** The values: wrapped rows for one number, planes for several axes, and a list for anything else. */
export class TableView extends View {
  private table: Table | undefined;
  private largest = 0;
  private readonly wrap: HTMLElement;

  constructor(bench: Bench) {
    super(bench);
    const redraw = (): void => this.draw();
    this.wrap = field(t.wrap, this.entry("wrap", redraw, { type: "number", min: 1, class: "short" }));
    const toggles = [this.toggle("binary", t.binary, redraw), this.toggle("outcomes", t.outcomesOnly, redraw)];
    fill(this.controls, this.wrap, ...toggles);
    this.job.body.addEventListener("click", ({ target }) => {
      const index = target instanceof Element && target.closest<HTMLElement>("[data-index]")?.dataset.index;
      if (index && this.table?.params === 0) bench.showGraph(cells.positionAt(this.table, Number(index)));
    });
  }

  refresh(): void {
    this.table = undefined;
    this.job.run("table", { picture: false }, (table) => {
      this.table = table;
      this.largest = cells.largestValue(table);
      this.draw();
    });
  }

  private draw(): void {
    const { table } = this;
    if (!table) return;
    const outcomes = table.cells.map(cells.outcomeOf).filter((outcome) => outcome !== undefined);
    const losing = outcomes.filter((outcome) => outcome === "P").length;
    const hint = table.params === 0 ? t.tableHint : "";
    const empty = table.cells.every((cell) => cell === null);
    fill(
      this.job.body,
      table.stopped && problemBox(table.stopped),
      !empty && h("div", { class: "sheet", tabindex: 0, "aria-label": t.views.table }, ...this.layOut(table)),
      !empty && cells.legend(cells.outcomesIn(table)),
      h("p", { class: "quiet" }, empty ? t.emptyTable : `${t.losingCount(losing, outcomes.length)} ${hint}`),
    );
  }

  private layOut(table: Table): HTMLElement[] {
    const [planes, axis] = [cells.planes(table), cells.onlyAxis(table)];
    this.wrap.hidden = planes !== undefined || !axis?.numeric;
    if (planes?.columns.numeric) return upTo(planes.count).map((at) => this.plane(table, planes, at));
    return [!planes && axis?.numeric ? this.wrapped(table, axis) : this.listed(table)];
  }

  private wrapped(table: Table, { name, values }: Axis): HTMLElement {
    const width = Math.min(Math.max(Math.floor(Number(this.address.get("wrap"))) || 10, 1), values.length);
    const rows = upTo(Math.ceil(values.length / width)).map((row): [string, HTMLElement[]] => {
      const first = row * width;
      const length = Math.min(width, values.length - first);
      return [values[first] ?? "", upTo(length).map((column) => this.cell("td", table, first + column))];
    });
    const offsets = upTo(width).map((column) => `+${column}`);
    const element = grid(name, offsets, rows);
    element.classList.toggle("roomy", width <= 14);
    return element;
  }

  private plane(table: Table, { rows, columns, outer, size }: cells.Planes, at: number): HTMLElement {
    const lines = rows.values.map((label, row): [string, HTMLElement[]] => {
      const first = at * size + row * columns.values.length;
      return [label, columns.values.map((_, column) => this.cell("td", table, first + column))];
    });
    return grid(`${rows.name} \\ ${columns.name}`, columns.values, lines, cells.named(outer, at));
  }

  private listed(table: Table): HTMLElement {
    const list = h("ul", { class: "entries" });
    table.cells.forEach((cell, index) => {
      const position = h("code", {}, cells.positionAt(table, index) || t.start);
      if (cell !== null) list.append(h("li", {}, this.cell("span", table, index), position));
    });
    return list;
  }

  private cell(tag: "td" | "span", table: Table, index: number): HTMLElement {
    const cell = table.cells[index] ?? null;
    if (cell === null) return h(tag, { class: "cell outside" });
    const outcome = cells.outcomeOf(cell);
    const attributes = { class: `cell ${outcome ?? ""}`, "data-index": index, title: cells.describe(table, index) };
    if (typeof cell !== "number" || this.address.flag("outcomes")) return h(tag, attributes, outcome ?? "?");
    const bits = this.largest.toString(2).length;
    const element = h(tag, attributes, this.address.flag("binary") ? cell.toString(2).padStart(bits, "0") : `${cell}`);
    element.style.setProperty("--heat", (cell / (this.largest || 1)).toFixed(2));
    return element;
  }
}
