// Measures the server over HTTP beside ARC-1's and prints its table of docs/benchmarks.md, which describes the method.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { availableParallelism, cpus, loadavg, machine, type } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ARC1, adtboxBinary, type Command, type Environment, type Owner, startSimulator } from "./harness.ts";
import { callOf, freePort, type HttpServer, MCP_HEADERS, startHttpServer, waitUntil } from "./server-harness.ts";

type Row = [label: string, adtbox: number, peer: number | undefined, goal: string, met: boolean];

/** A fraction shortens a trial run. */
const SCALE = Number(process.env.ADTBOX_BENCH_SCALE ?? 1);
const [WARM_UP, MEASURED, CROWDED, LONG_RUN] = [1000, 4000, 10_000, 100_000];
const [CLIENTS, CROWD] = [16, 500];
const READ = callOf("SAPRead", { type: "CLAS", name: "ZCL_DEMO_PRICING" });
const [KEY, OTHER_KEY] = ["benchmark-key-0123456789", "other-benchmark-key-0123456789"];
/** Linux counts a process's CPU time in hundredths of a second. */
const TICK_MS = 10;
const UNRULY = process.env.ADTBOX_BENCH_UNRULY ?? join(import.meta.dirname, "../../target/tmp/unruly.wasm");

assert.ok(existsSync(UNRULY), `${UNRULY} is missing; \`cargo test --workspace --test e2e serving\` builds it`);
process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner);

async function start(program: Command, settings: Environment = {}): Promise<HttpServer> {
  const keys = { ARC1_API_KEYS: `${KEY}:viewer,${OTHER_KEY}:viewer`, ARC1_MCP_HTTP_RATE_LIMIT: "0" };
  return startHttpServer(
    owner,
    sap,
    { ...keys, ARC1_HTTP_ADDR: `127.0.0.1:${await freePort()}`, ...settings },
    program,
  );
}

function post(server: HttpServer, agent: Agent, key: string, body: string): Promise<string> {
  const headers = { ...MCP_HEADERS, authorization: `Bearer ${key}` };
  return new Promise((resolve) => {
    request(`${server.url}/mcp`, { method: "POST", agent, headers }, (reply) =>
      text(reply).then(resolve, () => resolve("")),
    )
      .on("error", () => resolve(""))
      .end(body);
  });
}

/** Each client has a connection of its own, and sends its next read when the last is answered. */
async function load(server: HttpServer, clients: number, calls: number) {
  const agent = new Agent({ keepAlive: true, maxFreeSockets: clients });
  const times: number[] = [];
  let [left, errors] = [Math.max(clients, Math.round(calls * SCALE)), 0];
  const client = async () => {
    while (left-- > 0) {
      const startedAt = performance.now();
      if (!(await post(server, agent, KEY, READ)).includes("ENDCLASS")) errors++;
      // The simulator keeps every request.
      if (times.push(performance.now() - startedAt) % 5000 === 0) await sap.clearRequests();
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  agent.destroy();
  return { calls: times.length, errors, p99: times.sort((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? 0 };
}

function cpuMs({ pid }: HttpServer): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? [];
  return (Number(user) + Number(system)) * TICK_MS;
}

function mebibytes({ pid }: HttpServer, field: "VmHWM" | "VmRSS"): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;
}

async function underLoad(program: Command) {
  const server = await start(program);
  await load(server, CLIENTS, WARM_UP);
  const before = cpuMs(server);
  const { calls, errors } = await load(server, CLIENTS, MEASURED);
  assert.equal(errors, 0);
  const [cpu, memory] = [(cpuMs(server) - before) / calls, mebibytes(server, "VmHWM")];
  const crowd = await load(server, CROWD, CROWDED);
  await server.stop();
  return { cpu, memory, crowd };
}

async function longRun(): Promise<Row> {
  const server = await start([adtboxBinary()]);
  const first = await load(server, CLIENTS, LONG_RUN / 10);
  const early = mebibytes(server, "VmRSS");
  const rest = await load(server, CLIENTS, LONG_RUN - LONG_RUN / 10);
  const growth = (100 * (mebibytes(server, "VmRSS") - early)) / early;
  assert.equal(first.errors + rest.errors, 0);
  await server.stop();
  const label = `Growth of memory from call ${show(first.calls)} to ${show(first.calls + rest.calls)} (%)`;
  return [label, growth, undefined, "at most 10", growth <= 10];
}

async function besideSpinning(): Promise<Row[]> {
  const server = await start([adtboxBinary()], { ADTBOX_PLUGINS: UNRULY });
  const agent = new Agent();
  await post(server, agent, OTHER_KEY, callOf("Custom_Unruly", { action: "shout", count: 1 }));
  await load(server, 1, WARM_UP);
  const alone = await load(server, 1, WARM_UP);
  let hasEnded = false;
  post(server, agent, OTHER_KEY, callOf("Custom_Unruly", { action: "spin" })).then(() => {
    hasEnded = true;
  });
  await waitUntil("it spins", () => server.log().includes('"spin"'));
  const beside = await load(server, 1, WARM_UP);
  assert.ok(!hasEnded && beside.errors === 0);
  agent.destroy();
  return [
    ["One client's read, 99th percentile (ms)", alone.p99, undefined, "", true],
    ["The same beside a spinning plugin (ms)", beside.p99, undefined, "at most 50 more", beside.p99 <= alone.p99 + 50],
  ];
}

function show(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : 0 });
}

try {
  const [average = 0] = loadavg();
  // Compiling a plugin happens once for each installation, and must not count as the server's memory.
  const compiling = await start([adtboxBinary()]);
  await load(compiling, 1, 1);
  await compiling.stop();
  const [ours, theirs] = [await underLoad([adtboxBinary()]), await underLoad(ARC1)];
  const rows: Row[] = [
    [`CPU for a \`SAPRead\`, ${CLIENTS} clients (ms)`, ours.cpu, theirs.cpu, "10x", theirs.cpu >= 10 * ours.cpu],
    [`Peak memory, ${CLIENTS} clients (MiB)`, ours.memory, theirs.memory, "4x", theirs.memory >= 4 * ours.memory],
    [`Failed calls, ${CROWD} clients`, ours.crowd.errors, theirs.crowd.errors, "none", ours.crowd.errors === 0],
    [`A read with ${CROWD} clients, 99th percentile (ms)`, ours.crowd.p99, theirs.crowd.p99, "", true],
    await longRun(),
    ...(await besideSpinning()),
  ];
  console.log("| Figure | adtbox | ARC-1 | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  for (const [label, adtbox, peer, goal, met] of rows) {
    const compared = [peer === undefined ? "" : show(peer), peer && adtbox ? `${show(peer / adtbox)}x` : ""];
    console.log(`| ${[label, show(adtbox), ...compared, goal, goal && (met ? "met" : "missed")].join(" | ")} |`);
  }
  console.log(
    `\nOn ${cpus()[0]?.model}, ${availableParallelism()} cores, ${type()} ${machine()}, Node ${process.versions.node}.`,
  );
  console.log(`The load average was ${show(average)} at the start.`);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
