//! One task on its way: which study does it, and what becomes of the findings.

use std::slice;

use super::task::{self, Input, Options, Task, Which};
use super::{Hooks, Report, inputs};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::source::Text;
use crate::base::warning::Warning;
use crate::files::folder::in_any_case;
use crate::findings::{Detail, Findings, Found, Measured, ModelInfo, Reference};
use crate::games;
use crate::model::GameLoader;
use crate::render::{self, ReportFile};
use crate::sampler::Sampler;
use crate::scenario::{MOST_SAMPLES, Scenario, Setup};
use crate::study::{self, Context, Goal, Plan, Purpose, Wanted, audit, starters};

const USUALLY_RANKED: usize = 12;
const MOST_RANKED: usize = 60;

pub struct Session<'a, 'h> {
    loader: &'a GameLoader,
    sampler: &'a Sampler<'a>,
    hooks: Hooks<'h>,
    /// The scenarios that are done.
    report: Report,
}

impl<'a, 'h> Session<'a, 'h> {
    pub fn new(loader: &'a GameLoader, sampler: &'a Sampler<'a>, hooks: Hooks<'h>) -> Self {
        Self { loader, sampler, hooks, report: Report::of_scenarios() }
    }

    pub fn run(mut self, task: &Task) -> Result<Report> {
        match task {
            Task::Run(task) => self.each(&task.scenarios, &task.options, |_| Treatment::RUN)?,
            Task::Check(task) => {
                let treatment =
                    if task.strict { Treatment::STRICT_CHECK } else { Treatment::CHECK };
                self.each(&task.scenarios, &task.options, |_| treatment)?;
            }
            Task::Ledger(task) => {
                self.report = Report::of_ledger();
                self.each(&task.scenarios, &task.options, in_ledger)?;
            }
            Task::Ask(task) => self.ask(task)?,
            Task::Compare(task) => self.compare(task)?,
            Task::Audit(task) => self.audit(task)?,
            Task::Sensitivity(task) => self.sensitivity(task)?,
            Task::Tune(task) => self.tune(task)?,
            Task::Explain(task) => self.explain(task)?,
            Task::Observed(task) => self.observed(task)?,
            Task::Sample(task) => self.sample(task)?,
            Task::Models(task) => return self.models(task),
            Task::New(task) => {
                let found = task
                    .name
                    .as_ref()
                    .map_or_else(starters::list, |name| starters::starter(name, self.loader));
                return Ok(Report::of_reference(found?, Vec::new()));
            }
            Task::Schema => {
                return Ok(Report::of_reference(
                    Reference::Schema { schema: starters::schema() },
                    Vec::new(),
                ));
            }
            Task::Import(task) => {
                let figures = games::import(&Text::argument(&task.name), &task.game, self.loader)?;
                return Ok(Report::of_reference(Reference::Figures { figures }, Vec::new()));
            }
        }
        Ok(self.report)
    }

    pub fn run_one(mut self, scenario: &Scenario) -> Result<Report> {
        let scenario = scenario.clone().with_model(&*self.loader.files, &games::SHIPPED)?;
        self.measure(slice::from_ref(&scenario), |_| Treatment::RUN)?;
        Ok(self.report)
    }

    fn each(
        &mut self,
        inputs: &[Input],
        options: &Options,
        treatment: impl Fn(&Scenario) -> Treatment,
    ) -> Result<()> {
        self.measure(&inputs::many(&*self.loader.files, inputs, options)?, treatment)
    }

    /// Checks every scenario before it samples any.
    fn measure(
        &mut self,
        scenarios: &[Scenario],
        treatment: impl Fn(&Scenario) -> Treatment,
    ) -> Result<()> {
        let mut plans = Vec::new();
        for scenario in scenarios {
            let Treatment { purpose, found } = treatment(scenario);
            let plan = self.study(scenario, |context| Plan::new(context, purpose))?;
            plans.push((scenario, plan, found));
        }
        for (scenario, plan, found) in plans {
            let outcome = self.study(scenario, |_| plan.run())?;
            self.finish(scenario, outcome.into_findings(found))?;
        }
        Ok(())
    }

    fn ask(&mut self, task: &task::Ask) -> Result<()> {
        let whole = self.scenario(&task.scenario, &task.options)?;
        if task.measures.is_empty() {
            return Err(Error::new("the task asks for no measure")
                .help("add one, such as \"mean(COLUMN)\" or \"P(CONDITION)\""));
        }
        let questions =
            task.measures.iter().map(|text| whole.measure(&Text::argument(text))).collect();
        let mut scenario = Scenario { questions, ..whole.bare() };
        if task.scenario == Input::no_model() {
            scenario.title = task.measures.join(", ");
        }
        let outcome = self.study(&scenario, |context| Plan::new(context, Purpose::Ask)?.run())?;
        self.finish_narrowed(&whole, outcome.into_findings(Found::Ask))
    }

