import { button, h } from "./dom";

/** A row of tabs with one stop for the Tab key, and arrows to move within it. */
export class Tabs<Name extends string> {
  readonly element = h("div", { class: "tabs", role: "tablist" });
  private readonly buttons = new Map<Name, HTMLElement>();

  constructor(labels: Record<Name, string>, onChoose: (name: Name) => void) {
    const names = Object.keys(labels) as Name[];
    names.forEach((name, at) => {
      const attributes = { role: "tab", id: `tab-${name}`, "aria-controls": "view" };
      const tab = button(labels[name], () => onChoose(name), attributes);
      tab.addEventListener("keydown", (event) => {
        const place = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
        const next = place === undefined ? undefined : names.at(place % names.length);
        if (next === undefined || event.altKey) return;
        event.preventDefault();
        onChoose(next);
        this.buttons.get(next)?.focus();
      });
      this.buttons.set(name, tab);
      this.element.append(tab);
    });
  }

  select(chosen: Name): void {
    for (const [name, tab] of this.buttons) {
      tab.setAttribute("aria-selected", String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
    }
  }
}
