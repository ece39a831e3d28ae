import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient, inactiveObjectsInResults, isClassStructure, session_types } from "abap-adt-api";
import { CLIENT, COLLEAGUE, PASSWORD, PROFILES, type Simulator, startSimulator, USER } from "./harness.ts";

const ADT = "/sap/bc/adt";
const HELLO = `${ADT}/programs/programs/zhello`;
const STOCK = `${ADT}/oo/classes/zcl_demo_stock`;

async function logOn(sap: Simulator, user = USER): Promise<ADTClient> {
  const client = new ADTClient(sap.url, user, PASSWORD, CLIENT, "EN");
  client.stateful = session_types.stateful;
  await client.login();
  return client;
}

async function save(client: ADTClient, object: string, source: string): Promise<void> {
  const lock = await client.lock(object);
  await client.setObjectSource(`${object}/source/main`, source, lock.LOCK_HANDLE, lock.CORRNR);
  await client.unLock(object, lock.LOCK_HANDLE);
}

for (const profile of PROFILES) {
  test(`abap-adt-api searches, reads, writes and activates on ${profile}`, async (t) => {
    const client = await logOn(await startSimulator(t, profile));
    const hits = await client.searchObject("ZHEL*", "PROG/P");
    assert.deepEqual(
      hits.map((hit) => [hit["adtcore:name"], hit["adtcore:uri"]]),
      [["ZHELLO", HELLO]],
    );
    const sourceUri = ADTClient.mainInclude(await client.objectStructure(HELLO));
    const changed = (await client.getObjectSource(sourceUri)).replace("Hello", "Grüß Gott");

    await save(client, HELLO, changed);
    assert.notEqual(await client.getObjectSource(sourceUri, { version: "active" }), changed);
    assert.equal((await client.activate("ZHELLO", HELLO)).success, true);
    assert.equal(await client.getObjectSource(sourceUri, { version: "active" }), changed);
  });
}

test("abap-adt-api browses discovery, packages, class includes and history", async (t) => {
  const client = await logOn(await startSimulator(t));
  assert.ok((await client.adtDiscovery()).some((space) => space.collection.some((c) => c.href.endsWith("/classes"))));
  const { nodes } = await client.nodeContents("DEVC/K", "ZDEMO");
  assert.deepEqual(
    nodes.map((node) => node.OBJECT_NAME),
    ["ZDEMO_CORE", "ZDEMO_UI", "ZDEMO_REPORT", "ZDEMO_REPORT_TOP"],
  );

  const pricing = await client.objectStructure(`${ADT}/oo/classes/zcl_demo_pricing`);
  assert.ok(isClassStructure(pricing));
  assert.match(await client.getObjectSource(ADTClient.classIncludes(pricing).get("testclasses") ?? ""), /ltc_pricing/);
  const released = (await client.revisions(pricing)).find((revision) => revision.version === "DEVK900001");
  assert.match(await client.getObjectSource(released?.uri ?? ""), /quantity \* item-unit_price\.\r\n/);
});

test("abap-adt-api adds a test include in a transport and passes the pre-audit", async (t) => {
  const client = await logOn(await startSimulator(t));
  assert.equal((await client.transportInfo(STOCK)).LOCKS?.HEADER.TRKORR, "DEVK900010");
  const lock = await client.lock(STOCK);
  await client.createTestInclude("ZCL_DEMO_STOCK", lock.LOCK_HANDLE, lock.CORRNR);
  await client.setObjectSource(`${STOCK}/includes/testclasses`, "* tests", lock.LOCK_HANDLE, lock.CORRNR);
  await client.unLock(STOCK, lock.LOCK_HANDLE);

  const audit = await client.activate("ZCL_DEMO_STOCK", STOCK);
  assert.equal(audit.success, false);
  assert.equal((await client.activate(inactiveObjectsInResults(audit))).success, true);
  const inactive = (await client.inactiveObjects()).map((entry) => entry.object?.["adtcore:name"]);
  assert.deepEqual(new Set(inactive), new Set([undefined, "ZCL_DEMO_ORDER"]));
});

test("abap-adt-api creates an object, sees its syntax error and deletes it", async (t) => {
  const client = await logOn(await startSimulator(t));
  const uri = `${ADT}/programs/programs/znew`;
  await client.createObject("PROG/P", "ZNEW", "$TMP", "New & <shiny>", `${ADT}/packages/%24tmp`);
  await save(client, uri, "REPORT znew.\nIF 1 = 1.\n");
  const { success, messages } = await client.activate("ZNEW", uri);
  assert.deepEqual([success, messages[0]?.href], [false, `${uri}/source/main#start=2,0`]);
  await client.deleteObject(uri, (await client.lock(uri)).LOCK_HANDLE);
  assert.deepEqual(await client.searchObject("ZNEW"), []);
});

test("abap-adt-api's lock blocks a colleague until its session is dropped", async (t) => {
  const sap = await startSimulator(t);
  const [holder, colleague] = [await logOn(sap), await logOn(sap, COLLEAGUE)];
  await holder.lock(HELLO);
  await assert.rejects(colleague.lock(HELLO), /DEVELOPER is currently editing ZHELLO/);
  await holder.dropSession();
  assert.equal((await colleague.lock(HELLO)).IS_LOCAL, "X");
  await colleague.logout();
  await holder.login();
  holder.stateful = session_types.stateful;
  assert.equal((await holder.lock(HELLO)).IS_LOCAL, "X");
});
