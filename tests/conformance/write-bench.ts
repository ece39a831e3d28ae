// Counts the SAP requests of an update and its activation, beside ARC-1's. docs/benchmarks.md describes the method.

import assert from "node:assert/strict";
import { join } from "node:path";
import { ARC1, adtboxBinary, type Command, type Owner, runCommand, startMcpServer, startSimulator } from "./harness.ts";

const OPEN = { SAP_ALLOW_WRITES: "true" };
const OBJECT = { type: "PROG", name: "ZHELLO" };

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

function calls(number: number) {
  const update = { action: "update", ...OBJECT, source: `REPORT zhello.\nWRITE ${number}.\n` };
  return [["SAPWrite", update] as const, ["SAPActivate", OBJECT] as const];
}

async function count(program: Command): Promise<number[]> {
  const sap = await startSimulator(owner);
  const sent = async () => {
    const requests = await sap.requests();
    await sap.clearRequests();
    return requests.length;
  };
  for (const [tool, input] of calls(1)) {
    const run = await runCommand([...program, "call", tool, "--json", JSON.stringify(input)], sap, OPEN);
    assert.equal(run.exitCode, 0, run.stderr);
  }
  const commands = await sent();
  const server = await startMcpServer(owner, program, sap, OPEN);
  if (program === ARC1) await server.toolsChanged;
  for (const [tool, input] of calls(2)) await server.call(tool, input);
  const first = await sent();
  for (const [tool, input] of calls(3)) await server.call(tool, input);
  return [commands, first, await sent()];
}

try {
  const [theirs, ours] = [await count(ARC1), await count([adtboxBinary()])];
  console.log("| Requests for an update and its activation | ARC-1 | adtbox | Result |\n|---|--:|--:|---|");
  for (const [row, name] of ["As two commands", "From a server's start", "On a running server"].entries()) {
    const [arc1 = 0, adtbox = 0] = [theirs[row], ours[row]];
    console.log(`| ${name} | ${arc1} | ${adtbox} | ${adtbox <= arc1 ? "met" : "missed"} |`);
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
