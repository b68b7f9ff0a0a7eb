import { h, prose } from "./dom";
import { t } from "./strings";
import { code } from "./syntax";

const EXAMPLES: Record<keyof typeof t.primer, string> = {
  state: "state a, b",
  move: "move (a - k, b) for k in 1..a",
  guard: "move n - k for k in [1, 3, 4] if k != n",
  split: "split [a, n - a] for a in 1..n - 1",
  param: "param m = 3 where m >= 1",
  heaps: "state h: heaps\nmove h[i := x] for i in indices(h) for x in 0..<h[i]",
  ending: "lose if n == 1",
  code: "0.77",
};

/** Enough of the rule language to write a first game. */
export function primer(): HTMLElement {
  const rows = (Object.keys(EXAMPLES) as (keyof typeof EXAMPLES)[]).flatMap((key) => [
    h("dt", {}, code(EXAMPLES[key])),
    h("dd", {}, ...prose(t.primer[key])),
  ]);
  return h(
    "details",
    { class: "card primer", open: matchMedia("(min-width: 901px)").matches },
    h("summary", {}, t.primerTitle),
    h("dl", {}, ...rows),
    h("p", { class: "quiet" }, ...prose(t.primerMore)),
  );
}
