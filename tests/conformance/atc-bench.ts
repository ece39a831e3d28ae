// Shows how the time and memory of `adtbox atc` grow with the findings. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { ADTClient, session_types } from "abap-adt-api";
import {
  adtboxBinary,
  CLIENT,
  type Owner,
  PASSWORD,
  runCommand,
  type Simulator,
  startSimulator,
  temporaryFolder,
  USER,
} from "./harness.ts";

type Sample = Record<"seconds" | "mebibytes", number>;

const [SMALL, LARGE] = [5_000, 50_000];
const PER_PROGRAM = 250;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** Ten times the findings may cost this much more. The rest allows for noise. */
const LINEAR = (LARGE / SMALL) * 1.25;
const PACKAGE = "$TMP";

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

/** A demo system with this many more findings, each on a line unlike any other. */
async function systemWith(findings: number): Promise<Simulator> {
  const sap = await startSimulator(owner);
  const client = new ADTClient(sap.url, USER, PASSWORD, CLIENT, "EN");
  client.stateful = session_types.stateful;
  for (let program = 0; program < findings / PER_PROGRAM; program++) {
    const name = `ZLEGACY_${program}`;
    const uri = `/sap/bc/adt/programs/programs/${name.toLowerCase()}`;
    const lines = Array.from({ length: PER_PROGRAM }, (_, line) => `BREAK-POINT ID zgroup_${line}.`);
    await client.createObject("PROG/P", name, PACKAGE, "Legacy", `/sap/bc/adt/packages/${encodeURIComponent(PACKAGE)}`);
    const { LOCK_HANDLE } = await client.lock(uri);
    await client.setObjectSource(`${uri}/source/main`, [`REPORT ${name}.`, ...lines].join("\n"), LOCK_HANDLE);
    await client.unLock(uri, LOCK_HANDLE);
    assert.ok((await client.activate(name, uri)).success);
  }
  return sap;
}

/** adtbox's own processor time and peak memory, under the default limits. */
async function measure(sap: Simulator, findings: number, options: string[], exit: number): Promise<Sample> {
  const [usage, report] = [join(temporaryFolder(), "usage"), join(temporaryFolder(), "report")];
  const args = ["atc", "DEVC", PACKAGE, "--report-file", report, ...options];
  const time = ["time", "--quiet", "--format=%U %S %M", `--output=${usage}`] as const;
  const { exitCode, stderr } = await runCommand([...time, adtboxBinary(), ...args], sap);
  assert.ok(exitCode === exit && !stderr.includes("error:"), stderr);
  assert.ok(exit === 0 || statSync(report).size > findings * 50, "the report is too small to hold every finding");
  const [user = 0, system = 0, kibibytes = 0] = readFileSync(usage, "utf8").split(" ").map(Number);
  return { seconds: user + system, mebibytes: kibibytes / 1024 };
}

async function rowsFor(findings: number): Promise<Map<string, Sample>> {
  const [sap, baseline] = [await systemWith(findings), join(temporaryFolder(), "baseline.json")];
  // This also compiles the plugin.
  await measure(sap, findings, ["--write-baseline", baseline], 0);
  const formats = ["text", "annotated", "json", "checkstyle", "junit", "sarif", "gitlab"];
  const cases = formats.map((format): [string, string[], number] => [`--format ${format}`, ["--format", format], 1]);
  cases.push(["--baseline", ["--baseline", baseline], 0]);
  const rows = new Map<string, Sample>();
  for (const [label, options, exit] of cases) {
    console.error(`${findings} findings, ${label}`);
    const samples: Sample[] = [];
    while (samples.length < ROUNDS) samples.push(await measure(sap, findings, options, exit));
    const median = (figure: keyof Sample) => samples.map((it) => it[figure]).sort((a, b) => a - b)[ROUNDS >> 1] ?? 0;
    rows.set(label, { seconds: median("seconds"), mebibytes: median("mebibytes") });
  }
  return rows;
}

try {
  const [load = 0] = loadavg();
  const [small, large] = [await rowsFor(SMALL), await rowsFor(LARGE)];
  const sizes = [SMALL, LARGE].map((size) => size.toLocaleString("en")).join(" → ");
  console.log(`| Option | CPU (s), ${sizes} | Ratio | Peak memory (MiB) | Ratio | Growth |\n|---|--:|--:|--:|--:|---|`);
  for (const [label, from] of small) {
    const to = large.get(label) ?? from;
    const [time, memory] = [to.seconds / from.seconds, to.mebibytes / from.mebibytes];
    const cells = [
      `\`${label}\``,
      `${from.seconds.toFixed(2)} → ${to.seconds.toFixed(2)}`,
      `${time.toFixed(1)}x`,
      `${from.mebibytes.toFixed(0)} → ${to.mebibytes.toFixed(0)}`,
      `${memory.toFixed(1)}x`,
      Math.max(time, memory) <= LINEAR ? "linear" : "worse than linear",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
  console.log(
    `\nMedians of ${ROUNDS} on ${cpus()[0]?.model}, ${availableParallelism()} cores; load ${load.toFixed(1)}.`,
  );
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
