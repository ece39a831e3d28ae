// Measures a transport request's diff beside one request at a time. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { join } from "node:path";
import { adtboxBinary, type Environment, type Owner, runCommand, startAdtbox, startSimulator } from "./harness.ts";

const OBJECTS = 100;
const LATENCY_MS = 50;
const GOAL = 6;

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner, "7.58", LATENCY_MS);

/** One request creates the programs and is released. The one that is returned changes a line of each. */
async function fillRequest(): Promise<string> {
  const open = { SAP_ALLOW_WRITES: "true", SAP_ALLOW_TRANSPORT_WRITES: "true", SAP_ALLOWED_PACKAGES: "ZFIN" };
  const server = await startAdtbox(owner, sap, open);
  const record = async (action: "create" | "update") => {
    const created = await server.call("SAPTransport", { action: "create", description: action, package: "ZFIN" });
    const transport = created.match(/DEVK\d+/)?.[0] ?? assert.fail(created);
    const numbers = Array(OBJECTS).keys();
    const worker = async () => {
      for (const number of numbers) {
        const object = { type: "PROG", name: `ZBENCH_${number}` };
        const source = `REPORT zbench_${number}.\n${"WRITE 'same'.\n".repeat(200)}WRITE '${action}'.\n`;
        await server.call("SAPWrite", { action, ...object, package: "ZFIN", transport, source });
        await server.call("SAPActivate", object);
      }
    };
    await Promise.all(Array.from({ length: 8 }, worker));
    return transport;
  };
  await server.call("SAPTransport", { action: "release_recursive", id: await record("create") });
  return record("update");
}

async function seconds(id: string, settings: Environment): Promise<number> {
  const run = await runCommand([adtboxBinary(), "transport", "diff", id], sap, settings);
  assert.equal(run.stdout.match(/ 1 +1 +prior-revision$/gm)?.length, OBJECTS, run.stderr);
  return run.milliseconds / 1000;
}

try {
  const id = await fillRequest();
  // This compiles the plugin.
  await seconds(id, {});
  const [concurrent, serial] = [await seconds(id, {}), await seconds(id, { ARC1_MAX_CONCURRENT: "1" })];
  const ratio = serial / concurrent;
  const cells = [concurrent.toFixed(1), serial.toFixed(1), `${ratio.toFixed(1)}x`, `${GOAL}x`];
  console.log("| Figure | Default (s) | One at a time (s) | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  console.log(
    `| \`transport diff\` of ${OBJECTS} objects | ${cells.join(" | ")} | ${ratio >= GOAL ? "met" : "missed"} |`,
  );
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
