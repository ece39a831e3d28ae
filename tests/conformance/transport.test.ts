import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import {
  CLIENT,
  COLLEAGUE,
  type Input,
  PASSWORD,
  PROFILES,
  type Simulator,
  startAdtbox,
  startArc1,
  startSimulator,
  USER,
} from "./harness.ts";

const OPEN = { SAP_ALLOW_WRITES: "true", SAP_ALLOW_TRANSPORT_WRITES: "true", SAP_ALLOWED_PACKAGES: "*" };
const [BUSY, EMPTY, NEW] = ["DEVK900010", "DEVK900020", "DEVK900022"];

/** ARC-1 leaves XML's escapes in descriptions. */
function unescaped(json: string) {
  return JSON.parse(json.replaceAll("&amp;", "&"));
}

async function changes(sap: Simulator): Promise<string[]> {
  const sent = (await sap.requests()).filter(({ method, path }) => method !== "GET" && path.includes("/cts/"));
  return sent.map(({ method, path }) => `${method} ${path}`).filter((line) => !line.endsWith("transportchecks"));
}

for (const profile of PROFILES) {
  test(`ARC-1 and adtbox read the same requests on ${profile}`, async (t) => {
    const sap = await startSimulator(t, profile);
    const [arc1, adtbox] = await Promise.all([startArc1(t, sap), startAdtbox(t, sap)]);
    const inputs: Input[] = [{ action: "get", id: BUSY }];
    if (profile !== "btp") inputs.push({ action: "list" }, { action: "list", summary: false });
    for (const input of inputs) {
      const theirs = await arc1.call("SAPTransport", input);
      assert.match(theirs, /Volume discounts/);
      assert.deepEqual(JSON.parse(await adtbox.call("SAPTransport", input)), unescaped(theirs));
    }
    const fields: [Input, string][] = [
      [{ action: "history", type: "CLAS", name: "ZCL_DEMO_STOCK" }, "relatedTransports"],
      [{ action: "check", type: "CLAS", name: "ZCL_NEW", package: "ZDEMO" }, "transportRequired"],
    ];
    if (profile !== "7.50") {
      fields.push([{ action: "layers" }, "transportLayers"], [{ action: "targets" }, "transportTargets"]);
    }
    for (const [input, field] of fields) {
      const theirs = JSON.parse(await arc1.call("SAPTransport", input))[field];
      assert.ok(theirs === true || theirs.length > 0, field);
      assert.deepEqual(JSON.parse(await adtbox.call("SAPTransport", input))[field], theirs);
    }
    const unknown = { action: "get", id: "DEVK999999" };
    assert.equal(await adtbox.call("SAPTransport", unknown), "Transport DEVK999999 not found.");
    if (profile === "7.50") assert.equal(await arc1.call("SAPTransport", unknown), "Transport DEVK999999 not found.");
  });

  test(`ARC-1 and adtbox send the same changes and say the same on ${profile}`, async (t) => {
    const steps: Input[] = [
      { action: "create", description: "Rounding & tax", package: "ZDEMO" },
      { action: "reassign", id: NEW, owner: COLLEAGUE, recursive: true },
      { action: "delete", id: EMPTY, recursive: true },
    ];
    if (profile !== "7.50") {
      steps.push(
        { action: "create", description: "By target", target: "QAS" },
        { action: "remove_object", id: BUSY, pgmid: "R3TR", type: "CLAS", name: "ZCL_DEMO_STOCK" },
      );
    }
    steps.push({ action: "release_recursive", id: BUSY });
    const runs = [startArc1, startAdtbox].map(async (start) => {
      const sap = await startSimulator(t, profile);
      const server = await start(t, sap, OPEN);
      await server.call("SAPActivate", { type: "CLAS", name: "ZCL_DEMO_ORDER" });
      const said = [];
      for (const step of steps) said.push((await server.call("SAPTransport", step)).split("\n")[0]);
      const left = [BUSY, NEW].map(async (id) => unescaped(await server.call("SAPTransport", { action: "get", id })));
      const state = (await Promise.all(left)).map(({ objects: _, ...request }) => request);
      return { said, sent: await changes(sap), state };
    });
    const [theirs, ours] = await Promise.all(runs);
    assert.equal(theirs?.state[0].status, "R");
    assert.deepEqual(ours, theirs);
  });

  test(`abap-adt-api creates, changes, releases and deletes requests on ${profile}`, async (t) => {
    const client = new ADTClient((await startSimulator(t, profile)).url, USER, PASSWORD, CLIENT, "EN");
    assert.equal(await client.createTransport("/sap/bc/adt/oo/classes/zcl_fin_tax", "Tax", "ZFIN"), NEW);
    assert.equal((await client.transportSetOwner(NEW, COLLEAGUE))["tm:targetuser"], COLLEAGUE);
    assert.equal((await client.transportDetails(NEW))["tm:owner"], COLLEAGUE);
    await client.transportSetOwner(NEW, USER);
    const [refused] = await client.transportRelease(BUSY);
    assert.deepEqual([refused?.["chkrun:status"], refused?.messages.length], ["abortrelapifail", 1]);
    assert.equal((await client.transportRelease(NEW))[0]?.["chkrun:status"], "released");
    await client.transportDelete(EMPTY);
    if (profile === "7.50") return;
    const [search] = await client.transportConfigurations();
    assert.ok(search);
    assert.equal((await client.getTransportConfiguration(search.link)).User, USER);
    const [target] = (await client.transportsByConfig(search.link)).workbench;
    assert.deepEqual(
      [target?.modifiable, target?.released].map((requests) => requests?.map((request) => request["tm:number"])),
      [[BUSY], [NEW, "DEVK900001"]],
    );
  });
}

test("on BTP, where ARC-1 1.0.0 lists nothing, adtbox lists the requests", async (t) => {
  const sap = await startSimulator(t, "btp");
  const servers = await Promise.all([startArc1(t, sap), startAdtbox(t, sap)]);
  const totals = servers.map(async (server) => JSON.parse(await server.call("SAPTransport", { action: "list" })).total);
  assert.deepEqual(await Promise.all(totals), [0, 2]);
});
