//! The fixed requests of the feature probe. Only their status is used, and their bodies go to nobody.

use adtbox_adt::{AdtPath, Request};

use crate::{Classified, Conduct, Effects, RouteOwner};

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// For a feature, its setting is `SAP_FEATURE_` and this in upper case.
    pub id: &'static str,
    pub label: &'static str,
    path: &'static str,
    query: &'static [(&'static str, &'static str)],
}

const fn probe(id: &'static str, label: &'static str, path: &'static str) -> Probe {
    Probe { id, label, path, query: &[] }
}

impl Probe {
    pub const HANA: Self = probe("hana", "HANA database", "sap/bc/adt/ddic/sysinfo/hanainfo");
    pub const FEATURES: [Self; 9] = [
        Self::HANA,
        probe("abapGit", "abapGit integration", "sap/bc/adt/abapgit/repos"),
        probe("gcts", "gCTS (git-enabled CTS)", "sap/bc/cts_abapvcs/system"),
        probe("rap", "RAP/CDS development", "sap/bc/adt/ddic/ddl/sources"),
        probe("amdp", "AMDP debugging", "sap/bc/adt/amdp/debugger"),
        probe("ui5", "UI5/Fiori BSP", "sap/bc/adt/filestore/ui5-bsp/objects"),
        probe("transport", "CTS transport management", "sap/bc/adt/cts/transportrequests"),
        // Without the last slash, the gateway may redirect.
        probe("ui5repo", "UI5 ABAP Repository Deploy", "sap/opu/odata/UI5/ABAP_REPOSITORY_SRV/"),
        probe("flp", "FLP customization (PAGE_BUILDER_CUST)", "sap/opu/odata/UI2/PAGE_BUILDER_CUST/"),
    ];
    /// A real search, because discovery also lists it where it is switched off.
    pub const TEXT_SEARCH: Self = Self {
        query: &[("searchString", "SY-SUBRC"), ("searchFromIndex", "1"), ("searchToIndex", "1")],
        ..probe("textSearch", "the text search", "sap/bc/adt/repository/informationsystem/textsearch")
    };
    pub const SEARCH_ACCESS: Self = Self {
        query: &[("operation", "quickSearch"), ("query", "CL_ABAP_*"), ("maxResults", "1")],
        ..probe("searchAccess", "the object search", "sap/bc/adt/repository/informationsystem/search")
    };
    pub const TRANSPORT_ACCESS: Self = Self {
        query: &[("user", "__PROBE__")],
        ..probe("transportAccess", "the list of transport requests", "sap/bc/adt/cts/transportrequests")
    };

    pub fn is_adt(self) -> bool {
        self.path.starts_with("sap/bc/adt/")
    }

    pub fn classified(self) -> Classified {
        let path = AdtPath::from_segments(self.path.split('/').map(String::from).collect());
        let request = self.query.iter().fold(Request::get(path), |request, (key, value)| request.query(key, value));
        Classified {
            request,
            effects: Effects::READ,
            conduct: Conduct::Probe,
            owner: RouteOwner::Everyone,
            targets: Vec::new(),
            transport: None,
        }
    }
}
