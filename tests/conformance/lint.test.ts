import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import { CLIENT, type McpServer, PASSWORD, startAdtbox, startArc1, startSimulator, USER } from "./harness.ts";

const TIMEOUT = { timeout: 300_000 };
const SLOPPY = "if a = 'ö'.\nwrite a.\nendif.";
const UNTIDY = "REPORT zuntidy.\nWRITE 'hello'.  \n";

test("abap-adt-api formats and changes the formatter's settings", async (t) => {
  const client = new ADTClient((await startSimulator(t)).url, USER, PASSWORD, CLIENT, "EN");
  assert.equal(await client.prettyPrinter(SLOPPY), "IF a = 'ö'.\r\n  WRITE a.\r\nENDIF.");
  await client.setPrettyPrinterSetting(false, "toLower");
  assert.deepEqual(await client.prettyPrinterSetting(), {
    "abapformatter:indentation": false,
    "abapformatter:style": "toLower",
  });
});

test("ARC-1 and adtbox send the formatter the same requests and give the same results", TIMEOUT, async (t) => {
  const calls = [
    { action: "format", source: SLOPPY },
    { action: "set_formatter_settings", style: "keywordLower" },
    { action: "set_formatter_settings", indentation: false },
    { action: "get_formatter_settings" },
  ];
  const observe = async (start: typeof startArc1) => {
    const sap = await startSimulator(t);
    const server = await start(t, sap, { SAP_ALLOW_WRITES: "true" });
    const results: unknown[] = [];
    for (const call of calls) {
      const text = await server.call("SAPLint", call);
      results.push(call.source ? text.replaceAll("\r", "") : JSON.parse(text));
    }
    const requests = (await sap.requests()).filter(({ path }) => path.includes("prettyprinter"));
    const wire = requests.map(({ method, path, headers, status }) => {
      const mediaType = new Map(headers).get(method === "GET" ? "accept" : "content-type");
      return { method, path, mediaType, status };
    });
    return { results, wire };
  };
  const [theirs, ours] = await Promise.all([observe(startArc1), observe(startAdtbox)]);
  assert.equal(ours.wire.length, 6);
  assert.deepEqual(ours, theirs);
});

test("SAPLint's results have ARC-1's fields and values", TIMEOUT, async (t) => {
  const sap = await startSimulator(t);
  const [arc1, adtbox] = await Promise.all([startArc1(t, sap), startAdtbox(t, sap)]);
  await arc1.toolsChanged;
  const observe = async (server: McpServer) => {
    const input = { source: UNTIDY, name: "ZUNTIDY", rules: { whitespace_end: { severity: "Info" } } };
    const result = async (action: string) => JSON.parse(await server.call("SAPLint", { action, ...input }));
    const isOurs = ({ rule }: { rule: string }) => rule === "whitespace_end";
    const [issue, fixed, list] = [
      (await result("lint")).find(isOurs),
      await result("lint_and_fix"),
      await result("list_rules"),
    ];
    return {
      issue: { ...issue, message: typeof issue.message },
      fixed: [Object.keys(fixed), fixed.fixedRules.includes("whitespace_end")],
      list: [list.preset, list.abapVersion, list.rules.find(isOurs)],
      listFields: Object.keys(list),
    };
  };
  const [theirs, ours] = await Promise.all([observe(arc1), observe(adtbox)]);
  const listFields = ours.listFields.filter((field) => theirs.listFields.includes(field));
  assert.deepEqual({ ...ours, listFields }, theirs);
});
