/** Builders of elements. Strings always become text nodes, never markup. */

import { t } from "./strings";

export type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | undefined>;

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** A sentence in which `backticks` mark code. */
export function prose(text: string): Child[] {
  const pieces = text.split("`");
  if (pieces.length % 2 === 0) return [text];
  return pieces.map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}

export function paragraphs(texts: string[], attributes: Attributes = {}): HTMLElement[] {
  return texts.map((text) => h("p", attributes, ...prose(text)));
}

export function button(label: Child, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

export function input(value: string, onInput: (value: string) => void, attributes: Attributes = {}): HTMLInputElement {
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const element = h("input", { ...plain, ...attributes });
  element.value = value;
  element.addEventListener("input", () => onInput(element.value));
  return element;
}

export function checkbox(label: string, checked: boolean, onChange: (checked: boolean) => void): HTMLLabelElement {
  const box = h("input", { type: "checkbox", checked });
  box.addEventListener("change", () => onChange(box.checked));
  return h("label", { class: "check" }, box, label);
}

export function select(
  choices: Record<string, string>,
  chosen: string,
  onChange: (value: string) => void,
  attributes: Attributes = {},
): HTMLSelectElement {
  const options = Object.entries(choices).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const element = h("select", attributes, ...options);
  element.addEventListener("change", () => onChange(element.value));
  return element;
}

export function copyButton(label: string, text: () => string, attributes: Attributes = {}): HTMLButtonElement {
  const report = (outcome: string): void => {
    element.textContent = outcome;
    setTimeout(() => (element.textContent = label), 1500);
  };
  const copy = (): void => {
    navigator.clipboard.writeText(text()).then(
      () => report(t.copied),
      () => report(t.notCopied),
    );
  };
  const element = button(label, copy, { "aria-live": "polite", ...attributes });
  return element;
}

export function saveButton(label: string, name: string, text: string): HTMLButtonElement {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([text]));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  });
}
