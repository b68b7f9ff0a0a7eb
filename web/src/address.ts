/** The state of the page, which lives in the address after the `#`, so that a link restores it. */

import { t } from "./strings";

/** Links are kept by users, so these names and their meanings stay. */
const DEFAULTS = {
  get rules(): string {
    return t.firstGame;
  },
  misere: "",
  view: "table",
  wrap: "10",
  binary: "",
  outcomes: "",
  pattern: "",
  at: "",
  depth: "",
  strategy: "",
  about: "p",
  guess: "",
  language: "cpp",
  print: "winner",
  input: "count",
  sum: "",
  first: "First",
  second: "Second",
  start: "",
  opener: "you",
  locale: "",
};

export type Key = keyof typeof DEFAULTS;

/** Browsers refuse to rewrite the address too often. */
const WRITE_DELAY = 120;

export class Address {
  private readonly entries = new URLSearchParams(location.hash.slice(1));
  private timer = 0;

  get(key: Key): string {
    return this.entries.get(key) ?? DEFAULTS[key];
  }

  /** The value of a key, if it is one of `choices`, and else the default. */
  choice<C extends string>(key: Key, choices: Record<C, unknown>): C {
    const value = this.get(key);
    return (Object.hasOwn(choices, value) ? value : DEFAULTS[key]) as C;
  }

  flag(key: Key): boolean {
    return this.get(key) !== "";
  }

  set(key: Key, value: string | boolean): void {
    const text = typeof value === "string" ? value : value ? "1" : "";
    this.setList(key, text === DEFAULTS[key] ? [] : [text]);
  }

  list(key: "set" | "any"): string[] {
    return this.entries.getAll(key);
  }

  setList(key: Key | "set" | "any", values: string[]): void {
    this.entries.delete(key);
    for (const value of values) this.entries.append(key, value);
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.write(), WRITE_DELAY);
  }

  /** Brings the address bar up to date, and returns the link. */
  write(): string {
    this.close();
    // A link must not depend on which game the page happens to open with.
    this.entries.set("rules", this.get("rules"));
    history.replaceState(null, "", `#${this.entries.toString()}`);
    return location.href;
  }

  /** Drops a pending write. */
  close(): void {
    clearTimeout(this.timer);
  }

  /** The link to another game in the same view. */
  linkTo(rules: string): string {
    const entries = new URLSearchParams({ rules });
    for (const key of ["view", "locale", "language"]) {
      const value = this.entries.get(key);
      if (value !== null) entries.set(key, value);
    }
    return `#${entries.toString()}`;
  }
}
