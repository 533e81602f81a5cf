// Plays an agent that has only Playwright MCP's snapshots. For each task on standard input,
// {url, steps}, it clicks the lines that the steps name, and tells whether the page took the order.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const { chromium, tasks } = JSON.parse(readFileSync(0, "utf8"));
const folder = mkdtempSync(join(tmpdir(), "agent")), config = join(folder, "config.json");
const args = ["--no-proxy-server", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
writeFileSync(config, JSON.stringify({ browser: { launchOptions: { executablePath: chromium, args } } }));
const client = new Client({ name: "agent", version: "1" });
await client.connect(new StdioClientTransport({
  command: "node", cwd: folder,
  args: [join(import.meta.dirname, "../../node_modules/@playwright/mcp/cli.js"), "--config", config, "--headless", "--isolated",
    "--timeout-action", "2000", "--timeout-settle", "100", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
}));
const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content.map((part) => part.text).join("\n");

const results = [];
for (const { url, steps } of tasks) {
  const opened = await call("browser_navigate", { url });
  if (!opened.includes(url)) throw new Error(opened);
  for (const step of steps) {
    let target;
    for (let tries = 0; !target && tries < 3; tries++) {
      await new Promise((done) => setTimeout(done, 200 * tries));
      target = (await call("browser_snapshot")).split("\n").find((line) => line.includes(step) && line.includes("[ref="))?.match(/\[ref=(\w+)\]/)[1];
    }
    if (target) await call("browser_click", { element: step, target });
  }
  results.push((await call("browser_snapshot")).includes("Seat taken"));
}
await client.close();
rmSync(folder, { recursive: true });
console.log(JSON.stringify(results));
