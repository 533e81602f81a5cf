// Reads a list of endpoints, and prints whether each client would send its user to sign in.
import { json } from "node:stream/consumers";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from "@modelcontextprotocol/client";

async function signsIn(Client, Transport, endpoint) {
  let reached = false, registered;
  const redirectUrl = "http://127.0.0.1/callback";
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => registered,
    saveClientInformation: (client) => { registered = client; },
    tokens() {}, saveTokens() {}, saveCodeVerifier() {},
    // Clients that find no metadata guess at /authorize, which these servers do not have.
    redirectToAuthorization: (url) => { reached = url.pathname === "/oauth/authorize"; },
  };
  await new Client({ name: "test", version: "1" }).connect(new Transport(new URL(endpoint), { authProvider })).catch(() => {});
  return reached;
}

const answers = [];
for (const endpoint of await json(process.stdin)) {
  answers.push([await signsIn(Client1, Transport1, endpoint), await signsIn(Client2, Transport2, endpoint)]);
}
console.log(JSON.stringify(answers));
