/** Highlighting of the rule language and of emitted programs. */

import { StreamLanguage, type StringStream } from "@codemirror/language";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { h } from "./dom";

const words = (text: string): string[] => text.split(/\s+/);

export const STATEMENTS = words("param def state start move split lose win misere loopy");
export const KEYWORDS = words("for in if then else let where as and or not symmetric true false");

interface Grammar {
  comment: string;
  statements: string[];
  keywords: string[];
}

function token(stream: StringStream, grammar: Grammar): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(grammar.comment)) {
    stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^"(?:[^"\\]|\\.)*"?|^'(?:[^'\\]|\\.)'/)) return "string";
  if (stream.match(/^\d\w*/)) return "number";
  if (stream.match(/^#?[\p{L}_][\p{L}\p{N}_]*/u)) {
    if (grammar.statements.includes(stream.current())) return "definitionKeyword";
    if (grammar.keywords.includes(stream.current())) return "keyword";
    return stream.peek() === "(" ? "variableName.function" : null;
  }
  stream.next();
  return null;
}

function language(grammar: Grammar): StreamLanguage<unknown> {
  return StreamLanguage.define({
    token: (stream) => token(stream, grammar),
    languageData: { commentTokens: { line: grammar.comment }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
  });
}

const CONTROL = words("if else for while return break continue true false");

export const LANGUAGES = {
  rules: language({ comment: "#", statements: STATEMENTS, keywords: KEYWORDS }),
  cpp: language({
    comment: "//",
    statements: words("#include using namespace struct template typename static const constexpr inline"),
    keywords: [...CONTROL, ...words("auto bool char int long unsigned void __int128")],
  }),
  python: language({
    comment: "#",
    statements: words("def class import from lambda global"),
    keywords: [...CONTROL, ...words("elif in is and or not True False None yield")],
  }),
  rust: language({
    comment: "//",
    statements: words("fn use struct impl type const static"),
    keywords: [...CONTROL, ...words("let mut in loop match as move")],
  }),
};

export const highlighter = tagHighlighter([
  { tag: tags.comment, class: "syntax-comment" },
  { tag: tags.string, class: "syntax-string" },
  { tag: tags.number, class: "syntax-number" },
  { tag: tags.keyword, class: "syntax-keyword" },
  { tag: tags.definitionKeyword, class: "syntax-statement" },
  { tag: tags.function(tags.variableName), class: "syntax-function" },
]);

/** Highlighted text that is not edited. */
export function code(text: string, name: keyof typeof LANGUAGES = "rules"): HTMLElement {
  const element = h("code");
  highlightCode(
    text,
    LANGUAGES[name].parser.parse(text),
    highlighter,
    (piece, classes) => element.append(classes ? h("span", { class: classes }, piece) : piece),
    () => element.append("\n"),
  );
  return element;
}
