// What goes through both ARC-1 and adtbox. To compare something new, add a row.

import type { Environment, Input, Profile } from "../harness.ts";
import { DATA_COMMAND_LINES, DATA_SCENARIOS } from "./data-cases.ts";
import { DIAGNOSE_SCENARIOS } from "./diagnose-cases.ts";
import { EDITING_SCENARIOS } from "./editing-cases.ts";
import { MANAGE_SCENARIOS } from "./manage-cases.ts";
import { NAVIGATION_SCENARIOS } from "./navigation-cases.ts";
import { READ_SCENARIOS } from "./read-cases.ts";
import { WRITING_SCENARIOS } from "./writing-cases.ts";

export interface Call {
  tool: string;
  input: Input;
  /** Whether adtbox refuses it, so that a mistyped row cannot pass as two equal errors. */
  fails?: boolean;
  /** A bug of adtbox that this row shows. The row must then differ. */
  todo?: string;
}

/** Calls made in order, each product against a fresh simulator of its own. */
export interface Scenario {
  name: string;
  profile: Profile;
  settings?: Environment;
  calls: Call[];
}

export interface CommandLine {
  args: string[];
  settings?: Environment;
  fails?: boolean;
  todo?: string;
}

const search = (query: string, more: Input = {}): Call => ({ tool: "SAPSearch", input: { query, ...more } });
const read = (type: string, name?: string, more: Input = {}): Call => ({
  tool: "SAPRead",
  input: { type, name, ...more },
});
const write = (action: string, type: string, name: string, more: Input = {}): Call => ({
  tool: "SAPWrite",
  input: { action, type, name, ...more },
});
const activate = (input: Input): Call => ({ tool: "SAPActivate", input });
const activateAll = (...objects: string[]): Call =>
  activate({ objects: objects.map((object) => object.split(" ")).map(([type, name]) => ({ type, name })) });
const failing = (call: Call): Call => ({ ...call, fails: true });

const WRITER = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "$TMP,ZDEMO/**" };
const REVISION = "/sap/bc/adt/oo/classes/zcl_demo_pricing/includes/main/versions/20250212090000/00001/content";

const SOURCES = {
  PROG: (name: string, note: string) => `REPORT ${name}.\n" ${note}\nWRITE 'Grüße & <more>'.\n`,
  INTF: (name: string, note: string) => `INTERFACE ${name} PUBLIC.\n  " ${note}\nENDINTERFACE.\n`,
  CLAS: (name: string, note: string) =>
    `CLASS ${name} DEFINITION PUBLIC.\n  " ${note}\nENDCLASS.\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.\n`,
};

/** An object's whole life, with a look at the system after each change. */
function life(type: keyof typeof SOURCES, place: Input): Call[] {
  const name = `ZNEW_${type}`;
  return [
    write("create", type, name, { ...place, description: 'New & "shiny"', source: SOURCES[type](name, "first") }),
    search(name),
    activate({ type, name }),
    write("update", type, name, { source: SOURCES[type](name, "second") }),
    read(type, name),
    read(type, name, { version: "inactive" }),
    activate({ type, name }),
    read(type, name),
    write("delete", type, name),
    failing(read(type, name)),
  ];
}

const LOCAL = { package: "$TMP" };
const TRANSPORTED = { package: "ZDEMO_CORE", transport: "DEVK900020" };

const READS_OF_EVERY_RELEASE: Call[] = [
  search("ZCL_DEMO*"),
  search("Z*", { maxResults: 3 }),
  search("/ACME/*"),
  search("ZNOTHING*"),
  search("ZGRÜN*"),
  read("PROG", "ZDEMO_REPORT"),
  read("INCL", "ZDEMO_REPORT_TOP"),
  read("INTF", "ZIF_DEMO_PRICING"),
  read("CLAS", "ZCL_DEMO_PRICING"),
  read("CLAS", "ZCL_DEMO_ORDER"),
  read("CLAS", "ZCL_DEMO_ORDER", { version: "inactive" }),
  read("CLAS", "ZCL_DEMO_PRICING", { format: "structured" }),
  read("FUNC", "Z_DEMO_ROUND"),
  read("FUGR", "ZDEMO_UTILS"),
  read("DDLS", "ZI_DEMO_ORDER"),
  read("DCLS", "ZI_DEMO_ORDER"),
  read("TABL", "ZDEMO_ORDER"),
  read("TABL", "ZDEMO_S_ITEM"),
  read("DEVC", "ZDEMO_CORE"),
  read("VERSIONS", "ZCL_DEMO_PRICING"),
  read("SYSTEM"),
  read("COMPONENTS"),
];

