// Answers, for each case, what the routes that Vercel makes of its vercel.json do.
import { readFileSync } from "node:fs";
import routing from "@vercel/routing-utils";

function answer(routes, path) {
  let mark = "", spared = false;
  for (const route of routes) {
    const groups = route.src && new RegExp(route.src).exec(path);
    if (!groups) continue;
    const fill = (text) => text.replace(/\$(\d)/g, (_, n) => groups[n] ?? "");
    // Two readings of ours: "//" means the root, and a route that does nothing ends the redirects but not the headers.
    if (route.status && !spared) return { status: route.status, location: fill(route.headers.Location).replace(/^\/\/$/, "/"), mark };
    spared ||= !route.headers;
    if (route.continue) mark = fill(route.headers["X-Mark"]);
  }
  return { status: 404, location: "", mark };
}

console.error = () => {}; // the package logs how two versions of path-to-regexp differ
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(({ files, paths }) => {
  const { routes, error } = routing.getTransformedRoutes(JSON.parse(files["vercel.json"]));
  return error ? { refused: 1 } : { refused: 0, answers: paths.map((path) => answer(routes, path)) };
})));
