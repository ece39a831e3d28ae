//! An OData V2 service with no rows, so that there is something to time. It ignores query options.

use crate::Profile;
use crate::http::{Reply, XML, decode};
use crate::routes::Call;

const SERVICE: &str = "/sap/opu/odata/sap/ZUI_DEMO_ORDER/";
const METADATA: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<edmx:Edmx Version="1.0" xmlns:edmx="http://schemas.microsoft.com/ado/2007/06/edmx"
 xmlns:m="http://schemas.microsoft.com/ado/2007/08/dataservices/metadata">
<edmx:DataServices m:DataServiceVersion="2.0">
<Schema Namespace="ZUI_DEMO_ORDER" xmlns="http://schemas.microsoft.com/ado/2008/09/edm">
<EntityType Name="Order"><Key><PropertyRef Name="OrderId"/></Key>
<Property Name="OrderId" Type="Edm.String" Nullable="false"/></EntityType>
<EntityContainer Name="ZUI_DEMO_ORDER_Entities" m:IsDefaultEntityContainer="true">
<EntitySet Name="Orders" EntityType="ZUI_DEMO_ORDER.Order"/>
<FunctionImport Name="ReleaseAll" ReturnType="Edm.Int32" m:HttpMethod="GET"/>
</EntityContainer></Schema></edmx:DataServices></edmx:Edmx>"#;

pub fn read(call: &Call) -> Option<Reply> {
    let path = decode(&call.request.path);
    let reply = match (call.request.method.as_str(), path.strip_prefix(SERVICE)?) {
        ("GET", "$metadata") => Reply::ok(XML, METADATA),
        ("GET", "Orders") => Reply::ok("application/json", r#"{"d":{"results":[]}}"#),
        _ => return None,
    };
    let statistics = match call.profile {
        Profile::Nw750 => "total=61,gwtotal=61,gwhub=9,gwapp=52",
        _ => "gwtotal=61,gwfw=9,gwapp=52,gwappdb=45,icftotal=64,icfauth=0",
    };
    Some(if call.request.param("sap-statistics") == Some("true") {
        reply.header("sap-statistics", statistics)
    } else {
        reply
    })
}
