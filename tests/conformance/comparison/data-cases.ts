// The rows for SAPQuery, TABLE_QUERY and TABLE_CONTENTS.

import { type Input, PROFILES } from "../harness.ts";
import type { Call, CommandLine, Scenario } from "./cases.ts";

const query = (sql: string, more: Input = {}): Call => ({ tool: "SAPQuery", input: { sql, ...more } });
const rows = (type: "TABLE_QUERY" | "TABLE_CONTENTS", name: string, more: Input = {}): Call => ({
  tool: "SAPRead",
  input: { type, name, ...more },
});
const where = (field: string, op: string, value?: string): Call =>
  rows("TABLE_QUERY", "ZDEMO_ORDER", { where: [{ field, op, value }] });
const failing = (call: Call): Call => ({ ...call, fails: true });

const OPEN = { SAP_ALLOW_DATA_PREVIEW: "true", SAP_ALLOW_FREE_SQL: "true" };
const TWELVE_EVENTS = Array.from({ length: 12 }, (_, index) => `'${index + 1}'`).join(", ");

const ON_EVERY_RELEASE = [
  query("SELECT * FROM zdemo_order"),
  query("SELECT orderid, total FROM zi_demo_order WHERE status = 'P' ORDER BY total DESCENDING"),
  query("SELECT COUNT(*) FROM zdemo_event"),
  rows("TABLE_QUERY", "zi_demo_order", { columns: ["OrderId", "Customer"], maxRows: 3 }),
  rows("TABLE_CONTENTS", "ZDEMO_ORDER"),
];

export const DATA_SCENARIOS: Scenario[] = [
  ...PROFILES.map((profile) => ({
    name: `table rows on ${profile}`,
    profile,
    settings: OPEN,
    calls: ON_EVERY_RELEASE,
  })),
  {
    name: "conditions, limits and mistakes in queries",
    profile: "7.58",
    settings: OPEN,
    calls: [
      query("SELECT o~customer, c~ort01 FROM zdemo_order AS o INNER JOIN t000 AS c ON c~mandt = o~client"),
      query("SELECT * FROM zdemo_event", { maxRows: 5 }),
      query("SELECT * FROM t000 WHERE mandt = '999'"),
      query(`SELECT note FROM zdemo_event WHERE event_id IN (${TWELVE_EVENTS})`),
      failing(query("SELECT * FROM t000 ORDER BY mandt DESC")),
      failing(query("SELECT city FROM t000")),
      failing(query("SELECT * FROM zdemo_ordre")),
      failing(query("DELETE FROM t000")),
      where("customer", "=", "O'BRIEN"),
      where("status", "!=", "P"),
      where("status", "not in", "(N, C)"),
      where("customer", "LIKE", "A%"),
      where("status", "IS NOT NULL"),
      failing(where("status", "BETWEEN", "A")),
      rows("TABLE_CONTENTS", "ZDEMO_ORDER", { maxRows: 2 }),
      rows("TABLE_CONTENTS", "ZDEMO_ORDER", { sqlFilter: "STATUS = 'P'" }),
    ],
  },
  {
    name: "table rows with both switches off",
    profile: "7.58",
    calls: [failing(rows("TABLE_QUERY", "T000")), failing(rows("TABLE_CONTENTS", "T000"))],
  },
];

export const DATA_COMMAND_LINES: CommandLine[] = [
  { args: ["sql", "SELECT mandt, mtext FROM t000"], settings: OPEN },
  { args: ["sql", "SELECT mandt FROM t000"], fails: true },
];
