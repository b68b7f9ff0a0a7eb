import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { cells, claim, GRUNDY, launch, serve, settled, tab, typeRules, visit, type Link } from "./harness";

const [browser, server] = [await launch(), await serve()];
after(async () => {
  server.process.kill();
  await browser.close();
});

function browse(name: string, link: Link, use: (page: Page) => Promise<void>, options?: BrowserContextOptions): void {
  test(name, () => visit(browser, server, link, use, options));
}

const SUBTRACTION = "state n\nmove n - k for k in [1, 3, 4]";
const NIM = "state n\nmove n - k for k in 1..n";
const TWO_HEAPS = "state a, b\nmove (a - i, b) for i in 1..a\nmove (a, b - i) for i in 1..b";
const VIEWS = ["Table", "Plot", "Graph", "Proof", "Your guess", "Program", "Play"];

/** Takes the first move on offer until the game ends, and returns how it ended. */
async function playBlindly(page: Page): Promise<string> {
  for (;;) {
    const next = (await settled(page)).locator(".option, .result").first();
    const text = await next.innerText();
    if (!text.startsWith("→")) return text;
    await next.click();
  }
}

browse("a newcomer types a game, sees it proved, loses to it and copies a solution", {}, async (page) => {
  await typeRules(page, "");
  await page.keyboard.type(SUBTRACTION);
  assert.equal((await cells(page)).slice(0, 9).join(""), "010123201");
  const [formula, status] = await claim(page, "p");
  assert.match(formula ?? "", /% 7/);
  assert.equal(status, "proved");

  await tab(page, "Proof");
  assert.ok((await (await settled(page)).locator(".steps li").count()) > 1);

  await tab(page, "Play");
  await page.getByLabel("Start at").fill("11");
  assert.equal(await playBlindly(page), "You lose.");
  assert.match(await page.locator(".mistake").first().innerText(), /Moving to 7 /);

  await tab(page, "Program");
  await page.getByLabel("Language").selectOption("python");
  await (await settled(page)).getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const program = await page.evaluate(() => navigator.clipboard.readText());
  const output = execFileSync("python3", ["-c", program], { input: "3\n7\n11\n700000000000000002\n" });
  assert.equal(output.toString(), "Second\nFirst\nSecond\n");
});

browse("an error is underlined in place, and goes when it is mended", {}, async (page) => {
  await typeRules(page, "# 取石子 😀\nstate n\nmove n - oops");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "oops");
  assert.match(await page.getByRole("alert").innerText(), /Line 3.*oops/);
  assert.equal(await page.locator(".claim").count(), 0);
  await typeRules(page, NIM);
  assert.equal((await cells(page))[42], "42");
  assert.equal(await page.locator(".cm-lintRange-error, .problem").count(), 0);
  assert.deepEqual(await page.locator(".editor-rules .syntax-statement").allTextContents(), ["state", "move"]);
});

browse("the table wraps at any width, in binary, and a link restores it all", {}, async (page) => {
  await page.getByLabel("m =").fill("4");
  await page.getByLabel("n =").fill("0..19");
  await page.getByLabel("Row width").fill("5");
  await page.getByLabel("Binary").check();
  const shown = await cells(page);
  assert.deepEqual(shown, Array(4).fill(["000", "001", "010", "011", "100"]).flat());
  await page.getByRole("button", { name: "Copy link" }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await cells(page), shown);
  assert.equal(await page.locator(".values tbody tr").count(), 4);
});

browse("a formula can hold for every value of a param", {}, async (page) => {
  await page.getByLabel("solve for every m").check();
  assert.deepEqual(await claim(page, "sg"), ["n % (m + 1)", "proved"]);
});

browse("an example replaces the rules, and Back returns to them", { rules: SUBTRACTION }, async (page) => {
  await page.getByLabel("Examples").selectOption("kayles");
  await page.locator(".cm-content", { hasText: "split" }).waitFor();
  assert.equal((await cells(page)).slice(0, 12).join(""), "012314321426");
  await page.goBack();
  await page.locator(".cm-content", { hasText: "[1, 3, 4]" }).waitFor();
});

browse("the heat map names the position under the pointer", { rules: TWO_HEAPS, view: "plot" }, async (page) => {
  await (await settled(page)).locator("canvas").hover();
  const [a, b, value] = (await page.locator(".readout").innerText()).match(/\d+/g)?.map(Number) ?? [];
  assert.ok(a !== undefined && b !== undefined);
  assert.equal(value, a ^ b);
});

browse("a cell opens its graph, which pans and is clicked through", { rules: SUBTRACTION }, async (page) => {
  await (await settled(page)).locator(".cell").nth(6).click();
  const nodes = (await settled(page)).locator(".node");
  assert.equal(await nodes.count(), 7);
  const before = await nodes.first().boundingBox();
  await page.locator(".pan").press("ArrowLeft");
  assert.equal(Math.round(((await nodes.first().boundingBox())?.x ?? 0) - (before?.x ?? 0)), 60);
  await page.locator('.node[data-id="3"]').click();
  assert.deepEqual(await page.locator(".option.wins code").allTextContents(), ["→ 2", "→ 0"]);
  await page.getByRole("button", { name: "Draw from here" }).click();
  await settled(page);
  assert.equal(await nodes.count(), 4);
});

