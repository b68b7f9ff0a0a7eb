/** Starts `grundy serve` and the system's Chromium for the tests of one file. */

import assert from "node:assert/strict";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from "playwright-core";

export const GRUNDY = process.env.GRUNDY ?? fileURLToPath(new URL("../../target/debug/grundy", import.meta.url));

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM ?? folders.flatMap((f) => names.map((name) => join(f, name))).find(existsSync);
  if (found === undefined) throw new Error("Chromium is not on PATH; set CHROMIUM to its path");
  return found;
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}

export interface Server {
  url: string;
  process: ChildProcess;
}

export async function serve(...options: string[]): Promise<Server> {
  const args = ["serve", "--port", "0", "--json", ...options];
  const child = spawn(GRUNDY, args, { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, LC_ALL: "C" } });
  const [line] = (await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(20_000) })) as [
    string,
  ];
  return { url: (JSON.parse(line) as { url: string }).url, process: child };
}

export type Link = Record<string, string> | [string, string][];

/** Opens a link in a fresh profile, and fails if the page throws, breaks its policy or calls another server. */
export async function visit(
  browser: Browser,
  server: Server,
  link: Link,
  use: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ locale: "en-US", permissions, ...options });
  const faults: string[] = [];
  try {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(server.url) || faults.push(request.url()));
    await page.goto(`${server.url}#${new URLSearchParams(link).toString()}`);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export async function typeRules(page: Page, rules: string): Promise<void> {
  await page.locator(".editor-rules .cm-content").fill(rules);
}

export function tab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}

/** Waits until the view has the answer to its latest question, and returns that. */
export async function settled(page: Page): Promise<Locator> {
  const body = page.locator("#view .job:not([aria-busy]) > .body:not(:empty)");
  await body.waitFor();
  return body;
}

/** The formula and the status that the page shows, once the search has ended. */
export async function claim(page: Page, about: "p" | "sg"): Promise<string[]> {
  const row = page.locator(`.job:not([aria-busy]) .claim[data-about=${about}]`);
  return [await row.locator(".formula").innerText(), (await row.locator(".badge").textContent())?.slice(1) ?? ""];
}

export async function cells(page: Page): Promise<string[]> {
  return (await settled(page)).locator(".cell").allTextContents();
}
