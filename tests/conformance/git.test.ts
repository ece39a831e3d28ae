import assert from "node:assert/strict";
import { test } from "node:test";
import { ADTClient } from "abap-adt-api";
import {
  CLIENT,
  type Input,
  PASSWORD,
  type Simulator,
  startAdtbox,
  startArc1,
  startSimulator,
  USER,
} from "./harness.ts";

const KEY = "000000000001";
/** Only a name: the simulator keeps its remotes to itself. */
const PAYROLL = "https://git.example.com/demo/payroll.git";
const LOGON = ["me", "ghx-7Qe41-sample-Zk"] as const;
const OPEN = { SAP_ALLOW_WRITES: "true", SAP_ALLOW_GIT_WRITES: "true", SAP_ALLOWED_PACKAGES: "*" };

function abapGit(action: string, input: Input = {}): Input {
  return { action, backend: "abapgit", repoId: KEY, user: LOGON[0], password: LOGON[1], ...input };
}

async function changes(sap: Simulator): Promise<string[]> {
  const sent = (await sap.requests()).filter(({ method, path }) => method !== "GET" && path.includes("/abapgit/"));
  const flag = (query: [string, string][]) => query.find(([key]) => key === "create")?.[1] ?? "";
  return sent.map(({ method, path, query, status }) => `${method} ${path} ${flag(query)} ${status}`);
}

test("ARC-1 and adtbox read the same from both backends", async (t) => {
  const sap = await startSimulator(t);
  const [arc1, adtbox] = await Promise.all([startArc1(t, sap, OPEN), startAdtbox(t, sap, OPEN)]);
  await arc1.toolsChanged;
  for (const input of [
    { action: "list_repos" },
    { action: "whoami" },
    ...["list_repos", "check"].map((it) => abapGit(it)),
  ]) {
    assert.deepEqual(JSON.parse(await adtbox.call("SAPGit", input)), JSON.parse(await arc1.call("SAPGit", input)));
  }
  const stage = JSON.parse(await arc1.call("SAPGit", abapGit("stage")));
  assert.equal(stage.result.objects.length, 2);
  assert.deepEqual(JSON.parse(await adtbox.call("SAPGit", abapGit("stage"))), stage);

  const look = abapGit("external_info", { url: "https://git.example.com/demo/tools.git" });
  const theirs = JSON.parse(await arc1.call("SAPGit", look)).result;
  const { accessMode, branches } = JSON.parse(await adtbox.call("SAPGit", look)).result;
  assert.deepEqual({ accessMode, branches }, theirs);
});

test("ARC-1 and adtbox make the same changes, and adtbox calls only the unlink proven", async (t) => {
  const [theirs, ours] = await Promise.all([startSimulator(t), startSimulator(t)]);
  const [arc1, adtbox] = await Promise.all([startArc1(t, theirs, OPEN), startAdtbox(t, ours, OPEN)]);
  await arc1.toolsChanged;
  for (const input of [
    abapGit("clone", { url: PAYROLL, package: "$PAYROLL" }),
    abapGit("push", { message: "Add stock", objects: [{ type: "CLAS", name: "ZCL_DEMO_STOCK" }] }),
    abapGit("create_branch", { branch: "refs/heads/next" }),
    abapGit("switch_branch", { branch: "refs/heads/main" }),
    abapGit("pull", { transport: "DEVK900010" }),
  ]) {
    await arc1.call("SAPGit", input);
    assert.match(await adtbox.refuse("SAPGit", input), /"accepted":true,"verified":false/);
    const stage = abapGit("stage");
    assert.deepEqual(JSON.parse(await adtbox.call("SAPGit", stage)), JSON.parse(await arc1.call("SAPGit", stage)));
  }
  await Promise.all([arc1, adtbox].map((server) => server.call("SAPGit", abapGit("unlink"))));
  assert.equal((await changes(ours)).length, 6);
  assert.deepEqual(await changes(ours), await changes(theirs));
});

for (const profile of ["7.50", "7.58", "btp"] as const) {
  test(`abap-adt-api drives abapGit on ${profile}`, async (t) => {
    const client = new ADTClient((await startSimulator(t, profile)).url, USER, PASSWORD, CLIENT, "EN");
    const [orders] = await client.gitRepos();
    assert.ok(orders);
    await client.checkRepo(orders, ...LOGON);
    const staging = await client.stageRepo(orders);
    assert.equal(staging.unstaged.length, 2);
    await client.pushRepo(orders, { ...staging, staged: staging.unstaged, unstaged: [], comment: "All" }, ...LOGON);
    assert.deepEqual((await client.stageRepo(orders)).unstaged, []);
    await client.switchRepoBranch(orders, "refs/heads/release");

    await assert.rejects(client.gitExternalRepoInfo(PAYROLL), /HTTP 401/);
    assert.equal((await client.gitExternalRepoInfo(PAYROLL, ...LOGON)).access_mode, "PRIVATE");
    await client.gitCreateRepo("$PAYROLL", PAYROLL, "refs/heads/main", "", ...LOGON);
    await client.gitPullRepo("000000000002", "refs/heads/main", "", ...LOGON);
    assert.match(await client.getObjectSource("/sap/bc/adt/programs/programs/zpayroll_run/source/main"), /^REPORT/);
    await client.gitUnlinkRepo("000000000002");
    assert.deepEqual(
      (await client.gitRepos()).map(({ branch_name }) => branch_name),
      ["refs/heads/release"],
    );
  });
}
