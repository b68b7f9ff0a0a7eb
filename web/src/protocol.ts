// Generated from crates/render/src/page/protocol.rs by `UPDATE_PROTOCOL=1 cargo test --workspace --test render`.

export type Locale = "en" | "zh";

export type Language = "cpp" | "python" | "rust";

export type Print = "winner" | "value" | "move";

export type Input = "count" | "single" | "eof" | "zero";

export type About = "p" | "sg";

export type Outcome = "P" | "N" | "D";

export type Status = "proved" | "conjectured" | "refuted" | "unknown";

export type Request = { game: Game, question: Question, };

/**
 * A game as the editor and its form state it.
 */
export type Game = { rules: string, params: Array<[string, string]>,
/**
 * These bound tables alone.
 */
ranges: Array<[string, string]>, any: Array<string>, misere: boolean, };

export type Question = { "ask": "library" } | { "ask": "shape" } | { "ask": "table", picture: boolean, } | { "ask": "graph" } & GraphOptions | { "ask": "analyze" } | { "ask": "prove", about: About, formula: string, } | { "ask": "emit" } & ProgramOptions | { "ask": "play", at: Sum, };

/**
 * Opening positions as the user typed them, or states as an earlier answer printed them.
 */
export type Sum = string | Array<string>;

export type GraphOptions = { at: Sum, depth: number | null, strategy: boolean, };

export type ProgramOptions = { language: Language, print: Print, input: Input, sum: boolean, first_wins: string, second_wins: string, p: Found | null, sg: Found | null, };

/**
 * A formula that the analysis gave.
 */
export type Found = { formula: string, status: Status, };

/**
 * One line of a response. Progress comes any number of times, and then one of the others.
 */
export type Line = { "progress": Progress } | { "answer": Answer } | { "problem": Problem };

export type Progress = { unit: string, done: number, total: number | null, };

/**
 * An error, a warning, or a limit that was reached.
 */
export type Problem = { severity: Severity, message: string, notes: Array<string>, help: string | null, place: Place | null, };

export type Severity = "error" | "warning" | "limit";

/**
 * A range of one of the page's editors, in the UTF-16 units that it counts in.
 */
export type Place = { in: Editor, from: number, to: number, line: number, };

export type Editor = "rules" | "formula";

export type Answer = {
/**
 * How the question was read, or what the answer rests on.
 */
notices: Array<Problem>, } & ({ "ask": "library" } & Library | { "ask": "shape" } & Shape | { "ask": "table" } & Table | { "ask": "graph" } & Graph | { "ask": "analyze" } & Analysis | { "ask": "prove" } & Claim | { "ask": "emit", source: string, } | { "ask": "play" } & Turn);

export type Library = { examples: Array<Example>, functions: Array<Builtin>, };

export type Example = { name: string, summary: string, rules: string, };

export type Builtin = { name: string, usage: string, };

/**
 * What can be set in a game.
 */
export type Shape = { params: Array<ParamDescription>, axes: Array<AxisDescription>, misere: boolean, warnings: Array<Problem>, };

/**
 * A param, as a form offers it.
 */
export type ParamDescription = {
/**
 * Its name.
 */
name: string,
/**
 * Its value as one would type it, or the formula of a default that reads another param.
 */
value: string,
/**
 * Whether it is an integer, and so may be left free or be given a range.
 */
integer: boolean, };

/**
 * One of the things that a position gives.
 */
export type AxisDescription = {
/**
 * Its name.
 */
name: string,
/**
 * What it holds.
 */
kind: AxisKind, };

/**
 * What an axis holds.
 */
export type AxisKind = "number" | "list" | "string";

/**
 * The last axis varies fastest.
 */
export type Table = { axes: Array<Axis>,
/**
 * How many of the first axes are params.
 */
params: number, cells: Array<Cell>, stopped: Problem | null, };

export type Axis = { name: string, numeric: boolean, values: Array<string>, };

/**
 * "?" where work stopped, a value, an outcome without a value, or null outside the game.
 */
export type Cell = "?" | number | Outcome | null;

export type Graph = { axes: Array<string>, svg: string, nodes: Array<GraphNode>, edges: Array<GraphEdge>, notes: Array<string>, };

export type GraphNode = { id: string, parts: Array<string>, outcome: Outcome, value: string | null, };

export type GraphEdge = { from: string, to: string, label: string, winning: boolean, };

export type Claim = { formula: string | null, status: Status,
/**
 * The proof, or the counterexample, or the evidence and what stayed open.
 */
reasons: Array<string>, certificate: string | null, };

export type Analysis = {
/**
 * The params for which all this holds: those with a value or a formula, and those that may have any.
 */
params: Array<string>, any: Array<string>, finite: Status, check: Array<string>, p: Claim | null, sg: Claim | null,
/**
 * Proved losing positions that have no formula.
 */
automaton: Claim | null, strategy: Array<string>, clues: Array<string>, stopped: Problem | null, };

/**
 * A position in play: a sum of states.
 */
export type Turn = { axes: Array<string>, parts: Array<string>,
/**
 * For each part, its board as lines of text, if the game has one.
 */
pictures: Array<string | null>, outcome: Outcome, value: string | null,
/**
 * Whether the verdict rests on a formula that is not proved.
 */
conjectured: boolean, moves: Array<Move>,
/**
 * The engine's choice among the moves, if there are any.
 */
best: number, };

export type Move = {
/**
 * The whole sum that it leaves.
 */
after: Array<string>, label: string, winning: boolean, };
