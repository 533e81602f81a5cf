// Starts "agentready mcp" under each official client, and prints what its tools give.
import { json } from "node:stream/consumers";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";

const { Program: command, Root: root, Calls: calls } = await json(process.stdin);
const me = { name: "test", version: "1" };
const sessions = [];
for (const [client, Transport] of [
  [new Client1(me), Transport1], [new Client2(me), Transport2], [new Client2(me, { versionNegotiation: { mode: "auto" } }), Transport2],
]) {
  await client.connect(new Transport({ command, args: ["mcp", "--root", root] }));
  const results = {};
  for (const { name } of (await client.listTools()).tools) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: calls[name] });
    results[name] = isError ? [] : [content[0].text, JSON.stringify(structuredContent)];
  }
  sessions.push(results);
  await client.close();
}
console.log(JSON.stringify(sessions));
