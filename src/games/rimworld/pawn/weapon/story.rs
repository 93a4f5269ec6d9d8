//! How one pawn came by its weapon, in words.

use super::rack::Unarmed;
use super::{Offer, Purchase, QUALITIES, Weapons};
use crate::base::number::{count, rounded};

impl Weapons {
    pub(super) fn tell(
        &self,
        &Purchase { money, offer, quality, is_biocoded }: &Purchase,
    ) -> String {
        let short = |amount: f64| rounded((amount * 100.0).round() / 100.0);
        let affordable = self.offers.iter().filter(|own| own.price <= money).count() as u64;
        let (affordable, money) = (count(affordable), short(money));
        let reason = match offer {
            Ok(Offer { in_words, price, .. }) => {
                let quality = QUALITIES.get((quality as usize).wrapping_sub(1));
                let quality = quality.map(|own| format!(", {} quality", own.to_lowercase()));
                let biocoded = if is_biocoded { ", biocoded" } else { "" };
                return format!(
                    "{in_words}, worth {}{}{biocoded}. It had {money} to spend, which was enough for \
                     {affordable} of the {} choices that its tags match",
                    short(*price),
                    quality.unwrap_or_default(),
                    count(self.offers.len() as u64),
                );
            }
            Err(reason) => reason,
        };
        match (reason, self.offers.first()) {
            (Unarmed::NoTags, _) => "none, since its kind has no weapon tags".to_owned(),
            (Unarmed::CannotFight, _) => "none, since it cannot fight".to_owned(),
            (Unarmed::NoMatch, _) | (_, None) => {
                "none, since its kind's tags match no weapon that has a price".to_owned()
            }
            (Unarmed::TooPoor, Some(Offer { in_words, price, .. })) => format!(
                "none. It had {money} to spend, and the cheapest with its tags is worth {} ({in_words})",
                short(*price)
            ),
            (Unarmed::Filtered, _) => {
                format!("none, since all that its {money} could buy was ruled out")
            }
            (Unarmed::NoWeight, _) => format!(
                "none. All that its {money} could buy is forbidden to its xenotype, or has no price \
                 or commonality"
            ),
        }
    }
}