    fn compare(&mut self, task: &task::Compare) -> Result<()> {
        let mods = inputs::setup(&*self.loader.files, &task.options)?.mods;
        let files = &*self.loader.files;
        let earlier = Vec::from_iter(task.against.as_deref().map(|path| in_any_case(files, path)));
        // Beside an earlier version, the mods before the last are what both versions depend on.
        let shared = match mods.len() {
            _ if earlier.is_empty() => 0,
            0 => {
                return Err(
                    Error::new("an earlier version needs a later one").help("add --mod DIR")
                );
            }
            all => all - 1,
        };
        let of_base = [&mods[..shared], &earlier].concat();
        let mut scenario =
            self.scenario(&task.scenario, &Options { mods: of_base, ..task.options.clone() })?;
        let changes =
            Setup { mods: mods[shared..].to_vec(), dropped_mods: earlier, ..Setup::default() };
        let with: Vec<Text> = task.with.iter().map(|text| Text::argument(text)).collect();
        let added =
            study::added_variant(self.context(&scenario)?, changes, &with, task.name.as_deref())?;
        scenario.variants.extend(added);

        let mut purpose = Purpose::Compare;
        if !task.measures.is_empty() {
            let asked = task.measures.iter().map(|text| scenario.measure(&Text::argument(text)));
            scenario = scenario.asking(asked.collect());
            // With only measures left, they have all of the confidence to themselves.
            purpose = Purpose::Ask;
        }
        let findings = self.study(&scenario, |context| {
            let mut findings = Plan::new(context, purpose)?.run()?.into_findings(Found::Compare);
            audit::add_to_comparisons(context, &mut findings).map(|()| findings)
        })?;
        self.finish(&scenario, findings)
    }

    fn audit(&mut self, task: &task::Audit) -> Result<()> {
        let files = &*self.loader.files;
        let scenario = inputs::of_audit(files, task)?;
        let subject = audit::Subject {
            folder: in_any_case(files, &task.folder),
            against: task.against.as_deref().map(|path| in_any_case(files, path)),
            is_strict: task.strict,
        };
        let findings = self.study(&scenario, |context| audit::audit(context, &subject))?;
        self.finish(&scenario, findings)
    }

    fn sensitivity(&mut self, task: &task::Sensitivity) -> Result<()> {
        let top = task.top.unwrap_or(USUALLY_RANKED);
        if !(1..=MOST_RANKED).contains(&top) {
            return Err(Error::new(format!("`top` must be from 1 to the limit of {MOST_RANKED}")));
        }
        let scenario = self.scenario(&task.scenario, &task.options)?;
        let question = scenario.only_measure(argument(&task.measure).as_ref())?;
        let findings = self
            .study(&scenario, |context| study::sensitivity(context, question, &task.only, top))?;
        self.finish_narrowed(&scenario, findings)
    }

    fn tune(&mut self, task: &task::Tune) -> Result<()> {
        let scenario = self.scenario(&task.scenario, &task.options)?;
        let goal = Goal {
            vary: Text::argument(&task.vary),
            question: scenario.only_measure(argument(&task.measure).as_ref())?,
            target: Text::argument(&task.target),
            within: argument(&task.within),
            wants_patch: task.patch,
            patch_file: task.patch_file.clone(),
        };
        let findings = self.study(&scenario, |context| study::tune(context, &goal))?;
        self.finish_narrowed(&scenario, findings)
    }

    fn explain(&mut self, task: &task::Explain) -> Result<()> {
        let wanted = match &task.sample {
            Which::Number(MOST_SAMPLES..) => {
                let last = count(MOST_SAMPLES - 1);
                return Err(Error::limit(format!("samples are numbered from 0 to {last}")));
            }
            Which::Number(sample) => Wanted::Sample(*sample),
            Which::Where(condition) => Wanted::Where(Text::argument(condition)),
        };
        let mut whole = self.scenario(&task.scenario, &task.options)?;
        let scenario = whole.narrowed(argument(&task.variant).as_ref(), task.claim)?;
        // Whoever picks one variant or claim expects no other.
        if task.variant.is_some() || task.claim.is_some() {
            whole.variants.clear();
        }
        whole.sweep.retain(|swept| !whole.pinned.gives(&swept.key));
        let findings = self.study(&scenario, |context| study::explain(context, &wanted))?;
        self.finish_narrowed(&whole, findings)
    }

    fn observed(&mut self, task: &task::Observed) -> Result<()> {
        let whole = self.scenario(&task.scenario, &task.options)?;
        let file = in_any_case(&*self.loader.files, &task.file);
        let condition = argument(&task.condition);
        let scenario = whole.narrowed(None, None)?;
        let findings =
            self.study(&scenario, |context| study::observed(context, &file, condition.as_ref()))?;
        self.finish_narrowed(&whole, findings)
    }

    fn sample(&mut self, task: &task::Sample) -> Result<()> {
        let scenario = self.sampled_scenario(&task.scenario, &task.options)?;
        let context = self.context(&scenario)?;
        let findings = match self.hooks.rows.take() {
            Some(out) => study::sample(context, task.format, out)?,
            None => {
                let mut bytes = Vec::new();
                let findings = study::sample(context, task.format, &mut bytes)?;
                self.report
                    .attach(ReportFile::new(format!("samples.{}", task.format.extension()), bytes));
                findings
            }
        };
        self.finish(&scenario, findings)
    }

