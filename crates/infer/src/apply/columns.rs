//! A guess for a move that lowers several heaps at once: make every binary column sum to a multiple of some number.

use grundy_base::{Result, Source};
use grundy_lang::build::Defs;
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Kind, Rules, Type};

/// From the top column down. A heap that is already lowered may take any digit, so those make up a column if there
/// are enough of them; otherwise the heaps that are too many in it are lowered as well.
const BALANCED: &str = "
def balance_from(heaps, tops, modulus, place) =
    if place < 0 then heaps else
    let bit = 1 << min(place, 60) in
    let free = [i for i in indices(heaps) if heaps[i] < tops[i]] in
    let held = [i for i in indices(heaps) if heaps[i] == tops[i] and heaps[i] & bit != 0] in
    let extra = len(held) % modulus in
    let next =
        if extra == 0 then heaps
        else if len(free) >= modulus - extra then
            [if heaps[i] < tops[i] and i <= free[modulus - extra - 1] then heaps[i] | bit else heaps[i]
                for i in indices(heaps)]
        else
            [if heaps[i] == tops[i] and heaps[i] & bit != 0 and i <= held[extra - 1] then heaps[i] & -2 * bit else heaps[i]
                for i in indices(heaps)] in
    balance_from(next, tops, modulus, place - 1)
balance_from(tops, tops, max(modulus, 2), bit_length(max([0] + tops)) - 1)";

/// Adds the def that takes a list of heaps and a modulus, and gives the lowered heaps.
pub(crate) fn add_balanced(defs: &mut Defs) -> Result<usize> {
    // Rules without names of their own, so that none of the game's can shadow a built-in.
    let bare = Rules::from_text("state n")?;
    let inputs = [("tops", Kind::List), ("modulus", Kind::Natural)].map(|(name, kind)| Field {
        name: name.into(),
        kind,
    });
    let formula = Formula::over(
        &bare,
        &inputs,
        Source::new("columns", BALANCED),
        Some(Type::list(Type::Int)),
    )?;
    Ok(defs.link("balanced", &formula, inputs.len()))
}
