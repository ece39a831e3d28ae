//! The remotes of the demo. A branch holds the main source of programs, classes and interfaces.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::failure;
use crate::refusal::Refusal;
use crate::repository::{Key, MAIN, Repository, Version};

/// The password that every remote accepts.
pub const GIT_TOKEN: &str = "ghx-7Qe41-sample-Zk";
pub const MAIN_BRANCH: &str = "refs/heads/main";

pub type Files = BTreeMap<Key, String>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Remote {
    pub is_private: bool,
    pub branches: BTreeMap<String, Files>,
    pub link: Option<Link>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub key: String,
    pub package: String,
    pub branch: String,
}

impl Remote {
    pub fn files(&self, branch: &str) -> Result<Files, Refusal> {
        self.branches.get(branch).cloned().ok_or_else(|| failure(format!("Branch {branch} not found")))
    }
}

pub fn commit_id(files: &Files) -> String {
    let mut hasher = DefaultHasher::new();
    files.values().for_each(|source| source.hash(&mut hasher));
    format!("{:.40}", format!("{:016x}", hasher.finish()).repeat(3))
}

/// The active sources in a package and below it.
pub fn local_files(repository: &Repository, package: &str) -> Files {
    let objects = repository
        .objects
        .iter()
        .filter(|(key, object)| object.package == package && ["PROG", "CLAS", "INTF"].contains(&key.kind()));
    let own =
        objects.filter_map(|(key, it)| Some((key.clone(), it.parts.get(MAIN)?.version(Version::Active)?.text.clone())));
    own.chain(repository.subpackages(package).flat_map(|(name, _)| local_files(repository, name))).collect()
}

/// ZDEMO is linked, and has one class changed and one added since its last push.
pub fn demo_remotes(repository: &Repository) -> BTreeMap<String, Remote> {
    let mut orders = local_files(repository, "ZDEMO");
    orders.remove(&Key::new("CLAS", "ZCL_DEMO_STOCK"));
    let release = orders.clone();
    orders.insert(
        Key::new("CLAS", "ZCL_DEMO_PRICING"),
        include_str!("../../../demo/zcl_demo_pricing.clas.00002.abap").to_owned(),
    );
    let link = Link { key: "000000000001".to_owned(), package: "ZDEMO".to_owned(), branch: MAIN_BRANCH.to_owned() };
    let orders = Remote {
        is_private: false,
        branches: [(MAIN_BRANCH.to_owned(), orders), ("refs/heads/release".to_owned(), release)].into(),
        link: Some(link),
    };
    let unlinked = |is_private, programs: &[&str]| {
        let files = programs.iter().map(|name| (Key::new("PROG", name), format!("REPORT {}.\n", name.to_lowercase())));
        Remote { is_private, branches: [(MAIN_BRANCH.to_owned(), files.collect())].into(), link: None }
    };
    let remotes = [
        ("orders", orders),
        ("tools", unlinked(false, &["ZTOOLS_CLEANUP"])),
        ("payroll", unlinked(true, &["ZPAYROLL_RUN"])),
        // The system does not own this namespace, so the import fails.
        ("partner", unlinked(false, &["/OTHER/REPORT", "ZPARTNER_SETUP"])),
    ];
    remotes.map(|(name, remote)| (format!("https://git.example.com/demo/{name}.git"), remote)).into()
}
