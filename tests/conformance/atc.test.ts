import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { CLIENT, PASSWORD, PROFILES, startAdtbox, startArc1, startSimulator, USER } from "./harness.ts";

const REPORT = "/sap/bc/adt/programs/programs/zdemo_report";

/** The findings of a result, without the one field that differs from run to run. */
function findings(result: string): unknown[] {
  const all: Record<string, unknown>[] = JSON.parse(result).findings;
  return all.map((finding) => ({ ...finding, quickfixInfo: typeof finding.quickfixInfo }));
}

for (const profile of PROFILES) {
  test(`ARC-1 and adtbox get the same ATC findings and variants on ${profile}`, async (t) => {
    const sap = await startSimulator(t, profile);
    const [arc1, adtbox] = await Promise.all([startArc1(t, sap), startAdtbox(t, sap)]);
    for (const [type, name, count] of [
      ["PROG", "ZDEMO_REPORT", 3],
      ["CLAS", "ZCL_DEMO_PRICING", 1],
      ["CLAS", "/ACME/CL_ORDER", 0],
      ["FUGR", "ZDEMO_UTILS", 1],
    ] as const) {
      const input = { action: "atc", type, name, variant: "ZDEMO_RELEASE" };
      const theirs = findings(await arc1.call("SAPDiagnose", input));
      assert.equal(theirs.length, count, name);
      assert.deepEqual(findings(await adtbox.call("SAPDiagnose", input)), theirs);
    }
    const input = { action: "atc_variants", variant: "Z*" };
    const theirs = JSON.parse(await arc1.call("SAPDiagnose", input));
    assert.equal(theirs.variants[0].name, "ZDEMO_RELEASE");
    assert.deepEqual(JSON.parse(await adtbox.call("SAPDiagnose", input)), theirs);
  });

  test(`abap-adt-api runs ATC on ${profile}`, async (t) => {
    const client = new ADTClient((await startSimulator(t, profile)).url, USER, PASSWORD, CLIENT, "EN");
    const { properties } = await client.atcCustomizing();
    const variant = properties.find(({ name }) => name === "systemCheckVariant")?.value;
    const run = await client.createAtcRun(await client.atcCheckVariant(`${variant}`), REPORT);
    const { objects, objectSetIsComplete } = await client.atcWorklists(run.id);
    const first = objects[0]?.findings[0];
    assert.deepEqual(
      [run.infos[0]?.type, objectSetIsComplete, objects[0]?.name, first?.priority, first?.location.range.start.line],
      ["FINDING_STATS", true, "ZDEMO_REPORT", 1, 6],
    );
  });
}

test("where ARC-1 1.0.0 finds nothing because the checks did not run, adtbox fails", async (t) => {
  const sap = await startSimulator(t);
  const [arc1, adtbox] = await Promise.all([startArc1(t, sap), startAdtbox(t, sap)]);
  for (const [input, reason] of [
    [{ action: "atc", type: "CLAS", name: "ZCL_MISSPELT" }, /checked no object/],
    [{ action: "atc", type: "CLAS", name: "ZCL_DEMO_STOCK", variant: "ZMISSPELT" }, /no check variant/],
  ] as const) {
    assert.deepEqual(findings(await arc1.call("SAPDiagnose", input)), []);
    assert.match(await adtbox.refuse("SAPDiagnose", input), reason);
  }
});
