//! Edits of a method's body, a form or a dialog module.

use adtbox_abap::{Block, BlockKind, File, Item};
use adtbox_sdk::{Error, Result, code};

use super::blocks::{self, closer, expect_name, is_code, name_of, not_found, sole_block};
use super::splice::{Splice, apply};

const UNITS: &[BlockKind] = &[BlockKind::Form, BlockKind::Module];
const UNIT_FORM: &str = "one FORM … ENDFORM or MODULE … ENDMODULE block";

/// `given` is the statements of the body, or the whole `METHOD` block.
pub fn replace_method(source: &str, method: &str, given: &str) -> Result<String> {
    const FORM: &str = "a method's statements or one METHOD … ENDMETHOD block";
    let (file, fragment) = (blocks::parse(source)?, blocks::fragment(given));
    let (old, parsed) = (find_method(&file, method)?, blocks::parse(&fragment)?);
    let first = parsed.statements().find(is_code).and_then(|it| it.block().filter(|block| block.opener() == it));
    if first.is_some_and(|block| block.kind() == BlockKind::Method) {
        let new = sole_block(&parsed, &[BlockKind::Method], FORM)?;
        expect_name(new, name_of(old))?;
        return Ok(apply(source, [blocks::replace(source, old, &fragment, new)?]));
    }
    // The old opener stays, and says whether the body is ABAP or SQLScript.
    let opener = old.opener().span().bytes();
    let whole = format!("{}\n{fragment}\nENDMETHOD.", &source[opener.clone()]);
    sole_block(&blocks::parse(&whole)?, &[BlockKind::Method], FORM)?;
    Ok(apply(source, [Splice::between(source, opener.end..closer(old)?.span().bytes().start, &fragment)]))
}

/// By its own name, else by `class~name`, else by the name that it has in its interface.
fn find_method<'a>(file: &'a File, wanted: &str) -> Result<Block<'a>> {
    let methods: Vec<_> = file.blocks().filter(|block| block.kind() == BlockKind::Method).collect();
    let has_one_class = methods.iter().all(|method| method.parent() == methods[0].parent());
    let plain = |method: Block| name_of(method).to_owned();
    let qualified = |method: Block| format!("{}~{}", method.parent().map_or("", name_of), name_of(method));
    let short = |method: Block| name_of(method).rsplit('~').next().unwrap_or_default().to_owned();
    let shown = |method: &Block| if has_one_class { plain(*method) } else { qualified(*method) };
    let spellings: [fn(Block) -> String; 3] = [plain, qualified, short];
    for spelling in spellings {
        let found: Vec<_> = methods.iter().copied().filter(|it| spelling(*it).eq_ignore_ascii_case(wanted)).collect();
        match found[..] {
            [] => {}
            [method] => return Ok(method),
            _ => {
                return Err(Error::invalid_argument(format!("more than one method is called {wanted}"))
                    .with_hint(format!("use one of {}", found.iter().map(shown).collect::<Vec<_>>().join(", "))));
            }
        }
    }
    Err(not_found(&format!("a body of the method {wanted}"), methods.iter().map(shown)))
}

/// `FORM`, `MODULE` or `MODULE OUTPUT`. Units of different sorts can have the same name.
fn sort_of(unit: Block) -> &'static str {
    match unit.kind() {
        BlockKind::Form => "FORM",
        _ if unit.opener().tokens().get(2).is_some_and(|word| word.is("OUTPUT")) => "MODULE OUTPUT",
        _ => "MODULE",
    }
}

fn units<'a>(file: &'a File) -> impl Iterator<Item = Block<'a>> {
    file.blocks().filter(|block| UNITS.contains(&block.kind()))
}

fn counterparts<'a>(file: &'a File, new: Block) -> Vec<Block<'a>> {
    units(file)
        .filter(|old| sort_of(*old) == sort_of(new) && name_of(*old).eq_ignore_ascii_case(name_of(new)))
        .collect()
}

/// Also gives `FORM` or `MODULE`.
pub fn replace_unit(source: &str, unit: &str, given: &str) -> Result<(String, String)> {
    let (file, fragment) = (blocks::parse(source)?, blocks::fragment(given));
    let parsed = blocks::parse(&fragment)?;
    let new = sole_block(&parsed, UNITS, UNIT_FORM)?;
    expect_name(new, unit)?;
    match counterparts(&file, new)[..] {
        [old] => Ok((apply(source, [blocks::replace(source, old, &fragment, new)?]), keyword(new))),
        [] => {
            let known = units(&file).map(|unit| format!("{} {}", sort_of(unit), name_of(unit)));
            Err(not_found(&format!("{} {unit}", sort_of(new)), known))
        }
        _ => Err(Error::invalid_argument(format!("the source has {} {unit} more than once", sort_of(new)))
            .with_hint("mend it with action=update")),
    }
}

pub fn add_unit(source: &str, unit: &str, given: &str) -> Result<(String, String)> {
    let (file, fragment) = (blocks::parse(source)?, blocks::fragment(given));
    let parsed = blocks::parse(&fragment)?;
    let new = sole_block(&parsed, UNITS, UNIT_FORM)?;
    expect_name(new, unit)?;
    if !counterparts(&file, new).is_empty() {
        return Err(Error::new(code::CONFLICT, format!("{} {unit} exists already", sort_of(new)))
            .with_hint("replace it with edit_unit"));
    }
    // What is still open at the end would swallow the new unit.
    if let Some(Item::Block(last)) = file.items().last()
        && last.kind() != BlockKind::Event
    {
        last.closer().map_or_else(|| closer(last), Ok)?;
    }
    if let Some(open) = file.statements().rfind(is_code).filter(|last| last.terminator().is_none()) {
        let line = open.first().start.line;
        return Err(Error::invalid_argument(format!("the last statement, in line {line}, has no period"))
            .with_hint("mend it with action=update"));
    }
    Ok((apply(source, [Splice::append(source, &fragment)]), keyword(new)))
}

fn keyword(unit: Block) -> String {
    unit.opener().first().text.to_uppercase()
}
