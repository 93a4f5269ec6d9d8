//! The traits, xenotypes and genes that Humanoid Alien Races keeps from a race.

use super::gene_order::{Carried, Class};
use crate::games::rimworld::alien::Restriction;
use crate::games::rimworld::defs::{Defs, Gene, Thing};

pub struct Restrictions<'a> {
    own: Option<&'a Restriction>,
    /// Those of every race, since what one reserves is lost to the others.
    all: Vec<&'a Restriction>,
}

/// What a race says about one kind of thing.
#[derive(Default)]
struct Lists<'a> {
    reserved: &'a [String],
    white: &'a [String],
    black: &'a [String],
    /// These hold the beginnings of exclusion tags.
    white_tags: &'a [String],
    black_tags: &'a [String],
    has_only_listed: bool,
}

impl<'a> Lists<'a> {
    fn new([reserved, white, black]: [&'a [String]; 3], has_only_listed: bool) -> Self {
        Self { reserved, white, black, has_only_listed, ..Self::default() }
    }

    fn with_tags(self, white_tags: &'a [String], black_tags: &'a [String]) -> Self {
        Self { white_tags, black_tags, ..self }
    }
}

impl<'a> Restrictions<'a> {
    pub fn new(defs: &'a Defs, race: &'a Thing) -> Self {
        let of = |thing: &'a Thing| Some(&thing.alien_race.as_ref()?.race_restriction);
        Self { own: of(race), all: defs.things.values().filter_map(of).collect() }
    }

    /// Whether Humanoid Alien Races is loaded. It makes humans one of its races.
    pub fn are_in_force(&self) -> bool {
        !self.all.is_empty()
    }

    pub fn allow_trait(&self, name: &str) -> bool {
        self.allow(name, &[], |race| {
            Lists::new(
                [&race.trait_list, &race.white_trait_list, &race.black_trait_list],
                race.only_get_race_restricted_traits,
            )
        })
    }

    pub fn allow_xenotype(&self, name: &str) -> bool {
        self.allow(name, &[], |race| {
            Lists::new(
                [&race.xenotype_list, &race.white_xenotype_list, &race.black_xenotype_list],
                race.only_use_race_restricted_xenotypes,
            )
        })
    }

    /// A gene must pass both the lists for all genes and those for its class.
    pub fn allow_gene(&self, &Carried { name, gene, class }: &Carried) -> bool {
        let tags = &gene.exclusion_tags;
        let in_general = self.allow(name, tags, |race| {
            Lists::new(
                [&race.gene_list, &race.white_gene_list, &race.black_gene_list],
                race.only_have_race_restricted_genes,
            )
            .with_tags(&race.white_gene_tags, &race.black_gene_tags)
        });
        in_general
            && self.allow(name, tags, |race| match class {
                Class::Germline => Lists::new(
                    [&race.gene_list_endo, &race.white_gene_list_endo, &race.black_gene_list_endo],
                    race.only_have_race_restricted_genes_endo,
                )
                .with_tags(&race.white_gene_tags_endo, &race.black_gene_tags_endo),
                Class::Xenogene => Lists::new(
                    [&race.gene_list_xeno, &race.white_gene_list_xeno, &race.black_gene_list_xeno],
                    race.only_have_race_restricted_genes_xeno,
                )
                .with_tags(&race.white_gene_tags_xeno, &race.black_gene_tags_xeno),
            })
    }

    pub fn allow_germline(&self, name: &str, gene: &Gene) -> bool {
        self.allow_gene(&Carried { name, gene, class: Class::Germline })
    }

    fn allow(
        &self,
        name: &str,
        tags: &[String],
        lists: impl Fn(&'a Restriction) -> Lists<'a>,
    ) -> bool {
        let has = |list: &[String]| list.iter().any(|entry| entry == name);
        let has_tag = |starts: &[String]| {
            starts.iter().any(|start| tags.iter().any(|t| t.starts_with(start)))
        };
        let own = self.own.map(&lists).unwrap_or_default();
        let needs_leave =
            own.has_only_listed || self.all.iter().any(|race| has(lists(race).reserved));
        let has_leave = has(own.reserved) || has(own.white) || has_tag(own.white_tags);
        (has_leave || !needs_leave) && !has(own.black) && !has_tag(own.black_tags)
    }
}
