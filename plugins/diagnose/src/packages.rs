//! What a check of a package covers.

use std::collections::{BTreeMap, BTreeSet};

use adtbox_sdk::reply::{Package, SearchHit};
use adtbox_sdk::{Error, ObjectRef, Result, adt, code};

/// SAP's search reports no total, so a reply with this many rows may be cut.
pub const SEARCH_LIMIT: u32 = 1000;
const MAX_SELECTED: usize = 50;

/// The `packages` and `packageTrees` of a gate: each name once, and whether its subpackages belong to it.
pub fn selection(exact: &Option<Vec<String>>, trees: &Option<Vec<String>>) -> Result<Vec<(String, bool)>> {
    let exact = exact.iter().flatten().map(|name| (name, false));
    let all: Vec<_> = exact.chain(trees.iter().flatten().map(|name| (name, true))).collect();
    if !(1..=MAX_SELECTED).contains(&all.len()) {
        let message = format!("`packages` and `packageTrees` take 1 to {MAX_SELECTED} names in all, not {}", all.len());
        return Err(Error::invalid_argument(message));
    }
    let checked = all.into_iter().map(|(name, is_tree)| Ok((ObjectRef::checked_name(name)?, is_tree)));
    Ok(checked.collect::<Result<BTreeMap<_, _>>>()?.into_iter().collect())
}

/// A misspelt package would check as cleanly as an empty one. Gives the name in upper case.
pub fn existing(name: &str) -> Result<String> {
    let name = ObjectRef::checked_name(name)?;
    let exists = match Package::parse(adt::send(Package::request(&name))?) {
        Err(error) if error.is(code::NOT_FOUND) => false,
        // 7.50 has no endpoint for packages.
        Err(error) if error.is(code::CAPABILITY_NOT_AVAILABLE) => {
            let hits = SearchHit::parse_all(adt::send(SearchHit::request(&name, 100))?)?;
            hits.iter().any(|hit| hit.object_type == "DEVC/K" && hit.object_name.eq_ignore_ascii_case(&name))
        }
        package => package.map(|_| true)?,
    };
    let absent = Error::new(code::NOT_FOUND, format!("package {name} was not found"));
    if exists { Ok(name) } else { Err(absent.with_hint("check the name with a search")) }
}

/// The package and all below it. Each level is read concurrently.
pub fn subtree(root: &str) -> Result<BTreeSet<String>> {
    let (mut found, mut level) = (BTreeSet::from([root.to_owned()]), vec![root.to_owned()]);
    while !level.is_empty() {
        let replies = adt::send_all(level.drain(..).map(|name| Package::tree_request(&name)));
        for reply in replies {
            level.extend(Package::parse_subpackages(reply?)?.into_iter().filter(|name| found.insert(name.clone())));
        }
    }
    Ok(found)
}

/// The objects that really lie in these packages. `types`, such as `CLAS/OC`, narrows them unless it is empty.
/// A search that may be cut is `CHECK_INCOMPLETE`.
pub fn members(packages: &BTreeSet<String>, types: &[&str]) -> Result<Vec<SearchHit>> {
    let search = |package| SearchHit::request("*", SEARCH_LIMIT).query("packageName", package);
    let mut members = Vec::new();
    for (package, reply) in packages.iter().zip(adt::send_all(packages.iter().map(search))) {
        let hits = SearchHit::parse_all(reply?)?;
        if hits.len() >= SEARCH_LIMIT as usize {
            let message = format!(
                "the search of package {package} reached {SEARCH_LIMIT} rows, so its objects are not all known"
            );
            return Err(Error::new(code::CHECK_INCOMPLETE, message).with_hint("check its objects in smaller packages"));
        }
        // The search also finds what lies in subpackages.
        let is_wanted = |hit: &SearchHit| types.is_empty() || types.contains(&hit.object_type.as_str());
        members.extend(hits.into_iter().filter(|hit| hit.package_name.eq_ignore_ascii_case(package) && is_wanted(hit)));
    }
    Ok(members)
}
