/** Scatter plots and heat maps on a canvas. */

import type { Axis, Cell, Table } from "../protocol";
import { t } from "../strings";
import { largestValue, outcomeOf, type Planes } from "./cells";

/** The cell under a point of the canvas. */
export type Locate = (x: number, y: number) => number | undefined;

const MARGIN = { left: 58, top: 26, right: 18, bottom: 44 };
const SCALE_WIDTH = 64;

/** Round numbers from 0 to `last`, at most `most` steps apart. */
function ticks(last: number, most: number): number[] {
  const rough = Math.max(last / Math.max(most, 1), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.floor(last / step) + 1 }, (_, at) => at * step);
}

export class Chart {
  private readonly pen: CanvasRenderingContext2D;
  private readonly style: CSSStyleDeclaration;
  private readonly largest: number;
  private left = MARGIN.left;
  private width: number;
  private height: number;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly table: Table,
    outcomesOnly: boolean,
  ) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("the browser has no canvas");
    this.pen = pen;
    this.style = getComputedStyle(canvas);
    this.largest = outcomesOnly ? 0 : largestValue(table);
    this.width = canvas.clientWidth - MARGIN.left - MARGIN.right;
    this.height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${this.style.fontFamily}`;
    pen.textBaseline = "middle";
  }

  scatter(axis: Axis): Locate {
    const { pen, table, largest } = this;
    const count = table.cells.length;
    const x = (index: number): number => this.left + ((index + 0.5) / count) * this.width;
    const y = (level: number): number => MARGIN.top + this.height * (1 - (level + 0.3) / ((largest || 1) + 0.6));
    for (const level of ticks(largest || 1, this.height / 44)) {
      this.box("line", this.left, Math.round(y(level)), this.width, 1);
      this.text(largest ? `${level}` : level ? "N" : "P", this.left - 10, y(level), "right");
    }
    if (largest) this.text(t.about.sg, this.left, 10, "left", "ink");
    this.across(axis, x);
    const radius = Math.min(Math.max(this.width / count / 1.5, count > 20_000 ? 0.8 : 2), 5);
    const colours = { P: this.colour("losing"), N: this.colour("dot"), D: this.colour("quiet") };
    table.cells.forEach((cell, index) => {
      const outcome = outcomeOf(cell);
      if (outcome === undefined) return;
      const level = largest && typeof cell === "number" ? cell : { P: 0, D: 0.5, N: 1 }[outcome];
      pen.fillStyle = colours[outcome];
      pen.beginPath();
      if (outcome === "P") pen.rect(x(index) - radius, y(level) - radius, 2 * radius, 2 * radius);
      else pen.arc(x(index), y(level), radius, 0, 2 * Math.PI);
      pen.fill();
    });
    return (at) => within((at - this.left) / this.width, count);
  }

  /** Rows run downwards, as in the table. */
  heatMap({ rows, columns, size }: Planes, slice: number): Locate {
    const [across, down] = [columns.values.length, rows.values.length];
    const room = this.width - (this.largest ? SCALE_WIDTH : 0);
    const side = Math.min(room / across, this.height / down);
    // Cells are square, unless that would leave a sliver.
    const fitted = (square: number, whole: number): number => (square < whole / 3 ? whole : square);
    [this.width, this.height] = [fitted(side * across, room), fitted(side * down, this.height)];
    this.left += (room - this.width) / 2;
    const snap = (at: number): number => Math.round(at * devicePixelRatio) / devicePixelRatio;
    const x = (column: number): number => snap(this.left + (column * this.width) / across);
    const y = (row: number): number => snap(MARGIN.top + (row * this.height) / down);
    const shade = this.shades();
    for (let index = 0; index < size; index++) {
      const [row, column] = [Math.floor(index / across), index % across];
      this.pen.fillStyle = shade(this.table.cells[slice * size + index] ?? null);
      this.pen.fillRect(x(column), y(row), x(column + 1) - x(column), y(row + 1) - y(row));
    }
    this.across(columns, (column) => x(column + 0.5));
    for (const row of ticks(down - 1, this.height / 36)) {
      this.text(rows.values[row] ?? "", this.left - 8, y(row + 0.5), "right");
    }
    this.text(rows.name, this.left - 8, 10, "right", "ink");
    if (this.largest) this.scale(shade);
    return (atX, atY) => {
      const column = within((atX - this.left) / this.width, across);
      const row = within((atY - MARGIN.top) / this.height, down);
      return column === undefined || row === undefined ? undefined : slice * size + row * across + column;
    };
  }

  private shades(): (cell: Cell) => string {
    const plain = { P: this.colour("losing"), N: this.colour("winning"), D: this.colour("quiet") };
    const [low, high] = [Number(this.colour("heat-low")), Number(this.colour("heat-high"))];
    return (cell) => {
      const outcome = outcomeOf(cell);
      if (outcome === undefined) return "transparent";
      if (outcome !== "N" || typeof cell !== "number" || !this.largest) return plain[outcome];
      const heat = cell / this.largest;
      return `hsl(${85 + 90 * heat} 52% ${low + (high - low) * heat}%)`;
    };
  }

  private scale(shade: (cell: Cell) => string): void {
    const left = this.left + this.width + 20;
    const level = (at: number): number => Math.floor((1 - (at + 0.5) / this.height) * (this.largest + 1));
    for (let at = 0; at < this.height - 1; at++) {
      this.pen.fillStyle = shade(at > this.height - 6 ? 0 : level(at));
      this.pen.fillRect(left, MARGIN.top + at, 12, 1.5);
    }
    for (const value of ticks(this.largest, this.height / 50)) {
      this.text(`${value}`, left + 18, MARGIN.top + this.height * (1 - (value + 0.5) / (this.largest + 1)), "left");
    }
    this.text("SG", left, 10, "left", "ink");
  }

  private across({ name, values }: Axis, x: (index: number) => number): void {
    const bottom = MARGIN.top + this.height;
    const room = this.pen.measureText(values.at(-1) ?? "").width + 34;
    for (const index of ticks(values.length - 1, this.width / room)) {
      this.box("quiet", Math.round(x(index)), bottom, 1, 4);
      this.text(values[index] ?? "", x(index), bottom + 15, "center");
    }
    this.text(name, this.left + this.width / 2, bottom + 34, "center", "ink");
  }

  private colour(name: string): string {
    return this.style.getPropertyValue(`--${name}`);
  }

  private box(colour: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
  }

  private text(text: string, x: number, y: number, align: CanvasTextAlign, colour = "quiet"): void {
    this.pen.fillStyle = this.colour(colour);
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }
}

/** Which of `count` equal parts a fraction lies in. */
function within(fraction: number, count: number): number | undefined {
  return fraction >= 0 && fraction < 1 ? Math.floor(fraction * count) : undefined;
}
