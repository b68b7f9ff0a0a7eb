import { button, checkbox, field, fill, h, input, type Child } from "../dom";
import type { Move, Turn } from "../protocol";
import { t } from "../strings";
import { board, sumText } from "./board";
import { View, type Bench } from "./view";

/** Long enough to see the position that one's own move left. */
const ENGINE_DELAY = 450;
const MOST_BUTTONS = 60;

type Player = keyof typeof t.players;

interface Step {
  player: Player;
  turn: Turn;
  move: Move;
}

/** A win that the user had at this step and did not take. `next` is the position that the move left. */
function missedWin({ player, turn }: Step, next: Turn): Move | undefined {
  return player === "you" && next.outcome !== "P" ? turn.moves.find(({ winning }) => winning) : undefined;
}

/** A game against the engine. */
export class PlayView extends View {
  private steps: Step[] = [];
  private turn: Turn | undefined;
  private hints = false;
  /** Whether the focus goes to the moves when it is next the user's turn. */
  private following = false;
  private readonly start = this.entry("start", () => this.refresh(), { title: t.sumHint });
  private readonly undoButton = button(t.undo, () => this.undo());

  constructor(bench: Bench) {
    super(bench);
    const hints = checkbox(t.hints, false, (checked) => {
      this.hints = checked;
      this.draw();
    });
    const restart = (): void => this.refresh();
    const opener = this.menu("opener", t.opener, t.players, restart);
    fill(this.controls, field(t.startAt, this.start), opener, hints, this.undoButton, button(t.newGame, restart));
  }

  refresh(): void {
    this.steps = [];
    this.following = false;
    this.load(null);
  }

  private get player(): Player {
    return (this.address.choice("opener", t.players) === "you") === (this.steps.length % 2 === 0) ? "you" : "engine";
  }

  private load(parts: string[] | null): void {
    this.turn = undefined;
    this.undoButton.disabled = !this.steps.some(({ player }) => player === "you");
    this.job.run("play", { at: parts ?? this.address.get("start") }, (turn) => {
      this.start.placeholder = turn.axes.join(",");
      this.turn = turn;
      this.draw();
      const reply = this.player === "engine" && turn.moves[turn.best];
      if (reply) this.job.later(() => this.play(turn, reply), ENGINE_DELAY);
    });
  }

  private play(turn: Turn, move: Move): void {
    if (turn !== this.turn) return;
    this.following ||= this.job.body.contains(document.activeElement);
    this.steps.push({ player: this.player, turn, move });
    this.load(move.after);
  }

  private undo(): void {
    const last = this.steps.findLastIndex(({ player }) => player === "you");
    const [step] = last < 0 ? [] : this.steps.splice(last);
    if (step) this.load(step.turn.parts);
  }

  private draw(): void {
    const { turn } = this;
    if (!turn) return;
    const waiting = turn.moves.length > 0 && this.player === "engine";
    const prompt =
      turn.moves.length === 0 ? this.ending(turn) : waiting ? [h("h3", {}, t.thinking)] : this.choices(turn);
    const table = h("div", {}, board(turn), ...prompt);
    fill(this.job.body, h("div", { class: "play" }, table, this.record(turn)));
    if (!this.following || waiting) return;
    this.following = false;
    if (document.activeElement === document.body) table.querySelector("h3")?.focus({ preventScroll: true });
  }

  private ending(turn: Turn): Child[] {
    const won = (turn.outcome === "N") === (this.player === "you");
    const erred = this.steps.some((step, at) => missedWin(step, this.steps[at + 1]?.turn ?? turn));
    // A draw that was thrown away is neither of these.
    const hopeless = this.steps.every((step) => step.player === "engine" || step.turn.outcome === "P");
    const lesson = erred ? t.lostByMistake : hopeless && t.lostFromStart;
    const headline = h("h3", { class: won ? "result won" : "result", tabindex: -1 }, won ? t.youWin : t.youLose);
    return [headline, !won && h("p", {}, lesson)];
  }

  private choices(turn: Turn): Child[] {
    const options = h("div", { class: "options" });
    const list = (filter: string): void => {
      const squeeze = (text: string): string => text.replaceAll(" ", "");
      const matching = turn.moves.filter((move) =>
        squeeze(`${sumText(move.after)}|${move.label}`).includes(squeeze(filter)),
      );
      // Hints must not hide a winning move beyond the last button.
      if (this.hints && matching.length > MOST_BUTTONS) matching.sort((a, b) => Number(b.winning) - Number(a.winning));
      const rest = matching.length - MOST_BUTTONS;
      const buttons = matching.slice(0, MOST_BUTTONS).map((move) => this.moveButton(turn, move));
      fill(options, ...buttons, rest > 0 && h("p", { class: "quiet" }, t.moreMoves(rest)));
    };
    list("");
    return [
      h("h3", { tabindex: -1 }, t.yourMove),
      this.hints &&
        h("p", { class: "quiet" }, t.prospect[turn.outcome], " ", turn.value !== null && t.itsValue(turn.value)),
      this.hints && turn.conjectured && h("p", { class: "quiet" }, t.onConjecture),
      turn.moves.length > MOST_BUTTONS && field(t.filterMoves, input("", list)),
      options,
    ];
  }

  private moveButton(turn: Turn, move: Move): HTMLElement {
    const hinted = this.hints && move.winning;
    const element = button(null, () => this.play(turn, move), { class: hinted ? "option wins" : "option" });
    const caption = [move.label, hinted && t.winningMove].filter(Boolean).join(" · ");
    fill(element, h("code", {}, `→ ${sumText(move.after)}`), h("small", {}, caption));
    return element;
  }

  /** Mistakes are pointed out with hints on, and once the game is over. */
  private record(now: Turn): HTMLElement {
    const explain = this.hints || now.moves.length === 0;
    const line = (who: string, { parts, outcome }: Turn, ...more: Child[]): HTMLElement => {
      const key = explain && h("b", { class: `key ${outcome}`, title: t.outcome[outcome] }, outcome);
      return h("li", {}, h("span", { class: "who" }, who), h("code", {}, sumText(parts)), key, ...more);
    };
    const lines = this.steps.map((step, at) => {
      const next = this.steps[at + 1]?.turn ?? now;
      const better = explain && missedWin(step, next);
      return line(
        t.players[step.player],
        next,
        better && h("p", { class: "mistake" }, t.mistake(sumText(better.after))),
      );
    });
    const list = h("ol", { class: "record" }, line(t.start, this.steps[0]?.turn ?? now), ...lines);
    return h("aside", { class: "details" }, h("h3", {}, t.record), list);
  }
}
