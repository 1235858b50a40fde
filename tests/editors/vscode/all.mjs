// Every test in one process, so that all share a browser with warm caches, and a code-server.

import fs from "node:fs";

for (const file of fs.readdirSync(import.meta.dirname).sort()) {
  if (file.endsWith(".test.mjs")) {
    await import(`./${file}`);
  }
}
