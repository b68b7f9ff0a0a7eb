import type { Address } from "./address";
import { button, copyButton, h, select } from "./dom";
import { library } from "./library";
import { recall, remember } from "./preferences";
import { locale, t } from "./strings";

const system = matchMedia("(prefers-color-scheme: dark)");

function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  window.dispatchEvent(new Event("themechange"));
}

/** Takes the reader's theme, or else follows the system's. */
export function followTheme(): void {
  const apply = (): void => setTheme(recall("theme") ?? (system.matches ? "dark" : "light"));
  system.addEventListener("change", apply);
  apply();
}

function switchTheme(): void {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  remember("theme", theme);
  setTheme(theme);
}

/** Choosing an example is a step in the browser's history, so Back returns to the user's own rules. */
export function examples(address: Address): HTMLElement {
  const open = async (name: string): Promise<void> => {
    const example = (await library()).examples.find((entry) => entry.name === name);
    if (!example) return;
    address.write();
    location.hash = address.linkTo(example.rules);
  };
  const menu = select({ "": t.examples }, "", (name) => void open(name), { id: "examples", "aria-label": t.examples });
  void library().then((known) => {
    for (const { name, summary, rules } of known.examples) {
      menu.add(h("option", { value: name, selected: rules === address.get("rules") }, `${name} — ${summary}`));
    }
  });
  return menu;
}

export function header(address: Address, rebuild: () => void): HTMLElement {
  const other = locale === "en" ? "zh" : "en";
  const switchLocale = (): void => {
    remember("locale", other);
    address.set("locale", other);
    address.write();
    rebuild();
  };
  return h(
    "header",
    {},
    h("h1", {}, h("img", { src: "/icon.svg", alt: "" }), "Grundy"),
    h("span", { class: "tagline" }, t.tagline),
    copyButton(t.copyLink, () => address.write()),
    button(t.otherLanguage, switchLocale, { id: "locale", lang: other }),
    button(h("span", { class: "half-moon" }), switchTheme, { "aria-label": t.theme, title: t.theme }),
  );
}
