// ABAP Unit: two clients proven on real systems run it on the simulator, and another parser reads our reports.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import {
  adtboxBinary,
  CLIENT,
  PASSWORD,
  PROFILES,
  runCommand,
  type Simulator,
  startAdtbox,
  startArc1,
  startSimulator,
  temporaryFolder,
  USER,
} from "./harness.ts";

const PRICING = { type: "CLAS", name: "ZCL_DEMO_PRICING" };
const MIXED = `CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.
  PRIVATE SECTION.
    METHODS: passes FOR TESTING, fails FOR TESTING, skips FOR TESTING.
ENDCLASS.
CLASS ltc IMPLEMENTATION.
  METHOD passes.
  ENDMETHOD.
  METHOD fails.
    cl_abap_unit_assert=>fail( ).
  ENDMETHOD.
  METHOD skips.
    cl_abap_unit_assert=>skip( 'later' ).
  ENDMETHOD.
ENDCLASS.`;

function parsed(xml: string) {
  assert.equal(XMLValidator.validate(xml), true);
  const isArray = (name: string) => ["testsuite", "testcase", "class", "line"].includes(name);
  const options = { ignoreAttributes: false, attributeNamePrefix: "", removeNSPrefix: true, ignoreDeclaration: true };
  return new XMLParser({ ...options, isArray }).parse(xml);
}

async function posted(sap: Simulator) {
  const requests = (await sap.requests()).filter(({ method }) => method === "POST");
  await sap.clearRequests();
  return requests.map(({ path, headers, body }) => {
    const { accept, "content-type": contentType } = Object.fromEntries(headers);
    // ARC-1 keeps the upper case of a name in a URI.
    return {
      path: path.replace(/[0-9A-F]{32}/, "ID"),
      accept,
      contentType,
      body: parsed(body.replace(PRICING.name, PRICING.name.toLowerCase())),
    };
  });
}

for (const profile of PROFILES) {
  test(`ARC-1 and adtbox run the same tests and get the same coverage on ${profile}`, async (t) => {
    const sap = await startSimulator(t, profile);
    const input = { action: "unittest", ...PRICING, coverage: true };
    const theirs = JSON.parse(await (await startArc1(t, sap)).call("SAPDiagnose", input));
    const asked = (await posted(sap)).filter(({ path }) => /abapunit|coverage/.test(path));
    assert.deepEqual(JSON.parse(await (await startAdtbox(t, sap)).call("SAPDiagnose", input)), theirs);
    assert.equal(theirs.tests.length, 2);
    // ARC-1 1.0.0 runs every risk level; its later releases ask as we do.
    Object.assign(asked[0]?.body.runConfiguration.options.testRiskLevels, { dangerous: "false", critical: "false" });
    assert.deepEqual(await posted(sap), asked);
  });
}

test("abap-adt-api runs tests on the simulator", async (t) => {
  const client = new ADTClient((await startSimulator(t)).url, USER, PASSWORD, CLIENT, "EN");
  const classes = await client.unitTestRun("/sap/bc/adt/oo/classes/zcl_demo_pricing");
  assert.deepEqual(
    classes.map((found) => [found["adtcore:name"], found.testmethods.length]),
    [["LTC_PRICING", 2]],
  );
});

test("another parser reads the JUnit and Cobertura reports, and their counters match their content", async (t) => {
  const sap = await startSimulator(t);
  const scratch = { type: "CLAS", name: "ZCL_SCRATCH" };
  const server = await startAdtbox(t, sap, { SAP_ALLOW_WRITES: "true" });
  await server.call("SAPWrite", { action: "update", ...scratch, include: "testclasses", source: MIXED });
  await server.call("SAPActivate", scratch);
  const file = join(temporaryFolder(), "coverage.xml");
  for (const flags of [[], ["--coverage-file", file]]) {
    const run = await runCommand([adtboxBinary(), "unittest", "DEVC", "$TMP", "--format", "junit", ...flags], sap);
    const { tests, failures, errors, skipped, testsuite } = parsed(run.stdout).testsuites;
    const kinds = testsuite[0].testcase.map((it: object) => ["failure", "skipped"].find((kind) => kind in it));
    assert.deepEqual([run.exitCode, tests, failures, errors, skipped], [1, "3", "1", "0", "1"]);
    assert.deepEqual(kinds, [undefined, "failure", "skipped"]);
  }
  const { coverage } = parsed(readFileSync(file, "utf8"));
  const [only] = coverage.packages.package.classes.class;
  assert.deepEqual([only.filename, only.lines.line.length], ["zcl_scratch.clas.abap", Number(coverage["lines-valid"])]);
});
