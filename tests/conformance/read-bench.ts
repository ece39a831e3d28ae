// Measures reads of a class of 20,000 and of 80,000 lines beside ARC-1. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  ARC1,
  adtboxBinary,
  type Command,
  type Input,
  type Owner,
  runCommand,
  startAdtbox,
  startSimulator,
  temporaryFolder,
} from "./harness.ts";

const SIZES = [20_000, 80_000] as const;
const LINES_PER_METHOD = 20;
const LATENCY_MS = 50;
const ROUNDS = 3;
/** ARC-1 is slow to parse the large class. `--alone` leaves it out. */
const PEER_ROUNDS = process.argv.includes("--alone") ? 0 : 1;
/** Linear growth is at most the ratio of the sizes. The rest allows for noise. */
const MOST_GROWTH = (SIZES[1] / SIZES[0]) * 1.25;
/** The title, the arguments, and what the output must hold. */
const READS: [string, Input, RegExp][] = [
  ["Whole source", {}, /METHOD last\./],
  ["`grep` with a regex", { grep: "needle_\\d+" }, /needle_1 = /],
  ["One method", { method: "last" }, /needle_1 = /],
];

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner, "7.58", LATENCY_MS);

function source(name: string, lines: number): string {
  const names = Array.from({ length: lines / LINES_PER_METHOD - 1 }, (_, number) => `step_${number}`);
  const body = "    total = total + lines( items ) * 2.\n".repeat(LINES_PER_METHOD - 3);
  return [
    `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n`,
    ...[...names, "last"].map((method) => `    METHODS ${method}.\n`),
    `ENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n`,
    ...names.map((method) => `  METHOD ${method}.\n${body}  ENDMETHOD.\n`),
    `  METHOD last.\n${"    needle_1 = 1.\n".repeat(12)}  ENDMETHOD.\nENDCLASS.\n`,
  ].join("");
}

async function createClasses(): Promise<void> {
  const server = await startAdtbox(owner, sap, { SAP_ALLOW_WRITES: "true", SAP_LINT_BEFORE_WRITE: "false" });
  for (const lines of SIZES) {
    const object = { type: "CLAS", name: `ZCL_BENCH_${lines}` };
    await server.call("SAPWrite", { action: "create", ...object, source: source(object.name, lines) });
    await server.call("SAPActivate", object);
  }
}

/** The medians of the milliseconds and of the peak MiB of a one-shot call, whose output goes to a file. */
async function measure(program: Command, lines: number, more: Input, expected: RegExp): Promise<[number, number]> {
  const [output, report] = [join(temporaryFolder(), "output"), join(temporaryFolder(), "kibibytes")];
  const input = JSON.stringify({ type: "CLAS", name: `ZCL_BENCH_${lines}`, ...more });
  const call = ["time", "--format=%M", `--output=${report}`, ...program, "call", "SAPRead", "--json", input];
  const rounds = program === ARC1 ? PEER_ROUNDS : ROUNDS;
  const times: number[] = [];
  const memories: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const run = await runCommand(["sh", "-c", 'exec "$@" > "$0"', output, ...call], sap);
    assert.ok(run.exitCode === 0 && statSync(output).size > 0, run.stderr);
    assert.match(readFileSync(output, "utf8").slice(-4000), expected);
    times.push(run.milliseconds);
    memories.push(Number(readFileSync(report, "utf8")) / 1024);
  }
  const median = (values: number[]) => values.sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN;
  return [median(times), median(memories)];
}

try {
  await createClasses();
  // This compiles the plugin.
  await runCommand([adtboxBinary(), "read", "PROG", "ZHELLO"], sap);
  const [small, large] = SIZES.map((lines) => lines.toLocaleString("en"));
  console.log(`| Figure | ${small} lines | ${large} lines | Growth | ARC-1, ${large} | Ratio | Linear |`);
  console.log("|---|--:|--:|--:|--:|--:|---|");
  for (const [title, more, expected] of READS) {
    const before = await measure([adtboxBinary()], SIZES[0], more, expected);
    const after = await measure([adtboxBinary()], SIZES[1], more, expected);
    const peer = await measure(ARC1, SIZES[1], more, expected);
    for (const at of [0, 1] as const) {
      const growth = after[at] / before[at];
      const own = [before[at].toFixed(0), after[at].toFixed(0), `${growth.toFixed(1)}x`];
      const beside = PEER_ROUNDS ? [peer[at].toFixed(0), `${(peer[at] / after[at]).toFixed(1)}x`] : ["-", "-"];
      const cells = [...own, ...beside, growth <= MOST_GROWTH ? "met" : "missed"];
      console.log(`| ${title} (${at ? "MiB" : "ms"}) | ${cells.join(" | ")} |`);
    }
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
