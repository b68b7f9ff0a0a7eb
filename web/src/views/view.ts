import type { Address, Key } from "../address";
import { checkbox, field, h, input, select, type Child } from "../dom";
import type { Job } from "../job";
import type { Analysis, Game } from "../protocol";
import type { t } from "../strings";

export type ViewName = keyof typeof t.views;

/** What a view may ask of the page around it. */
export interface Bench {
  readonly address: Address;
  game(): Game;
  analysis(): Analysis | undefined;
  job(): Job;
  showGraph(position: string): void;
}

/** One tab: a row of controls, which live in the address, above the answer to a question. */
export abstract class View {
  readonly job: Job;
  readonly element: HTMLElement;
  /** Whether it is refreshed again when the formulas arrive. */
  readonly needsAnalysis: boolean = false;
  protected readonly address: Address;
  protected readonly controls = h("div", { class: "controls" });

  constructor(protected readonly bench: Bench) {
    this.address = bench.address;
    this.job = bench.job();
    this.element = h("div", { class: "view" }, this.controls, this.job.element);
  }

  /** Shows the present game. */
  abstract refresh(): void;

  destroy(): void {
    this.job.cancel();
  }

  private store(key: Key, then: () => void): (value: string | boolean) => void {
    return (value) => {
      this.address.set(key, value);
      then();
    };
  }

  protected toggle(key: Key, label: string, then: () => void): HTMLElement {
    return checkbox(label, this.address.flag(key), this.store(key, then));
  }

  protected menu(key: Key, label: string, choices: Record<string, string>, then: () => void): Child {
    return field(label, select(choices, this.address.choice(key, choices), this.store(key, then)));
  }

  protected entry(key: Key, then: () => void, attributes: Parameters<typeof input>[2] = {}): HTMLInputElement {
    return input(this.address.get(key), this.store(key, then), attributes);
  }
}
