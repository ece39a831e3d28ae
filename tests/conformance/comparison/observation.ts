// What is compared. Headers other than the session type and a body's media type are not: the simulator checks
// those itself. Nor are token fetches, the layout of XML and JSON, or the order of neighbouring reads.

import { XMLParser } from "fast-xml-parser";
import type { LoggedRequest } from "../harness.ts";

export interface Observation {
  /** The exit code. A tool's error counts as 1. */
  status: number;
  /** A result's text blocks, or a command's stdout. */
  texts: string[];
  requests: Request[];
}

export interface Request {
  method: string;
  /** Without `/sap/bc/adt`. */
  path: string;
  query: Record<string, string>;
  stateful: boolean;
  mediaType: string;
  body: string;
  /** The attributes of each element of an XML body, which leaves `body` empty. */
  elements: Element[];
  status: number | null;
}

export type Element = Record<string, string>;

const xml = new XMLParser({
  removeNSPrefix: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  parseTagValue: false,
});

function flatten(tag: string, node: unknown): Element[] {
  if (Array.isArray(node)) return node.flatMap((item) => flatten(tag, item));
  const entries = Object.entries(node as object);
  const values = Object.fromEntries(entries.filter(([, value]) => typeof value === "string"));
  const children = entries.filter(([, value]) => typeof value !== "string");
  return [{ "<>": tag, ...values }, ...children.flatMap(([name, child]) => flatten(name, child))];
}

export function observeRequests(log: LoggedRequest[]): Request[] {
  return log.flatMap(({ method, path, query, headers, body, status }) => {
    const header = new Map(headers);
    if (method === "HEAD" && header.has("x-csrf-token")) return [];
    const isXml = body.startsWith("<?xml");
    return {
      method,
      path: path.replace("/sap/bc/adt", ""),
      query: Object.fromEntries(query.map(([key, value]) => [key, key === "lockHandle" ? "(random)" : value])),
      stateful: header.get("x-sap-adt-sessiontype") === "stateful",
      mediaType: (body && header.get("content-type")?.replaceAll("; ", ";")) ?? "",
      body: isXml ? "" : body,
      elements: isXml ? flatten("", xml.parse(body)).slice(1) : [],
      status,
    };
  });
}

/** The form in which two observations must be deeply equal. */
export function comparable({ status, texts, requests }: Observation): unknown {
  const runs: Request[][] = [];
  for (const request of requests) {
    const run = runs.at(-1);
    request.method === "GET" && run?.[0]?.method === "GET" ? run.push(request) : runs.push([request]);
  }
  return {
    status,
    texts: texts.map(parsedIfJson),
    requests: runs.flatMap((run) =>
      run.sort((a, b) => a.path.localeCompare(b.path) || `${a.query.version}`.localeCompare(`${b.query.version}`)),
    ),
  };
}

function parsedIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
