// The deliberate differences of SAPDiagnose and of SAPRead's diff. They are removed before all others.

import type { Input } from "../harness.ts";
import type { Difference, Pair } from "./differences.ts";
import type { Observation } from "./observation.ts";

const isAction = ({ subject, input }: Pair, ...actions: string[]): boolean =>
  (subject === "SAPDiagnose" || subject === "SAPRead") && actions.includes(`${input.action}`);

/** Edits each field, at any depth, of a result's JSON. `undefined` removes it. */
function editFields(side: Observation, edit: (key: string, value: unknown) => unknown): void {
  if (side.status === 0) side.texts[0] = JSON.stringify(JSON.parse(side.texts[0] ?? "", edit));
}

function omit(side: Observation, ...keys: string[]): void {
  editFields(side, (key, value) => (keys.includes(key) ? undefined : value));
}

function unlist({ subject, adtbox }: Pair, fact: RegExp): void {
  if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((text) => !fact.test(text));
}

export const DIAGNOSE_DIFFERENCES: Difference[] = [
  {
    name: "Clocks",
    reason: "Times that are measured or counted from now differ between any two runs, and are not compared.",
    remove(pair) {
      if (!isAction(pair, "object_state", "odata_perf", "trace_start", "trace_requests")) return;
      for (const side of [pair.arc1, pair.adtbox]) {
        omit(side, "checkedAt", "wallClockMs", "clientWaitMs", "expires");
        side.texts = side.texts.map((text) => text.replace(/%2c\d{14}/g, ""));
        for (const { query } of side.requests) if (query.expires) query.expires = query.expires.replace(/\d/g, "0");
      }
    },
  },
  {
    name: "Arguments of later releases",
    reason: "SAPDiagnose has `unittest_ci`, `atc_ci` and the arguments that ARC-1 gave its checks after 1.0.0.",
    remove(pair) {
      unlist(pair, /^SAPDiagnose\.action = \w+_ci$/);
      unlist(pair, /^SAPDiagnose\.(objects|resultFormat|timeoutSeconds|includeSubpackages)\b/);
      unlist(pair, /^SAPDiagnose\.(packages|packageTrees|configuration|failOnSeverity|includeReportXml)\b/);
    },
  },
  {
    name: "Advice",
    reason: "The fields `hint`, `next`, `note`, `trace` and `traceState` of SAPDiagnose are in adtbox's own words.",
    remove(pair) {
      const advising = ["cds_testcases", "trace_start", "set_sql_trace_state", "sql_trace_directory", "odata_perf"];
      if (!isAction(pair, ...advising, "authorization_trace")) return;
      for (const side of [pair.arc1, pair.adtbox])
        editFields(side, (key, value) => (/^(hint|next|note|trace|traceState)$/.test(key) ? typeof value : value));
    },
  },
  {
    name: "A syntax check that did not run",
    reason:
      "It has `checked: false` and an error message, where ARC-1 1.0.0 reports a clean object. The request always names the reporter. SAPRead has the type SYNTAX, as in later releases.",
    remove(pair) {
      unlist(pair, /^SAPRead\.(type = SYNTAX|source: string)$/);
      if (!isAction(pair, "syntax")) return;
      for (const { query } of pair.arc1.requests) query.reporters ??= "abapCheckRun";
      editFields(pair.adtbox, (key, value) =>
        key === "" && (value as Input).checked === false ? { hasErrors: false, messages: [] } : value,
      );
      omit(pair.adtbox, "checked");
    },
  },
  {
    name: "Patches",
    reason:
      "A diff has no line of `=` before it and no tab after its two names. Of two equal lines, it may mark the other one as added.",
    remove(pair) {
      if (!isAction(pair, "diff") || pair.adtbox.status !== 0) return;
      pair.arc1.texts = pair.arc1.texts.map((text) => text.replace(/^=+\n(--- .*?)\t?\n(.*?)\t?$/m, "$1\n$2"));
      // The old and the new text that the patch stands for.
      for (const side of [pair.arc1, pair.adtbox])
        side.texts = side.texts.flatMap((text) =>
          [/^\+(?!\+\+).*\n/gm, /^-(?!--).*\n/gm].map((others) => text.replace(others, "").replace(/^[-+]/gm, " ")),
        );
    },
  },
  {
    name: "Object state",
    reason: "Hashes and lengths are those of the source with LF line ends, and URIs are in lower case.",
    remove(pair) {
      if (!isAction(pair, "object_state")) return;
      for (const side of [pair.arc1, pair.adtbox]) omit(side, "sha256", "byteLength");
      editFields(pair.arc1, (key, value) => (key === "uri" ? `${value}`.toLowerCase() : value));
    },
  },
  {
    name: "Quick fixes",
    reason:
      "An edit keeps its indentation and line ends, which ARC-1 trims. Applying a fix first asks for the package of each object, which must be allowed.",
    remove(pair) {
      if (!isAction(pair, "quickfix", "apply_quickfix")) return;
      editFields(pair.adtbox, (key, value) => (key === "content" ? `${value}`.trim() : value));
      editFields(pair.arc1, (key, value) => (key === "uri" ? `${value}`.toLowerCase() : value));
      pair.adtbox.requests = pair.adtbox.requests.filter(({ method }) => method !== "GET");
      for (const { query } of pair.arc1.requests) if (query.uri) query.uri = query.uri.toLowerCase();
    },
  },
  {
    name: "Profiler figures",
    reason:
      "They are read where SAP's recorded replies have them. On those, ARC-1 finds no hits, gives 0 for each time, and misses a trace's state, object and runtime.",
    remove(pair) {
      if (!isAction(pair, "traces")) return;
      if (pair.input.analysis === "hitlist" && pair.arc1.texts[0] === "[]") pair.adtbox.texts[0] = "[]";
      editFields(pair.adtbox, (key, value) => (key === "grossTime" || key === "accessTime" ? 0 : value));
      omit(pair.adtbox, "state", "objectName", "runtime");
    },
  },
  {
    name: "Gateway exceptions",
    reason: "They lack `raiseLocation`, which ARC-1 leaves empty.",
    remove(pair) {
      if (isAction(pair, "gateway_errors")) omit(pair.arc1, "raiseLocation");
    },
  },
  {
    name: "Entities in results",
    reason: "A quick fix's name and ST05's link have `'` and `&`, where ARC-1 leaves `&apos;` and `&amp;`.",
    remove(pair) {
      if (isAction(pair, "quickfix", "sql_trace_directory"))
        pair.arc1.texts = pair.arc1.texts.map((text) => text.replaceAll("&apos;", "'").replaceAll("&amp;", "&"));
    },
  },
  {
    name: "Authorization fields",
    reason: "Their names are read for ten objects at a time, so that a query fits one line of ABAP.",
    remove(pair) {
      if (!isAction(pair, "authorization_trace")) return;
      for (const request of pair.arc1.requests.filter(({ body }) => body.includes("FROM TOBJ"))) {
        request.query.rowNumber = "10";
        request.body = request.body.replace(/(?<=IN \().*(?=\))/, (list) => list.split(", ").sort().join(", "));
      }
    },
  },
  {
    name: "Function imports",
    reason: "`odata_perf` reads a V2 service's metadata first, so that it never calls a function import.",
    remove(pair) {
      if (isAction(pair, "odata_perf"))
        pair.adtbox.requests = pair.adtbox.requests.filter(({ path }) => !path.endsWith("metadata"));
    },
  },
];
