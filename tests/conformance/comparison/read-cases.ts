// The rows for every type and option of SAPRead, on every release.

import { type Input, PROFILES, type Profile } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const ON_PREMISE: Profile[] = ["7.50", "7.58", "8.16"];
const FROM_758: Profile[] = ["7.58", "8.16", "btp"];
const FROM_816: Profile[] = ["8.16", "btp"];
const BETWEEN: Profile[] = ["7.58", "8.16"];
const EVERY = [...PROFILES];

/** The releases on which it works, the type, the name and further arguments. */
type Row = [Profile[], string, string?, Input?];

const OF_EVERY_SYSTEM: Row[] = [
  [EVERY, "CLAS", "ZSHOP_CL_CART"],
  [EVERY, "CLAS", "ZCL_DEMO_PRICING", { method: "*" }],
  [EVERY, "CLAS", "ZCL_DEMO_PRICING", { method: "net_price" }],
  [EVERY, "CLAS", "ZCL_DEMO_PRICING", { grep: "percent\\b" }],
  [EVERY, "CLAS", "ZCL_DEMO_PRICING", { grep: "assert", include: "testclasses" }],
  [[], "CLAS", "ZCL_DEMO_PRICING", { method: "absent", include: "main", grep: "a" }],
  [FROM_758, "CLAS", "ZSHOP_CL_CART", { include: "text_symbols" }],
  [EVERY, "INTF", "ZIF_DEMO_PRICING", { grep: "VALUE(result" }],
  [EVERY, "INTF", "ZIF_DEMO_PRICING", { grep: "absent", force_refresh: true }],
  [EVERY, "FUNC", "Z_DEMO_ROUND", { group: "ZDEMO_UTILS", includeSignature: true }],
  [EVERY, "FUGR", "ZDEMO_UTILS"],
  [EVERY, "DDLS", "ZSHOP_I_ORDER", { include: "elements" }],
  [EVERY, "DCLS", "ZI_DEMO_ORDER"],
  [FROM_758, "BDEF", "ZI_DEMO_ORDER"],
  [FROM_758, "DDLX", "ZI_DEMO_ORDER"],
  [FROM_758, "SRVD", "ZSHOP_UI_ORDER"],
  [EVERY, "TABL", "ZSHOP_ORDER", { grep: "key" }],
  [FROM_758, "DOMA", "ZSHOP_STATUS"],
  [[], "DOMA", "ZNOTHING"],
  [EVERY, "DTEL", "ZSHOP_STATUS"],
  [EVERY, "MSAG", "ZSHOP_MSG"],
  [EVERY, "MESSAGES", "ZSHOP_MSG"],
  [FROM_758, "SRVB", "ZSHOP_UI_ORDER_O4"],
  [FROM_758, "SKTD", "ZSHOP_I_ORDER"],
  [FROM_758, "KTD", "ZSHOP_I_ORDER", { grep: "parcel" }],
  [FROM_758, "SKTD", "ZNOTHING"],
  [FROM_758, "API_STATE", "ZSHOP_CL_CART", { objectType: "CLAS" }],
  [FROM_758, "API_STATE", "ZCL_DEMO_STOCK"],
  [EVERY, "BSP"],
  [EVERY, "BSP", "ZSHOP_APP"],
  [EVERY, "BSP", "ZSHOP_APP", { include: "i18n" }],
  [EVERY, "BSP", "ZSHOP_APP", { include: "Component.js" }],
  [BETWEEN, "BSP_DEPLOY", "ZSHOP_APP"],
  [BETWEEN, "BSP_DEPLOY", "ZNOTHING"],
  [EVERY, "INACTIVE_OBJECTS"],
  [EVERY, "DEVC", "ZSHOP"],
  [EVERY, "SYSTEM"],
  [EVERY, "COMPONENTS"],
  [FROM_758, "EVTB", "ZSHOP_ORDER_PAID"],
  [FROM_758, "DSFD", "ZSHOP_DOUBLE"],
  [FROM_758, "DTDC", "ZSHOP_DYNAMIC"],
  [FROM_816, "DTSC", "ZSHOP_STATIC"],
  [FROM_816, "DESD", "ZSHOP_SCHEMA"],
  [FROM_816, "CSNM", "ZSHOP_MODEL"],
  [FROM_816, "EVTO", "ZSHOP_EVENT"],
  [FROM_816, "COTA", "ZSHOP_CARRIER"],
  [FROM_816, "UIAD", "ZSHOP_TILE"],
  [ON_PREMISE, "VIEW", "ZSHOP_V_ORDER"],
  [ON_PREMISE, "TRAN", "ZSHOP"],
  [[], "VARIANTS", "ZSHOP_LIST"],
];

/** The schema for BTP leaves these out. */
const OF_OLDER_SYSTEMS: Row[] = [
  [EVERY, "PROG", "ZSHOP_LIST", { grep: "status" }],
  [EVERY, "INCL", "ZDEMO_REPORT_TOP"],
  [EVERY, "VERSIONS", "ZCL_DEMO_PRICING"],
  [FROM_758, "TTYP", "ZSHOP_T_ORDER"],
  [FROM_758, "AUTH", "ZSHOP_STAT"],
  [FROM_758, "FEATURE_TOGGLE", "ZSHOP_NEW_CART"],
  [FROM_758, "FTG2", "ZSHOP_NEW_CART"],
  [FROM_758, "ENHO", "ZSHOP_CART_CHECKS"],
  [FROM_758, "TEXT_ELEMENTS", "ZSHOP_LIST"],
];

const FROM_TABLES: Row[] = [
  [ON_PREMISE, "TRAN", "ZSHOP"],
  [ON_PREMISE, "SOBJ", "ZSHOP_BO"],
  [ON_PREMISE, "SOBJ", "ZSHOP_BO", { method: "DISPLAY" }],
  [[], "SOBJ", "ZNOTHING"],
];

function calls(rows: Row[], profile: Profile): Call[] {
  return rows.map(([releases, type, name, more]) => ({
    tool: "SAPRead",
    input: { type, name, ...more },
    fails: !releases.includes(profile),
  }));
}

export const READ_SCENARIOS: Scenario[] = PROFILES.flatMap((profile) => [
  {
    name: `reading every type on ${profile}`,
    profile,
    calls: calls([...OF_EVERY_SYSTEM, ...OF_OLDER_SYSTEMS], profile),
  },
  {
    name: `reading every type that needs a table on ${profile}`,
    profile,
    settings: { SAP_ALLOW_DATA_PREVIEW: "true", SAP_ALLOW_FREE_SQL: "true" },
    calls: calls(FROM_TABLES, profile),
  },
]);
