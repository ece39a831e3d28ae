// The official conformance suite, against the server over HTTP.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { type Input, runCommand, startSimulator } from "./harness.ts";
import { HELLO, listen, MCP_HEADERS, startHttpServer } from "./server-harness.ts";

const SUITE = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const DIRECT = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "completion-complete",
  "dns-rebinding-protection",
];

/** These call a tool by a name that no plugin may have, so a relay puts a real call in its place. */
const RELAYED: Record<string, [name: string, input: Input, expected: RegExp]> = {
  "tools-call-simple-text": ["SAPRead", HELLO, /REPORT zhello/i],
  "tools-call-error": ["SAPRead", { type: "PROG", name: "ZABSENT" }, /NOT_FOUND/],
};

test("the scenarios that apply pass, and docs/server.md names all others", async (t) => {
  const sap = await startSimulator(t);
  const server = await startHttpServer(t, sap, { ARC1_ALLOW_HTTP_NO_AUTH: "true" });
  const suite = (...args: string[]) => runCommand([process.execPath, SUITE, ...args], sap);
  const assertPasses = async (scenario: string, url: string) => {
    const { stdout, stderr, exitCode } = await suite("server", "--url", `${url}/mcp`, "--scenario", scenario);
    assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/, stderr);
    assert.equal(exitCode, 0);
  };

  for (const scenario of DIRECT) await t.test(scenario, () => assertPasses(scenario, server.url));
  for (const [scenario, [name, input, expected]] of Object.entries(RELAYED)) {
    await t.test(scenario, async (t) => {
      let relayed = "";
      const relay = await listen(t, async (request, response) => {
        if (request.method !== "POST") return void response.writeHead(405).end();
        const message = JSON.parse(await text(request));
        if (message.method === "tools/call") message.params = { ...message.params, name, arguments: input };
        const reply = await fetch(`${server.url}/mcp`, {
          method: "POST",
          headers: MCP_HEADERS,
          body: JSON.stringify(message),
        });
        const body = await reply.text();
        relayed += body;
        response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") ?? "" }).end(body);
      });
      await assertPasses(scenario, relay);
      assert.match(relayed, expected);
    });
  }

  const page = readFileSync(new URL("../../docs/server.md", import.meta.url), "utf8");
  const named = [...(page.split("\n## Conformance")[1] ?? "").matchAll(/^\| (.*?) \|/gm)]
    .flatMap(([, cell]) => cell?.match(/[a-z0-9*-]+(?=`)/g) ?? [])
    .map((pattern) => new RegExp(`^${pattern.replace("*", ".*")}$`));
  const all = (await suite("list", "--server")).stdout.match(/(?<=- )[a-z0-9-]+/g) ?? [];
  assert.deepEqual(
    all.filter((scenario) => !named.some((pattern) => pattern.test(scenario))).sort(),
    [...DIRECT, ...Object.keys(RELAYED)].sort(),
  );
});
