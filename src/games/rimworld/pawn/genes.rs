//! What each xenotype's genes do to a pawn.

use indexmap::IndexMap;
use itertools::Itertools;

use super::age::Ages;
use super::fault::Fault;
use super::gene_order::{Carried, Class, GeneSet};
use super::lots::ANY_GENDER;
use super::race_genes;
use super::request::PawnRequest;
use super::traits::table::TraitTable;
use super::xenotype::{self, BASELINER, CUSTOM, Chances};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::games::rimworld::defs::{Defs, Gene, PassionChange, PassionMod};
use crate::games::rimworld::forms::{Keyed, Levels};
use crate::games::rimworld::labels;
use crate::games::rimworld::work::{Incapable, SkillSet};
use crate::model::Inputs;
use crate::random::Discrete;

/// The effects of one set of genes, over a span of ages in which none of them becomes active.
#[derive(Default)]
pub struct Genome {
    /// The value in the `xenotype` column.
    pub xenotype: usize,
    /// From this whole age on, the next genome in the table holds instead.
    until_age: usize,
    /// The position of its xenotype in [`Genomes::families`].
    family: usize,
    pub incapable: Incapable,
    /// The genes that disable work, by themselves or through a trait that they force.
    pub disabling: Vec<(String, Incapable)>,
    /// The levels that the genes add to each skill.
    pub aptitudes: Vec<i32>,
    pub raised_passions: SkillSet,
    pub dropped_passions: SkillSet,
    pub forced_traits: Vec<usize>,
    pub suppressed_traits: Vec<usize>,
    /// The active genes that bear on health.
    pub bodily: Vec<Gene>,
}

/// A draw among genomes for each `Gender`.
type ByGender = [Discrete<usize>; 3];

fn by_gender(genomes: &[(usize, [f64; 3])]) -> ByGender {
    let of = |gender: usize| genomes.iter().map(move |&(genome, own)| (genome, own[gender]));
    [0, 1, 2].map(|gender| Discrete::of_chances(of(gender)))
}

pub struct Genomes {
    pub all: Vec<Genome>,
    pub names: Names,
    at_birth: ByGender,
    /// The xenotypes that have a chance.
    pub families: Vec<Family>,
    /// Whether the xenotype is drawn once, and kept through all attempts.
    pub is_drawn_first: bool,
    pub faults: Vec<Fault>,
}

/// One xenotype, whose pawns may still differ in their genes.
pub struct Family {
    pub name: String,
    pub chance: f64,
    at_birth: ByGender,
}

