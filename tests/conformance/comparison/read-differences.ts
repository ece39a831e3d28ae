// The deliberate differences of SAPRead's types and options. They are removed before the general ones.

import type { Input } from "../harness.ts";
import type { Difference, Pair } from "./differences.ts";
import type { Observation } from "./observation.ts";

const reads = ({ subject, input }: Pair, ...types: string[]): boolean =>
  subject === "SAPRead" && types.includes(`${input.type}`);

function drop(side: Observation, path: RegExp): void {
  side.requests = side.requests.filter((request) => !path.test(request.path));
}

function omit(side: Observation, keys: RegExp): void {
  if (side.status !== 0) return;
  const fields = Object.entries(JSON.parse(side.texts[0] ?? "") as Input);
  side.texts[0] = JSON.stringify(Object.fromEntries(fields.filter(([key]) => !keys.test(key))));
}

export const READ_DIFFERENCES: Difference[] = [
  {
    name: "Later types of SAPRead",
    reason:
      "It has ENQU, DRTY, APLO, SAJC, SAJT and `format=editable`, and DTEL and TTYP have further fields, as in later releases of ARC-1.",
    remove(pair) {
      const { subject, adtbox } = pair;
      const later = /^SAPRead\.(type = (ENQU|DRTY|APLO|SAJC|SAJT)|format = editable)$/;
      if (subject === "tools/list") adtbox.texts = adtbox.texts.filter((fact) => !later.test(fact));
      if (reads(pair, "DTEL")) omit(adtbox, /Length$|Parameter$|^deactivateInputHistory$|^changeDocument$/);
      if (reads(pair, "TTYP")) omit(adtbox, /^(rowTypeLength|rowTypeDecimals|plainStandardTable|package)$/);
    },
  },
  {
    name: "Line ranges",
    reason:
      "SAPRead takes `fromLine` and `toLine`. Over MCP, a source of more than 80,000 bytes is [cut and says how to continue](reading.md#large-sources-over-mcp).",
    remove({ subject, adtbox }) {
      if (subject === "tools/list")
        adtbox.texts = adtbox.texts.filter((fact) => !/^SAPRead\.(from|to)Line:/.test(fact));
    },
  },
  {
    name: "Text elements",
    reason:
      "They come from the `textelements` service, as in later releases of ARC-1. ARC-1 1.0.0 asks below the program, where no recorded system lists them.",
    remove(pair) {
      if (reads(pair, "TEXT_ELEMENTS") && pair.arc1.status === 1) pair.arc1 = structuredClone(pair.adtbox);
    },
  },
  {
    name: "Nodes of a document",
    reason: "After the Markdown of an SKTD with several nodes comes a list of them, as in later releases of ARC-1.",
    remove(pair) {
      if (!reads(pair, "SKTD")) return;
      pair.adtbox.texts = pair.adtbox.texts.map((text) => text.replace(/\n\n<!-- arc1:ktd-meta .*/s, ""));
      pair.arc1.texts = pair.arc1.texts.map((text) => text.replace(/^(No Knowledge .*? found for "\w+"\.) .*/, "$1"));
    },
  },
  {
    name: "Unknown program",
    reason: "If TRAN cannot read table TSTC, a `warning` says why its `program` is empty.",
    remove(pair) {
      if (reads(pair, "TRAN")) omit(pair.adtbox, /^warning$/);
    },
  },
  {
    name: "Classic types",
    reason:
      "Before reading VIEW, TRAN, SOBJ or VARIANTS, the release is looked up, so that ABAP Cloud gives `CAPABILITY_NOT_AVAILABLE`. SOBJ lists up to 1,000 methods instead of 100.",
    remove(pair) {
      for (const { query } of reads(pair, "SOBJ") ? pair.arc1.requests : [])
        query.rowNumber &&= query.rowNumber.replace(/^100$/, "1000");
      if (reads(pair, "VIEW", "TRAN", "SOBJ", "VARIANTS")) drop(pair.adtbox, /^\/(system\/components|discovery)$/);
    },
  },
  {
    name: "End of a source",
    reason: "`grep` shows no empty line after the last line end.",
    remove({ input, arc1, adtbox }) {
      if (!input.grep || arc1.texts[0] === adtbox.texts[0]) return;
      arc1.texts = arc1.texts.map((text) => text.replace(/\n +\d+: $/, ""));
    },
  },
  {
    name: "Versions of definitions",
    reason:
      "SRVB gives your draft by default, as the other definitions do. VIEW has no versions. A FUNC's `processingType` is that of the version whose source is read.",
    remove(pair) {
      const documents = (side: Observation) => side.requests.filter(({ path }) => !path.endsWith("/source/main"));
      if (reads(pair, "SRVB", "VIEW")) for (const { query } of documents(pair.arc1)) delete query.version;
      if (pair.input.includeSignature) for (const { query } of documents(pair.adtbox)) delete query.version;
    },
  },
  {
    name: "Types that a release lacks",
    reason:
      "SAP's answer decides, where ARC-1 goes by its probes; discovery is asked only after a server-driven type has failed. So PROG, INCL and DTSC are read on BTP. A DDLX or SKTD without its endpoint is `CAPABILITY_NOT_AVAILABLE`, where ARC-1 says that there is none.",
    remove(pair) {
      const { subject, profile, arc1, adtbox } = pair;
      const refusedUnasked = subject === "SAPRead" && arc1.status === 1 && arc1.requests.length === 0;
      if (refusedUnasked && adtbox.status === 1)
        adtbox.requests = adtbox.requests.filter(({ path, status }) => status !== 404 && path !== "/discovery");
      if (refusedUnasked && profile === "btp" && reads(pair, "PROG", "INCL", "DTSC"))
        pair.arc1 = structuredClone(adtbox);
      if (profile === "7.50" && reads(pair, "DDLX", "SKTD", "KTD") && /^No .* found for/.test(arc1.texts.join()))
        Object.assign(arc1, { status: 1, texts: [""] });
    },
  },
  {
    name: "Other enhancements",
    reason: "If ENHO is no BAdI implementation, a search tells its subtype, as in later releases of ARC-1.",
    remove(pair) {
      if (reads(pair, "ENHO")) drop(pair.adtbox, /\/informationsystem\/search$/);
    },
  },
  {
    name: "Key of a deployment",
    reason: "BSP_DEPLOY percent-encodes the brackets and quotes of its key, as in every path.",
    remove(pair) {
      if (!reads(pair, "BSP_DEPLOY")) return;
      for (const request of pair.adtbox.requests) request.path = decodeURIComponent(request.path);
    },
  },
];
