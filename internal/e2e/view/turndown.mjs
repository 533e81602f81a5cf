// Converts each page on standard input as a client does: {"options": {}, "drops": [], "pages": []}.
import { readFileSync } from "node:fs";
import Turndown from "turndown";

const { options, drops, pages } = JSON.parse(readFileSync(0, "utf8"));
const converter = new Turndown(options).remove(drops);
console.log(JSON.stringify(pages.map((page) => converter.turndown(page))));
