import { fill, h } from "./dom";
import type { Job } from "./job";
import type { About, Analysis, Claim, Status } from "./protocol";
import { t } from "./strings";
import { code } from "./syntax";

const MARKS: Record<Status, string> = { proved: "✓", conjectured: "?", refuted: "✗", unknown: "–" };

export function badge(status: Status): HTMLElement {
  const mark = h("span", { "aria-hidden": "true" }, MARKS[status]);
  return h("span", { class: `badge ${status}`, title: t.statusMeaning[status] }, mark, t.status[status]);
}

export function formula(claim: Claim | null): HTMLElement {
  if (claim?.formula) return h("pre", { class: "formula", tabindex: 0 }, code(claim.formula));
  return h("p", { class: "formula quiet" }, claim?.status === "proved" ? t.automaton : t.noFormula);
}

/** The formulas of the game, which stay in sight above every view. */
export class Pattern {
  /** Missing while the search runs, and if it failed. */
  analysis: Analysis | undefined;

  constructor(
    readonly job: Job,
    private readonly onAnswer: () => void,
  ) {}

  cancel(): void {
    this.analysis = undefined;
    this.job.cancel();
  }

  refresh(): void {
    this.analysis = undefined;
    this.job.run("analyze", {}, (analysis) => this.show(analysis));
  }

  private show(analysis: Analysis): void {
    this.analysis = analysis;
    const row = (about: About): HTMLElement => {
      const claim = analysis[about] ?? (about === "p" ? analysis.automaton : null);
      const title = h("h3", {}, t.about[about]);
      return h(
        "div",
        { class: "claim", "data-about": about },
        title,
        formula(claim),
        badge(claim?.status ?? "unknown"),
      );
    };
    const scope = [...analysis.params, ...analysis.any.map(t.every)].join(", ");
    fill(this.job.body, row("p"), row("sg"), scope !== "" && h("p", { class: "scope" }, t.scope(scope)));
    this.onAnswer();
  }
}