impl Genomes {
    pub fn new(
        pawn_request: &PawnRequest,
        ages: &Ages,
        traits: &TraitTable,
        must_be_violent: bool,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let defs = pawn_request.defs;
        let genes = with_template_genes(defs);
        let mut chances = Chances::from([(BASELINER, 1.0)]);
        let mut custom = None;
        let mut faults = Vec::new();
        let is_drawn_first =
            inputs.request.optional("xenotype_first", |first| first.flag())? == Some(true);
        if pawn_request.has_biotech {
            custom = inputs
                .request
                .optional("custom_genes", |list| list.names("gene", &labels::names(&genes)))?;
            chances = xenotype::chances(
                pawn_request,
                &mut inputs.request,
                custom.is_some(),
                must_be_violent && !is_drawn_first,
                &mut faults,
            )?;
            inputs.warnings.add_faults(&faults);
            inputs.warnings.add_each(xenotype::refusal(pawn_request, &inputs.request, &chances));
        } else if inputs.request.given("xenotype").is_some() {
            let only = [(BASELINER, ()), ("any", ())];
            inputs
                .request
                .get("xenotype")
                .choice(&only)
                .map_err(|error| error.help("other xenotypes need Biotech"))?;
        }

        let mut names = labels::names(&defs.xenotypes);
        if !defs.xenotypes.contains_key(BASELINER) {
            names.push(BASELINER);
        }
        if custom.is_some() || chances.contains_key(CUSTOM) {
            names.push(CUSTOM);
        }
        let carry = |index: usize, class| {
            let (name, gene) = genes.get_index(index).expect("it was found by name");
            Carried { name, gene, class }
        };
        let genes_of = |xenotype: &str, class| {
            let listed = defs.xenotypes.get(xenotype).into_iter().flat_map(|def| def.genes.iter());
            listed.filter_map(|gene| genes.get_index_of(gene)).map(move |index| carry(index, class))
        };

        let races = race_genes::sets(pawn_request, &genes, inputs);

        let mut all = Vec::new();
        let mut at_birth = Vec::new();
        let mut families = Vec::new();
        for (family, (&name, &chance)) in chances.iter().enumerate() {
            let mut members = Vec::new();
            let shown = if custom.is_some() && name == BASELINER { CUSTOM } else { name };
            let is_inheritable = defs.xenotypes.get(name).is_some_and(|def| def.inheritable);
            let class = if is_inheritable { Class::Germline } else { Class::Xenogene };
            let germlines = germlines(pawn_request, name);
            for ((germline, share), (own, shares)) in
                germlines.into_iter().cartesian_product(&races)
            {
                let carried = (own.iter().map(|&index| carry(index, Class::Germline)))
                    .chain(custom.iter().flatten().map(|&index| carry(index, Class::Xenogene)))
                    .chain(genes_of(name, class))
                    .chain(genes_of(germline, Class::Germline));
                let set = GeneSet::new(
                    defs,
                    carried.filter(|gene| pawn_request.restrictions.allow_gene(gene)),
                );
                inputs.warnings.add_each(set.doubts());
                let mut wakings: Vec<usize> =
                    set.working().map(|own| own.gene.min_age_active.ceil() as usize).collect();
                wakings.retain(|&age| age > 0 && ages.years().contains(&age));
                wakings.sort_unstable();
                wakings.dedup();

                members.push((all.len(), shares.map(|own| share * own)));
                let mut age = 0;
                for until_age in wakings.into_iter().chain([usize::MAX]) {
                    let xenotype = names.position(shown).expect("every xenotype has a name");
                    all.push(Genome {
                        xenotype,
                        until_age,
                        family,
                        ..effects(pawn_request, traits, &set, age)
                    });
                    age = until_age;
                }
            }
            at_birth.extend(
                members.iter().map(|&(genome, shares)| (genome, shares.map(|own| chance * own))),
            );
            families.push(Family { name: name.to_owned(), chance, at_birth: by_gender(&members) });
        }
        if chances.len() > 1 {
            inputs.assumptions.push("No ideoligion's memes add xenotypes.".to_owned());
        }
        if chances.len() > 1 && is_drawn_first {
            inputs.assumptions.unverified(
                "Unverified in play: a group's xenotype is kept through all attempts, even if it \
                 cannot fight. The weight that the group's points give to each is left out.",
            );
        }
        if chances.contains_key(CUSTOM) {
            inputs
                .assumptions
                .push("A custom xenotype from the factionless roll is given no genes.".to_owned());
        }
        let at_birth = by_gender(&at_birth);
        Ok(Self { all, names, at_birth, families, is_drawn_first, faults })
    }

    #[inline]
    pub fn pick(&self, word: u64, (gender, age): (usize, usize)) -> usize {
        self.at_age(self.at_birth[gender].pick(word), age)
    }

    /// Picks among the genomes of the xenotype that the word `first` gives.
    pub fn pick_again(&self, first: u64, word: u64, (gender, age): (usize, usize)) -> usize {
        let family = &self.families[self.all[self.at_birth[ANY_GENDER].pick(first)].family];
        self.at_age(family.at_birth[gender].pick(word), age)
    }

    /// The genomes that pawns of a xenotype can have at an age.
    pub fn members(&self, family: &Family, age: usize) -> impl Iterator<Item = &Genome> {
        let at_birth = family.at_birth.iter().flat_map(Discrete::values);
        at_birth.map(move |genome| &self.all[self.at_age(genome, age)])
    }

    #[inline]
    fn at_age(&self, mut genome: usize, age: usize) -> usize {
        while age >= self.all[genome].until_age {
            genome += 1;
        }
        genome
    }
}

