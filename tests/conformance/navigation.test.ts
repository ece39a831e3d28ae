// abap-adt-api, which is proven on real SAP, gets the same answers about a place in code as adtbox does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { CLIENT, PASSWORD, startAdtbox, startSimulator, USER } from "./harness.ts";

const uri = "/sap/bc/adt/programs/programs/zhello/source/main";
const source = "REPORT zhello.\nDATA tax TYPE REF TO zcl_fin_tax.";

test("definitions, proposals and users are those that abap-adt-api finds", { timeout: 120_000 }, async (t) => {
  const sap = await startSimulator(t);
  const adtbox = await startAdtbox(t, sap);
  const navigate = async (input: object) => JSON.parse(await adtbox.call("SAPNavigate", { ...input }));
  const client = new ADTClient(sap.url, USER, PASSWORD, CLIENT, "EN");
  await client.login();

  const { url, line, column } = await client.findDefinition(uri, source, 2, 21, 32);
  const definition = await navigate({ action: "definition", uri, source, line: 2, column: 25 });
  assert.deepEqual([definition.uri, definition.name], [`${url}#start=${line},${column}`, "ZCL_FIN_TAX"]);

  const proposals = (await client.codeCompletion(uri, source, 2, 26)).map((proposal) => proposal.IDENTIFIER);
  const completion: { text: string }[] = await navigate({ action: "completion", uri, source, line: 2, column: 26 });
  assert.deepEqual([completion.map(({ text }) => text), proposals], [["ZCL_FIN_TAX"], ["ZCL_FIN_TAX"]]);

  const table = "/sap/bc/adt/ddic/tables/zdemo_order";
  const users = (await client.usageReferences(table)).map((user) => user.uri);
  const { references }: { references: { uri: string }[] } = await navigate({ action: "references", uri: table });
  assert.ok(users.includes("/sap/bc/adt/programs/programs/zdemo_report"));
  assert.deepEqual(
    references.map((user) => user.uri),
    users,
  );
});
