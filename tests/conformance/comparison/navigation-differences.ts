// The deliberate differences of SAPNavigate, SAPContext, and SAPSearch beyond its search by name.

import type { Difference, Pair } from "./differences.ts";
import type { Observation, Request } from "./observation.ts";

function isNavigation({ subject, input }: Pair): boolean {
  const isLaterSearch = subject === "SAPSearch" && `${input.searchType ?? "object"}` !== "object";
  return subject === "SAPNavigate" || subject === "SAPContext" || isLaterSearch;
}

function isAction(pair: Pair, ...actions: string[]): boolean {
  return isNavigation(pair) && actions.includes(`${pair.input.action ?? pair.input.searchType}`);
}

/** Edits each field, at any depth, of a result's JSON. `undefined` removes it. */
function editFields(side: Observation, edit: (key: string, value: unknown) => unknown): void {
  if (side.status === 0) side.texts[0] = JSON.stringify(JSON.parse(side.texts[0] ?? "", edit));
}

function omit(side: Observation, ...keys: string[]): void {
  editFields(side, (key, value) => (keys.includes(key) ? undefined : value));
}

function rewrite(side: Observation, pattern: RegExp, replacement: string): void {
  side.texts = side.texts.map((text) => text.replace(pattern, replacement));
}

function unlist({ subject, adtbox }: Pair, fact: RegExp): void {
  if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((text) => !fact.test(text));
}

/** For a call that only adtbox can carry out. */
function acceptOurs({ arc1, adtbox }: Pair): void {
  if (arc1.status === 1 && adtbox.status === 0) Object.assign(arc1, structuredClone(adtbox));
}

/** The where-used lists that a side got, and with `sources` the main sources too. */
function essentials(requests: Request[], sources: boolean): Request[] {
  const paths = requests.flatMap(({ path, query, status }) => {
    if (status !== 200 && status !== 304) return [];
    if (path.endsWith("/usageReferences")) return `users of ${query.uri}`.toLowerCase();
    return sources && path.endsWith("/source/main") ? path.toLowerCase() : [];
  });
  const blank = { method: "GET", query: {}, stateful: false, mediaType: "", body: "", elements: [], status: 200 };
  return [...new Set(paths)].map((path) => ({ ...blank, path }));
}

export const NAVIGATION_DIFFERENCES: Difference[] = [
  {
    name: "Definition, completion and text search",
    reason:
      "They send the position in the URI's fragment, and use the paths that SAP has. ARC-1 1.0.0 is refused on all three, and so does not list `source_code`.",
    remove(pair) {
      unlist(pair, /^SAPSearch\.searchType = source_code$/);
      if (isAction(pair, "definition", "completion", "source_code")) acceptOurs(pair);
    },
  },
  {
    name: "Relations and diagrams",
    reason: "SAPNavigate has `relations`, as in later releases of ARC-1. It and `impact` take `format`.",
    remove(pair) {
      unlist(pair, /^SAPNavigate\.(action = relations$|(direction|depth|expandPackages|format)\b)|^SAPContext\.format/);
      if (isAction(pair, "relations")) acceptOurs(pair);
    },
  },
  {
    name: "Requests for navigation",
    reason:
      "Reads go side by side, types are looked up instead of guessed, and the host builds the table queries. Only the where-used lists, and the sources that `deps` reads, are the same.",
    remove(pair) {
      if (!isNavigation(pair)) return;
      for (const side of [pair.arc1, pair.adtbox]) side.requests = essentials(side.requests, isAction(pair, "deps"));
    },
  },
  {
    name: "Fields of where-used lists",
    reason:
      "`countMeaning` says what is counted, and `warning` that the implementers of an interface may be missing. The `hint` is in adtbox's own words, and URIs are in lower case.",
    remove(pair) {
      if (!isAction(pair, "references", "usages", "tadir_lookup")) return;
      omit(pair.adtbox, "countMeaning", "warning");
      for (const side of [pair.arc1, pair.adtbox]) {
        editFields(side, (key, value) => (key === "hint" ? "" : key === "uri" ? `${value}`.toLowerCase() : value));
      }
    },
  },
  {
    name: "Look-ups on 7.50",
    reason:
      "`tadir_lookup` and the sibling check of `impact` find objects there. ARC-1 compares names with their label, and finds none.",
    remove(pair) {
      if (pair.profile === "7.50" && isAction(pair, "tadir_lookup") && pair.input.source !== "db")
        pair.arc1.texts = [...pair.adtbox.texts];
      if (pair.profile !== "7.50" || !isAction(pair, "impact")) return;
      omit(pair.arc1, "warnings");
      omit(pair.adtbox, "siblingExtensionAnalysis");
    },
  },
  {
    name: "Dependency report",
    reason:
      "Data types and tables are listed by name, where ARC-1 tries to read each as a class and reports a failure. A function module has its signature, and the last line counts no lines.",
    remove(pair) {
      if (!isAction(pair, "deps")) return;
      const { arc1, adtbox } = pair;
      rewrite(arc1, /^\* (?!Stats|zcl_)\w+: .*\n/gim, "");
      rewrite(arc1, /\* --- Failed dependencies ---\n\n/, "");
      rewrite(adtbox, /\* --- Types and tables, not read ---\n.*\n\n/, "");
      rewrite(adtbox, /^(FUNCTION \w+) .*/gm, "$1");
      for (const side of [arc1, adtbox]) {
        rewrite(side, /, \d+ failed(?=\) ===)|^\* Stats: .*|(?<=^\* zcl_\w+: ).*/gim, "");
        side.texts = side.texts.map((text) => text.replace(/^\* .*/gm, (line) => line.toUpperCase()));
      }
    },
  },
  {
    name: "Scopes and filters",
    reason:
      "`structure` finds appends without SAP's where-used scope, which the simulator lacks and ARC-1 then warns about. The sibling analysis of `impact` does not repeat its stem under `filters`.",
    remove(pair) {
      if (isAction(pair, "impact")) omit(pair.arc1, "filters");
      if (!isAction(pair, "structure")) return;
      omit(pair.arc1, "warnings");
      pair.adtbox.requests = [];
    },
  },
];
