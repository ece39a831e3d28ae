//! Listing and adding the handlers that a behavior pool lacks.

use adtbox_sdk::objects::ChangeSet;
use adtbox_sdk::reply::Metadata;
use adtbox_sdk::{Error, ObjectRef, Output, Part, Result, action, adt, arguments};
use serde::Serialize;

use super::behavior::{self, Behavior, Handler};
use super::pool::{PARTS, Pool, Presence, Skeletons};
use crate::checks::Checks;
use crate::surgery::actions::{ClassName, read};
use crate::surgery::blocks::not_found;

#[arguments]
pub struct PoolArguments {
    #[arg(flatten)]
    class: ClassName,
    /// Only this entity.
    target_alias: Option<String>,
    transport: Option<String>,
    #[arg(flatten)]
    checks: Checks,
}

/// A pool as it was read, and what a behavior definition asks of it.
struct Survey {
    class: ObjectRef,
    pool: Pool,
    handlers: Vec<Handler>,
    presence: Vec<Presence>,
}

/// What [`Survey::complete`] has put into a change set.
struct Completion {
    sections: Vec<&'static str>,
    skeletons: Skeletons,
    notes: Vec<String>,
}

fn read_pool(class: &ObjectRef) -> Result<Pool> {
    let [main, includes @ ..] = adt::send_each(PARTS.map(|part| class.source_request(part)));
    let main = main?.source().map_err(|error| Error { message: format!("{class}: {error}"), ..error })?;
    let [definitions, implementations] = includes.map(|reply| match reply?.source() {
        Err(error) if error.is_absent() => Ok(String::new()),
        source => source,
    });
    Ok(Pool([main, definitions?, implementations?]))
}

fn read_behavior(name: &str) -> Result<(ObjectRef, Behavior)> {
    let definition = ObjectRef::new("BDEF", name, None)?;
    let behavior = behavior::parse(&read(&definition, Part::Main)?);
    Ok((definition, behavior))
}

impl Survey {
    fn new(class: ObjectRef, pool: Pool, behavior: Behavior, alias: Option<&str>) -> Result<Self> {
        let mut handlers = behavior.handlers;
        if let Some(alias) = alias.map(str::trim) {
            if !behavior.aliases.iter().any(|known| known.eq_ignore_ascii_case(alias)) {
                return Err(not_found(&format!("the alias {alias}"), behavior.aliases));
            }
            handlers.retain(|handler| handler.entity_alias.eq_ignore_ascii_case(alias));
        }
        handlers.retain(|handler| handler.pool.as_ref().is_none_or(|pool| pool == class.name()));
        Ok(Self { presence: pool.presence(&handlers)?, class, pool, handlers })
    }

    fn lacking(&self, has_it: impl Fn(&Presence) -> bool) -> Vec<&Handler> {
        self.handlers.iter().zip(&self.presence).filter(|(_, it)| !has_it(it)).map(|(handler, _)| handler).collect()
    }

    /// All parts are written under one lock, and only if none has changed: a handler could have come into any.
    fn complete(&self, changes: &mut ChangeSet, checks: Checks) -> Result<Completion> {
        let mut completed = Pool(self.pool.0.clone());
        let skeletons = completed.complete(&self.handlers, &self.presence)?;
        let (mut sections, mut notes) = (Vec::new(), Vec::new());
        for ((part, old), new) in PARTS.into_iter().zip(&self.pool.0).zip(&completed.0) {
            if completed.0 != self.pool.0 {
                changes.expect_source(&self.class, part, old);
            }
            if old != new {
                notes.extend(checks.run(&self.class, part, new)?);
                changes.write_source(&self.class, part, new);
                sections.push(part.as_str());
            }
        }
        Ok(Completion { sections, skeletons, notes })
    }
}

