//! Creates an empty object. The host writes the body, so the package in it is the one that was checked.

use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, Creation, Error, ObjectRef, Request, Result, code};

use crate::call::Call;

impl Call {
    pub(super) async fn create(
        &self,
        object: &ObjectRef,
        package: &str,
        description: &str,
        transport: Option<&str>,
    ) -> Result<()> {
        let kind = object.kind();
        let creation =
            kind.creation.as_ref().ok_or_else(|| Error::invalid_argument(format!("{object} cannot be created")))?;
        let body = self.creation_body(object, creation, package, description).await?;
        let request = Request::post(AdtPath::new(kind.collection()))
            .optional_query("corrNr", transport)
            .body(&self.media_type(kind.collection(), creation).await?, body.to_xml());
        let approved = self.approve_change(request).await?;
        self.forget_objects();
        let created = async { self.send(&approved).await?.ok() };
        self.scope.ledger.record(format!("create {object} in {package}"), created).await.map(drop)
    }

    async fn creation_body(
        &self,
        object: &ObjectRef,
        creation: &Creation,
        package: &str,
        description: &str,
    ) -> Result<Element> {
        let settings = self.connection()?.settings();
        let mut attributes = vec![
            (ns::CORE, "name", object.name()),
            (ns::CORE, "type", object.kind().adt_type),
            (ns::CORE, "description", description),
            (ns::CORE, "language", &settings.language),
            (ns::CORE, "masterLanguage", &settings.language),
        ];
        // An alias or an e-mail address logs on but is no user name. SAP then takes the caller.
        let responsible =
            settings.user.as_deref().filter(|user| user.len() <= 12 && !user.contains('@')).map(str::to_uppercase);
        if self.is_cloud().await? {
            attributes.push((ns::CORE, "abapLanguageVersion", "cloudDevelopment"));
            if object.kind().code == "CLAS" {
                let required = [("final", "true"), ("visibility", "public"), ("category", "generalObjectType")];
                attributes.extend(required.map(|(name, value)| (ns::CLASS, name, value)));
            }
        } else if let Some(user) = &responsible {
            attributes.push((ns::CORE, "responsible", user));
        }
        let package = Element::new(ns::CORE, "packageRef").with_attribute(ns::CORE, "name", package);
        let root = Element::new(creation.namespace, creation.root).with_children([package]);
        Ok(attributes
            .into_iter()
            .fold(root, |root, (namespace, name, value)| root.with_attribute(namespace, name, value)))
    }

    /// The newest version that discovery advertises, up to the one that we know.
    async fn media_type(&self, collection: &str, creation: &Creation) -> Result<String> {
        let advertised = match self.collection(collection).await {
            Ok(collection) => collection.map_or(&[][..], |collection| &collection.media_types),
            Err(error) if error.is(code::SAP_AUTH_ERROR) => return Err(error),
            // Negotiation finds the type without it.
            Err(_) => &[],
        };
        let stem = creation.media_type.rsplit_once(".v").map_or(creation.media_type, |(stem, _)| stem);
        let versions = advertised
            .iter()
            .map(String::as_str)
            .filter(|it| it.strip_prefix(stem).is_some_and(|rest| rest.starts_with(".v")));
        let known = versions.clone().filter(|version| *version <= creation.media_type).max();
        Ok(known.or(versions.min()).unwrap_or(creation.media_type).to_owned())
    }
}
