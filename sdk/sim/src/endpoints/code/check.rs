//! The syntax check, by the same rules as activation.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::endpoints::source::part_path;
use crate::http::Reply;
use crate::refusal::Refusal;
use crate::repository::{MAIN, Object, Version};
use crate::routes::{Address, Call, Outcome};
use crate::syntax::{self, SyntaxError};
use crate::xml::{CORE, Element, Namespace, Node, namespace};

const CHECKRUN: Namespace = namespace("chkrun", "http://www.sap.com/adt/checkrun");
const REPORTER: &str = "abapCheckRun";

pub fn run(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&["application/vnd.sap.adt.checkobjects+xml"])?;
    let media_type = call.request.negotiate(&["application/vnd.sap.adt.checkmessages+xml"])?;
    if call.request.given("reporters").is_some_and(|reporter| reporter != REPORTER) {
        return Err(Refusal::ParameterInvalid("reporters"));
    }
    let list = Node::parse(&call.request.body, CHECKRUN, "checkObjectList")?;
    let reports: Result<Vec<_>, _> = list.children(CHECKRUN, "checkObject").map(|asked| report(call, asked)).collect();
    Ok(Reply::xml(media_type, &Element::new("chkrun:checkRunReports").declare(&[CHECKRUN]).children(reports?)))
}

fn report(call: &Call, asked: &Node) -> Result<Element, Refusal> {
    let uri = asked.required_attr(CORE, "uri")?;
    let address = Address::parse(uri, call.profile)?;
    let version = match asked.required_attr(CHECKRUN, "version")? {
        "active" => Version::Active,
        "inactive" => Version::Inactive,
        other => return Err(Refusal::InvalidData(format!("Version {other} is unknown"))),
    };
    let report = |status, text: String| {
        Element::new("chkrun:checkReport")
            .attrs(&[("chkrun:reporter", REPORTER), ("chkrun:triggeringUri", uri), ("chkrun:status", status)])
            .attr("chkrun:statusText", text)
    };
    let unsaved = unsaved_parts(call, asked)?;
    let texts = call.object(&address).ok().map(|object| texts(object, version, &unsaved)).unwrap_or_default();
    if texts.iter().all(|(part, _)| *part != MAIN) {
        return Ok(report("notProcessed", format!("Resource {} does not exist.", address.key())));
    }

    let messages = texts.into_iter().filter_map(|(part, source)| {
        let SyntaxError { position: (line, column), text } =
            syntax::check(address.collection.object_type.grammar, source).err()?;
        let place = format!("{}/{}#start={line},{column}", address.uri(), part_path(part));
        let attributes = [("chkrun:uri", &*place), ("chkrun:type", "E"), ("chkrun:shortText", &text)];
        Some(Element::new("chkrun:checkMessage").attrs(&attributes))
    });
    let messages: Vec<_> = messages.collect();
    let list = (!messages.is_empty()).then(|| Element::new("chkrun:checkMessageList").children(messages));
    Ok(report("processed", format!("Object {} has been checked", address.name)).children(list))
}

/// Each part that has a text in this version. A part with no draft is checked as it is active.
fn texts<'a>(object: &'a Object, version: Version, unsaved: &'a [(String, String)]) -> Vec<(&'a str, &'a str)> {
    let texts = object.parts.iter().filter_map(|(name, part)| {
        let given = unsaved.iter().find(|(given, _)| given == name).map(|(_, text)| text);
        let stored = part.version(version).or(part.active.as_ref()).map(|revision| &revision.text);
        Some((name.as_str(), given.or(stored)?.as_str()))
    });
    texts.collect()
}

fn unsaved_parts(call: &Call, asked: &Node) -> Result<Vec<(String, String)>, Refusal> {
    let artifacts = asked.children(CHECKRUN, "artifacts").flat_map(|list| list.children(CHECKRUN, "artifact"));
    let parts = artifacts.map(|artifact| {
        let mut address = Address::parse(artifact.required_attr(CHECKRUN, "uri")?, call.profile)?;
        let content = artifact.children(CHECKRUN, "content").next();
        let bytes = content.and_then(|content| BASE64_STANDARD.decode(content.text.trim()).ok());
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        let text = text.ok_or_else(|| Refusal::InvalidData("The content is not UTF-8 in base64".to_owned()))?;
        Ok((address.rest.pop().unwrap_or_else(|| MAIN.to_owned()), text))
    });
    parts.collect()
}
