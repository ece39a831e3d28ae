//! The types that can be written, and the shape of their documents.

use crate::xml::ns;

/// The shape of a type's create request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Creation {
    pub media_type: &'static str,
    pub namespace: &'static str,
    pub root: &'static str,
    /// Some releases lack the collection, and discovery says which.
    pub is_optional: bool,
    /// SAP wants the package in the query as well.
    pub has_package_parameter: bool,
    /// Attributes of the root, in its own namespace, that never vary.
    pub attributes: &'static [(&'static str, &'static str)],
}

const BLUE: &str = "http://www.sap.com/wbobj/blue";

macro_rules! shape {
    ($media:literal, $namespace:expr, $root:literal) => {
        Creation {
            media_type: concat!("application/vnd.sap.adt.", $media, "+xml"),
            namespace: $namespace,
            root: $root,
            is_optional: false,
            has_package_parameter: false,
            attributes: &[],
        }
    };
}

const SHAPES: &[(&str, Creation)] = &[
    ("PROG/P", shape!("programs.programs.v2", "http://www.sap.com/adt/programs/programs", "abapProgram")),
    ("PROG/I", shape!("programs.includes.v2", "http://www.sap.com/adt/programs/includes", "abapInclude")),
    ("CLAS/OC", shape!("oo.classes.v4", ns::CLASS, "abapClass")),
    ("INTF/OI", shape!("oo.interfaces.v5", "http://www.sap.com/adt/oo/interfaces", "abapInterface")),
    ("FUGR/F", shape!("functions.groups.v3", "http://www.sap.com/adt/functions/groups", "abapFunctionGroup")),
    ("FUGR/FF", shape!("functions.fmodules", "http://www.sap.com/adt/functions/fmodules", "abapFunctionModule")),
    (
        "FUGR/I",
        shape!("functions.fincludes.v2", "http://www.sap.com/adt/functions/fincludes", "abapFunctionGroupInclude"),
    ),
    ("DDLS/DF", shape!("ddlSource", "http://www.sap.com/adt/ddic/ddlsources", "ddlSource")),
    ("DCLS/DL", shape!("dclSource", "http://www.sap.com/adt/acm/dclsources", "dclSource")),
    ("DDLX/EX", shape!("ddic.ddlx.v1", "http://www.sap.com/adt/ddic/ddlxsources", "ddlxSource").optional()),
    ("BDEF/BDO", shape!("blues.v1", BLUE, "blueSource").optional().with_package_parameter()),
    (
        "SRVD/SRV",
        shape!("ddic.srvd.v1", "http://www.sap.com/adt/ddic/srvdsources", "srvdSource")
            .optional()
            .with_attributes(&[("srvdSourceType", "S")]),
    ),
    ("TABL/DT", shape!("tables.v2", BLUE, "blueSource").optional().with_package_parameter()),
    ("TABL/DS", shape!("structures.v2", BLUE, "blueSource").with_package_parameter()),
];

impl Creation {
    /// Nothing, for a type that cannot be written.
    pub(crate) const fn of(adt_type: &str) -> Option<Self> {
        let mut rest = SHAPES;
        while let [(own, shape), others @ ..] = rest {
            if own.eq_ignore_ascii_case(adt_type) {
                return Some(*shape);
            }
            rest = others;
        }
        None
    }

    const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    const fn with_package_parameter(self) -> Self {
        Self { has_package_parameter: true, ..self }
    }

    const fn with_attributes(self, attributes: &'static [(&'static str, &'static str)]) -> Self {
        Self { attributes, ..self }
    }
}
