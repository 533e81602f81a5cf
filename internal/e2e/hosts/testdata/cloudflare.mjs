// Answers, for each case, what the parsers and the asset server of Cloudflare Pages make of its files.
import { readFileSync } from "node:fs";
import { generateHandler } from "../../node_modules/@cloudflare/pages-shared/dist/asset-server/handler.js";
import { createMetadataObject } from "../../node_modules/@cloudflare/pages-shared/dist/metadata-generator/createMetadataObject.js";
import { parseHeaders, parseRedirects } from "./miniflare.mjs";

const verdicts = [];
for (const { files, paths } of JSON.parse(readFileSync(0, "utf8"))) {
  const redirects = parseRedirects(files._redirects), headers = parseHeaders(files._headers);
  const metadata = createMetadataObject({ redirects, headers });
  const answers = [];
  for (const path of paths) {
    const response = await generateHandler({
      request: new Request("https://bakery.example" + path),
      metadata,
      logError: (err) => { throw err; },
      findAssetEntryForPath: async (name) => (name.slice(1) in files ? name : null),
      getAssetKey: (name) => name,
      negotiateContent: () => ({ encoding: null }),
      fetchAsset: async () => ({ body: null, contentType: "text/plain" }),
    });
    answers.push({ status: response.status, location: response.headers.get("location") ?? "", mark: response.headers.get("x-mark") ?? "" });
  }
  verdicts.push({ refused: redirects.invalid.length + headers.invalid.length, answers });
}
console.log(JSON.stringify(verdicts));
