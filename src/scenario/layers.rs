//! Which source wins, where several set the same thing.

use super::Setup;

/// What is laid over a scenario's own setup for one run.
///
/// The narrower source wins. A model reads the game's files, then mods, then the rule set, and the
/// scenario's setup goes over those. These go over that in turn.
#[derive(Clone, Copy, Default)]
pub struct Layers<'a> {
    pub command_line: Option<&'a Setup>,
    pub sweep_point: Option<&'a Setup>,
    pub variant: Option<&'a Setup>,
    pub claim: Option<&'a Setup>,
}

impl Layers<'_> {
    pub fn changes(self) -> Setup {
        let widest_first = [self.command_line, self.sweep_point, self.variant, self.claim];
        widest_first.into_iter().flatten().fold(Setup::default(), |below, layer| below.under(layer))
    }
}
