import { Address } from "./address";
import { fill } from "./dom";
import { followTheme, header } from "./header";
import { recall } from "./preferences";
import { setLocale } from "./strings";
import { Workbench } from "./workbench";
import "./styles/theme.css";
import "./styles/page.css";
import "./styles/editor.css";
import "./styles/views.css";

/** The server marks the page as Chinese if that is its own language. */
const usualLocale = document.documentElement.lang === "en" ? navigator.language : document.documentElement.lang;

let workbench: Workbench | undefined;

function build(): void {
  const focused = document.activeElement?.id;
  workbench?.address.close();
  workbench?.destroy();
  const address = new Address();
  setLocale((address.get("locale") || (recall("locale") ?? usualLocale)).startsWith("zh") ? "zh" : "en");
  workbench = new Workbench(address);
  fill(document.body, header(address, build), workbench.element);
  if (focused) document.getElementById(focused)?.focus();
}

followTheme();
window.addEventListener("hashchange", build);
build();
