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

/// A trait that a pawn holds. From the lowest bits up, it has the trait's id, its origin and two flags.
#[derive(Clone, Copy, Default)]
pub struct Held(u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Rolled,
    /// Forced by the kind, the request or a backstory.
    Forced,
    /// Won by an entry with a chance, of the race or a backstory.
    Lot,
    Gene,
    Scenario,
}

impl Held {
    const ID_BITS: u32 = 27;
    const SUPPRESSED: u32 = 1 << 30;
    const REMOVED: u32 = 1 << 31;

    #[inline(always)]
    pub fn new(id: usize, origin: Origin) -> Self {
        Self(id as u32 | (origin as u32) << Self::ID_BITS)
    }

    /// An index into the table of traits, which has an entry for each degree.
    #[inline(always)]
    pub fn id(self) -> usize {
        (self.0 % (1 << Self::ID_BITS)) as usize
    }

    #[inline(always)]
    pub fn origin(self) -> Origin {
        match (self.0 % Self::SUPPRESSED) >> Self::ID_BITS {
            0 => Origin::Rolled,
            1 => Origin::Forced,
            2 => Origin::Lot,
            3 => Origin::Gene,
            _ => Origin::Scenario,
        }
    }

    pub fn is_suppressed(self) -> bool {
        self.0 & Self::SUPPRESSED != 0
    }

    /// Whether a scenario removed the trait to make room for one of its own.
    pub fn is_removed(self) -> bool {
        self.0 & Self::REMOVED != 0
    }

    #[inline(always)]
    pub fn is_active(self) -> bool {
        self.0 < Self::SUPPRESSED
    }

    pub fn suppress_if(&mut self, holds: bool) {
        self.0 |= if holds { Self::SUPPRESSED } else { 0 };
    }

    pub fn remove(&mut self) {
        self.0 |= Self::REMOVED;
    }
}
