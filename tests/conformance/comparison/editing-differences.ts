// The deliberate differences of edits, RAP handlers, text symbols and publishing.

import type { Difference, Pair } from "./differences.ts";
import type { Observation, Request } from "./observation.ts";

const EDITS = /^(edit_(method|unit|class_definition|method_signature)|(add|delete)_method|change_method_visibility)$/;
const HANDLERS = /^(scaffold_rap_handlers|generate_behavior_implementation)$/;
const JOBS = /^(un)?publish_srvb$/;
const TEXTS = /^edit_text_symbols$/;

const isAction = ({ input }: Pair, ...patterns: RegExp[]): boolean =>
  patterns.some((pattern) => pattern.test(`${input.action}`));

function drop(side: Observation, match: (request: Request) => boolean): void {
  side.requests = side.requests.filter((request) => !match(request));
}

function rewrite(side: Observation, pattern: RegExp, replacement: string): void {
  side.texts = side.texts.map((text) => text.replace(pattern, replacement));
}

export const EDITING_DIFFERENCES: Difference[] = [
  {
    name: "Later arguments of edits",
    reason: "SAPWrite has `add_unit`, `textPart` and `expectedSourceHash`, from later releases of ARC-1.",
    remove({ subject, adtbox }) {
      const later = /^SAPWrite\.(action = add_unit$|(textPart|expectedSourceHash)\b)/;
      if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((fact) => !later.test(fact));
    },
  },
  {
    name: "Reads around an edit",
    reason:
      "An edit finds its place with adtbox's parser, not with SAP's outline, and reads the source again under the lock. A publish job reads the binding before and after, even if `service_type` is given.",
    remove(pair) {
      if (!isAction(pair, EDITS, HANDLERS, JOBS, TEXTS)) return;
      for (const side of [pair.arc1, pair.adtbox]) drop(side, ({ method }) => method === "GET");
    },
  },
  {
    name: "Layout of an edit",
    reason:
      "The source is sent with LF line ends. A new declaration goes last in its section, and a new body follows a blank line. So blank lines are not compared, nor is the order of a scaffold's lines.",
    remove(pair) {
      if (!isAction(pair, EDITS, HANDLERS)) return;
      for (const request of [...pair.arc1.requests, ...pair.adtbox.requests]) {
        const lines = request.body.split(/\r?\n/).filter(Boolean);
        request.body = (isAction(pair, HANDLERS) ? lines.sort() : lines).join("\n");
      }
    },
  },
  {
    name: "Result of an edit",
    reason:
      "It is one sentence, without advice. `applyResult` of the RAP scaffold names the new classes and the changed includes, and does not repeat the sources.",
    remove(pair) {
      if (pair.adtbox.status !== 0 || !isAction(pair, EDITS, HANDLERS, TEXTS)) return;
      rewrite(pair.arc1, /( \((DEFINITION \+ IMPLEMENTATION|IMPLEMENTATION preserved)\))?\. Active version .*/, ".");
      rewrite(pair.arc1, / from \w+ to (\w+ SECTION)/, " to the $1");
      rewrite(pair.arc1, /symbols for class/, "symbols for CLAS");
      for (const side of [pair.arc1, pair.adtbox]) rewrite(side, /("createdImplementations":\[.*?\]).*/, "$1");
    },
  },
  {
    name: "Activating texts",
    reason: "A text pool is activated after its write, as in later releases of ARC-1.",
    remove(pair) {
      if (isAction(pair, TEXTS)) drop(pair.adtbox, ({ path }) => path === "/activation");
    },
  },
  {
    name: "Publish body",
    reason: "It starts with an XML declaration.",
    remove(pair) {
      if (!isAction(pair, JOBS)) return;
      // So that the binding after the first line is compared as JSON.
      for (const side of [pair.arc1, pair.adtbox]) side.texts = side.texts.flatMap((text) => text.split(/\n\n(?=\{)/));
      for (const request of pair.arc1.requests) {
        const name = request.body.match(/<adtcore:objectReference adtcore:name="(\w+)"\/>/)?.[1];
        if (name)
          Object.assign(request, {
            body: "",
            elements: [{ "<>": "objectReferences" }, { "<>": "objectReference", name }],
          });
      }
    },
  },
];
