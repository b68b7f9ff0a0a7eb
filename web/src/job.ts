import { ask, type Answer, type Arguments, type Question } from "./ask";
import { button, fill, h, paragraphs, prose, type Child } from "./dom";
import type { Game, Problem, Progress } from "./protocol";
import { t } from "./strings";

export function problemBox(problem: Problem): HTMLElement {
  const line = problem.place?.in === "rules" && h("span", { class: "line" }, t.line(problem.place.line));
  return h(
    "div",
    { class: `problem ${problem.severity}`, role: problem.severity === "error" ? "alert" : "status" },
    h("p", { class: "headline" }, line, ...prose(problem.message)),
    ...paragraphs(problem.notes),
    ...paragraphs(problem.help === null ? [] : [problem.help], { class: "help" }),
  );
}

/** A place on the page that shows the answer to one question at a time, with its progress. */
export class Job {
  readonly body = h("div", { class: "body" });
  private readonly status = h("div", { class: "status" });
  private readonly notices = h("div", { class: "notices" });
  readonly element = h("div", { class: "job" }, this.status, this.notices, this.body);
  private controller = new AbortController();

  /** Each hears of every problem that is shown. */
  readonly watchers: ((problem: Problem) => void)[] = [];

  constructor(private readonly game: () => Game) {}

  /** Stops the work, and marks what is shown as out of date. */
  cancel(): void {
    this.controller.abort();
    this.element.setAttribute("aria-busy", "true");
    fill(this.status);
  }

  /** Replaces the answer. */
  show(...children: Child[]): void {
    this.cancel();
    this.element.removeAttribute("aria-busy");
    fill(this.notices);
    fill(this.body, ...children);
  }

  /** Asks after `delay` milliseconds, unless another question comes first. */
  run<Q extends Question>(question: Q, args: Arguments<Q>, onAnswer: (answer: Answer<Q>) => void, delay = 0): void {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    const again = (): HTMLElement => button(t.again, () => this.run(question, args, onAnswer));
    const onProgress = this.showProgress(() => this.show(h("p", { class: "quiet" }, t.stopped, " ", again())));
    const start = async (): Promise<void> => {
      const reply = await ask(question, this.game(), args, signal, onProgress);
      if (signal.aborted) return;
      if ("problem" in reply) {
        this.show(problemBox(reply.problem));
        for (const watcher of this.watchers) watcher(reply.problem);
        return;
      }
      fill(this.status);
      this.element.removeAttribute("aria-busy");
      fill(this.notices, ...reply.answer.notices.map(problemBox));
      onAnswer(reply.answer);
    };
    this.later(() => void start(), delay);
  }

  /** Does something after `delay` milliseconds, unless the job is cancelled or asked anew first. */
  later(action: () => void, delay: number): void {
    const timer = setTimeout(action, delay);
    this.controller.signal.addEventListener("abort", () => clearTimeout(timer));
  }

  private showProgress(onStop: () => void): (progress: Progress) => void {
    const bar = h("progress", { "aria-label": t.working });
    const text = h("span", {}, t.working);
    fill(this.status, h("div", { class: "progress" }, bar, text, button(t.stop, onStop)));
    return ({ unit, done, total }) => {
      text.textContent = t.progress(unit, done.toLocaleString("en"));
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    };
  }
}
