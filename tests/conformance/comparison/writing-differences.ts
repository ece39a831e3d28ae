// The deliberate differences of create, update, delete and batch_create beyond programs, classes and interfaces.

import type { Difference, Pair } from "./differences.ts";
import type { Observation, Request } from "./observation.ts";

const ACTIONS = /^(create|update|delete|batch_create)$/;
const DOCUMENT = /^\/(ddic\/(domains|dataelements|tabletypes)|messageclass|businessservices\/bindings|documentation)\//;

const applies = ({ subject, input }: Pair): boolean =>
  subject === "SAPWrite" && ACTIONS.test(`${input.action}`) && !/^(PROG|CLAS|INTF)$/.test(`${input.type}`);

const creation = ({ method, query, elements }: Request): boolean =>
  method === "POST" && !query._action && elements[0]?.type !== undefined;

function drop(side: Observation, match: (request: Request) => boolean): void {
  side.requests = side.requests.filter((request) => !match(request));
}

export const WRITING_DIFFERENCES: Difference[] = [
  {
    name: "Later types and fields of SAPWrite",
    reason:
      "It writes ENQU, DRTY, APLO, SAJC and SAJT, and has `shortTexts`, the lengths of labels and `deactivateInputHistory`, from later releases of ARC-1. An entry of a batch takes all that a create does.",
    remove({ subject, adtbox }) {
      const later =
        /^SAPWrite\.(objects\[\]\.)?(type = (ENQU|DRTY|APLO|SAJC|SAJT)$|shortTexts|(short|medium|long|heading)Length|deactivateInputHistory)|^SAPWrite\.objects\[\]\.(refObject|include)/;
      if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((fact) => !later.test(fact));
    },
  },
  {
    name: "Reads around other writes",
    reason:
      "For the types beyond PROG, CLAS and INTF, and in a batch, only the changes are compared. adtbox reads discovery, each package and its transport check first, and confirms activations. It does not look up the users of a changed view.",
    remove(pair) {
      if (!applies(pair)) return;
      const asks = /^\/(cts\/transportchecks|repository\/informationsystem\/usageReferences)/;
      for (const side of [pair.arc1, pair.adtbox])
        drop(side, ({ method, path }) => method === "GET" || method === "HEAD" || asks.test(path));
    },
  },
  {
    name: "Whole documents",
    reason:
      "A domain or another type without source is saved as the document that SAP gave, with the changes, while ARC-1 builds a new one from the fields that it knows. So the saved objects are compared instead of these bodies.",
    remove(pair) {
      if (!applies(pair)) return;
      for (const request of [...pair.arc1.requests, ...pair.adtbox.requests]) {
        const isModule = /\/fmodules\/\w+$/.test(request.path);
        if (request.method === "PUT" && (DOCUMENT.test(request.path) || isModule))
          Object.assign(request, { elements: [], mediaType: request.mediaType.replace(/\.v\d\+|\+|;.*/g, "") });
      }
    },
  },
  {
    name: "Other create bodies",
    reason:
      "Every type is created with the same attributes, those of a program, and in the version of its media type that discovery names. Messages are sent only after the create, which ignores them.",
    remove(pair) {
      if (!applies(pair)) return;
      for (const request of [...pair.arc1.requests, ...pair.adtbox.requests]) {
        request.mediaType = request.mediaType.replace(/xml;charset=utf-8$/, "xml");
        if (request.path === "/messageclass") request.elements = request.elements.filter((it) => !it.msgno);
        const [root] = request.elements;
        if (!root || !(creation(request) || request.path === "/messageclass")) continue;
        for (const key of ["language", "masterLanguage", "masterSystem", "responsible"]) delete root[key];
        if (request.path === "/messageclass") delete root.type;
        if (root.description === "") delete root.description;
      }
      drop(pair.arc1, ({ status }) => status === 415);
    },
  },
  {
    name: "Steps of a create",
    reason:
      "A function module's processing type and source are written under one lock. An activation in a batch names its object, as any other does.",
    remove(pair) {
      if (!applies(pair)) return;
      const { arc1, adtbox } = pair;
      const again = arc1.requests.findLastIndex(({ query }) => query._action === "LOCK");
      if (pair.input.processingType && arc1.requests[again - 1]?.query._action === "UNLOCK")
        arc1.requests.splice(again - 1, 2);
      if (pair.input.action !== "batch_create" || pair.input.activateAtEnd) return;
      for (const request of adtbox.requests.filter(({ path }) => path === "/activation"))
        for (const reference of request.elements) delete reference.name;
    },
  },
  {
    name: "Line ends of a kept body",
    reason:
      "When `parameters` alone change a function module, its body goes back with LF line ends, as all source does.",
    remove({ input, arc1 }) {
      if (!input.parameters) return;
      for (const request of arc1.requests) request.body = request.body.replaceAll("\r\n", "\n");
    },
  },
  {
    name: "Result of other writes",
    reason: "It is one sentence, as for a program, without SAP's XML reply or advice on the next step.",
    remove(pair) {
      if (!applies(pair) || pair.adtbox.status !== 0) return;
      for (const side of [pair.arc1, pair.adtbox]) {
        const sentence =
          side.texts.join("\n").match(/^(Created|Successfully updated|Updated|Deleted|Batch) .*/m)?.[0] ?? "";
        const plain = sentence.replace(/ and wrote [\w ]+/, "").replace(/^Updated source of/, "Successfully updated");
        side.texts = [plain.replace("TABL/DS", "TABL")];
      }
    },
  },
];
