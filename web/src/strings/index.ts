import type { Locale } from "../protocol";
import { en } from "./en";
import { zh } from "./zh";

/** The language of the page. The page is built anew when it changes. */
export let locale: Locale = "en";

/** The page's own words in that language. Sentences about a game come translated from the server. */
export let t = en;

export function setLocale(chosen: Locale): void {
  locale = chosen;
  t = { en, zh }[chosen];
  document.documentElement.lang = { en: "en", zh: "zh-CN" }[chosen];
  document.title = t.title;
}
