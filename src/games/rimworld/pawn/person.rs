//! One pawn, for the steps that go row by row.

use smallvec::SmallVec;

use crate::games::rimworld::work::Incapable;

/// Few pawns hold more traits than this.
pub const USUAL_TRAITS: usize = 4;

#[derive(Clone, Default)]
pub struct Person {
    /// A `Gender`, as a number.
    pub gender: usize,
    pub exact_age: f64,
    pub age: usize,
    /// An index into the table of genomes.
    pub genome: usize,
    /// Childhood and adulthood: one past the position of the def, or zero for none.
    pub stories: [usize; 2],
    pub traits: SmallVec<[Held; USUAL_TRAITS]>,
    /// Whether any of the traits bears on skills or passions. Few do, so most pawns skip those steps.
    pub has_skill_traits: bool,
    /// The work that the pawn's kind, backstories and traits disable.
    pub lasting: Incapable,
    /// All the work that is disabled, by its genes and its age as well.
    pub incapable: Incapable,
}

/// A trait that a pawn holds.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Held {
    id: u32,
    pub origin: Origin,
    pub is_suppressed: bool,
    /// Whether a scenario removed the trait to make room for one of its own.
    pub is_removed: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    /// Forced by the kind, the request or a backstory.
    Forced,
    #[default]
    Rolled,
    /// Won by an entry with a chance, of the race or a backstory.
    Lot,
    Gene,
    Scenario,
}

impl Held {
    pub fn new(id: usize, origin: Origin) -> Self {
        Self { id: id as u32, origin, is_suppressed: false, is_removed: false }
    }

    /// An index into the table of traits, which has an entry for each degree.
    pub fn id(self) -> usize {
        self.id as usize
    }

    pub fn is_active(self) -> bool {
        !self.is_suppressed & !self.is_removed
    }
}
