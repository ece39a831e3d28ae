// The rows for SAPManage.

import type { Input } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const manage = (action: string, more: Input = {}): Call => ({ tool: "SAPManage", input: { action, ...more } });
const failing = (call: Call): Call => ({ ...call, fails: true });
const move = (objectName: string, oldPackage: string, newPackage: string, more: Input = {}): Call =>
  manage("change_package", { objectName, objectType: "CLAS/OC", oldPackage, newPackage, ...more });

const WRITER = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "$*,ZDEMO*" };
const RECORDED = { transport: "DEVK900020" };
const LOCAL = { name: "$PLAY", description: 'New & "shiny"', superPackage: "$TMP" };
const TRANSPORTED = { name: "ZDEMO_NEW", description: "New", superPackage: "ZDEMO", softwareComponent: "HOME" };
const TILE = { id: "t1", title: "Größe", semanticObject: "Order", semanticAction: "show", icon: "sap-icon://cart" };

export const MANAGE_SCENARIOS: Scenario[] = [
  {
    name: "managing with every switch off",
    profile: "7.58",
    settings: { SAP_FEATURE_AMDP: "on", SAP_FEATURE_UI5: "off" },
    calls: [
      manage("probe"),
      manage("features"),
      manage("cache_stats"),
      manage("flp_list_catalogs"),
      manage("flp_list_groups"),
      manage("flp_list_tiles", { catalogId: "ZDEMO_SALES" }),
      failing(manage("create_package", LOCAL)),
      failing(manage("flp_create_group", { groupId: "ZNEW", title: "New" })),
    ],
  },
  {
    name: "managing packages, API states and the launchpad",
    profile: "7.58",
    settings: WRITER,
    calls: [
      manage("create_package", LOCAL),
      failing(manage("create_package", LOCAL)),
      failing(manage("create_package", { ...LOCAL, superPackage: "ZFIN" })),
      failing(manage("create_package", TRANSPORTED)),
      manage("create_package", { ...TRANSPORTED, ...RECORDED, transportLayer: "ZDEV", packageType: "main" }),
      manage("set_api_state", { name: "ZCL_SCRATCH" }),
      manage("set_api_state", { name: "ZCL_SCRATCH" }),
      manage("set_api_state", { objectUri: "/sap/bc/adt/oo/classes/zcl_scratch", apiState: "NOT_RELEASED" }),
      failing(manage("set_api_state", { name: "ZCL_SCRATCH", contract: "C0" })),
      failing(manage("set_api_state", { name: "ZCL_FIN_TAX" })),
      move("ZCL_SCRATCH", "$TMP", "$PLAY"),
      failing(move("ZCL_SCRATCH", "$PLAY", "ZFIN")),
      failing(move("ZCL_FIN_TAX", "$TMP", "$PLAY")),
      move("ZCL_SCRATCH", "$PLAY", "ZDEMO", RECORDED),
      manage("delete_package", { name: "$PLAY" }),
      manage("delete_package", { name: "ZDEMO_NEW" }),
      manage("flp_create_catalog", { domainId: "ZNEW", title: "New" }),
      manage("flp_create_group", { groupId: "ZNEW_HOME", title: "Home" }),
      manage("flp_create_tile", { catalogId: "ZNEW", tile: TILE }),
      manage("flp_add_tile_to_group", {
        groupId: "ZNEW_HOME",
        catalogId: "ZNEW",
        tileInstanceId: "00O2TO3741000000000000001",
      }),
      manage("flp_list_tiles", { catalogId: "X-SAP-UI2-CATALOGPAGE:ZNEW" }),
      manage("flp_delete_catalog", { catalogId: "X-SAP-UI2-CATALOGPAGE:ZNEW" }),
      manage("flp_list_catalogs"),
    ],
  },
  {
    name: "managing on 7.50",
    profile: "7.50",
    settings: WRITER,
    calls: [manage("probe"), failing(manage("create_package", LOCAL))],
  },
  {
    name: "managing on BTP",
    profile: "btp",
    settings: WRITER,
    calls: [
      manage("probe"),
      failing(manage("create_package", { name: "ZDEMO_NEW", description: "New" })),
      manage("create_package", {
        name: "ZDEMO_NEW",
        description: "New",
        superPackage: "ZDEMO",
        responsible: "DEVELOPER",
      }),
    ],
  },
];