export const SCENARIOS: Scenario[] = [
  {
    name: "reading with the default policy",
    profile: "7.58",
    calls: [
      ...READS_OF_EVERY_RELEASE,
      search("ZDEMO*", { objectType: "TABL" }),
      search("Z*", { packageName: "ZFIN" }),
      search("ZHELLO", { searchType: "object" }),
      read("clas/oc", "zcl_demo_stock"),
      read("CLAS", "/ACME/CL_ORDER"),
      read("CLAS", "ZCL_DEMO_ORDER", { version: "auto" }),
      read("CLAS", "ZCL_DEMO_STOCK", { version: "auto" }),
      read("CLAS", "ZCL_DEMO_STOCK", { version: "inactive" }),
      read("CLAS", "ZCL_DEMO_PRICING", { include: "testclasses" }),
      read("CLAS", "ZCL_DEMO_PRICING", { include: "main" }),
      read("CLAS", "ZCL_DEMO_ORDER", { include: "definitions,implementations,macros", version: "auto" }),
      read("CLAS", "ZCL_DEMO_STOCK", { include: "testclasses" }),
      read("CLAS", "ZCL_DEMO_STOCK", { format: "text" }),
      read("CLAS", "ZCL_DEMO_ORDER", { format: "structured", version: "inactive" }),
      read("CLAS", "ZCL_DEMO_ORDER", { include: "implementations" }),
      read("CLAS", "ZCL_DEMO_ORDER", { include: "definitions", version: "inactive" }),
      read("CLAS", "ZCL_DEMO_PRICING", { include: "macros" }),
      read("FUNC", "/ACME/ORDER_READ", { group: "/ACME/ORDERS" }),
      read("INCL", "LZDEMO_UTILSTOP", { group: "ZDEMO_UTILS" }),
      read("FUGR", "ZDEMO_UTILS", { expand_includes: true }),
      read("DDLX", "ZI_DEMO_ORDER"),
      read("DDLX", "ZMISSING"),
      read("BDEF", "ZI_DEMO_ORDER"),
      read("SRVD", "ZUI_DEMO_ORDER"),
      read("DEVC", "ZDEMO_CORE", { maxResults: 2 }),
      read("DEVC", "ZFIN", { format: "structured" }),
      read("VERSIONS", "ZCL_DEMO_PRICING", { objectType: "CLAS", include: "testclasses" }),
      read("VERSIONS", "ZDEMO_REPORT"),
      read("VERSIONS", "Z_DEMO_ROUND", { objectType: "FUNC", group: "ZDEMO_UTILS" }),
      read("VERSION_SOURCE", undefined, { versionUri: REVISION }),
      failing(read("CLAS", "ZCL_MISSING")),
      failing(read("NOPE", "ZHELLO")),
      failing(read("PROG", "ZHELLO", { colour: "red" })),
      failing(write("update", "PROG", "ZHELLO", { source: "REPORT zhello." })),
      failing(activate({ type: "CLAS", name: "ZCL_SCRATCH" })),
    ],
  },
  {
    name: "writing",
    profile: "7.58",
    settings: WRITER,
    calls: [
      ...(["PROG", "CLAS", "INTF"] as const).flatMap((type) => [...life(type, LOCAL), ...life(type, TRANSPORTED)]),
      write("create", "PROG", "ZEMPTY"),
      write("create", "INTF", "ZIF_KEPT", { ...TRANSPORTED, source: SOURCES.INTF("ZIF_KEPT", "kept") }),
      ...["definitions", "implementations", "macros", "testclasses"].map((include) =>
        write("update", "CLAS", "ZCL_DEMO_STOCK", { include, source: `* new ${include}\n` }),
      ),
      write("update", "CLAS", "ZCL_SCRATCH", { include: "testclasses", source: "* local tests\n" }),
      write("update", "PROG", "ZDEMO_REPORT", { source: "REPORT zdemo_report.\n", transport: "DEVK900020" }),
      activateAll("CLAS ZCL_DEMO_STOCK", "PROG ZDEMO_REPORT"),
      read("CLAS", "ZCL_DEMO_STOCK", { format: "structured" }),
      activate({ type: "CLAS", name: "ZCL_DEMO_ORDER", preaudit: false }),
      activate({ type: "FUNC", name: "Z_DEMO_ROUND", group: "ZDEMO_UTILS" }),
      write("update", "PROG", "ZHELLO", { source: "REPORT zhello.\nIF 1 = 1.\n" }),
      failing(activate({ type: "PROG", name: "ZHELLO" })),
      failing(activateAll("PROG ZHELLO", "PROG ZEMPTY")),
      failing(write("create", "PROG", "ZHELLO", LOCAL)),
      failing(write("create", "PROG", "zlower", LOCAL)),
      failing(write("create", "PROG", "ZUNRECORDED", { package: "ZDEMO" })),
      failing(write("update", "CLAS", "ZCL_DEMO_STOCK", { source: "* lost\n", transport: "DEVK900020" })),
      failing(write("update", "PROG", "ZMISSING", { source: "REPORT zmissing.\n" })),
    ],
  },
  {
    name: "a narrow policy",
    profile: "7.58",
    settings: { ...WRITER, SAP_DENY_ACTIONS: "SAPWrite.delete" },
    calls: [
      failing(write("delete", "PROG", "ZHELLO")),
      failing(write("create", "PROG", "ZFIN_NEW", { package: "ZFIN", transport: "DEVK900020" })),
      failing(write("update", "CLAS", "ZCL_FIN_TAX", { source: "* lost\n", transport: "DEVK900020" })),
      failing(write("update", "CLAS", "ZCL_FIN_TAX", { source: "* lost\n", package: "$TMP" })),
      failing(activate({ type: "CLAS", name: "ZCL_FIN_TAX" })),
      failing(activateAll("CLAS ZCL_DEMO_ORDER", "CLAS ZCL_FIN_TAX")),
    ],
  },
  {
    name: "release 7.50",
    profile: "7.50",
    settings: { ...WRITER, SAP_ALLOWED_PACKAGES: "*" },
    calls: [...READS_OF_EVERY_RELEASE, ...life("CLAS", TRANSPORTED)],
  },
  {
    name: "BTP",
    profile: "btp",
    settings: WRITER,
    calls: [...life("CLAS", TRANSPORTED), ...life("INTF", TRANSPORTED)],
  },
  ...DATA_SCENARIOS,
  ...DIAGNOSE_SCENARIOS,
  ...READ_SCENARIOS,
  ...NAVIGATION_SCENARIOS,
  ...EDITING_SCENARIOS,
  ...MANAGE_SCENARIOS,
  ...WRITING_SCENARIOS,
];

export const COMMAND_LINES: CommandLine[] = [
  { args: ["search", "ZCL_DEMO*", "--max", "2"] },
  { args: ["read", "clas", "ZCL_DEMO_PRICING"] },
  { args: ["source", "PROG", "ZHELLO"] },
  { args: ["call", "SAPRead", "--arg", "type=FUGR", "--json", '{"name":"ZDEMO_UTILS"}', "--output", "json"] },
  { args: ["config", "show", "--format", "json"], settings: WRITER },
  { args: ["read", "PROG", "ZMISSING"], fails: true },
  { args: ["search", "Z*", "--no-such-option"], fails: true },
  ...DATA_COMMAND_LINES,
];
