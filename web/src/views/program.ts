import { copyButton, field, fill, h, saveButton } from "../dom";
import type { Claim, Found } from "../protocol";
import { t } from "../strings";
import { code } from "../syntax";
import { View, type Bench } from "./view";

const LANGUAGES = { cpp: "C++", python: "Python", rust: "Rust" };
const FILES = { cpp: "solution.cpp", python: "solution.py", rust: "solution.rs" };

/** A claim without its proof, which may be too long to send. */
function found(claim: Claim | null): Found | null {
  return claim?.formula ? { formula: claim.formula, status: claim.status } : null;
}

/** A program for a judge, from the formulas that were found. */
export class ProgramView extends View {
  override readonly needsAnalysis = true;

  constructor(bench: Bench) {
    super(bench);
    const refresh = (): void => this.refresh();
    fill(
      this.controls,
      this.menu("language", t.language, LANGUAGES, refresh),
      this.menu("print", t.prints, t.printKinds, refresh),
      this.menu("input", t.reads, t.inputKinds, refresh),
      field(t.firstWins, this.entry("first", refresh, { class: "short" })),
      field(t.secondWins, this.entry("second", refresh, { class: "short" })),
      this.toggle("sum", t.sum, refresh),
    );
  }

  refresh(): void {
    const { address } = this;
    const analysis = this.bench.analysis();
    if (!analysis) {
      this.job.show(h("p", { class: "quiet" }, t.awaitPattern));
      return;
    }
    const language = address.choice("language", LANGUAGES);
    const options = {
      language,
      print: address.choice("print", t.printKinds),
      input: address.choice("input", t.inputKinds),
      sum: address.flag("sum"),
      first_wins: address.get("first"),
      second_wins: address.get("second"),
      p: found(analysis.p),
      sg: found(analysis.sg),
    };
    this.job.run("emit", options, ({ source }) => {
      const copy = copyButton(t.copy, () => source, { class: "primary" });
      const tools = h("div", { class: "tools" }, saveButton(t.save, FILES[language], source), copy);
      const listing = h("pre", { class: "listing", tabindex: 0 }, code(source, language));
      fill(this.job.body, h("div", { class: "stage" }, tools, listing));
    });
  }
}
