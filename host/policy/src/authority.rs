//! Authority is the intersection of layers. Adding one can only narrow it.

use std::collections::HashMap;

use adtbox_adt::{Error, Result, code};

use crate::{
    Approved, Classified, Effect, Effects, PackageAllowlist, Placement, Profile, Scopes, Target, TransportAllowlist,
    denial,
};

/// The five switches of whoever runs adtbox. All are off by default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switches {
    pub writes: bool,
    pub data_preview: bool,
    pub free_sql: bool,
    pub transport_writes: bool,
    pub git_writes: bool,
}

impl Switches {
    /// The first switch that `effect` needs and that is off: the name that callers match on, and its variable.
    fn blocking(self, effect: Effect) -> Option<(&'static str, &'static str)> {
        let switches = [
            (effect.mutates() && !self.writes, "allowWrites", "SAP_ALLOW_WRITES"),
            (effect == Effect::Data && !self.data_preview, "allowDataPreview", "SAP_ALLOW_DATA_PREVIEW"),
            (effect == Effect::Sql && !self.free_sql, "allowFreeSQL", "SAP_ALLOW_FREE_SQL"),
            (
                effect == Effect::Transport && !self.transport_writes,
                "allowTransportWrites",
                "SAP_ALLOW_TRANSPORT_WRITES",
            ),
            (effect == Effect::Git && !self.git_writes, "allowGitWrites", "SAP_ALLOW_GIT_WRITES"),
        ];
        switches.into_iter().find(|(blocks, ..)| *blocks).map(|(_, name, variable)| (name, variable))
    }
}

#[derive(Clone, Debug)]
enum Source {
    Server(Switches),
    Caller(Scopes),
    /// What a plugin was granted.
    Grant {
        plugin: String,
        effects: Effects,
    },
    /// What the running action declared.
    Action {
        name: String,
        effects: Effects,
    },
}

/// One party's limits.
#[derive(Clone, Debug)]
pub struct Layer {
    source: Source,
    packages: PackageAllowlist,
    transports: TransportAllowlist,
}

impl Layer {
    pub fn server(switches: Switches, packages: PackageAllowlist, transports: TransportAllowlist) -> Self {
        Self { source: Source::Server(switches), packages, transports }
    }

    pub fn caller(scopes: Scopes, packages: PackageAllowlist) -> Self {
        Self { packages, ..Self::unbounded(Source::Caller(scopes)) }
    }

    pub fn profile(profile: &Profile) -> Self {
        let cap = profile.package_cap.and_then(|cap| PackageAllowlist::parse([cap]).ok());
        Self::caller(Scopes(profile.scopes.to_vec()), cap.unwrap_or_else(PackageAllowlist::all))
    }

    pub fn grant(plugin: &str, effects: Effects) -> Self {
        Self::unbounded(Source::Grant { plugin: plugin.to_owned(), effects })
    }

    pub fn action(name: &str, effects: Effects) -> Self {
        Self::unbounded(Source::Action { name: name.to_owned(), effects })
    }

    fn unbounded(source: Source) -> Self {
        Self { source, packages: PackageAllowlist::all(), transports: TransportAllowlist::default() }
    }

    pub fn check_effects(&self, effects: Effects) -> Result<()> {
        // From the most particular effect down, so that a refused write is not reported as a refused read.
        let mut needed: Vec<_> = effects.iter().collect();
        needed.reverse();
        needed.into_iter().find_map(|effect| self.refusal(effect)).map_or(Ok(()), Err)
    }