browse("a guess is proved, refuted or shown its error", { rules: TWO_HEAPS, view: "guess" }, async (page) => {
  const verdict = async (formula: string): Promise<string> => {
    await page.getByLabel("Your formula").fill(formula);
    await page.locator("#view .job[aria-busy]").waitFor();
    return (await settled(page)).innerText();
  };
  await settled(page);
  assert.match(await verdict("a == b"), /True for all positions/);
  assert.match(await verdict("a == b and a < 1000"), /counterexample[^]*1000/);
  await verdict("a == c");
  assert.equal(await page.locator(".editor-formula .cm-lintRange-error").innerText(), "c");
});

browse("hints win a sum, and undo takes a move back", { rules: NIM, view: "play", start: "3+4+5" }, async (page) => {
  await (await settled(page)).locator(".option").first().click();
  await page.locator(".record li").nth(2).waitFor();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByLabel("Hints").check();
  assert.deepEqual(await (await settled(page)).locator(".wins code").allTextContents(), ["→ 1 + 4 + 5"]);
  const next = page.locator("#view .job:not([aria-busy])").locator(".wins, .result").first();
  while ((await next.innerText()).startsWith("→")) await next.click();
  assert.equal(await next.innerText(), "You win!");
});

const SLOW = { rules: "state n\nmove n - k for k in 1..n if (n * k) % 1009 % 7 == 3", set: "n=0..5e6" };

browse("long work shows progress, and the next edit cancels it", SLOW, async (page) => {
  await page.locator("#view .progress", { hasText: /\d/ }).waitFor();
  const cancelled = page.waitForEvent("requestfailed", (request) => request.postData()?.includes('"table"') ?? false);
  await page.getByLabel("n =").fill("0..9");
  await cancelled;
  assert.equal((await cells(page)).length, 10);
});

const MARKUP = "<img src=x onerror=alert(1)>";
const MARKED_UP = `state s: string\nstart() = "${MARKUP}"\nmove s[1:] if len(s) > 26 as "</text>${MARKUP}"`;

browse("markup in names and labels stays text in every view", { rules: MARKED_UP }, async (page) => {
  await claim(page, "p");
  for (const name of VIEWS) {
    await tab(page, name);
    const body = await settled(page);
    assert.equal(await page.locator("main img:not(.cm-widgetBuffer)").count(), 0);
    if (name === "Graph" || name === "Play") assert.ok((await body.innerText()).includes(`</text>${MARKUP}`));
  }
});

browse("the page and the server's sentences switch to Chinese", { rules: "state n\nmove m" }, async (page) => {
  await page.getByRole("button", { name: "中文" }).click();
  assert.match(await page.locator(".problem .headline").innerText(), /第 2 行.*\p{Script=Han}/u);
  await typeRules(page, NIM);
  assert.deepEqual(await claim(page, "sg"), ["n", "已证明"]);
  assert.match(await (await settled(page)).innerText(), /必败态[^]*必胜态/);
});

browse("the keyboard leaves the editor and reaches every view", {}, async (page) => {
  await settled(page);
  await page.locator(".cm-content").focus();
  for (let presses = 0; (await page.locator("[role=tab]:focus").count()) === 0; presses++) {
    assert.ok(presses < 20);
    await page.keyboard.press("Tab");
  }
  for (const name of VIEWS) {
    assert.equal(await page.getByRole("tab", { selected: true }).innerText(), name);
    await page.keyboard.press("ArrowRight");
  }
});

browse(
  "no view overflows a narrow screen, and the theme follows the system until it is switched",
  { rules: TWO_HEAPS },
  async (page) => {
    await claim(page, "p");
    for (const name of VIEWS) {
      await tab(page, name);
      await settled(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    }
    const scheme = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).colorScheme);
    assert.equal(await scheme(), "dark");
    await page.getByRole("button", { name: "light and dark" }).click();
    await page.reload();
    assert.equal(await scheme(), "light");
  },
  { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
);

browse("a downloaded certificate verifies", { rules: TWO_HEAPS, view: "proof" }, async (page) => {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the certificate" }).first().click();
  const folder = mkdtempSync(join(tmpdir(), "grundy-"));
  try {
    await (await download).saveAs(join(folder, "proof.json"));
    const verdict = execFileSync(GRUNDY, ["verify", join(folder, "proof.json"), "--json"]).toString();
    assert.equal((JSON.parse(verdict) as { valid: boolean }).valid, true);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test("games that pass the limits are stopped, and the server lives on", async () => {
  const strict = await serve("--time", "1", "--memory", "64M");
  try {
    await visit(browser, strict, SLOW, async (page) => {
      assert.match(await (await settled(page)).innerText(), /time limit/);
      await page.getByLabel("n =").fill("0..1e12");
      await page.locator("#view .problem", { hasText: "64M" }).waitFor();
      await page.getByLabel("n =").fill("0..9");
      assert.equal((await cells(page)).length, 10);
      strict.process.kill();
      await typeRules(page, NIM);
      await page.getByText("The server does not answer.").waitFor();
    });
  } finally {
    strict.process.kill();
  }
});
