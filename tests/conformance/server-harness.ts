// Starts servers over HTTP on loopback, and talks to them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  adtboxBinary,
  type Command,
  type Environment,
  type Input,
  isolate,
  logon,
  type Owner,
  type Simulator,
} from "./harness.ts";

export const HELLO = { type: "PROG", name: "ZHELLO" };
export const MCP_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

export interface HttpServer {
  url: string;
  pid: number;
  log(): string;
  events(name: string): Input[];
  /** Posts a `SAPRead` with that bearer token. */
  read(token: string, path?: string): Promise<Response>;
  stop(): Promise<unknown>;
}

export function callOf(name: string, input: Input): string {
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
}

export async function waitUntil(what: string, hasHappened: () => unknown): Promise<void> {
  const deadline = Date.now() + 120_000;
  while (!(await hasHappened())) {
    assert.ok(Date.now() < deadline, `it never happened that ${what}`);
    await setTimeout(100);
  }
}

/** Serves on a free port for as long as the test lasts, and gives its URL. */
export async function listen(t: Owner, handle: RequestListener): Promise<string> {
  const server = createServer(handle).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** ARC-1 does not say which port it took, so it is given one. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** It returns when the server has logged on to `sap`, whose requests are then forgotten. */
export async function startHttpServer(
  t: Owner,
  sap: Simulator,
  settings: Environment,
  [program, ...args]: Command = [adtboxBinary()],
): Promise<HttpServer> {
  const own = { SAP_TRANSPORT: "http-streamable", ARC1_HTTP_ADDR: "127.0.0.1:0", ARC1_LOG_FORMAT: "json" };
  const { cwd, env } = isolate({ ...logon(sap), ...own, ...settings });
  const file = join(cwd, "stderr");
  const stderr = openSync(file, "w");
  await sap.clearRequests();
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "ignore", stderr] });
  closeSync(stderr);
  const closed = once(child, "close");
  const stop = () => {
    child.kill();
    return closed;
  };
  t.after(stop);

  const log = () => readFileSync(file, "utf8");
  const events = (name: string): Input[] =>
    (log().match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line)).filter(({ event }) => event === name);
  let url = "";
  await waitUntil("the server started", async () => {
    assert.equal(child.exitCode, null, log());
    const address = settings.ARC1_HTTP_ADDR ?? events("server_start")[0]?.address;
    url = `http://${address}`;
    const isUp = address && (await fetch(`${url}/health`).catch(() => undefined))?.ok;
    return isUp && (await sap.requests()).some(({ status }) => status);
  });
  await sap.clearRequests();
  const read = (token: string, path = "/mcp") => {
    const headers = { ...MCP_HEADERS, authorization: `Bearer ${token}` };
    return fetch(url + path, { method: "POST", headers, body: callOf("SAPRead", HELLO) });
  };
  assert.ok(child.pid);
  return { url, pid: child.pid, log, events, read, stop };
}

/** The official client, which finds its own way to a token. */
export async function connect(t: Owner, server: HttpServer, authProvider: OAuthClientProvider): Promise<Client> {
  const client = new Client({ name: "adtbox-conformance", version: "1" });
  t.after(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { authProvider }));
  return client;
}

export async function assertReads(reply: Promise<Response>): Promise<void> {
  assert.match(await (await reply).text(), /REPORT zhello/i);
}

export async function assertRefused(reply: Promise<Response>, status: number, why: RegExp): Promise<void> {
  const response = await reply;
  assert.match(await response.text(), why);
  assert.equal(response.status, status);
}
