import type * as protocol from "./protocol";
import type { Game, Line, Problem, Progress } from "./protocol";
import { locale, t } from "./strings";

/** The name of a question, which is also that of its answer. */
export type Question = protocol.Question["ask"];
export type Arguments<Q extends Question> = Omit<Extract<protocol.Question, { ask: Q }>, "ask">;
export type Answer<Q extends Question> = protocol.Answer & { ask: Q };
export type Reply<Q extends Question> = { answer: Answer<Q> } | { problem: Problem };

export function failure(message: string, help: string | null = null): Problem {
  return { severity: "error", message, notes: [], help, place: null };
}

async function* lines(body: NonNullable<Response["body"]>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const pieces = (rest + chunk.value).split("\n");
    rest = pieces.pop() ?? "";
    yield* pieces;
  }
}

/** Asks the server. Aborting the signal closes the connection, which ends the work there. */
export async function ask<Q extends Question>(
  question: Q,
  game: Partial<Game>,
  args: Arguments<Q>,
  signal?: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Reply<Q>> {
  try {
    const response = await fetch("/ask", {
      method: "POST",
      headers: { "Content-Type": "application/json", "Accept-Language": locale },
      body: JSON.stringify({ game, question: { ask: question, ...args } }),
      signal,
    });
    if (!response.ok || !response.body) return { problem: failure(await response.text()) };
    for await (const text of lines(response.body)) {
      const line = JSON.parse(text) as Line;
      if ("progress" in line) onProgress?.(line.progress);
      else return line as Reply<Q>;
    }
  } catch {
    // Whatever broke the connection, the advice is the same.
  }
  return { problem: failure(t.offline, t.offlineHelp) };
}
