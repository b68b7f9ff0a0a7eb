import {
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completeFromList,
  startCompletion,
} from "@codemirror/autocomplete";
import type { CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { library } from "./library";
import type { Problem } from "./protocol";
import { highlighter, KEYWORDS, LANGUAGES, STATEMENTS } from "./syntax";

/** Completion opens on request alone: otherwise Enter after a short name would take a suggestion, not a new line. */
const complete: CompletionSource = async (context) =>
  completeFromList([
    ...[...STATEMENTS, ...KEYWORDS].map((label) => ({ label })),
    ...(await library()).functions.map(({ name, usage }) => ({ label: name, detail: usage })),
  ])(context);

interface Options {
  text: string;
  label: string;
  hint: string;
  /** Which problems point into this editor. */
  holds: "rules" | "formula";
  onEdit: (text: string) => void;
}

/** An editor of the rule language. Tab is left to the browser, so that the keyboard can leave it. */
export class Editor {
  private readonly view: EditorView;
  readonly element: HTMLElement;

  constructor(private readonly options: Options) {
    this.view = new EditorView({
      doc: options.text,
      extensions: [
        options.holds === "rules" ? lineNumbers() : [],
        LANGUAGES.rules,
        syntaxHighlighting(highlighter),
        history(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ override: [complete], activateOnTyping: false, icons: false }),
        // Chinese input methods take Ctrl+Space for themselves.
        keymap.of([
          { key: "Ctrl-j", run: startCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        placeholder(options.hint),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": options.label }),
        EditorView.editorAttributes.of({ class: `editor-${options.holds}` }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) options.onEdit(update.state.doc.toString());
        }),
      ],
    });
    this.element = this.view.dom;
  }

  /** Underlines the problems that lie in this text, and no others. */
  mark(problems: Problem[]): void {
    const { state } = this.view;
    const diagnostics = problems.flatMap(({ place, severity, message, help }): Diagnostic[] => {
      if (place?.in !== this.options.holds) return [];
      const [from, to] = [Math.min(place.from, state.doc.length), Math.min(place.to, state.doc.length)];
      const text = help === null ? message : `${message}\n${help}`;
      return [{ from, to, severity: severity === "error" ? "error" : "warning", message: text }];
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  destroy(): void {
    this.view.destroy();
  }
}
