// abap-adt-api and adtbox ask one simulator the same questions, and must learn the same from it.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { CLIENT, type Input, PASSWORD, startAdtbox, startArc1, startSimulator, USER } from "./harness.ts";

const WRITER = { SAP_ALLOW_WRITES: "true" };
const SCRATCH = { type: "CLAS", name: "ZCL_SCRATCH" };
const SOURCE_URI = "/sap/bc/adt/oo/classes/zcl_scratch/source/main";

async function start(t: TestContext) {
  const sap = await startSimulator(t);
  const theirs = new ADTClient(sap.url, USER, PASSWORD, CLIENT, "EN");
  const [server] = await Promise.all([startAdtbox(t, sap, WRITER), theirs.login()]);
  const ours = async <T = Input[]>(action: string, input: Input = {}): Promise<T> =>
    JSON.parse(await server.call("SAPDiagnose", { action, ...input }));
  return { sap, theirs, ours };
}

/** Two empty lists would prove nothing. */
function assertSameRows(ours: unknown[], theirs: unknown[]): void {
  assert.ok(ours.length > 0);
  assert.deepEqual(ours, theirs);
}

test("a syntax error is found at the same place", async (t) => {
  const { theirs, ours } = await start(t);
  const source = "CLASS zcl_scratch DEFINITION.\n  ENDIF.\n";
  const { messages } = await ours<{ messages: Input[] }>("syntax", { ...SCRATCH, source });
  assertSameRows(
    messages.map(({ text, line, column }) => [text, line, column]),
    (await theirs.syntaxCheck(SOURCE_URI, SOURCE_URI, source)).map(({ text, line, offset }) => [text, line, offset]),
  );
});

test("a quick fix comes to the same edits", async (t) => {
  const { theirs, ours } = await start(t);
  const source = "CLASS a DEFINITION.\n  METHODS run.\nENDCLASS.\nCLASS a IMPLEMENTATION.\nENDCLASS.";
  const site = { ...SCRATCH, source, line: 2 };
  const [[own], [proposal]] = await Promise.all([
    ours("quickfix", site),
    theirs.fixProposals(SOURCE_URI, source, 2, 0),
  ]);
  assert.ok(own && proposal);
  assert.equal(own.uri, proposal["adtcore:uri"]);
  assertSameRows(
    (await ours("apply_quickfix", { ...site, proposalUri: own.uri })).map(({ range, content }) => [range, content]),
    (await theirs.fixEdits(proposal, source)).map(({ range, content }) => [range, content]),
  );
});

test("dumps and traces have the same figures", async (t) => {
  const { theirs, ours } = await start(t);
  assertSameRows(
    (await ours("dumps")).map(({ id, user, error }) => [id, user, error]),
    (await theirs.dumps()).dumps.map(({ id, author, categories }) => [
      id.split("/").pop(),
      author,
      categories[0]?.term,
    ]),
  );
  const [[own], { runs }] = await Promise.all([ours("traces"), theirs.tracesList()]);
  const [run] = runs;
  assert.ok(own && run);
  assert.deepEqual([own.objectName, own.runtime], [run.extendedData.objectName, run.extendedData.runtime]);
  const analyse = (analysis: string) => ours("traces", { id: own.id, analysis });
  assertSameRows(
    (await analyse("hitlist")).map((hit) => [hit.hitCount, hit.grossTime, hit.netTime]),
    (await theirs.tracesHitList(run.id)).entries.map((it) => [
      it.hitCount,
      it.grossTime.time,
      it.traceEventNetTime.time,
    ]),
  );
  assertSameRows(
    (await analyse("statements")).map((statement) => [statement.callLevel, statement.grossTime]),
    (await theirs.tracesStatements(run.id)).statements.map((it) => [it.callLevel, it.grossTime.time]),
  );
  assertSameRows(
    (await analyse("dbAccesses")).map((access) => [access.tableName, access.accessTime]),
    (await theirs.tracesDbAccess(run.id)).dbaccesses.map((it) => [it.tableName, it.accessTime.total]),
  );
});

test("what one client arms, another sees and cancels", async (t) => {
  const { sap, theirs, ours } = await start(t);
  const { request } = await ours<{ request: Input }>("trace_start", { maxExecutions: 3 });
  const { requests } = await theirs.tracesListRequests();
  assertSameRows(
    [[request.id, 3]],
    requests.map(({ id, extendedData }) => [id, extendedData.executions.maximal]),
  );
  await theirs.tracesDeleteConfiguration(`${request.id}`);
  assert.deepEqual(await ours("trace_requests"), []);

  const arc1 = await startArc1(t, sap, WRITER);
  const armByArc1 = async () => JSON.parse(await arc1.call("SAPDiagnose", { action: "trace_start" })).request.id;
  const [first, second] = [await armByArc1(), await armByArc1()];
  await ours("trace_cancel", { id: first });
  await arc1.call("SAPDiagnose", { action: "trace_cancel", id: second });
  assert.deepEqual(await ours("trace_requests"), []);
});
