// Answers, for each case, what Netlify's own parsers and matcher make of its files.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseAllHeaders } from "@netlify/headers-parser";
import { parseAllRedirects } from "@netlify/redirect-parser";
import redirector from "netlify-redirector";

const dir = mkdtempSync(join(tmpdir(), "netlify-"));
const verdicts = [];
for (const { files, paths } of JSON.parse(readFileSync(0, "utf8"))) {
  for (const name of ["_redirects", "_headers", "netlify.toml"]) writeFileSync(join(dir, name), files[name] ?? "");
  const netlifyConfigPath = join(dir, "netlify.toml");
  const parsed = await parseAllRedirects({ redirectsFiles: [join(dir, "_redirects")], netlifyConfigPath, minimal: false });
  const blocks = await parseAllHeaders({ headersFiles: [join(dir, "_headers")], netlifyConfigPath, minimal: false });
  const rules = parsed.redirects.map(({ from, query, ...rest }) => ({ ...rest, origin: from, params: query }));
  const matcher = await redirector.parseJSON(JSON.stringify(rules), {});
  const answers = paths.map((target) => {
    const [path, query = ""] = target.split("?");
    const match = matcher.match({ scheme: "https", host: "bakery.example", path, query, headers: {}, cookieValues: {}, getHeader: () => "", getCookie: () => "" });
    const header = Object.assign({}, ...blocks.headers.filter((b) => b.forRegExp.test(path)).map((b) => b.values));
    return { status: match?.status ?? 404, location: match?.to ?? "", mark: header["X-Mark"] ?? "" };
  });
  verdicts.push({ refused: parsed.errors.length + blocks.errors.length, answers });
}
rmSync(dir, { recursive: true });
console.log(JSON.stringify(verdicts));
