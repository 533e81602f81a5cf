// Answers, for each case, which of its paths Cloudflare's own code leaves out of a Worker's assets.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createAssetsIgnoreFunction } from "./miniflare.mjs";

const dir = mkdtempSync(join(tmpdir(), "assets-"));
const verdicts = [];
for (const { files, paths } of JSON.parse(readFileSync(0, "utf8"))) {
  writeFileSync(join(dir, ".assetsignore"), files[".assetsignore"]);
  const { assetsIgnoreFunction } = await createAssetsIgnoreFunction(dir);
  verdicts.push(paths.map((path) => assetsIgnoreFunction(path)));
}
rmSync(dir, { recursive: true });
console.log(JSON.stringify(verdicts));
