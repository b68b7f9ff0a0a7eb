//! The characters that strings are tried over. A string may hold any, so a few stand in for all that are not named.

use std::collections::BTreeSet;

use grundy_lang::Rules;

use super::boundaries::Boundaries;

/// Enough different characters to show a rule that counts them.
const FAR_OTHERS: usize = 8;

/// Three ever larger alphabets, each ascending.
#[derive(Clone, Default)]
pub(super) struct Alphabet {
    /// For most tables, which reach longer strings the fewer characters they have.
    pub usual: Vec<char>,
    /// With one character of each kind that the rules do not name, for a table of shorter strings.
    pub wide: Vec<char>,
    /// For single positions.
    pub far: Vec<char>,
}

impl Alphabet {
    /// Exactly these characters.
    pub fn only(letters: &[char]) -> Self {
        Self {
            usual: letters.to_vec(),
            wide: letters.to_vec(),
            far: letters.to_vec(),
        }
    }

    /// The usual characters are those `given`, or else those that the rules name.
    pub fn new(rules: &Rules, boundaries: &Boundaries, given: Option<&[char]>) -> Self {
        let named = BTreeSet::from_iter(rules.alphabet());
        let mut others = ('a'..='z')
            .chain('A'..='Z')
            .chain('α'..)
            .filter(|letter| !named.contains(letter));
        let mut letters = named.clone();
        // Rules that name no character compare them with each other, and a third one shows more of that.
        letters.extend(others.by_ref().take([3, 1, 0][named.len().min(2)]));
        let usual = given.map_or_else(|| letters.iter().copied().collect(), <[char]>::to_vec);
        letters.extend(&usual);
        letters.extend(others.next());
        let neighbours = |step: i32| {
            let beside = named
                .iter()
                .filter_map(move |&letter| u32::from(letter).checked_add_signed(step));
            beside
                .filter_map(char::from_u32)
                .filter(|letter| !letter.is_control())
        };
        if boundaries.orders_strings {
            // One for each gap between the named characters, and one before them all.
            letters.extend(neighbours(1).chain(neighbours(-1).take(1)));
        }
        let wide = letters.iter().copied().collect();
        letters.extend(
            neighbours(1)
                .chain(neighbours(-1))
                .chain(others.take(FAR_OTHERS)),
        );
        Self {
            usual,
            wide,
            far: letters.into_iter().collect(),
        }
    }
}