    fn refusal(&self, effect: Effect) -> Option<Error> {
        match &self.source {
            Source::Server(_) if effect == Effect::Execute => {
                Some(denial("running ABAP code is blocked", "no setting of this release allows it"))
            }
            Source::Server(switches) => switches.blocking(effect).map(|(name, variable)| {
                denial(
                    format!("the effect `{effect}` is blocked by safety configuration: {name}=false"),
                    format!("whoever runs adtbox can set {variable}=true"),
                )
            }),
            Source::Caller(scopes) => scopes.missing_for(effect).map(|scope| {
                denial(
                    format!("Insufficient scope: '{}' required", scope.as_str()),
                    "an administrator can give you that scope",
                )
            }),
            Source::Grant { plugin, effects } => (!effects.contains(effect)).then(|| {
                denial(
                    format!("the effect `{effect}` is outside the grant of plugin `{plugin}`"),
                    "the plugin must request it",
                )
            }),
            Source::Action { name, effects } => (!effects.contains(effect)).then(|| {
                denial(
                    format!("{name} did not declare the effect `{effect}`"),
                    "this is a fault of the plugin, and no setting allows it",
                )
            }),
        }
    }

    /// Who set this layer's lists, and what they can do about a refusal.
    fn owner(&self, variable: &str, wanted: &str) -> (&'static str, String) {
        match self.source {
            Source::Server(_) => {
                ("safety configuration", format!("whoever runs adtbox can add {wanted} to {variable}"))
            }
            _ => ("the caller's profile", "an administrator can give you another profile".to_owned()),
        }
    }

    fn check_placement(&self, placement: &Placement) -> Result<()> {
        if self.packages.allows(placement) {
            return Ok(());
        }
        let (package, allowed) = (&placement.package, self.packages.entries().join(", "));
        let (owner, hint) = self.owner("SAP_ALLOWED_PACKAGES", package);
        Err(denial(format!("Operations on package '{package}' are blocked by {owner} (allowed: {allowed})"), hint))
    }

    fn check_transport(&self, id: &str) -> Result<()> {
        if self.transports.allows(id) {
            return Ok(());
        }
        let (owner, hint) = self.owner("SAP_ALLOWED_TRANSPORTS", id);
        let allowed = self.transports.entries().join(", ");
        Err(denial(format!("Operations on transport '{id}' are blocked by {owner} (allowed: {allowed})"), hint))
    }
}

#[derive(Clone, Debug)]
pub struct Authority {
    layers: Vec<Layer>,
    dry_run: bool,
}

impl Authority {
    /// There is no authority without a first layer to bound it.
    pub fn new(ceiling: Layer) -> Self {
        Self { layers: vec![ceiling], dry_run: false }
    }

    #[must_use]
    pub fn narrowed(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// The checks still answer for a real run, but no mutation is approved.
    #[must_use]
    pub fn for_dry_run(self) -> Self {
        Self { dry_run: true, ..self }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    pub fn check_effects(&self, effects: Effects) -> Result<()> {
        self.layers.iter().try_for_each(|layer| layer.check_effects(effects))
    }

    pub fn check_placement(&self, placement: &Placement) -> Result<()> {
        self.layers.iter().try_for_each(|layer| layer.check_placement(placement))
    }

    pub fn check_transport(&self, id: &str) -> Result<()> {
        self.layers.iter().try_for_each(|layer| layer.check_transport(id))
    }

    /// The subtrees that `package` may lie in, where its name alone does not decide.
    pub fn deciding_roots(&self, package: &str) -> Vec<&str> {
        self.layers.iter().flat_map(|layer| layer.packages.deciding_roots(package)).collect()
    }

    /// `placements` is what SAP says about the request's targets. A target without one is denied.
    pub fn approve(&self, classified: Classified, placements: &HashMap<Target, Placement>) -> Result<Approved> {
        let Classified { request, effects, conduct, targets, transport } = classified;
        self.check_effects(effects)?;
        for target in &targets {
            let unknown =
                || denial("the package of a changed object is unknown", "SAP must name it before anything is changed");
            self.check_placement(placements.get(target).ok_or_else(unknown)?)?;
        }
        transport.iter().try_for_each(|id| self.check_transport(id))?;
        if self.dry_run && effects.mutates() {
            return Err(Error::new(code::DRY_RUN_INCOMPLETE, "a dry run changes and locks nothing"));
        }
        Ok(Approved { request, conduct })
    }
}
