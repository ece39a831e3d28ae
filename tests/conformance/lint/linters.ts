// Runs abaplint and adtbox on the same files with the same rules, and scores adtbox's findings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { adtboxBinary, type Command, temporaryFolder } from "../harness.ts";

export interface Finding {
  file: string;
  line: number;
  rule: string;
}

export interface Run {
  findings: Finding[];
  seconds: number;
  mebibytes: number;
}

export interface Score {
  shared: Finding[];
  /** Only adtbox reports these. */
  extra: Finding[];
  /** Only abaplint reports these. */
  missed: Finding[];
}

export type Rules = Record<string, true | object>;

const ABAPLINT: Command = [process.execPath, join(import.meta.dirname, "../node_modules/@abaplint/cli/abaplint")];
const SOURCE = /\.(abap|asddls)$/;
/** abaplint reads only abapGit's file names, and takes an object's attributes from its XML. */
const OBJECT_FILE = /^[^.]+\.(clas|intf|prog|fugr|type|ddls)\.(.+\.)?(abap|asddls|xml)$/;

const home = temporaryFolder();

function execute([program, ...args]: Command, cwd: string): string {
  const env = { PATH: process.env.PATH, HOME: home, ADTBOX_CACHE_DIR: join(home, "cache") };
  return execFileSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
}

/** Every rule that both have, with its default options. Asking also makes adtbox compile its plugin. */
export function sharedRules(): Rules {
  const ours = JSON.parse(execute([adtboxBinary(), "call", "SAPLint", "--arg", "action=list_rules"], home));
  const theirs = JSON.parse(execute([...ABAPLINT, "--default"], home));
  const names: string[] = [...ours.rules.map(({ rule }: Finding) => rule), ...ours.disabledRuleNames];
  return Object.fromEntries(names.filter((name) => name in theirs.rules).map((name) => [name, true]));
}

/** A copy of the objects in a folder, below `src`, with an `abaplint.json` beside it. */
export class Project {
  readonly root = temporaryFolder();
  readonly sources: string[] = [];

  constructor(folder: string) {
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
    // Two objects of one name would be one to abaplint.
    for (const path of new Map(paths.map((path) => [basename(path), path])).values()) {
      if (!OBJECT_FILE.test(basename(path))) continue;
      const copy = join(this.root, "src", basename(path));
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(join(folder, path), copy);
      if (SOURCE.test(path)) this.sources.push(copy);
    }
    assert.ok(this.sources.length, `${folder} holds no source with an abapGit file name, such as zcl_a.clas.abap`);
  }

  configure(rules: Rules, version: string | object = { release: "Newest", language: "Normal" }): void {
    const config = { global: { files: "/src/*.*" }, syntax: { version, errorNamespace: "^(LCL_|LIF_|TY_)" }, rules };
    writeFileSync(join(this.root, "abaplint.json"), JSON.stringify(config));
  }

  abaplint(): Run {
    const report = join(temporaryFolder(), "issues.json");
    const { seconds, mebibytes } = this.measure([
      ...ABAPLINT,
      "-f",
      "total",
      "--outformat",
      "json",
      "--outfile",
      report,
    ]);
    const issues: { file: string; key: string; start: { row: number } }[] = JSON.parse(readFileSync(report, "utf8"));
    const findings = issues.map(({ file, key, start }) => ({ file: basename(file), line: start.row, rule: key }));
    return { findings: findings.filter(({ file }) => SOURCE.test(file)), seconds, mebibytes };
  }

  adtbox(): Run {
    const flags = ["--abaplint-config", "abaplint.json", "--preset", "none", "--format", "json", "--fail-on", "none"];
    const { stdout, seconds, mebibytes } = this.measure([adtboxBinary(), "lint", "src", ...flags]);
    const issues: Finding[] = JSON.parse(stdout);
    return {
      findings: issues.map(({ file, line, rule }) => ({ file: basename(file), line, rule })),
      seconds,
      mebibytes,
    };
  }

  /** Both exit with an error and still report: abaplint for any finding, adtbox for a file that it cannot read. */
  private measure(command: Command): { stdout: string; seconds: number; mebibytes: number } {
    const report = join(temporaryFolder(), "kibibytes");
    const startedAt = performance.now();
    let stdout: string;
    try {
      stdout = execute(["time", "--quiet", "--format=%M", `--output=${report}`, ...command], this.root);
    } catch (error) {
      stdout = (error as { stdout?: string }).stdout ?? "";
      if (!stdout) throw error;
    }
    const seconds = (performance.now() - startedAt) / 1000;
    return { stdout, seconds, mebibytes: Number(readFileSync(report, "utf8")) / 1024 };
  }
}

export function describe({ file, line, rule }: Finding): string {
  return `${file}:${line} ${rule}`;
}

/** Several findings of one rule on one line count once. */
export function score(adtbox: Finding[], abaplint: Finding[]): Score {
  const byPlace = (findings: Finding[]) => new Map(findings.map((finding) => [describe(finding), finding]));
  const [ours, theirs] = [byPlace(adtbox), byPlace(abaplint)];
  return {
    shared: [...ours.values()].filter((finding) => theirs.has(describe(finding))),
    extra: [...ours.values()].filter((finding) => !theirs.has(describe(finding))),
    missed: [...theirs.values()].filter((finding) => !ours.has(describe(finding))),
  };
}
