import assert from "node:assert/strict";
import { test } from "node:test";
import { PROFILES, startArc1, startSimulator } from "./harness.ts";

const WRITER = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "$TMP,ZDEMO/**" };

for (const profile of PROFILES) {
  test(`ARC-1 searches, reads, writes, activates, creates and deletes on ${profile}`, async (t) => {
    const sap = await startSimulator(t, profile);
    const arc1 = await startArc1(t, sap, WRITER);
    const stock = { type: "CLAS", name: "ZCL_DEMO_STOCK" };
    assert.match(await arc1.call("SAPSearch", { query: "ZCL_DEMO_S*" }), /ZCL_DEMO_STOCK/);
    const source = (await arc1.call("SAPRead", stock)).replace("quantity <= available", "available >= quantity");

    await sap.clearRequests();
    await arc1.call("SAPWrite", { action: "update", ...stock, source });
    await arc1.call("SAPActivate", stock);
    assert.match(await arc1.call("SAPRead", { ...stock, version: "active" }), /available >= quantity/);
    const changes = (await sap.requests()).filter(
      ({ method, path }) => method !== "GET" && /classes|activation/.test(path),
    );
    const steps = changes.map(({ method, query, status }) => {
      const { _action, corrNr, preauditRequested } = Object.fromEntries(query);
      return `${method} ${_action ?? corrNr ?? `preaudit=${preauditRequested}`} ${status}`;
    });
    assert.deepEqual(steps, [
      "POST LOCK 200",
      "PUT DEVK900010 200",
      "POST UNLOCK 200",
      "POST preaudit=true 200",
      "POST preaudit=false 200",
    ]);

    const created = { type: "INTF", name: "ZIF_NEW" };
    const text = "INTERFACE zif_new PUBLIC.\n  METHODS run.\nENDINTERFACE.\n";
    await arc1.call("SAPWrite", { action: "create", ...created, package: "$TMP", description: "New", source: text });
    await arc1.call("SAPActivate", created);
    assert.match(await arc1.call("SAPRead", created), /METHODS run/);
    await arc1.call("SAPWrite", { action: "delete", ...created });
    assert.match(await arc1.refuse("SAPRead", created), /404|not found/);
  });
}

for (const profile of ["7.50", "7.58"] as const) {
  test(`ARC-1 reads every kind of demo object on ${profile}`, async (t) => {
    const arc1 = await startArc1(t, await startSimulator(t, profile));
    const reads: [Record<string, string>, RegExp][] = [
      [{ type: "PROG", name: "ZDEMO_REPORT" }, /REPORT zdemo_report/],
      [{ type: "INCL", name: "ZDEMO_REPORT_TOP" }, /PARAMETERS/],
      [{ type: "INTF", name: "ZIF_DEMO_PRICING" }, /net_price/],
      [{ type: "CLAS", name: "/ACME/CL_ORDER" }, /ACME-/],
      [{ type: "CLAS", name: "ZCL_DEMO_ORDER", include: "testclasses" }, /ltc_order/],
      [{ type: "CLAS", name: "ZCL_DEMO_ORDER", version: "inactive" }, /is_empty/],
      [{ type: "FUGR", name: "ZDEMO_UTILS" }, /Z_DEMO_ROUND.*LZDEMO_UTILSTOP/s],
      [{ type: "FUNC", name: "Z_DEMO_ROUND" }, /ev_rounded/],
      [{ type: "FUNC", name: "/ACME/ORDER_READ", group: "/ACME/ORDERS" }, /ev_reference/],
      [{ type: "TABL", name: "ZDEMO_ORDER" }, /order_id/],
      [{ type: "TABL", name: "ZDEMO_S_ITEM" }, /unit_price/],
      [{ type: "DDLS", name: "ZI_DEMO_ORDER" }, /as select from/],
      [{ type: "DCLS", name: "ZI_DEMO_ORDER" }, /grant select/],
      [{ type: "DEVC", name: "ZFIN" }, /ZCL_FIN_TAX/],
      [{ type: "VERSIONS", name: "ZCL_DEMO_PRICING", objectType: "CLAS" }, /First version of pricing/],
      [{ type: "INACTIVE_OBJECTS" }, /ZCL_DEMO_ORDER/],
    ];
    if (profile !== "7.50") {
      reads.push(
        [{ type: "DDLX", name: "ZI_DEMO_ORDER" }, /annotate entity/],
        [{ type: "BDEF", name: "ZI_DEMO_ORDER" }, /define behavior/],
        [{ type: "SRVD", name: "ZUI_DEMO_ORDER" }, /define service/],
      );
    }
    for (const [input, expected] of reads) {
      assert.match(await arc1.call("SAPRead", input), expected);
    }
  });
}

test("the simulator accepts ARC-1's create request for every type", async (t) => {
  const arc1 = await startArc1(t, await startSimulator(t), WRITER);
  const objects = [
    ...["PROG", "INCL", "CLAS", "FUGR", "DDLS", "DCLS", "DDLX", "BDEF", "SRVD", "TABL"].map((type) => ({
      type,
      name: `ZNEW_${type}`,
    })),
    { type: "FUNC", name: "ZNEW_FUNC", group: "ZNEW_FUGR" },
    { type: "INCL", name: "LZNEW_FUGRF01", group: "ZNEW_FUGR" },
  ];
  for (const object of objects) {
    await arc1.call("SAPWrite", { action: "create", ...object, package: "$TMP", description: "New" });
    assert.match(await arc1.call("SAPSearch", { query: object.name }), new RegExp(`"${object.name}"`));
  }
  await arc1.call("SAPActivate", { type: "FUGR", name: "ZNEW_FUGR" });
  const group = await arc1.call("SAPRead", { type: "FUGR", name: "ZNEW_FUGR", expand_includes: true });
  assert.match(group, /INCLUDE lznew_fugrf01/);
});

test("ARC-1 adds a test include and reports refusals", async (t) => {
  const arc1 = await startArc1(t, await startSimulator(t), { ...WRITER, SAP_LINT_BEFORE_WRITE: "false" });
  const tests = { type: "CLAS", name: "ZCL_DEMO_STOCK", include: "testclasses" };
  const update = { action: "update", ...tests, source: "CLASS ltc_stock DEFINITION FOR TESTING.\n" };
  assert.match(await arc1.refuse("SAPWrite", { ...update, transport: "DEVK900020" }), /DEVK900010/);
  await arc1.call("SAPWrite", update);
  assert.match(await arc1.refuse("SAPActivate", { type: "CLAS", name: tests.name }), /ENDCLASS/);
});
