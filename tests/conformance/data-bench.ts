// Measures how a query's time and memory grow with its rows, beside ARC-1. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ARC1, adtboxBinary, type Command, type Owner, startMcpServer, startSimulator } from "./harness.ts";

type Sample = Record<"milliseconds" | "mebibytes", number>;

const SIZES = [1, 2_500, 10_000] as const;
const ROUNDS = 5;
const LATENCY_MS = 50;
/** From 2,500 to 10,000 rows, linear growth is 4x and quadratic growth 16x. */
const GOAL = 6;
const SETTINGS = { SAP_ALLOW_FREE_SQL: "true", ARC1_MAX_DATAPREVIEW_RESPONSE_BYTES: `${16 << 20}` };

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner, "7.58", LATENCY_MS);

/** A fresh server each time, since its peak memory never falls. One small query comes first, to log on. */
async function measure(program: Command, maxRows: number): Promise<Sample> {
  const server = await startMcpServer(owner, program, sap, SETTINGS);
  await server.call("SAPQuery", { sql: "SELECT * FROM t000" });
  const startedAt = performance.now();
  const text = await server.call("SAPQuery", { sql: "SELECT * FROM zdemo_event", maxRows });
  const milliseconds = performance.now() - startedAt;
  assert.equal(JSON.parse(text).rows.at(-1).EVENT_ID, `${maxRows}`);
  const peak = readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1];
  await server.client.close();
  return { milliseconds, mebibytes: Number(peak) / 1024 };
}

function median(samples: Sample[], figure: keyof Sample): number {
  return samples.map((sample) => sample[figure]).sort((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** The figure for the most rows, and how much more it adds to that of one row than the middle size does. */
function summary(bySize: Sample[][], figure: keyof Sample): [largest: number, growth: number] {
  const [base = 0, middle = 0, largest = 0] = bySize.map((samples) => median(samples, figure));
  return [largest, (largest - base) / (middle - base)];
}

try {
  // This compiles the plugin.
  await measure([adtboxBinary()], 1);
  const [ours, theirs] = [SIZES.map((): Sample[] => []), SIZES.map((): Sample[] => [])];
  for (let round = 1; round <= ROUNDS; round++) {
    console.error(`round ${round} of ${ROUNDS}`);
    for (const [index, size] of SIZES.entries()) {
      ours[index]?.push(await measure([adtboxBinary()], size));
      theirs[index]?.push(await measure(ARC1, size));
    }
  }
  console.log("| Figure | adtbox | ARC-1 | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  for (const [figure, label] of [
    ["milliseconds", "Time for 10,000 rows (ms)"],
    ["mebibytes", "Peak memory for 10,000 rows (MiB)"],
  ] as const) {
    const [[adtbox, ourGrowth], [arc1, theirGrowth]] = [summary(ours, figure), summary(theirs, figure)];
    const growths = [ourGrowth, theirGrowth].map((growth) => `${growth.toFixed(1)}x`).join(" | ");
    const result = ourGrowth > 0 && ourGrowth <= GOAL ? "met" : "missed";
    console.log(`| ${label} | ${adtbox.toFixed(0)} | ${arc1.toFixed(0)} | ${(arc1 / adtbox).toFixed(1)}x | | |`);
    console.log(`| Its growth from 2,500 rows, where 4x is linear | ${growths} | | at most ${GOAL}x | ${result} |`);
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
