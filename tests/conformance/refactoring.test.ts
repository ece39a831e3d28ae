// abap-adt-api and adtbox make the same refactoring, each on a simulator of its own, and must leave the same behind.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { systemState } from "./comparison/state.ts";
import { CLIENT, PASSWORD, startAdtbox, startSimulator, USER } from "./harness.ts";

const WRITER = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "*" };
const SCRATCH = "/sap/bc/adt/oo/classes/zcl_scratch";

async function start(t: TestContext) {
  const [theirSap, ourSap] = await Promise.all([startSimulator(t), startSimulator(t)]);
  const theirs = new ADTClient(theirSap.url, USER, PASSWORD, CLIENT, "EN");
  const reader = new ADTClient(ourSap.url, USER, PASSWORD, CLIENT, "EN");
  const [ours, before] = await Promise.all([startAdtbox(t, ourSap, WRITER), systemState(ourSap), theirs.login()]);
  const assertSameChange = async () => {
    const [left, right] = await Promise.all([systemState(ourSap), systemState(theirSap)]);
    assert.notDeepEqual(left, before);
    assert.deepEqual(left, right);
  };
  return { theirs, ours, reader, assertSameChange };
}

test("a rename across objects", async (t) => {
  const { theirs, ours, assertSameChange } = await start(t);
  const proposal = await theirs.renameEvaluate("/sap/bc/adt/oo/interfaces/zif_demo_pricing/source/main", 7, 10, 19);
  assert.equal(proposal.oldName, "net_price");
  await theirs.renameExecute(await theirs.renamePreview({ ...proposal, newName: "price_of" }, "DEVK900010"));
  await ours.call("SAPRefactor", { action: "rename", name: "ZIF_DEMO_PRICING", line: 7, col: 11, newName: "price_of" });
  await assertSameChange();
});

test("an extracted method", async (t) => {
  const { theirs, ours, reader } = await start(t);
  const source = `${SCRATCH}/source/main`;
  const range = { start: { line: 15, column: 4 }, end: { line: 15, column: 32 } };
  const proposal = await theirs.extractMethodEvaluate(source, range);
  await theirs.extractMethodExecute(await theirs.extractMethodPreview({ ...proposal, name: "build" }));
  await ours.call("SAPRefactor", {
    action: "extract_method",
    name: "ZCL_SCRATCH",
    line: 15,
    endLine: 15,
    newName: "build",
  });
  // abap-adt-api trims each edit, so the layout differs.
  const read = async (client: ADTClient) => (await client.getObjectSource(source)).replace(/\s/g, "");
  assert.match(await read(reader), /METHODSbuild\..*build\(\)\..*METHODbuild\./);
  assert.equal(await read(reader), await read(theirs));
});

test("a move", async (t) => {
  const { theirs, ours, assertSameChange } = await start(t);
  // abap-adt-api prints its argument.
  t.mock.method(console, "log", () => {});
  const packages = { oldPackage: "$TMP", newPackage: "ZDEMO" };
  const preview = await theirs.changePackagePreview({
    ...packages,
    adtObjectUri: SCRATCH,
    affectedObjects: { ...packages, uri: SCRATCH, type: "CLAS/OC", name: "ZCL_SCRATCH", parentUri: "" },
    transport: "DEVK900020",
    ignoreSyntaxErrorsAllowed: false,
    ignoreSyntaxErrors: false,
    userContent: "",
  });
  await theirs.changePackageExecute(preview);
  const object = { objectName: "ZCL_SCRATCH", objectType: "CLAS/OC", transport: "DEVK900020" };
  await ours.call("SAPManage", { action: "change_package", ...packages, ...object });
  await assertSameChange();
});

test("a package that abap-adt-api creates is one that adtbox can delete", async (t) => {
  const { ours, reader } = await start(t);
  const place = { parentName: "$TMP", parentPath: "/sap/bc/adt/packages/%24tmp", responsible: USER };
  const attributes = { swcomp: "LOCAL", transportLayer: "", packagetype: "development" } as const;
  await reader.createObject({ objtype: "DEVC/K", name: "$NEW", description: "New", ...place, ...attributes });
  assert.equal(await ours.call("SAPManage", { action: "delete_package", name: "$NEW" }), "Deleted package $NEW.");
});
