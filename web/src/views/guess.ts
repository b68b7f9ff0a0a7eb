import { fill, h } from "../dom";
import { Editor } from "../editor";
import { badge } from "../pattern";
import type { Claim } from "../protocol";
import { t } from "../strings";
import { reasons } from "./proof";
import { View, type Bench } from "./view";

const TYPING_DELAY = 150;

/** The user's own formula, proved or refuted as it is typed. */
export class GuessView extends View {
  private readonly editor: Editor;

  constructor(bench: Bench) {
    super(bench);
    const onEdit = (text: string): void => {
      this.address.set("guess", text);
      this.refresh(TYPING_DELAY);
    };
    const text = this.address.get("guess");
    this.editor = new Editor({ text, label: t.guess, hint: t.guessHint, holds: "formula", onEdit });
    this.job.watchers.push((problem) => this.editor.mark([problem]));
    const about = this.menu("about", t.guessAbout, t.guessKinds, () => this.refresh());
    fill(this.controls, about, this.editor.element);
  }

  refresh(delay = 0): void {
    const formula = this.address.get("guess");
    const about = this.address.choice("about", t.guessKinds);
    if (formula.trim() === "") this.job.show(h("p", { class: "quiet" }, t.guessInvitation));
    else this.job.run("prove", { about, formula }, (claim) => this.show(claim), delay);
  }

  override destroy(): void {
    super.destroy();
    this.editor.destroy();
  }

  private show(claim: Claim): void {
    this.editor.mark([]);
    const headline = h("h3", { role: "status" }, badge(claim.status), t.statusMeaning[claim.status]);
    fill(this.job.body, h("article", { class: "argument" }, h("section", {}, headline, ...reasons(claim))));
  }
}
