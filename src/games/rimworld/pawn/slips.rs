//! What a kind asks for and cannot get. The loader finds the same in a mod, but does not see `[set]`.

use super::request::PawnRequest;

/// A sentence for each.
pub fn in_kind(&PawnRequest { defs, kind, kind_name, .. }: &PawnRequest) -> Vec<String> {
    let is_lacking = |&(table, name): &(&str, &str)| match table {
        "HediffDef" => !defs.hediffs.contains_key(name),
        "ThingDef" => !defs.things.contains_key(name),
        "ChemicalDef" => !defs.chemicals.contains_key(name),
        _ => !defs.body_parts.contains_key(name),
    };
    let lacking = kind.equipment_names().filter(is_lacking).map(|(table, name)| {
        format!(
            "{kind_name} asks for the {table} `{name}`, which is not among the figures, so that \
             is left out."
        )
    });
    let reversed = kind.reversed_budgets().map(|field| {
        format!("The {field} of {kind_name} is reversed, so it is always the first number, as in the game.")
    });
    lacking.chain(reversed).collect()
}
