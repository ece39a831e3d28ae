// The deliberate differences of SAPManage, and SAPRefactor, which ARC-1 lacks.

import type { Difference, Pair } from "./differences.ts";
import type { Observation, Request } from "./observation.ts";

const isAction = ({ subject, input }: Pair, ...actions: string[]): boolean =>
  subject === "SAPManage" && actions.includes(`${input.action}`);

function drop(side: Observation, line: RegExp): void {
  side.requests = side.requests.filter(({ method, path }: Request) => !line.test(`${method} ${path}`));
}

export const MANAGE_DIFFERENCES: Difference[] = [
  {
    name: "SAPRefactor",
    reason: "It saves a quick fix, renames and extracts methods. ARC-1 has no such tool.",
    remove({ subject, adtbox }) {
      if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((fact) => !fact.startsWith("SAPRefactor"));
    },
  },
  {
    name: "Probe results",
    reason:
      "Messages and reasons are in adtbox's own words, and the empty `discoveryMap` is left out. Discovery is read only if HANA is in doubt, and the text search is asked as discovery spells it, so it is found where ARC-1 1.0.0 gets a 404.",
    remove(pair) {
      if (!isAction(pair, "probe", "features")) return;
      const own = ["message", "reason", "probedAt", "discoveryMap", "textSearch"];
      for (const side of [pair.arc1, pair.adtbox]) {
        const result = JSON.parse(side.texts[0] ?? "", (key, value) => (own.includes(key) ? undefined : value));
        side.texts[0] = JSON.stringify(result);
        drop(side, /^GET \/(discovery|system\/components|.*\/textsearch)$/i);
        // ARC-1 first asks with a media type that SAP refuses.
        side.requests = side.requests.filter(({ status }) => status !== 406);
        for (const request of side.requests) request.path = request.path.replace(/\/$/, "");
        side.requests.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
      }
    },
  },
  {
    name: "Checks around a package",
    reason:
      "A new package states its language. Before one is deleted, its attributes, its contents and its request are read. A move asks for the new package and is read back, and a known type needs no search.",
    remove(pair) {
      const { arc1, adtbox } = pair;
      if (isAction(pair, "create_package")) {
        drop(adtbox, /^GET \/(discovery|system\/components)$/);
        if (pair.input.transport) drop(adtbox, /transportchecks$/);
        for (const element of adtbox.requests.flatMap((request) => request.elements)) {
          delete element.language;
          delete element.masterLanguage;
        }
      }
      if (isAction(pair, "delete_package")) drop(adtbox, /^GET \/(packages|discovery)|nodestructure$|transportchecks$/);
      if (!isAction(pair, "change_package")) return;
      drop(arc1, /\/search$|transportchecks$/);
      drop(adtbox, /^GET \/packages\/|transportchecks$/);
      if (adtbox.status === 0) adtbox.requests.pop();
    },
  },
  {
    name: "Description in a move",
    reason: "The request names the object's own description, where ARC-1 writes `ABAP Object`.",
    remove(pair) {
      if (!isAction(pair, "change_package")) return;
      for (const { elements } of [...pair.arc1.requests, ...pair.adtbox.requests]) {
        for (const element of elements) delete element.description;
      }
    },
  },
  {
    name: "Unchanged API state",
    reason: "A state that is as asked is not sent again. The object's URI in the result is in lower case.",
    remove(pair) {
      if (!isAction(pair, "set_api_state")) return;
      const { arc1 } = pair;
      arc1.texts = arc1.texts.map((text) => text.replace(/ of \/sap\S+/, (uri) => uri.toLowerCase()));
      if (arc1.texts[0]?.includes("(no change)")) arc1.requests.splice(-2);
    },
  },
  {
    name: "Launchpad keys",
    reason: "The brackets and quotes of a launchpad catalog's key are percent-encoded, like the rest of a path.",
    remove(pair) {
      if (!isAction(pair, "flp_delete_catalog")) return;
      for (const request of [...pair.arc1.requests, ...pair.adtbox.requests]) {
        request.path = decodeURIComponent(request.path);
      }
    },
  },
];
