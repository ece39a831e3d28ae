//! Catalogs, groups and tiles of the Fiori launchpad.

use std::collections::BTreeMap;

use adtbox_sdk::reply::launchpad::{MAX_LISTED, Tile};
use adtbox_sdk::{Output, Result, action, arguments, launchpad};
use serde::Serialize;

use crate::system::NoArguments;

const UNTITLED: &str = "(no title)";

/// launchpad catalogs.
#[action(effects(read), features("flp"), idempotent)]
pub fn flp_list_catalogs(_: NoArguments) -> Result<Output> {
    let catalogs = launchpad::catalogs()?;
    let custom = catalogs.iter().filter(|it| it.domain_id.starts_with(['Z', 'Y', 'z', 'y'])).count();
    let head = format!("catalogs ({custom} custom Z/Y). Columns: domainId | title | type | scope | chips");
    listing("catalogs", &catalogs, &head, |it| {
        vec![&it.domain_id, or(&it.title, UNTITLED), or(&it.kind, "-"), or(&it.scope, "-"), &it.chip_count]
    })
}

/// groups.
#[action(effects(read), features("flp"), idempotent)]
pub fn flp_list_groups(_: NoArguments) -> Result<Output> {
    listing("groups", &launchpad::groups()?, "groups. Columns: id | title", |it| vec![&it.id, or(&it.title, UNTITLED)])
}

#[arguments]
pub struct CatalogArguments {
    catalog_id: String,
}

/// catalogId.
#[action(effects(read), features("flp"), idempotent)]
pub fn flp_list_tiles(CatalogArguments { catalog_id }: CatalogArguments) -> Result<Output> {
    let columns = "instanceId | title | chipId | semanticObject | semanticAction";
    let head = format!("tiles in catalog \"{catalog_id}\". Columns: {columns}");
    listing("tiles", &launchpad::tiles(&catalog_id)?, &head, |it| {
        let intent = ["semantic_object", "semantic_action"].map(|key| setting(it, key).unwrap_or_default());
        vec![&it.instance_id, or(&it.title, UNTITLED), &it.chip_id, intent[0], intent[1]]
    })
}

fn setting<'a>(tile: &'a Tile, key: &str) -> Option<&'a str> {
    tile.configuration.as_ref()?.get(key)?.as_str()
}

fn or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.is_empty() { fallback } else { text }
}

fn listing<T: Serialize>(key: &str, entries: &[T], head: &str, row: impl Fn(&T) -> Vec<&str>) -> Result<Output> {
    let rows: String = entries.iter().map(|it| format!("\n{}", row(it).join(" | ").replace('\n', " "))).collect();
    let note = (entries.len() >= MAX_LISTED).then(|| format!("Only the first {MAX_LISTED} {key} are listed."));
    Output::text(format!("{} {head}{rows}", entries.len()))
        .with_notes(note)
        .with_data(&BTreeMap::from([(key, entries)]))
}

/// A dry run has no entry, and the host shows its preview instead.
fn entry(created: Option<impl Serialize>) -> Result<Output> {
    created.map_or_else(|| Ok(Output::default()), |entry| Output::json(&entry))
}

#[arguments]
pub struct NewCatalogArguments {
    domain_id: String,
    title: String,
}

/// domainId, title.
#[action(effects(system), features("flp"))]
pub fn flp_create_catalog(NewCatalogArguments { domain_id, title }: NewCatalogArguments) -> Result<Output> {
    entry(launchpad::create_catalog(&domain_id, &title)?)
}

#[arguments]
pub struct NewGroupArguments {
    group_id: String,
    title: String,
}

/// groupId, title.
#[action(effects(system), features("flp"))]
pub fn flp_create_group(NewGroupArguments { group_id, title }: NewGroupArguments) -> Result<Output> {
    entry(launchpad::create_group(&group_id, &title)?)
}

#[arguments]
pub struct NewTileArguments {
    catalog_id: String,
    tile: NewTile,
}

#[arguments]
pub struct NewTile {
    id: String,
    title: String,
    icon: Option<String>,
    semantic_object: String,
    semantic_action: String,
    url: Option<String>,
    subtitle: Option<String>,
    info: Option<String>,
}

/// catalogId, tile.
#[action(effects(system), features("flp"))]
pub fn flp_create_tile(NewTileArguments { catalog_id, tile }: NewTileArguments) -> Result<Output> {
    let settings = [
        ("id", Some(tile.id)),
        ("display_title_text", Some(tile.title.clone())),
        ("semantic_object", Some(tile.semantic_object)),
        ("semantic_action", Some(tile.semantic_action)),
        ("display_icon_url", tile.icon),
        ("url", tile.url),
        ("display_subtitle_text", tile.subtitle),
        ("display_info_text", tile.info),
    ];
    let given: Vec<_> = settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    entry(launchpad::create_tile(&catalog_id, &tile.title, &given)?)
}

#[arguments]
pub struct PlacementArguments {
    group_id: String,
    catalog_id: String,
    tile_instance_id: String,
}

/// groupId, catalogId, tileInstanceId.
#[action(effects(system), features("flp"))]
pub fn flp_add_tile_to_group(arguments: PlacementArguments) -> Result<Output> {
    entry(launchpad::add_tile(&arguments.group_id, &arguments.catalog_id, &arguments.tile_instance_id)?)
}

/// catalogId.
#[action(effects(system), features("flp"), destructive)]
pub fn flp_delete_catalog(CatalogArguments { catalog_id }: CatalogArguments) -> Result<Output> {
    launchpad::delete_catalog(&catalog_id)?;
    Output::text(format!("Deleted FLP catalog: {catalog_id}")).with_data(&BTreeMap::from([("deleted", &catalog_id)]))
}