/// Each xenotype that may lie under this one as its germline, with its chance. An empty name stands
/// for none.
fn germlines<'a>(pawn_request: &PawnRequest<'a>, name: &str) -> Vec<(&'a str, f64)> {
    let PawnRequest { defs, restrictions, .. } = pawn_request;
    let listed =
        defs.xenotypes.get(name).into_iter().flat_map(|def| def.double_xenotype_chances.iter());
    let doubles: Vec<(&str, f64)> = listed
        .filter(|(name, _)| defs.xenotypes.contains_key(*name))
        .map(|(name, chance)| (name, chance.0))
        .collect();
    let total: f64 = doubles.iter().map(|(_, chance)| chance).sum();
    let scaled = doubles.into_iter().map(|(name, chance)| {
        (if restrictions.allow_xenotype(name) { name } else { "" }, chance / total.max(1.0))
    });
    [("", (1.0 - total).max(0.0))].into_iter().chain(scaled).collect()
}

/// The genes of the defs, with those that the game makes from each template for each skill or each
/// chemical. No file holds the latter.
pub fn with_template_genes(defs: &Defs) -> IndexMap<String, Gene> {
    let mut genes = defs.genes.clone();
    for (name, template) in &defs.gene_templates {
        let mut add = |subject: &str, label: &str, own: Gene| {
            let gene = Gene {
                label: template.label.replace("{0}", label),
                exclusion_tags: vec![format!("{}_{subject}", template.exclusion_tag_prefix)],
                min_age_active: template.min_age_active,
                display_category: template.display_category.clone(),
                display_order_in_category: template.display_order_offset.into(),
                ..own
            };
            genes.insert(format!("{name}_{subject}"), gene);
        };
        if template.gene_template_type == "Chemical" {
            for (chemical, def) in
                defs.chemicals.iter().filter(|(_, own)| own.generate_addiction_genes)
            {
                let own = Gene {
                    chemical: Some(chemical.clone()),
                    addiction_chance_factor: template.addiction_chance_factor,
                    ..Gene::default()
                };
                add(chemical, &def.label, own);
            }
        } else if template.gene_template_type == "Skill" {
            for (skill, def) in &defs.skills {
                let own = Gene {
                    aptitudes: Keyed(vec![(skill.clone(), Levels(template.aptitude_offset))]),
                    passion_mod: Some(PassionMod {
                        skill: skill.clone(),
                        mod_type: template.passion_mod_type,
                    }),
                    ..Gene::default()
                };
                add(skill, &def.skill_label, own);
            }
        }
    }
    genes
}

fn effects(pawn_request: &PawnRequest, traits: &TraitTable, genes: &GeneSet, age: usize) -> Genome {
    let PawnRequest { defs, work, .. } = pawn_request;
    let mut genome = Genome { aptitudes: vec![0; defs.skills.len()], ..Genome::default() };
    let passions = |gene: &Gene, change| match &gene.passion_mod {
        Some(PassionMod { skill, mod_type }) if *mod_type == change => {
            work.skills(std::slice::from_ref(skill))
        }
        _ => 0,
    };
    // A passion is raised as the gene is added, and stays when another gene overrides it.
    for gene in genes.all() {
        genome.raised_passions |= passions(gene, PassionChange::AddOneLevel);
    }
    for Carried { name, gene, .. } in genes.working() {
        // A gene brings its traits whether or not it is active yet.
        genome.forced_traits.extend(traits.forced(&gene.forced_traits));
        let forced = traits.forced(&gene.forced_traits).map(|id| traits.entries[id].disables);
        let mut disables = forced.fold(Incapable::default(), |all, each| all | each);
        if gene.min_age_active <= age as f64 {
            genome.dropped_passions |= passions(gene, PassionChange::DropAll);
            genome.suppressed_traits.extend(traits.ids(&gene.suppressed_traits));
            genome.bodily.extend(gene.bears_on_health().then(|| gene.clone()));
            genome.incapable |= work.disabled_by(gene.disabled_work_tags);
            disables |= work.disabled_by(gene.disabled_work_tags);
            for (aptitude, skill) in genome.aptitudes.iter_mut().zip(defs.skills.keys()) {
                *aptitude = gene
                    .aptitudes
                    .all_for(skill)
                    .fold(*aptitude, |sum, levels| sum.saturating_add(levels.0));
            }
        }
        if disables != Incapable::default() {
            genome.disabling.push((name.to_owned(), disables));
        }
    }
    genome
}