#[arguments]
pub struct ScaffoldArguments {
    #[arg(flatten)]
    pool: PoolArguments,
    bdef_name: String,
    auto_apply: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Scaffold<'a> {
    class_name: &'a str,
    bdef_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_alias: Option<String>,
    scanned_sections: Vec<&'static str>,
    required_count: usize,
    missing_count: usize,
    missing: Vec<&'a Handler>,
    missing_implementation_stub_count: usize,
    missing_implementation_stubs: Vec<&'a Handler>,
    applied: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    apply_result: Option<ApplyResult>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ApplyResult {
    skeletons: Skeletons,
    changed_sections: Vec<&'static str>,
}

/// list the handlers of `bdefName` that a CLAS lacks; `autoApply` adds them.
#[action(effects(write), idempotent)]
pub fn scaffold_rap_handlers(ScaffoldArguments { pool, bdef_name, auto_apply }: ScaffoldArguments) -> Result<Output> {
    let PoolArguments { class, target_alias, transport, checks } = pool;
    let class = class.object()?;
    let (sources, (definition, behavior)) = (read_pool(&class)?, read_behavior(&bdef_name)?);
    if !behavior.pools.is_empty() {
        expect_pool(&class, &definition, &behavior)?;
    }
    let survey = Survey::new(class, sources, behavior, target_alias.as_deref())?;
    let (missing, bodiless) = (survey.lacking(Presence::is_declared), survey.lacking(|it| it.has_body));
    let scanned = PARTS.iter().zip(&survey.pool.0).filter(|(_, source)| !source.is_empty());
    let report = Scaffold {
        class_name: survey.class.name(),
        bdef_name: definition.name(),
        target_alias: target_alias.map(|alias| alias.trim().to_lowercase()),
        scanned_sections: scanned.map(|(part, _)| part.as_str()).collect(),
        required_count: survey.handlers.len(),
        missing_count: missing.len(),
        missing_implementation_stub_count: bodiless.len(),
        missing,
        missing_implementation_stubs: bodiless,
        applied: false,
        apply_result: None,
    };
    let (signatures, stubs) = (report.missing_count, report.missing_implementation_stub_count);
    if auto_apply != Some(true) || signatures + stubs == 0 {
        return Output::json(&report);
    }
    let mut changes = ChangeSet::new(transport.as_deref());
    let Completion { sections, skeletons, notes } = survey.complete(&mut changes, checks)?;
    changes.apply()?;
    let line = format!(
        "Scaffolded {signatures} RAP handler signature(s) and {stubs} implementation stub(s) in {} from {definition}. \
         Auto-created {} handler skeleton section(s). Updated section(s): {}.",
        survey.class,
        skeletons.count(),
        sections.join(", ")
    );
    let report =
        Scaffold { applied: true, apply_result: Some(ApplyResult { skeletons, changed_sections: sections }), ..report };
    Ok(Output::text(format!("{line}\n\n{}", serde_json::json!(report))).with_data(&report)?.with_notes(notes))
}

fn expect_pool(class: &ObjectRef, definition: &ObjectRef, behavior: &Behavior) -> Result<()> {
    if behavior.pools.iter().any(|pool| pool == class.name()) {
        return Ok(());
    }
    let named = if behavior.pools.is_empty() { "no class".to_owned() } else { behavior.pools.join(", ") };
    Err(Error::invalid_argument(format!("{definition} is implemented in {named}, not in {}", class.name()))
        .with_hint(format!("its header needs `implementation in class {} unique`", class.name().to_lowercase())))
}

#[arguments]
pub struct GenerateArguments {
    #[arg(flatten)]
    pool: PoolArguments,
    bdef_name: Option<String>,
    #[arg(default = true)]
    activate: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Generated<'a> {
    discovery: Discovery<'a>,
    validation: Validation,
    scaffold_changed: bool,
    changed_sections: Vec<&'static str>,
    inserted: Inserted,
    required: &'a [Handler],
    /// The host answers a dry run itself.
    dry_run: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    activation: Option<Activation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Discovery<'a> {
    class_name: &'a str,
    bdef_name: &'a str,
    source: &'static str,
    class_category: String,
}

/// A pool that fails either check is refused, so a result says true for both.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Validation {
    main_has_for_behavior_of: bool,
    bdef_binds_class: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Inserted {
    signatures: usize,
    stubs: usize,
    auto_created_skeletons: usize,
}

/// A failure is the call's error.
#[derive(Serialize)]
struct Activation {
    success: bool,
    messages: Vec<String>,
}

/// add a behavior pool's missing handlers, and activate it.
#[action(effects(write), idempotent)]
pub fn generate_behavior_implementation(arguments: GenerateArguments) -> Result<Output> {
    let PoolArguments { class, target_alias, transport, checks } = arguments.pool;
    let class = class.object()?;
    let sources = read_pool(&class)?;
    let own = sources.behavior(class.name())?.ok_or_else(|| {
        Error::invalid_argument(format!("{class} is no behavior pool"))
            .with_hint("its definition needs `ABSTRACT FINAL FOR BEHAVIOR OF` and the root entity")
    })?;
    if let Some(other) = arguments.bdef_name.as_ref().filter(|given| !given.trim().eq_ignore_ascii_case(&own)) {
        return Err(Error::invalid_argument(format!("{class} is for the behavior of {own}, not of {other:.80}")));
    }
    let (definition, behavior) = read_behavior(&own)?;
    expect_pool(&class, &definition, &behavior)?;
    let class_category = Metadata::parse(adt::send(class.metadata_request())?)?.category;
    let survey = Survey::new(class, sources, behavior, target_alias.as_deref())?;

    let mut changes = ChangeSet::new(transport.as_deref());
    let Completion { sections, skeletons, notes } = survey.complete(&mut changes, checks)?;
    if arguments.activate {
        changes.activate(std::slice::from_ref(&survey.class));
    }
    let messages = changes.apply()?.messages.iter().map(ToString::to_string).collect();
    let source = if arguments.bdef_name.is_some() { "explicit" } else { "rootEntityRef" };
    let generated = Generated {
        discovery: Discovery { class_name: survey.class.name(), bdef_name: definition.name(), source, class_category },
        validation: Validation { main_has_for_behavior_of: true, bdef_binds_class: true },
        scaffold_changed: !sections.is_empty(),
        changed_sections: sections,
        inserted: Inserted {
            signatures: survey.lacking(Presence::is_declared).len(),
            stubs: survey.lacking(|it| it.has_body).len(),
            auto_created_skeletons: skeletons.count(),
        },
        required: &survey.handlers,
        dry_run: false,
        activation: arguments.activate.then_some(Activation { success: true, messages }),
    };
    Ok(Output::json(&generated)?.with_notes(notes))
}
