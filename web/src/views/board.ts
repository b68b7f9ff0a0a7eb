/** Pictures of positions in play. */

import { h } from "../dom";
import type { Turn } from "../protocol";
import { t } from "../strings";

const MOST_COUNTERS = 60;
const MOST_HEAPS = 12;

export function sumText(parts: string[]): string {
  return parts.join(" + ") || t.nothingLeft;
}

/** The numbers of a state, if it is only a few small ones. */
function heapsOf(state: string): number[] {
  const heaps = /^[[(]?[\d, ]+[\])]?$/.test(state) ? (state.match(/\d+/g) ?? []).map(Number) : [];
  return heaps.length <= MOST_HEAPS && heaps.every((heap) => heap <= MOST_COUNTERS) ? heaps : [];
}

function counters(count: number): HTMLElement {
  return h("div", { class: "heap" }, ...Array.from({ length: count }, () => h("i")));
}

const SQUARES: Record<string, string> = { ".": "free", "#": "taken", "*": "poisoned" };

/** A board that the server drew with characters, as squares if it has only those that are known. */
function squares(picture: string): HTMLElement {
  const rows = picture.trimEnd().split("\n");
  if (!rows.every((row) => /^[.#*]+$/.test(row))) return h("pre", { class: "picture" }, picture);
  const line = (row: string): HTMLElement =>
    h("div", {}, ...Array.from(row, (mark) => h("i", { class: SQUARES[mark] })));
  return h("div", { class: "squares", role: "img", "aria-label": picture }, ...rows.map(line));
}

/** Each part of the sum, with counters above it where they fit. */
export function board({ parts, pictures }: Turn): HTMLElement {
  const part = (state: string, picture: string | null | undefined): HTMLElement =>
    picture
      ? squares(picture)
      : h(
          "div",
          { class: "part" },
          h("div", { class: "heaps" }, ...heapsOf(state).map(counters)),
          h("code", {}, state),
        );
  const shown = parts.flatMap((state, at) => [at > 0 && h("span", { class: "plus" }, "+"), part(state, pictures[at])]);
  return h("div", { class: "board" }, ...shown, parts.length === 0 && h("code", {}, t.nothingLeft));
}
