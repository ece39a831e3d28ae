// What an update with its activation costs SAP, beside ARC-1's.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { type LoggedRequest, startAdtbox, startArc1, startSimulator } from "./harness.ts";

const OBJECT = { type: "PROG", name: "ZHELLO" };

/** The requests from the server's start to the end of the first update, and those of the second. */
async function requests(t: TestContext, start: typeof startArc1): Promise<[LoggedRequest[], LoggedRequest[]]> {
  const sap = await startSimulator(t);
  const server = await start(t, sap, { SAP_ALLOW_WRITES: "true" });
  if (start === startArc1) await server.toolsChanged;
  const update = async (source: string) => {
    await server.call("SAPWrite", { action: "update", ...OBJECT, source });
    await server.call("SAPActivate", OBJECT);
    const sent = await sap.requests();
    await sap.clearRequests();
    return sent;
  };
  return [await update("REPORT zhello.\nWRITE 1.\n"), await update("REPORT zhello.\nWRITE 2.\n")];
}

const line = ({ method, path }: LoggedRequest): string => `${method} ${path.toLowerCase().replace("/sap/bc/adt/", "")}`;

test("an update with its activation", async (t) => {
  const [[ourFirst, ours], [theirFirst, theirs]] = [await requests(t, startAdtbox), await requests(t, startArc1)];
  t.diagnostic(`first: ${ourFirst.length} against ${theirFirst.length}; next: ${ours.length} against ${theirs.length}`);

  await t.test("needs no more requests than ARC-1's, from a server's start", () => {
    assert.ok(ourFirst.length <= theirFirst.length, ourFirst.map(line).join("\n"));
  });

  await t.test("adds to ARC-1's only the journal's read, the end of the context and the confirmation", () => {
    const extra = ours.map(line);
    for (const shared of theirs.map(line).filter((it) => extra.includes(it))) extra.splice(extra.indexOf(shared), 1);
    const allowed = [
      "GET programs/programs/zhello/source/main",
      "HEAD core/discovery",
      "GET activation/inactiveobjects",
    ];
    assert.ok(ours.length <= theirs.length + allowed.length);
    assert.deepEqual(
      extra.filter((it) => !allowed.includes(it)),
      [],
    );
  });
});
