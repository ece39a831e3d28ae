//! Requests that the profiler record a user's next runs.

use serde::Serialize;

use super::profiler::TRACES;
use super::{ABAP_TRACES, entries, feed_request, member_path};
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, Request, Response, Result};

const REQUESTS: &str = "runtime/traces/abaptraces/requests";

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceRequest {
    /// A whole path.
    pub id: String,
    pub title: String,
    pub user: String,
    pub client: String,
    pub expires: String,
    pub process_type: String,
    pub object_type: String,
    pub max_executions: Option<u32>,
    pub completed_executions: Option<u32>,
    pub host: String,
}

impl TraceRequest {
    pub fn request(user: &str) -> Request {
        feed_request(REQUESTS).query("user", user)
    }

    pub fn cancel_request(id: &str) -> Result<Request> {
        Ok(Request::new("DELETE", member_path(REQUESTS, id)?))
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        entries(response, Self::of)
    }

    fn of(entry: &Element) -> Self {
        // Users and clients come twice: of whoever asked, and of whoever is traced.
        let traced =
            |path| entry.select(path).into_iter().find(|it| it.attribute(ABAP_TRACES, "role") != Some("admin"));
        let detail =
            |path, name| entry.select(path).first().and_then(|it| it.attribute(ABAP_TRACES, name)).unwrap_or_default();
        Self {
            id: entry.text_at("id").to_owned(),
            title: entry.text_at("title").to_owned(),
            user: traced("author").map_or("", |author| author.text_at("name")).to_owned(),
            client: traced("extendedData/client").map_or("", |client| client.text.trim()).to_owned(),
            expires: entry.text_at("extendedData/expires").to_owned(),
            process_type: detail("extendedData/processType", "processTypeId").to_owned(),
            object_type: detail("extendedData/object", "objectTypeId").to_owned(),
            max_executions: detail("extendedData/executions", "maximal").parse().ok(),
            completed_executions: detail("extendedData/executions", "completed").parse().ok(),
            host: entry.text_at("extendedData/host").to_owned(),
        }
    }
}

/// Arming takes two requests: what to record, then when and for whom.
pub struct NewTraceRequest {
    pub description: String,
    pub user: String,
    pub client: String,
    pub process_type: &'static str,
    pub object_type: &'static str,
    /// In ISO 8601.
    pub expires: String,
    pub executions: u32,
    pub with_sql: bool,
    pub aggregated: bool,
}

impl NewTraceRequest {
    pub fn parameters_request(&self) -> Request {
        let switch = |on| if on { "true" } else { "false" };
        let settings = [
            ("allMiscAbapStatements", "false"),
            ("allProceduralUnits", "true"),
            ("allInternalTableEvents", "false"),
            ("allDynproEvents", "false"),
            ("description", &self.description),
            ("aggregate", switch(self.aggregated)),
            ("explicitOnOff", "false"),
            ("withRfcTracing", "false"),
            ("allSystemKernelEvents", "false"),
            ("sqlTrace", switch(self.with_sql)),
            // Without it, the analysis of database accesses stays empty.
            ("allDbEvents", switch(self.with_sql)),
            ("maxSizeForTraceFile", "100"),
            ("maxTimeForTracing", "600"),
        ];
        let settings =
            settings.map(|(name, value)| Element::new(ABAP_TRACES, name).with_attribute(ns::NONE, "value", value));
        let body = Element::new(ABAP_TRACES, "parameters").with_children(settings);
        Request::post(AdtPath::new(TRACES).join("parameters")).body("application/xml", body.to_xml())
    }

    /// `parameters` is SAP's reply to [`Self::parameters_request`].
    pub fn request(&self, parameters: Response) -> Result<Request> {
        let parameters = parameters.ok()?;
        let id =
            parameters.header("location").ok_or_else(|| Error::invalid_response("it names no trace parameters"))?;
        Ok(Request::post(AdtPath::new(REQUESTS))
            .query("server", "*")
            .query("description", &self.description)
            .query("traceUser", &self.user)
            .query("traceClient", &self.client)
            .query("processType", AdtPath::new(TRACES).join("processtypes").join(self.process_type))
            .query("objectType", AdtPath::new(TRACES).join("objecttypes").name(self.object_type))
            .query("expires", &self.expires)
            .query("maximalExecutions", self.executions)
            .query("parametersId", id))
    }
}
