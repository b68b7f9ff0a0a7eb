import { ask } from "./ask";
import type { Library, Locale } from "./protocol";
import { locale } from "./strings";

const known = new Map<Locale, Library>();

/** The catalogue and the built-in functions. It is empty while the server is away. */
export async function library(): Promise<Library> {
  const wanted = locale;
  if (!known.has(wanted)) {
    const reply = await ask("library", {}, {});
    if ("answer" in reply) known.set(wanted, reply.answer);
  }
  return known.get(wanted) ?? { examples: [], functions: [] };
}