    #[cfg(feature = "cli")]
    pub fn is_export(&self, task: &task::Sample, path: &std::path::Path) -> Result<bool> {
        for seed in itertools::Itertools::dedup([task.options.seed, None].into_iter()) {
            let scenario =
                self.sampled_scenario(&task.scenario, &Options { seed, ..task.options.clone() })?;
            if study::is_export(self.context(&scenario)?, task.format, path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sampled_scenario(&self, input: &Input, options: &Options) -> Result<Scenario> {
        let mut scenario = self.scenario(input, options)?;
        if options.exact {
            return Err(Error::new("`sample` writes samples, and --exact draws none"));
        }
        scenario.setup.exact = None;
        Ok(scenario)
    }

    fn models(&self, task: &task::Models) -> Result<Report> {
        let changes = inputs::setup(&*self.loader.files, &task.options)?;
        let detail = match task.words.as_slice() {
            [] if task.all => Detail::All,
            [] => Detail::Prominent,
            words => Detail::Search(words.to_vec()),
        };
        let (model, warnings) = match (&task.model, &task.scenario) {
            (Some(name), None) => self.described(name, &changes, &detail)?,
            (None, Some(input)) => {
                let scenario = self.scenario(input, &task.options)?;
                self.study(&scenario, |context| study::describe_scenario(context, &detail))?
            }
            (Some(_), Some(_)) => {
                return Err(Error::new("give a `model` or a `scenario`, not both"));
            }
            (None, None) => {
                let detail = Detail::Overview;
                let models = self.all_models(&detail)?;
                return Ok(Report::of_reference(Reference::Models { models, detail }, Vec::new()));
            }
        };
        Ok(Report::of_reference(Reference::Models { models: vec![model], detail }, warnings))
    }

    pub fn all_models(&self, detail: &Detail) -> Result<Vec<ModelInfo>> {
        games::names().map(|name| Ok(self.described(name, &Setup::default(), detail)?.0)).collect()
    }

    fn described(
        &self,
        model: &str,
        changes: &Setup,
        detail: &Detail,
    ) -> Result<(ModelInfo, Vec<Warning>)> {
        let scenario = games::scenario_of(&*self.loader.files, model)?;
        let setup = scenario.setup.under(changes);
        study::describe(games::definition_of(&scenario)?, &setup, detail, self.loader)
    }

    fn scenario(&self, input: &Input, options: &Options) -> Result<Scenario> {
        inputs::one(&*self.loader.files, input, options)
    }

    fn context<'s>(&self, scenario: &'s Scenario) -> Result<Context<'s>>
    where
        'a: 's,
    {
        Context::new(scenario, self.loader, self.sampler)
    }

    /// Does some work on a scenario. An error that points at no line of it is told which scenario it was.
    fn study<'s, T>(
        &self,
        scenario: &'s Scenario,
        work: impl FnOnce(Context<'s>) -> Result<T>,
    ) -> Result<T>
    where
        'a: 's,
    {
        self.context(scenario).and_then(work).map_err(|error| match &scenario.path {
            Some(path) => error.in_file(path),
            None => error,
        })
    }

    /// Finishes a study that takes a scenario without its variants and its sweep.
    fn finish_narrowed(&mut self, whole: &Scenario, mut findings: Findings) -> Result<()> {
        findings.warnings.extend(study::left_out(whole));
        self.finish(whole, findings)
    }

    fn finish(&mut self, scenario: &Scenario, mut findings: Findings) -> Result<()> {
        self.sampler.progress.checkpoint()?;
        findings.warnings.extend(render::warnings(&findings));
        let mut part = self.report.part(scenario.name(), findings, self.loader.threads.clone());
        if let Some(hook) = &mut self.hooks.each_scenario {
            hook(&mut part)?;
        }
        self.report.append(part);
        Ok(())
    }
}

/// How a task treats a scenario that it measures as it is written.
#[derive(Clone, Copy)]
struct Treatment {
    /// What to count in its samples.
    purpose: Purpose,
    /// The kind of findings that this gives.
    found: fn(Measured) -> Found,
}

impl Treatment {
    const RUN: Self = Self { purpose: Purpose::Report, found: Found::Run };
    const CHECK: Self = Self { purpose: Purpose::Check, found: Found::Check };
    const STRICT_CHECK: Self = Self {
        found: |measured| Found::Check(Measured { is_strict: true, ..measured }),
        ..Self::CHECK
    };
}

/// Among a document's claims, only the charts that were asked for are drawn.
fn in_ledger(scenario: &Scenario) -> Treatment {
    let purpose = if scenario.is_only_claims() { Purpose::Check } else { Purpose::Report };
    Treatment { purpose, ..Treatment::RUN }
}

fn argument(text: &Option<String>) -> Option<Text> {
    text.as_deref().map(Text::argument)
}
