// Runs abaplint and adtbox on the fixtures, with every rule that both have.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { describe, Project, type Run, score, sharedRules } from "./linters.ts";

const TIMEOUT = { timeout: 300_000 };
const fixture = (name: string): Project => new Project(join(import.meta.dirname, "fixtures", name));

test("both report the same lines of untidy code", TIMEOUT, () => {
  const project = fixture("untidy");
  project.configure(sharedRules());
  const { shared, extra, missed } = score(project.adtbox().findings, project.abaplint().findings);
  assert.deepEqual({ extra: extra.map(describe), missed: missed.map(describe) }, { extra: [], missed: [] });
  const rules = new Set(shared.map(({ rule }) => rule));
  assert.ok(rules.size >= 50, `the fixtures break only ${rules.size} rules`);
});

for (const [mistake, right, wrong, rule] of [
  ["no mistake", "", "", undefined],
  ["a missing period", "INTO items.", "INTO items", "parser_error"],
  ["a misspelt keyword", "RETURNING", "RETRUNING", "parser_error"],
  ["an unclosed block", "ENDIF.", "", "structure"],
] as const) {
  test(`both find ${mistake}`, TIMEOUT, () => {
    const project = fixture("tidy");
    project.configure({ parser_error: true });
    for (const file of project.sources) writeFileSync(file, readFileSync(file, "utf8").replace(right, wrong));
    const finds = ({ findings }: Run) => (rule ? findings.some((found) => found.rule === rule) : !findings.length);
    assert.deepEqual([project.adtbox(), project.abaplint()].map(finds), [true, true]);
  });
}
