import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DIFFERENCES } from "./comparison/differences.ts";

test("docs/arc-1.md lists the comparison's differences", () => {
  const page = readFileSync(new URL("../../docs/arc-1.md", import.meta.url), "utf8");
  const table = page.split("\n## ").find((section) => section.startsWith("Differences that the comparison sees"));
  assert.deepEqual(
    table?.match(/^\|.*/gm)?.slice(2),
    DIFFERENCES.map(({ name, reason }) => `| ${name} | ${reason} |`),
  );
});
