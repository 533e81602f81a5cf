// Starts one loopback site for each kind of TypeScript server, and prints their origins.
import http from "node:http";
import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { McpServer as Server1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { McpServer as Server2, createMcpHandler } from "@modelcontextprotocol/server";

function build(Server) {
  const server = new Server({ name: "tides", version: "1.0.0" });
  for (const name of ["high_water", "low_water", "ports"]) {
    server.registerTool(name, { description: "Looks up the tide." }, () => process.exit(1));
  }
  return server;
}

function version1(stateful) {
  const sessions = new Map();
  return async (req, res) => {
    let transport = sessions.get(req.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: stateful ? randomUUID : undefined,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await build(Server1).connect(transport);
    }
    await transport.handleRequest(req, res);
  };
}

async function oldSSE(req, res) {
  if (req.method !== "GET") return res.writeHead(404).end();
  await build(Server1).connect(new SSEServerTransport("/messages", res));
}

function version2(options) {
  const handler = createMcpHandler(() => build(Server2), options);
  return async (req, res) => {
    const body = req.method === "POST" ? Buffer.concat(await req.toArray()) : undefined;
    const reply = await handler.fetch(new Request(`http://${req.headers.host}${req.url}`, { method: req.method, headers: req.headers, body }));
    res.writeHead(reply.status, Object.fromEntries(reply.headers));
    reply.body ? Readable.fromWeb(reply.body).pipe(res) : res.end();
  };
}

const origins = {};
for (const [name, endpoint] of Object.entries({
  "1 stateful": version1(true),
  "1 stateless": version1(false),
  "1 old SSE": oldSSE,
  "2 both eras": version2({}),
  "2 stateless only": version2({ legacy: "reject" }),
})) {
  const site = http.createServer((req, res) => {
    if (req.url === "/mcp") return endpoint(req, res);
    if (req.url !== "/.well-known/mcp.json") return res.writeHead(404).end();
    res.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ name: "tides", endpoint: "/mcp" }));
  });
  await new Promise((listening) => site.listen(0, "127.0.0.1", listening));
  origins[name] = `http://127.0.0.1:${site.address().port}`;
}
console.log(JSON.stringify(origins));
