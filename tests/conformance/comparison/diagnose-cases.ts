// The rows for SAPDiagnose's questions about code and about the running system, and for SAPRead's diff.

import type { Input } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const diagnose = (action: string, more: Input = {}): Call => ({ tool: "SAPDiagnose", input: { action, ...more } });
const diff = (type: string, name: string, more: Input = {}): Call => ({
  tool: "SAPRead",
  input: { action: "diff", type, name, ...more },
});
const failing = (call: Call): Call => ({ ...call, fails: true });

const ORDER = { type: "CLAS", name: "ZCL_DEMO_ORDER" };
const DUMP = encodeURIComponent(`20250216101400${"devhost_DEV_00".padEnd(32)}DEVELOPER   001         7`);
const TRACE = "devhost_dev_00%2cAT000001.DAT";
const GATEWAY_ERROR = "5F3A9C1E7B2D41EFA8C4D06B91E27A53";
const ORDERS = "/sap/opu/odata/sap/ZUI_DEMO_ORDER/Orders?$top=20";
const FIX_SITE = {
  type: "CLAS",
  name: "ZCL_SCRATCH",
  source: "CLASS a DEFINITION.\n  METHODS run.\nENDCLASS.\nCLASS a IMPLEMENTATION.\nENDCLASS.",
  line: 2,
};
const FIX = {
  ...FIX_SITE,
  proposalUri: "/sap/bc/adt/quickfixes/proposals/providers/refactoring/quickfixes/unimplemented_methods",
  proposalUserContent: "",
};
const OPEN = { SAP_ALLOW_WRITES: "true", SAP_ALLOW_DATA_PREVIEW: "true" };

export const DIAGNOSE_SCENARIOS: Scenario[] = [
  {
    name: "diagnosing with every switch off",
    profile: "7.58",
    calls: [
      diff("CLAS", "ZCL_DEMO_ORDER"),
      diff("CLAS", "ZCL_DEMO_PRICING", { from: "00001", to: "active", fromLabel: "released" }),
      diff("CLAS", "ZCL_DEMO_PRICING", { include: "testclasses" }),
      diff("TABL", "ZDEMO_ORDER"),
      failing(diff("CLAS", "ZCL_DEMO_PRICING", { from: "00008", to: "00009" })),
      diagnose("syntax", ORDER),
      diagnose("syntax", { ...ORDER, version: "inactive" }),
      diagnose("syntax", { type: "PROG", name: "ZHELLO", source: "REPORT zhello.\n  IF 'ä' < 'b'.\n" }),
      diagnose("syntax", { type: "PROG", name: "ZMISSING" }),
      diagnose("object_state", ORDER),
      diagnose("object_state", { type: "CLAS", name: "ZCL_SCRATCH" }),
      diagnose("quickfix", FIX_SITE),
      diagnose("cds_sql", { name: "ZI_DEMO_ORDER" }),
      diagnose("dumps"),
      diagnose("dumps", { user: "COLLEAGUE", maxResults: 5 }),
      diagnose("dumps", { id: DUMP }),
      diagnose("dumps", { id: DUMP, sections: ["kap7", "short text"], includeFullText: true }),
      diagnose("system_messages", { from: "20250101000000" }),
      diagnose("gateway_errors", { user: "COLLEAGUE" }),
      diagnose("gateway_errors", { id: GATEWAY_ERROR, errorType: "Frontend Error" }),
      diagnose("traces"),
      ...["hitlist", "statements", "dbAccesses"].map((analysis) => diagnose("traces", { id: TRACE, analysis })),
      diagnose("trace_requests"),
      diagnose("sql_trace_state"),
      diagnose("sql_trace_directory"),
      failing(diagnose("apply_quickfix", FIX)),
      failing(diagnose("trace_start")),
      failing(diagnose("trace_cancel", { id: "a" })),
      failing(diagnose("set_sql_trace_state", { sqlOn: true })),
      failing(diagnose("odata_perf", { url: ORDERS })),
      failing(diagnose("authorization_trace")),
    ],
  },
  {
    name: "diagnosing with writes and data preview",
    profile: "8.16",
    settings: OPEN,
    calls: [
      diagnose("cds_testcases", { name: "ZI_DEMO_ORDER" }),
      diagnose("apply_quickfix", FIX),
      diagnose("trace_start", { description: "Slow list" }),
      diagnose("trace_start", { description: "RFC", traceUser: "colleague", processType: "rfc", sqlTrace: false }),
      diagnose("trace_requests", { traceUser: "COLLEAGUE" }),
      failing(diagnose("trace_cancel", { id: "unknown" })),
      diagnose("set_sql_trace_state", { sqlOn: true, user: "COLLEAGUE" }),
      diagnose("set_sql_trace_state", { sqlOn: false }),
      diagnose("odata_perf", { url: ORDERS }),
      diagnose("authorization_trace"),
      diagnose("authorization_trace", { user: "COLLEAGUE", authObject: "S_TABU_NAM", onlyFailures: true }),
    ],
  },
];
