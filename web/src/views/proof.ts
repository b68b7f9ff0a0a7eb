import { h, paragraphs, prose, saveButton, type Child } from "../dom";
import { problemBox } from "../job";
import { badge, formula } from "../pattern";
import type { About, Claim } from "../protocol";
import { t } from "../strings";
import { View } from "./view";

/** Why a claim has its status: the steps of its proof, its counterexample, or its evidence. */
export function reasons({ status, reasons, certificate }: Claim): Child[] {
  if (status !== "proved") return paragraphs(reasons);
  const steps = h("ol", { class: "steps" }, ...reasons.map((step) => h("li", {}, ...prose(step))));
  if (certificate === null) return [steps];
  const save = saveButton(t.certificate, "certificate.json", certificate);
  return [steps, h("p", { class: "quiet" }, save, " ", ...prose(t.certificateHint))];
}

/** Reasons and clues come as clauses, since the command line prints them after a label. */
function sentence(text: string): string {
  if (/[.。]$/.test(text)) return text;
  return /\p{Script=Han}/u.test(text)
    ? `${text}。`
    : `${text.replace(/^[a-z](?=[a-z]+ )/, (first) => first.toUpperCase())}.`;
}

function section(title: string, sentences: string[], mark: Child = null): Child {
  return sentences.length > 0 && h("section", {}, h("h3", {}, title, mark), ...paragraphs(sentences));
}

function claimSection(about: About, claim: Claim | null): Child {
  return claim && h("section", {}, h("h3", {}, t.about[about], badge(claim.status)), formula(claim), ...reasons(claim));
}

/** The argument, in the order of the method: a game, its pattern, the proof, the strategy. */
export class ProofView extends View {
  override readonly needsAnalysis = true;

  refresh(): void {
    const analysis = this.bench.analysis();
    if (!analysis) {
      this.job.show(h("p", { class: "quiet" }, t.awaitPattern));
      return;
    }
    const sections = [
      section(t.isItAGame, analysis.check.map(sentence), badge(analysis.finite)),
      claimSection("p", analysis.p),
      claimSection("p", analysis.automaton),
      claimSection("sg", analysis.sg),
      section(t.howToWin, analysis.strategy),
      section(t.clues, analysis.clues.map(sentence)),
    ];
    this.job.show(h("article", { class: "argument" }, ...sections), analysis.stopped && problemBox(analysis.stopped));
  }
}
