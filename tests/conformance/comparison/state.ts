// The state of a system, as seen by a third client that is neither ARC-1 nor adtbox.

import { ADTClient, isClassStructure, session_types } from "abap-adt-api";
import { CLIENT, PASSWORD, type Simulator, USER } from "../harness.ts";

const WRITABLE = ["PROG/P", "CLAS/OC", "INTF/OI"];
const DOCUMENTS = /^(DOMA|DTEL|TTYP|MSAG|SRVB|SKTD)/;
/** The other objects that writing-cases.ts makes. */
const NEW = /^(ZNEW|Z_PLAIN$|Z_SIGNED$|LZDEMO_UTILSF01$|ZA$|ZI_DEMO_ORDER$)/;

/** Every object, and of the writable ones the sources and the transport. It rejects if a lock was left behind. */
export async function systemState(sap: Simulator): Promise<unknown> {
  const client = new ADTClient(sap.url, USER, PASSWORD, CLIENT, "EN");
  client.stateful = session_types.stateful;
  await client.login();
  const objects = await client.searchObject("*", undefined, 1000);
  const details: Record<string, string> = {};
  for (const { "adtcore:uri": uri } of objects.filter((hit) => WRITABLE.includes(hit["adtcore:type"]))) {
    const structure = await client.objectStructure(uri);
    const parts = isClassStructure(structure) ? ADTClient.classIncludes(structure).values() : [`${uri}/source/main`];
    for (const part of parts) {
      for (const version of ["active", "inactive"] as const) {
        details[`${part} ${version}`] = await client.getObjectSource(part, { version });
      }
    }
    const lock = await client.lock(uri);
    await client.unLock(uri, lock.LOCK_HANDLE);
    details[`${uri} transport`] = lock.CORRNR;
  }
  for (const hit of objects.filter((it) => NEW.test(it["adtcore:name"]) && !it["adtcore:uri"].includes("/vit/"))) {
    const uri = hit["adtcore:uri"];
    for (const path of DOCUMENTS.test(hit["adtcore:type"]) ? [uri] : [uri, `${uri}/source/main`]) {
      const { body } = await client.httpClient.request(path, { headers: { Accept: "*/*" } });
      details[path] = body.replace(/ (adtcore:(changed|created)At|etag)="[^"]*"/g, "");
    }
  }
  return { objects, details, inactive: await client.inactiveObjects() };
}
