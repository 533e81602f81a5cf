// Reads a JSON array of base64 cards, and prints which SDKs build a client from each.
// The cards reach the SDKs through a fetch of our own, so nothing is requested.
import { readFileSync } from "node:fs";
import * as current from "@a2a-js/sdk/client";
import * as legacy from "a2a-js-sdk-0.3/client";

async function builds({ ClientFactory, ClientFactoryOptions, DefaultAgentCardResolver }, card) {
  const cardResolver = new DefaultAgentCardResolver({ fetchImpl: async () => new Response(Buffer.from(card, "base64")) });
  const factory = new ClientFactory(ClientFactoryOptions.createFrom(ClientFactoryOptions.default, { cardResolver }));
  // A client with no address is none.
  const addressed = ({ transport }) => typeof transport.endpoint === "string";
  return factory.createFromUrl("https://example.com").then(addressed, () => false);
}

const verdicts = [];
for (const card of JSON.parse(readFileSync(0, "utf8"))) {
  verdicts.push({ "JavaScript 0.3": await builds(legacy, card), "JavaScript 1": await builds(current, card) });
}
console.log(JSON.stringify(verdicts));
