// Compares `adtbox lint` with abaplint on folders of ABAP, and prints Markdown tables.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { describe, type Finding, Project, type Run, type Score, score, sharedRules } from "./linters.ts";

const USAGE = "usage: npm run compare:lint -- [--rules RULE,RULE] [--release v750] [--differences] FOLDER...";
const isParserError = ({ rule }: Finding): boolean => ["parser_error", "structure", "cds_parser_error"].includes(rule);

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { rules: { type: "string" }, release: { type: "string" }, differences: { type: "boolean" } },
});
if (!folders.length) {
  console.error(USAGE);
  process.exit(2);
}
process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../../target/release/adtbox");

const show = (value: number, digits = 0): string =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const percent = (hits: number, others: number): string =>
  hits + others ? `${show(Math.floor((1000 * hits) / (hits + others)) / 10, 1)}%` : "-";

function table(head: string[], rows: string[][]): void {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  console.log([line(head), `|---${"|--:".repeat(head.length - 1)}|`, ...rows.map(line), ""].join("\n"));
}

const AGREEMENT = ["Both", "Only adtbox", "Only abaplint", "Precision", "Recall"];
function agreement(scores: Score[], rule?: string): string[] {
  const count = (part: keyof Score): number =>
    scores.flatMap((score) => score[part]).filter((finding) => !rule || finding.rule === rule).length;
  const [shared, extra, missed] = [count("shared"), count("extra"), count("missed")];
  return [show(shared), show(extra), show(missed), percent(shared, extra), percent(shared, missed)];
}

/** Each linter skips some rules in a file that it cannot parse. */
function whereBothParse(ours: Run, theirs: Run): Score {
  const broken = new Set([...ours.findings, ...theirs.findings].filter(isParserError).map(({ file }) => file));
  const rest = (run: Run): Finding[] => run.findings.filter(({ file }) => !broken.has(file));
  return score(rest(ours), rest(theirs));
}

const COSTS = ["Parser errors", "Seconds", "Faster", "Peak MiB", "Less memory"];
function costs(ours: Run, theirs: Run): string[] {
  const errors = (run: Run): string => show(run.findings.filter(isParserError).length);
  return [
    `${errors(ours)} / ${errors(theirs)}`,
    `${show(ours.seconds, 2)} / ${show(theirs.seconds, 2)}`,
    `${show(theirs.seconds / ours.seconds, 1)}x`,
    `${show(ours.mebibytes)} / ${show(theirs.mebibytes)}`,
    `${show(theirs.mebibytes / ours.mebibytes, 1)}x`,
  ];
}

const [load = 0] = loadavg();
const shared = sharedRules();
const names = values.rules?.split(",") ?? Object.keys(shared).sort();
for (const name of names) assert.ok(name in shared, `one of the linters lacks the rule ${name}`);

const results = folders.map((folder) => {
  console.error(`linting ${folder}`);
  // npm runs a script in the package's folder.
  const path = resolve(process.env.INIT_CWD ?? ".", folder);
  const project = new Project(path);
  project.configure(Object.fromEntries(names.map((name) => [name, true])), values.release);
  const lines = project.sources.reduce((sum, file) => sum + readFileSync(file, "utf8").split("\n").length - 1, 0);
  const [theirs, ours] = [project.abaplint(), project.adtbox()];
  return { name: basename(path), lines, ours, theirs, score: score(ours.findings, theirs.findings) };
});
const scores = results.map((result) => result.score);

if (values.differences) {
  const list = (side: string, findings: Finding[]) => findings.map((finding) => `${side}: ${describe(finding)}`);
  console.log(
    scores.flatMap(({ extra, missed }) => [...list("only adtbox", extra), ...list("only abaplint", missed)]).join("\n"),
    "\n",
  );
}
const reported = names.includes("parser_error") ? [...names, "structure"].sort() : names;
table(
  ["Rule", ...AGREEMENT],
  reported.map((rule) => [rule, ...agreement(scores, rule)]),
);
table(
  ["Folder", "Lines", ...AGREEMENT],
  [
    ...results.map(({ name, lines, score }) => [name, show(lines), ...agreement([score])]),
    ["All", show(results.reduce((sum, { lines }) => sum + lines, 0)), ...agreement(scores)],
    ["Files that both parse", "", ...agreement(results.map(({ ours, theirs }) => whereBothParse(ours, theirs)))],
  ],
);
table(
  ["Folder", ...COSTS],
  results.map(({ name, ours, theirs }) => [name, ...costs(ours, theirs)]),
);
console.log(`Pairs are adtbox / abaplint: one run each, with ${names.length} rules and their default options.`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, load average ${show(load, 1)} at the start.`);
