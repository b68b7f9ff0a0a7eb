/** Reading a table, for the views that show one. */

import { h } from "../dom";
import type { Axis, Cell, Outcome, Table } from "../protocol";
import { t } from "../strings";

export function outcomeOf(cell: Cell | undefined): Outcome | undefined {
  if (typeof cell === "number") return cell === 0 ? "P" : "N";
  return cell === "?" || cell === null ? undefined : cell;
}

export function largestValue(table: Table): number {
  return table.cells.reduce<number>((most, cell) => (typeof cell === "number" ? Math.max(most, cell) : most), 0);
}

function coordinates(axes: Axis[], index: number): string[] {
  let rest = index;
  const backwards = axes.toReversed().map(({ values }) => {
    const value = values[rest % values.length] ?? "";
    rest = Math.floor(rest / values.length);
    return value;
  });
  return backwards.reverse();
}

/** The position of a cell, as the command line takes it. */
export function positionAt(table: Table, index: number): string {
  return coordinates(table.axes, index).join(",");
}

export function named(axes: Axis[], index: number): string {
  return coordinates(axes, index)
    .map((value, at) => `${axes[at]?.name ?? ""} = ${value}`)
    .join(", ");
}

export function verdict(outcome: Outcome | undefined, value: string | null): string {
  if (outcome === undefined) return t.notComputed;
  return value !== null ? `${t.outcome[outcome]} · ${t.value(value)}` : t.outcome[outcome];
}

export function describe(table: Table, index: number): string {
  const cell = table.cells[index];
  return `${named(table.axes, index)} · ${verdict(outcomeOf(cell), typeof cell === "number" ? `${cell}` : null)}`;
}

/** A table of several axes, as planes of its last two. */
export interface Planes {
  rows: Axis;
  columns: Axis;
  outer: Axis[];
  size: number;
  count: number;
}

/** Axes that are set to one value do not count while two others remain. */
export function planes(table: Table): Planes | undefined {
  const varying = table.axes.filter(({ values }) => values.length > 1);
  const [rows, columns] = varying.slice(-2);
  if (!rows || !columns) return undefined;
  const size = rows.values.length * columns.values.length;
  const outer = table.axes.filter((axis) => axis !== rows && axis !== columns);
  return { rows, columns, outer, size, count: table.cells.length / size };
}

/** The axis along which a table without planes runs. */
export function onlyAxis(table: Table): Axis | undefined {
  return table.axes.find(({ values }) => values.length > 1) ?? table.axes[0];
}

export function legend(outcomes: Outcome[], ...more: HTMLElement[]): HTMLElement {
  const key = (outcome: Outcome): HTMLElement =>
    h("span", {}, h("b", { class: `key ${outcome}` }, outcome), `${t.outcome[outcome]} · ${t.outcomeMeaning[outcome]}`);
  return h("div", { class: "legend" }, ...outcomes.map(key), ...more);
}

export function outcomesIn(table: Table): Outcome[] {
  return table.cells.includes("D") ? ["P", "N", "D"] : ["P", "N"];
}
