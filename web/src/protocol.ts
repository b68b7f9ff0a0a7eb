/** What the page asks the server, and what it answers. The other side is crates/cli/src/serve/protocol.rs. */

export type Locale = "en" | "zh";
export type Outcome = "P" | "N" | "D";
export type Status = "proved" | "conjectured" | "refuted" | "unknown";
export type About = "p" | "sg";

/** A game as the command line would state it. */
export interface Game {
  rules: string;
  params: [string, string][];
  /** These bound tables alone. */
  ranges: [string, string][];
  any: string[];
  misere: boolean;
}

/** An error, a warning, or a limit that was reached. Places count UTF-16 units. */
export interface Problem {
  severity: "error" | "warning" | "limit";
  message: string;
  notes: string[];
  help: string | null;
  place: { in: "rules" | "formula"; from: number; to: number; line: number } | null;
}

export interface Progress {
  unit: string;
  done: number;
  total: number | null;
}

export interface Example {
  name: string;
  summary: string;
  rules: string;
}

export interface Library {
  examples: Example[];
  functions: { name: string; usage: string }[];
}

/** What can be set in a game. */
export interface Shape {
  params: { name: string; value: string; integer: boolean }[];
  axes: { name: string; kind: "number" | "list" | "string" }[];
  misere: boolean;
  warnings: Problem[];
}

/** A value, an outcome without a value, "?" where work stopped, or null outside the game. */
export type Cell = number | Outcome | "?" | null;

export interface Axis {
  name: string;
  numeric: boolean;
  values: string[];
}

/** The last axis varies fastest. */
export interface Table {
  axes: Axis[];
  /** How many of the first axes are params. */
  params: number;
  cells: Cell[];
  stopped: Problem | null;
}

/** Opening positions as the user typed them, or states as an earlier answer printed them. */
export type Sum = string | string[];

export interface Graph {
  axes: string[];
  svg: string;
  nodes: { id: string; parts: string[]; outcome: Outcome; value: string | null }[];
  edges: { from: string; to: string; label: string; winning: boolean }[];
  notes: string[];
}

export interface Claim {
  formula: string | null;
  status: Status;
  /** The proof, or the counterexample, or the evidence and what stayed open. */
  reasons: string[];
  certificate: string | null;
}

export interface Analysis {
  /** The params for which all this holds: those with a value or a formula, and those that may have any. */
  params: string[];
  any: string[];
  finite: Status;
  check: string[];
  p: Claim | null;
  sg: Claim | null;
  /** Proved losing positions that have no formula. */
  automaton: Claim | null;
  strategy: string[];
  clues: string[];
  stopped: Problem | null;
}

export interface ProgramOptions {
  language: string;
  print: string;
  input: string;
  sum: boolean;
  first_wins: string;
  second_wins: string;
  p: string | null;
  sg: string | null;
}

export interface Move {
  /** The whole sum that it leaves. */
  after: string[];
  label: string;
  winning: boolean;
}

/** A position in play: a sum of states. */
export interface Turn {
  axes: string[];
  parts: string[];
  /** For each part, its board as lines of text, if the game has one. */
  pictures: (string | null)[];
  outcome: Outcome;
  value: string | null;
  /** Whether the verdict rests on a formula that is not proved. */
  conjectured: boolean;
  moves: Move[];
  /** The engine's choice among the moves. */
  best: number;
}

type None = Record<string, never>;

/** For each question, its arguments and its answer. */
export interface Questions {
  library: [None, Library];
  shape: [None, Shape];
  table: [{ picture: boolean }, Table];
  graph: [{ at: Sum; depth: number | null; strategy: boolean }, Graph];
  analyze: [None, Analysis];
  prove: [{ about: About; formula: string }, Claim];
  emit: [ProgramOptions, { source: string }];
  play: [{ at: Sum }, Turn];
}

export type Question = keyof Questions;
export type Arguments<Q extends Question> = Questions[Q][0];
/** Any answer may come with notices: how the question was read, or what the answer rests on. */
export type Answer<Q extends Question> = Questions[Q][1] & { notices?: Problem[] };

/** One line of a response. Progress comes any number of times, and then one of the others. */
export type Line<Q extends Question> = { progress: Progress } | { answer: Answer<Q> } | { problem: Problem };
