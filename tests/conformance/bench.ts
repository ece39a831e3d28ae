// Measures adtbox beside ARC-1 and prints the table of docs/benchmarks.md, which describes the method.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, machine, totalmem, type } from "node:os";
import { join } from "node:path";
import {
  ARC1,
  adtboxBinary,
  type Command,
  type Environment,
  type Owner,
  runCommand,
  startMcpServer,
  startSimulator,
  temporaryFolder,
} from "./harness.ts";

type Sample = Record<"read" | "requests" | "list" | "readMemory" | "serverMemory" | "listBytes" | "firstRead", number>;
type Goal = [text: string, met: (adtbox: number, arc1: number) => boolean];

const ROUNDS = 9;
const CLASS = "ZCL_DEMO_PRICING";
const READ = ["read", "CLAS", CLASS];

const atLeast = (ratio: number): Goal => [`${ratio}x`, (adtbox, arc1) => arc1 >= ratio * adtbox];
const over = (ratio: number): Goal => [`over ${ratio}x`, (adtbox, arc1) => arc1 > ratio * adtbox];

const ROWS: [figure: keyof Sample, label: string, Goal][] = [
  ["read", "One-shot `read CLAS` (ms)", atLeast(100)],
  ["requests", "Its SAP requests", ["at most 2 requests", (adtbox) => adtbox <= 2]],
  ["list", "Start to the `tools/list` reply (ms)", atLeast(100)],
  ["readMemory", "Peak memory of the one-shot read (MiB)", atLeast(5)],
  ["serverMemory", "Peak memory of a server after a read (MiB)", atLeast(5)],
  ["listBytes", "Default `tools/list` (bytes)", over(2)],
  ["firstRead", "First read, with an empty plugin cache (ms)", over(1)],
];

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner);

/** The milliseconds that a successful read takes. */
async function read(program: Command, settings: Environment = {}): Promise<number> {
  const { exitCode, stdout, stderr, milliseconds } = await runCommand([...program, ...READ], sap, settings);
  assert.ok(exitCode === 0 && stdout.includes("ENDCLASS"), stderr);
  return milliseconds;
}

async function oneShot(program: Command): Promise<Pick<Sample, "read" | "requests" | "readMemory" | "firstRead">> {
  await sap.clearRequests();
  const time = await read(program);
  const requests = (await sap.requests()).length;
  const report = join(temporaryFolder(), "kibibytes");
  await read(["time", "--format=%M", `--output=${report}`, ...program]);
  const firstRead = await read(program, { ADTBOX_CACHE_DIR: join(temporaryFolder(), "cache") });
  return { read: time, requests, readMemory: Number(readFileSync(report, "utf8")) / 1024, firstRead };
}

async function served(program: Command): Promise<Pick<Sample, "list" | "listBytes" | "serverMemory">> {
  const server = await startMcpServer(owner, program, sap);
  const tools = await server.client.listTools();
  const list = performance.now() - server.startedAt;
  await server.call("SAPRead", { type: "CLAS", name: CLASS });
  const peak = readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1];
  await server.client.close();
  return { list, listBytes: Buffer.byteLength(JSON.stringify(tools)), serverMemory: Number(peak) / 1024 };
}

function median(samples: Sample[], figure: keyof Sample): number {
  return samples.map((sample) => sample[figure]).sort((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

function print(ours: Sample[], theirs: Sample[], load: number): void {
  const show = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 1 : 0 });
  console.log("| Figure | adtbox | ARC-1 | Ratio | Goal | Result |\n|---|--:|--:|--:|---|---|");
  for (const [figure, label, [goal, met]] of ROWS) {
    const [adtbox, arc1] = [median(ours, figure), median(theirs, figure)];
    const cells = [
      label,
      show(adtbox),
      show(arc1),
      `${show(arc1 / adtbox)}x`,
      goal,
      met(adtbox, arc1) ? "met" : "missed",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${show(totalmem() / 2 ** 30)} GiB`;
  console.log(`\nMedians of ${ROUNDS} rounds on ${hardware}, ${type()} ${machine()}, Node ${process.versions.node}.`);
  console.log(`The load average was ${show(load)} at the start.`);
}

try {
  const [load = 0] = loadavg();
  const measure = async (program: Command): Promise<Sample> => ({
    ...(await oneShot(program)),
    ...(await served(program)),
  });
  const [ours, theirs]: [Sample[], Sample[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    console.error(round ? `round ${round} of ${ROUNDS}` : "warming up");
    ours.push(await measure([adtboxBinary()]));
    theirs.push(await measure(ARC1));
  }
  print(ours.slice(1), theirs.slice(1), load);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
