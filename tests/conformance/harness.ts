// Starts the simulator and MCP servers as child processes that see nothing of the developer's setup.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

export const USER = "DEVELOPER";
export const COLLEAGUE = "COLLEAGUE";
export const PASSWORD = "demo-password";
export const CLIENT = "001";
export const PROFILES = ["7.50", "7.58", "8.16", "btp"] as const;

export type Profile = (typeof PROFILES)[number];
type Environment = Record<string, string>;

export interface LoggedRequest {
  method: string;
  path: string;
  query: [string, string][];
  headers: [string, string][];
  body: string;
  status: number | null;
}

export interface Simulator {
  url: string;
  requests(): Promise<LoggedRequest[]>;
  clearRequests(): Promise<void>;
}

export interface McpServer {
  /** The text of a call that must succeed. */
  call(tool: string, input: Record<string, unknown>): Promise<string>;
  /** The text of a call that must fail. */
  refuse(tool: string, input: Record<string, unknown>): Promise<string>;
}

export function adtboxBinary(): string {
  const path = process.env.ADTBOX_BIN;
  assert.ok(path, "set ADTBOX_BIN to the adtbox executable");
  return resolve(path);
}

/** An empty home and working directory, so that no `.env`, proxy or SAP setting leaks in. */
function isolate(settings: Environment) {
  const home = mkdtempSync(join(tmpdir(), "adtbox-conformance-"));
  return {
    cwd: home,
    env: { PATH: process.env.PATH ?? "", HOME: home, USERPROFILE: home, TMPDIR: home, ...settings },
    remove: () => rmSync(home, { recursive: true, force: true }),
  };
}

/** A fresh demo system that lasts as long as the test. */
export async function startSimulator(t: TestContext, profile: Profile = "7.58"): Promise<Simulator> {
  const binary = adtboxBinary();
  const { cwd, env, remove } = isolate({});
  const args = ["demo", "serve", "--fresh", "--port", "0", "--profile", profile];
  const child = spawn(binary, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const closed = new Promise((done) => child.on("close", done));
  t.after(async () => {
    child.kill();
    await closed;
    remove();
  });
  const stderr = child.stderr.toArray();
  await once(child, "spawn");
  for await (const url of createInterface(child.stdout)) {
    const log = `${url}/__sim/requests`;
    return {
      url,
      requests: async () => (await (await fetch(log)).json()) as LoggedRequest[],
      clearRequests: async () => assert.ok((await fetch(log, { method: "DELETE" })).ok),
    };
  }
  assert.fail(`the simulator ended without printing its URL: ${(await stderr).join("")}`);
}

/** Connects to a stdio MCP server that is told about `sap` through ARC-1's variables. */
export async function startMcpServer(
  t: TestContext,
  [command, ...args]: [string, ...string[]],
  sap: Simulator,
  settings: Environment = {},
): Promise<McpServer> {
  const logon = { SAP_URL: sap.url, SAP_USER: USER, SAP_PASSWORD: PASSWORD, SAP_CLIENT: CLIENT };
  const { cwd, env, remove } = isolate({ ...logon, ...settings });
  const client = new Client({ name: "adtbox-conformance", version: "1" });
  t.after(async () => {
    await client.close();
    remove();
  });
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));

  const expecting = (isError: boolean) => async (name: string, input: Record<string, unknown>) => {
    const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }));
    const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    assert.equal(result.isError ?? false, isError, `${name} ${JSON.stringify(input)}: ${text}`);
    return text;
  };
  return { call: expecting(false), refuse: expecting(true) };
}

export function startArc1(t: TestContext, sap: Simulator, settings: Environment = {}): Promise<McpServer> {
  const script = join(import.meta.dirname, "node_modules/arc-1/bin/arc1.js");
  return startMcpServer(t, [process.execPath, script], sap, settings);
}
