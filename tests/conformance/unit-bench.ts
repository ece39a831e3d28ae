// Measures ABAP Unit's source audit beside one request at a time. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { join } from "node:path";
import { adtboxBinary, type Environment, type Owner, runCommand, startAdtbox, startSimulator } from "./harness.ts";

const OBJECTS = 200;
const LATENCY_MS = 50;
const GOAL = 6;
const TESTS = `CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.
  PRIVATE SECTION.
    METHODS works FOR TESTING.
ENDCLASS.
CLASS ltc IMPLEMENTATION.
  METHOD works.
  ENDMETHOD.
ENDCLASS.`;

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner, "7.58", LATENCY_MS);

/** `$TMP` starts with two objects. */
async function fillPackage(): Promise<void> {
  const server = await startAdtbox(owner, sap, { SAP_ALLOW_WRITES: "true" });
  const numbers = Array(OBJECTS - 2).keys();
  const worker = async () => {
    for (const number of numbers) {
      const object = { type: "CLAS", name: `ZCL_BENCH_${number}` };
      await server.call("SAPWrite", { action: "create", ...object });
      await server.call("SAPWrite", { action: "update", ...object, include: "testclasses", source: TESTS });
      await server.call("SAPActivate", object);
    }
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}

async function seconds(settings: Environment): Promise<number> {
  const run = await runCommand([adtboxBinary(), "unittest", "DEVC", "$TMP"], sap, settings);
  assert.match(run.stdout, new RegExp(`^ABAP Unit: passed\\nTests: ${OBJECTS - 2},`), run.stderr);
  return run.milliseconds / 1000;
}

try {
  await fillPackage();
  // This compiles the plugin.
  await seconds({});
  const [concurrent, serial] = [await seconds({}), await seconds({ ARC1_MAX_CONCURRENT: "1" })];
  const ratio = serial / concurrent;
  const cells = [concurrent.toFixed(1), serial.toFixed(1), `${ratio.toFixed(1)}x`, `${GOAL}x`];
  console.log("| Figure | Default (s) | One at a time (s) | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  console.log(`| \`unittest\` of ${OBJECTS} objects | ${cells.join(" | ")} | ${ratio >= GOAL ? "met" : "missed"} |`);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
