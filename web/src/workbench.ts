import type { Address } from "./address";
import { ask } from "./ask";
import { fill, h } from "./dom";
import { Editor } from "./editor";
import { examples } from "./header";
import { Job, problemBox } from "./job";
import { Pattern } from "./pattern";
import { primer } from "./primer";
import type { Analysis, Game } from "./protocol";
import { Settings } from "./settings";
import { t } from "./strings";
import { Tabs } from "./tabs";
import { GraphView } from "./views/graph";
import { GuessView } from "./views/guess";
import { PlayView } from "./views/play";
import { PlotView } from "./views/plot";
import { ProgramView } from "./views/program";
import { ProofView } from "./views/proof";
import { TableView } from "./views/table";
import type { Bench, View, ViewName } from "./views/view";

const VIEWS: Record<ViewName, new (bench: Bench) => View> = {
  table: TableView,
  plot: PlotView,
  graph: GraphView,
  proof: ProofView,
  guess: GuessView,
  program: ProgramView,
  play: PlayView,
};

/** Keys that come faster than this are one edit. */
const TYPING_DELAY = 40;

/** The rules on one side and the views on the other. An edit cancels all work, and asks again for what is in sight. */
export class Workbench implements Bench {
  readonly element: HTMLElement;
  private readonly editor: Editor;
  private readonly settings: Settings;
  private readonly pattern = new Pattern(this.job(), () => this.analysed());
  private readonly tabs = new Tabs(t.views, (name) => this.open(name));
  private readonly problems = h("div", { class: "problems" });
  private readonly panel = h("div", { id: "view", role: "tabpanel" });
  private readonly views = new Map<ViewName, View>();
  /** The views that show the present game. */
  private readonly fresh = new Set<View>();
  /** Whether the present rules have been read without an error. */
  private sound = false;
  private reading = new AbortController();

  constructor(readonly address: Address) {
    this.settings = new Settings(address, () => this.changed());
    const onEdit = (text: string): void => {
      address.set("rules", text);
      this.changed();
    };
    this.editor = new Editor({ text: address.get("rules"), label: t.rules, hint: t.rulesHint, holds: "rules", onEdit });
    const title = h("div", { class: "title" }, h("h2", {}, t.rules), examples(address));
    const rules = h("section", { class: "card" }, title, this.editor.element, this.problems, this.settings.element);
    const pattern = h("section", { class: "card pattern", "aria-label": t.pattern }, this.pattern.job.element);
    const views = h("section", { class: "card views" }, this.tabs.element, this.panel);
    this.element = h(
      "main",
      {},
      h("div", { class: "side" }, rules, primer()),
      h("div", { class: "results" }, pattern, views),
    );
    this.open(address.choice("view", VIEWS));
    this.changed();
  }

  game(): Game {
    return this.settings.game();
  }

  analysis(): Analysis | undefined {
    return this.pattern.analysis;
  }

  job(): Job {
    const job = new Job(() => this.game());
    // Some faults of the rules show only when a position is computed.
    job.watchers.push((problem) => {
      if (problem.place?.in === "rules") this.editor.mark([problem]);
    });
    return job;
  }

  showGraph(position: string): void {
    this.address.set("at", position);
    this.views.get("graph")?.destroy();
    this.views.delete("graph");
    this.open("graph");
    document.getElementById("tab-graph")?.focus();
  }

  destroy(): void {
    this.cancel();
    this.editor.destroy();
    for (const view of this.views.values()) view.destroy();
  }

  private open(name: ViewName): void {
    if (name !== this.address.get("view")) this.address.set("view", name);
    const view = this.views.get(name) ?? new VIEWS[name](this);
    this.views.set(name, view);
    this.tabs.select(name);
    this.panel.setAttribute("aria-labelledby", `tab-${name}`);
    if (view.element.parentNode !== this.panel) fill(this.panel, view.element);
    if (!this.sound || this.fresh.has(view)) return;
    this.fresh.add(view);
    view.refresh();
  }

  private cancel(): void {
    this.sound = false;
    this.reading.abort();
    this.pattern.cancel();
    this.fresh.clear();
    for (const view of this.views.values()) view.job.cancel();
  }

  private changed(): void {
    this.cancel();
    const { signal } = (this.reading = new AbortController());
    setTimeout(() => void this.read(signal), TYPING_DELAY);
  }

  private async read(signal: AbortSignal): Promise<void> {
    const reply = await ask("shape", { rules: this.address.get("rules") }, {}, signal);
    if (signal.aborted) return;
    const problems = "problem" in reply ? [reply.problem] : reply.answer.warnings;
    this.editor.mark(problems);
    fill(this.problems, ...problems.map(problemBox));
    this.panel.inert = "problem" in reply;
    if ("problem" in reply) {
      this.pattern.job.show(h("p", { class: "quiet" }, t.fixRules));
      return;
    }
    this.sound = true;
    this.settings.show(reply.answer);
    this.pattern.refresh();
    this.open(this.address.choice("view", VIEWS));
  }

  private analysed(): void {
    for (const view of this.views.values()) if (view.needsAnalysis) this.fresh.delete(view);
    this.open(this.address.choice("view", VIEWS));
  }
}
