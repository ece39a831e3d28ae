//! Requests for table rows. Each knows the sources that it names, so that the lists of data sources can judge it.

mod grammar;
mod sources;
mod statement;
mod table_query;

use adtbox_adt::reply::data::{MAX_ROWS, Table, contents_request, is_preview, select_request};
use adtbox_adt::{Error, Request, Response, Result, code};

pub use self::sources::{Lineage, Objection, Source, SourceList, SourceLists};
use self::statement::{Kind, Statement, unsupported};
pub use self::table_query::Condition;
use crate::{Authority, Classified, Conduct, Effect, Effects, Family, RouteOwner};

pub struct DataRequest {
    request: Request,
    effects: Effects,
    owner: RouteOwner,
    rows: u32,
    /// As far as they are known.
    sources: Vec<String>,
    standing: Standing,
    /// The literals that have several blanks in a row.
    fragile: Vec<String>,
}

enum Standing {
    Understood,
    /// Why the statement may read more than its known sources.
    Opaque(String),
    /// The host's own look-up of lineage, whose rows no plugin gets.
    Catalog,
}

/// The dictionary tables that tell what lies behind a name.
#[derive(Clone, Copy)]
pub enum Catalog {
    /// A table's class, its replacement object, and its pool or cluster.
    Tables,
    /// The DDL source of a CDS entity or of its SQL view.
    CdsSources,
}

impl Classified {
    /// Such a request must become a [`DataRequest`].
    pub fn reads_rows(&self) -> bool {
        is_preview(&self.request.path)
    }
}

impl DataRequest {
    pub fn sql(statement: &str, rows: u32) -> Result<Self> {
        Self::of(&Statement::read(statement)?, Effects::NONE.with(Effect::Sql), rows)
    }

    pub fn query(
        authority: &Authority,
        source: &str,
        columns: &[String],
        conditions: &[Condition],
        rows: u32,
    ) -> Result<Self> {
        let source = table_query::name("table or view", source)?;
        let select = table_query::select(&source, columns, conditions)?;
        let request = Self::of(&Statement::read(&select)?, authority.table_effects(), rows)?;
        if !request.reads_only(&source) {
            return Err(Error::invalid_argument("a keyword of ABAP SQL cannot be the name of a table or column"));
        }
        Ok(request)
    }

    /// SAP's table preview takes no condition, so a filter makes this a SELECT.
    pub fn contents(authority: &Authority, source: &str, filter: Option<&str>, rows: u32) -> Result<Self> {
        let whole = Self::query(authority, source, &[], &[], rows)?;
        let source = &whole.sources[0];
        let Some(filter) = filter else {
            return Ok(Self { request: contents_request(source, whole.rows), ..whole });
        };
        let select = format!("SELECT * FROM {source} WHERE {filter}");
        let statement = Statement::read(&select)?;
        let filtered = Self::of(&statement, whole.effects, rows)?;
        if !filtered.reads_only(source) || statement.tokens.iter().skip(1).any(|token| token.is("SELECT")) {
            let hint = "give one condition such as MANDT = '100', without WHERE, SELECT or comments";
            return Err(unsupported("its filter is not a plain condition", hint));
        }
        Ok(Self { standing: Standing::Opaque("has a filter in free text".to_owned()), ..filtered })
    }

    /// A plugin's plain request, built anew so that only its statement and its row limit reach SAP.
    pub fn plain(classified: &Classified) -> Result<Self> {
        let rows = classified.request.parameter("rowNumber").and_then(|rows| rows.parse().ok());
        let rows = rows.ok_or_else(|| Error::invalid_argument("`rowNumber` must be a whole number"))?;
        let statement = String::from_utf8_lossy(&classified.request.body);
        Ok(Self { owner: classified.owner, ..Self::of(&Statement::read(&statement)?, classified.effects, rows)? })
    }

    pub fn catalog(authority: &Authority, catalog: Catalog, names: &[String]) -> Result<Self> {
        let among =
            |column: &str, values: Vec<String>| Condition { column: column.into(), operator: "IN".into(), values };
        let (table, columns, conditions) = match catalog {
            Catalog::Tables => (
                "DD02L",
                "TABNAME TABCLASS VIEWREF VIEWREF_ERR SQLTAB",
                vec![among("TABNAME", names.to_vec()), among("AS4LOCAL", vec!["A".into()])],
            ),
            Catalog::CdsSources => (
                "DDLDEPENDENCY",
                "OBJECTNAME DDLNAME",
                vec![
                    among("OBJECTNAME", names.to_vec()),
                    among("STATE", vec!["A".into()]),
                    among("OBJECTTYPE", vec!["STOB".into(), "VIEW".into()]),
                ],
            ),
        };
        let columns: Vec<_> = columns.split(' ').map(String::from).collect();
        let request = Self::query(authority, table, &columns, &conditions, MAX_ROWS)?;
        Ok(Self { owner: RouteOwner::Everyone, standing: Standing::Catalog, ..request })
    }

    fn of(statement: &Statement, effects: Effects, rows: u32) -> Result<Self> {
        // To SAP, a limit of 0 is none.
        let rows = rows.clamp(1, MAX_ROWS);
        let (sources, standing) = match grammar::sources(statement) {
            Ok(sources) => (sources, Standing::Understood),
            Err(problem) => (Vec::new(), Standing::Opaque(problem)),
        };
        let fragile = statement.tokens.iter().filter(|token| token.kind == Kind::Literal && token.text.contains("  "));
        Ok(Self {
            request: select_request(statement.to_lines()?, rows),
            effects,
            owner: RouteOwner::Family(Family::Data),
            rows,
            sources,
            standing,
            fragile: fragile.map(|token| token.text.to_owned()).collect(),
        })
    }

    fn reads_only(&self, source: &str) -> bool {
        self.sources == [source]
    }

    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// SAP's reply, with no more rows than were asked for.
    pub fn table(&self, response: Response) -> Result<Table> {
        let mut table = Table::parse(response)?;
        table.truncate(self.rows as usize);
        // 8.16 condenses the blanks in each line before it reads the statement.
        if table.executed.as_ref().is_some_and(|executed| self.fragile.iter().any(|it| !executed.contains(it))) {
            let message = "SAP dropped blanks from a value, so it ran another query than the one that was sent";
            return Err(Error::new(code::SAP_INVALID_RESPONSE, message).with_hint("match each blank with _ in a LIKE"));
        }
        Ok(table)
    }

    fn classified(&self) -> Classified {
        Classified {
            request: self.request.clone(),
            effects: self.effects,
            conduct: Conduct::Read,
            owner: self.owner,
            targets: Vec::new(),
            transport: None,
        }
    }
}

impl Authority {
    /// Whoever may run any SELECT may run one that the host builds.
    fn table_effects(&self) -> Effects {
        let [data, sql] = [Effect::Data, Effect::Sql].map(|effect| Effects::NONE.with(effect));
        if self.check_effects(data).is_err() && self.check_effects(sql).is_ok() { sql } else { data }
    }

    /// All that is decided before the lists of data sources are.
    pub fn admit_data(&self, request: &DataRequest) -> Result<()> {
        self.check_effects(request.effects)?;
        self.check_route(request.owner, request.effects)
    }
}
