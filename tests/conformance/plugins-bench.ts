// Measures what plugins cost and prints their table of docs/benchmarks.md, which describes the method.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, machine, type } from "node:os";
import { join } from "node:path";
import {
  adtboxBinary,
  type Environment,
  type Owner,
  runCommand,
  startAdtbox,
  startSimulator,
  temporaryFolder,
} from "./harness.ts";

/** Runs once, and gives the milliseconds that it took. */
type Trial = () => Promise<number>;
type Row = [label: string, without: number, including: number, goal?: number];

const PLUGINS = 50;
const CALL_ROUNDS = 2001;
const LIST_ROUNDS = 101;
const FROZEN = readFileSync(join(import.meta.dirname, "../frozen/frozen.wasm"), "latin1");

process.env.ADTBOX_BIN ??= join(import.meta.dirname, "../../target/release/adtbox");
const cleanUps: (() => unknown)[] = [];
const owner: Owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
const sap = await startSimulator(owner);

/** Installs copies of the frozen plugin, as `plug00` with the tool `Custom_Plug00` and so on. */
async function installed(count: number): Promise<Environment> {
  const folder = temporaryFolder();
  const settings = { ADTBOX_DATA_DIR: join(folder, "data") };
  for (let copy = 0; copy < count; copy++) {
    // Names of the same length keep every offset in the component valid.
    const number = `${copy}`.padStart(2, "0");
    const file = join(folder, `plug${number}.wasm`);
    writeFileSync(file, FROZEN.replaceAll("frozen", `plug${number}`).replaceAll("Frozen", `Plug${number}`), "latin1");
    const { exitCode, stderr } = await runCommand([adtboxBinary(), "plugin", "install", file, "--yes"], sap, settings);
    assert.equal(exitCode, 0, stderr);
  }
  return settings;
}

/** The trials take turns, so that a change of load meets them all. A tenth more rounds warm up. */
async function medians<Name extends string>(rounds: number, trials: Record<Name, Trial>) {
  const series = Object.entries<Trial>(trials).map(([name, trial]) => ({ name, trial, times: [] as number[] }));
  for (let round = 0; round < rounds * 1.1; round++) {
    for (const { trial, times } of series) times.push(await trial());
  }
  const median = (times: number[]) => times.slice(-rounds).sort((a, b) => a - b)[rounds >> 1];
  return Object.fromEntries(series.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

function timed(work: () => Promise<unknown>): Trial {
  return async () => {
    const startedAt = performance.now();
    await work();
    return performance.now() - startedAt;
  };
}

async function calling(): Promise<Row[]> {
  const server = await startAdtbox(owner, sap, await installed(1));
  const { ping, refused, empty } = await medians(CALL_ROUNDS, {
    ping: timed(() => server.client.ping()),
    // The host refuses this for its missing argument, just before it would start the plugin.
    refused: timed(async () => assert.match(await server.refuse("Custom_Plug00", { action: "get" }), /`path` is req/)),
    empty: timed(async () => assert.equal(await server.call("Custom_Plug00", { action: "nothing" }), "done")),
  });
  await server.client.close();
  return [
    ["The sandbox: an empty call, beside a refused one", refused, empty, 0.3],
    ["The whole host: an empty call, beside a `ping`", ping, empty],
  ];
}

async function listing(): Promise<Row> {
  const tools = async (count: number): Promise<Trial> => {
    const settings = await installed(count);
    return async () => {
      const { stdout, stderr, milliseconds } = await runCommand([adtboxBinary(), "tools"], sap, settings);
      assert.ok(stdout.includes("SAPRead"), stderr);
      assert.equal(stdout.match(/^Custom_Plug/gm)?.length ?? 0, count, stderr);
      return milliseconds;
    };
  };
  const { none, many } = await medians(LIST_ROUNDS, { none: await tools(0), many: await tools(PLUGINS) });
  return [`\`tools\` with ${PLUGINS} installed plugins, beside none`, none, many, 10];
}

function print(rows: Row[], load: number): void {
  console.log("| Figure | Without (ms) | With (ms) | Added (ms) | Goal | Result |\n|---|--:|--:|--:|---|---|");
  for (const [label, without, including, goal] of rows) {
    const added = including - without;
    const verdict = goal ? [`under ${goal} ms`, added < goal ? "met" : "missed"] : ["none", ""];
    console.log(`| ${[label, ...[without, including, added].map((ms) => ms.toFixed(2)), ...verdict].join(" | ")} |`);
  }
  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${type()} ${machine()}`;
  console.log(`\nMedians of ${CALL_ROUNDS} calls and ${LIST_ROUNDS} runs of \`tools\` on ${hardware}.`);
  console.log(`The load average was ${load.toFixed(1)} at the start.`);
}

try {
  const [load = 0] = loadavg();
  console.error("calling");
  const calls = await calling();
  console.error(`installing ${PLUGINS} plugins, and listing`);
  print([...calls, await listing()], load);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
