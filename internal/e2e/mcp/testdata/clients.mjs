// Reads a list of endpoints, and prints how many tools each client gets from each, or -1.
import { json } from "node:stream/consumers";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from "@modelcontextprotocol/client";

const me = { name: "test", version: "1" };
console.debug = () => {};

async function count(client, transport) {
  try {
    await client.connect(transport);
    return client.getServerCapabilities()?.tools ? (await client.listTools()).tools.length : 0;
  } catch {
    return -1;
  } finally {
    await client.close();
  }
}

const answers = [];
for (const { URL: endpoint, Stateless } of await json(process.stdin)) {
  const url = new URL(endpoint);
  answers.push(Stateless
    ? [await count(new Client2(me, { versionNegotiation: { mode: "auto" } }), new Transport2(url))]
    : [await count(new Client1(me), new Transport1(url)), await count(new Client2(me), new Transport2(url))]);
}
console.log(JSON.stringify(answers));
