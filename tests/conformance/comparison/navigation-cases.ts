// The rows for SAPNavigate, SAPContext, and SAPSearch beyond its search by name.

import { type Input, PROFILES, type Profile } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const search = (searchType: string, more: Input): Call => ({ tool: "SAPSearch", input: { searchType, ...more } });
const navigate = (action: string, more: Input): Call => ({ tool: "SAPNavigate", input: { action, ...more } });
const context = (action: string, more: Input): Call => ({ tool: "SAPContext", input: { action, ...more } });
const failing = (call: Call, fails = true): Call => ({ ...call, fails });

const PRICING = { type: "CLAS", name: "ZCL_DEMO_PRICING" };
const INTERFACE = { type: "INTF", name: "ZIF_DEMO_PRICING" };
const NAMES = ["ZHELLO", "ZCL_FIN_TAX", "ZNOTHING"];
const CALLER = `REPORT zcaller.
DATA pricing TYPE REF TO zcl_demo_pricing.
DATA(text) = /acme/cl_order=>reference( \`1\` ).
NEW zcl_demo_stock( ).
zcl_missing=>run( ).`;
const PLACE = { uri: "/sap/bc/adt/programs/programs/zhello/source/main", source: CALLER, line: 2, column: 33 };

const everywhere = (profile: Profile): Call[] => [
  search("tadir_lookup", { names: NAMES }),
  search("tadir_lookup", { query: "zi_demo_order, /acme/cl_order", objectTypes: ["DDLS", "CLAS"] }),
  failing(search("source_code", { query: "net_price" }), profile === "7.50"),
  navigate("definition", PLACE),
  navigate("completion", PLACE),
  navigate("references", INTERFACE),
  navigate("references", { type: "TABL", name: "ZDEMO_S_ITEM", objectType: "CLAS/OC" }),
  navigate("references", { uri: "/sap/bc/adt/ddic/ddl/sources/zi_demo_order", maxResults: 2 }),
  failing(navigate("relations", PRICING), profile === "7.50"),
  context("deps", PRICING),
  context("deps", { type: "CLAS", name: "ZCL_DEMO_ORDER" }),
  context("deps", { type: "PROG", name: "ZCALLER", source: CALLER }),
  context("deps", { type: "DDLS", name: "ZI_DEMO_ORDER" }),
  failing(context("deps", { type: "CLAS", name: "ZCL_MISSING" })),
  context("usages", INTERFACE),
  context("impact", { name: "ZI_DEMO_ORDER" }),
  failing(context("impact", PRICING)),
  context("structure", { type: "TABL", name: "ZDEMO_ORDER" }),
];

const TABLE_READS: Call[] = [
  navigate("hierarchy", { name: "ZCL_DEMO_PRICING" }),
  search("tadir_lookup", { names: NAMES, source: "db" }),
  search("tadir_lookup", { names: NAMES, source: "both" }),
];

export const NAVIGATION_SCENARIOS: Scenario[] = [
  ...PROFILES.map((profile) => ({
    name: `navigation on ${profile}`,
    profile,
    settings: { SAP_ALLOW_FREE_SQL: "true" },
    // The ABAP Environment shows none of SAP's own tables.
    calls: [...everywhere(profile), ...TABLE_READS.map((call) => failing(call, profile === "btp"))],
  })),
  {
    name: "navigation without data access",
    profile: "7.58",
    calls: [
      ...TABLE_READS.map((call) => failing(call)),
      context("usages", { name: "ZIF_DEMO_PRICING" }),
      failing(context("usages", { name: "ZI_DEMO_ORDER" })),
      context("deps", { type: "PROG", name: "ZROUND", source: "REPORT zround.\nCALL FUNCTION 'Z_DEMO_ROUND'." }),
    ],
  },
];
