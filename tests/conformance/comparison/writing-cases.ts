// The rows for create, update and delete of each type beyond programs, classes and interfaces, and for batches.

import type { Input } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const write = (action: string, type: string, name: string, more: Input = {}): Call => ({
  tool: "SAPWrite",
  input: { action, type, name, ...more },
});
const failing = (call: Call): Call => ({ ...call, fails: true });
const batch = (objects: Input[], more: Input = {}): Call => ({
  tool: "SAPWrite",
  input: { action: "batch_create", objects, ...more },
});

const settings = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "$TMP,ZDEMO,ZDEMO_CORE,ZDEMO_UI,ZSHOP" };
const transport = "DEVK900020";
const group = "ZDEMO_UTILS";
const TABLE_HEAD = `@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
`;

/** A type, a name, and the arguments that create it and that change it. */
type Sample = [type: string, name: string, created: Input, changed: Input];

function source(type: string, name: string, text: (word: string) => string, more: Input = {}): Sample {
  return [type, name, { source: text("first"), ...more }, { source: text("second"), ...more }];
}

const parameter = { kind: "importing", name: "iv_a", type: "i", byValue: true, optional: true };

const OF_EVERY_RELEASE: Sample[] = [
  source("INCL", "ZNEW_INCL", (word) => `DATA ${word} TYPE i.\n`),
  source("INCL", "LZDEMO_UTILSF01", (word) => `FORM ${word}.\nENDFORM.\n`, { group }),
  source("FUGR", "ZNEW", (word) => `INCLUDE lznewtop. " ${word}\n`),
  source("FUNC", "Z_PLAIN", (word) => `FUNCTION z_plain.\n  WRITE '${word}'.\nENDFUNCTION.\n`, { group }),
  [
    "FUNC",
    "Z_SIGNED",
    { group, source: "  WRITE iv_a.", parameters: [parameter], processingType: "rfc" },
    { group, parameters: [parameter, { kind: "exceptions", name: "failed" }] },
  ],
  source("DDLS", "ZNEW", (word) => `define view ZNEW as select from zdemo_order { key id as ${word} }\n`),
  source("DCLS", "ZNEW", (word) => `define role ZNEW { grant select on ${word}; }\n`),
  source("TABL/DS", "ZNEW_S", (word) => `define structure znew_s {\n  ${word} : abap.char(1);\n}\n`),
  [
    "DTEL",
    "ZNEW",
    { dataType: "CHAR", length: 10, shortLabel: "Größe", searchHelp: "ZHELP" },
    { mediumLabel: "A & B", length: 12 },
  ],
  [
    "MSAG",
    "ZNEW",
    { messages: [{ number: "001", shortText: "&1 < &2" }] },
    { messages: ["001", "002"].map((number) => ({ number, shortText: "Changed" })) },
  ],
];

const LATER: Sample[] = [
  source("DDLX", "ZNEW", (word) => `@Metadata.layer: #CUSTOMER\nannotate view ZNEW with { ${word}; }\n`),
  source("BDEF", "ZNEW", (word) => `managed;\ndefine behavior for ZNEW alias ${word}\n{ }\n`),
  source("BDEF", "ZNEW_EXT", (word) => `extension;\nextend behavior for ZI_DEMO_ORDER\n{ } // ${word}\n`),
  source("SRVD", "ZNEW", (word) => `define service ZNEW { expose ${word}; }\n`),
  source("TABL", "ZNEW", (word) => `${TABLE_HEAD}define table znew {\n  key ${word} : abap.char(1) not null;\n}\n`),
  [
    "DOMA",
    "ZNEW",
    { dataType: "CHAR", length: 2, valueTable: "ZSHOP_ORDER", fixedValues: [{ low: "A", description: "Größe" }] },
    { length: 3, lowercase: true, description: "Changed" },
  ],
  ["TTYP", "ZNEW_T", { rowType: "STRING" }, { rowType: "ZSHOP_ORDER", description: "Changed" }],
  [
    "SRVB",
    "ZNEW",
    { serviceDefinition: "ZSHOP_UI_ORDER", bindingType: "ODataV4-UI" },
    { serviceDefinition: "ZUI_DEMO_ORDER" },
  ],
  source("SKTD", "ZI_DEMO_ORDER", (word) => `# Größe\n\n${word}`, { refObjectType: "DDLS/DF" }),
  ...["DESD", "CSNM", "EVTB", "EVTO", "COTA", "UIAD"].map((type) =>
    source(type, "ZNEW", (word) => `{"header":{"description":"${word}"}}`),
  ),
  ...["DTSC", "DSFD", "DTDC"].map((type) => source(type, "ZNEW", (word) => `define ${word} { }\n`)),
];

function createAndUpdate([type, name, created, changed]: Sample): Call[] {
  const place = created.group ? {} : { package: "ZDEMO_CORE" };
  return [write("create", type, name, { ...created, ...place, transport }), write("update", type, name, changed)];
}

const remove = ([type, name, { group }]: Sample): Call => write("delete", type, name, { group });
const program = (name: string): Input => ({ type: "PROG", name, source: `REPORT ${name}.\n` });
const ALL = [...OF_EVERY_RELEASE, ...LATER];

export const WRITING_SCENARIOS: Scenario[] = [
  {
    // Nothing is deleted, so that the two systems' objects are compared at the end.
    name: "creating and updating every type",
    profile: "8.16",
    settings,
    calls: [
      ...ALL.flatMap(createAndUpdate),
      batch([program("ZA"), { type: "DOMA", name: "ZA", length: 1 }]),
      batch([program("ZB"), { ...program("ZC"), package: "ZDEMO_CORE", transport }], { activateAtEnd: true }),
      failing(write("create", "FUNC", "Z_NEW")),
      failing(write("create", "TTYP", "ZNO_ROW")),
      failing(write("create", "EVTB", "ZNO_JSON", { source: "{" })),
    ],
  },
  {
    name: "deleting every type",
    profile: "8.16",
    settings,
    calls: ALL.flatMap((sample) => [...createAndUpdate(sample).slice(0, 1), remove(sample)]),
  },
  {
    name: "writing on 7.50",
    profile: "7.50",
    settings,
    calls: [
      // ARC-1 has only the newest media type for a function group, which 7.50 refuses.
      ...OF_EVERY_RELEASE.filter(([type]) => type !== "FUGR").flatMap(createAndUpdate),
      failing(write("create", "TABL", "ZNEW")),
      failing(write("create", "DOMA", "ZNEW")),
      failing(write("delete", "TABL", "ZDEMO_ORDER")),
    ],
  },
];
