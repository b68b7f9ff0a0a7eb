/** Takes the README's picture: `npm run screenshot`. */

import { fileURLToPath } from "node:url";
import { claim, launch, serve, settled, visit } from "./harness";

const rules = `# Lasker's Nim: take any number of
# counters from a heap, or split it in two.
state n
move n - k for k in 1..n as "take {k}"
split [a, n - a] for a in 1..n / 2 as "split"
`;

const [browser, server] = [await launch(), await serve()];
try {
  const path = fileURLToPath(new URL("../../docs/images/workbench.png", import.meta.url));
  const options = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5 };
  await visit(
    browser,
    server,
    { rules, view: "graph", at: "3" },
    async (page) => {
      await claim(page, "sg");
      await settled(page);
      await page.screenshot({ path });
    },
    options,
  );
} finally {
  server.process.kill();
  await browser.close();
}
