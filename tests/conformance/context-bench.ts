// Measures SAPContext beside ARC-1, each in a running server. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { join } from "node:path";
import { type McpServer, type Owner, startAdtbox, startArc1, startSimulator, textBlocks } from "./harness.ts";

const DEPENDENCIES = 20;
const METHODS = 8;
const SAMPLES = 9;
const LATENCY_MS = 50;

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner, "7.58", LATENCY_MS);

const range = (length: number): number[] => [...Array(length).keys()];
const dependencies = range(DEPENDENCIES).map((number) => `ZCL_USED_${number}`);
/** The first one warms each server up. All use the same classes, so that a cache of sources can help. */
const users = range(SAMPLES + 1).map((number) => `ZCL_USER_${number}`);

function classSource(name: string, body: string): string {
  const methods = range(METHODS).map((number) => `step_${number}`);
  const signature = "\n      IMPORTING amount TYPE i\n      RETURNING VALUE(result) TYPE i";
  return `CLASS ${name} DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
${methods.map((method) => `    CLASS-METHODS ${method}${signature}.`).join("\n")}
ENDCLASS.
CLASS ${name} IMPLEMENTATION.
${methods.map((method) => `  METHOD ${method}.\n${body}\n  ENDMETHOD.`).join("\n")}
ENDCLASS.`;
}

async function createClasses(): Promise<void> {
  const server = await startAdtbox(owner, sap, { SAP_ALLOW_WRITES: "true" });
  const create = async (name: string, lines: string[]) => {
    await server.call("SAPWrite", {
      action: "create",
      type: "CLAS",
      name,
      source: classSource(name, lines.join("\n")),
    });
    await server.call("SAPActivate", { type: "CLAS", name });
  };
  const sums = range(10).map((number) => `    result = result + amount * ${number}.`);
  const calls = dependencies.map((name) => `    result = ${name}=>step_0( result ).`);
  await Promise.all(dependencies.map((name) => create(name, sums)));
  await Promise.all(users.map((name) => create(name, calls)));
}

/** The bytes are those of the whole result, so that structured content would count. */
async function measure(server: McpServer, name: string): Promise<{ milliseconds: number; bytes: number }> {
  const startedAt = performance.now();
  const result = await server.result("SAPContext", { type: "CLAS", name });
  const milliseconds = performance.now() - startedAt;
  const text = textBlocks(result).join("\n");
  assert.equal(text.match(/CLASS-METHODS/g)?.length, DEPENDENCIES * METHODS, text);
  return { milliseconds, bytes: Buffer.byteLength(JSON.stringify(result)) };
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

try {
  await createClasses();
  const servers = await Promise.all([startAdtbox(owner, sap), startArc1(owner, sap)]);
  await servers[1].toolsChanged;
  const sides = servers.map((server) => ({
    server,
    first: [] as number[],
    again: [] as number[],
    bytes: [] as number[],
  }));
  for (const name of users) {
    for (const side of sides) {
      const [first, again] = [await measure(side.server, name), await measure(side.server, name)];
      if (name === users[0]) continue;
      side.first.push(first.milliseconds);
      side.again.push(again.milliseconds);
      side.bytes.push(first.bytes);
    }
  }
  console.log("| Figure | adtbox | ARC-1 | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  const rows = [
    [`SAPContext with ${DEPENDENCIES} dependencies (ms)`, "first", 0.5],
    ["Its result (bytes)", "bytes", 1],
    // ARC-1 1.0.0 then answers from a stored result, without asking whether a dependency has changed.
    ["The same call again (ms)", "again", undefined],
  ] as const;
  for (const [figure, key, goal] of rows) {
    const [ours = 0, theirs = 0] = sides.map((side) => median(side[key]));
    const verdict = goal === undefined ? ["none", ""] : [`at most ${goal}`, ours / theirs <= goal ? "met" : "missed"];
    console.log(
      `| ${[figure, ours.toFixed(0), theirs.toFixed(0), (ours / theirs).toFixed(2), ...verdict].join(" | ")} |`,
    );
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
