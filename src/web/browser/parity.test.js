// The site against the program: the same counts, estimates, verdicts and pictures.

import assert from "node:assert/strict";
import { Bench, scene } from "./support.js";

/** An interval's ends pass through the platform's logarithm, whose last bits differ. */
const ENDS = /\.(low|high|interval\.\d|p_value|smallest_p)$/;

/** This runs in the page. */
async function resultsOf(engine, tasks) {
  const all = [];
  for (const { model, ...task } of tasks) {
    const files = model && [await engine.giveText(...model)];
    const answer = await engine.run(task, { files }).catch((error) => ({ fault: error.fault }));
    if (!answer.findings) {
      all.push(answer);
      continue;
    }
    const article = new DOMParser().parseFromString(answer.html, "text/html");
    const png = article.querySelector("[data-file$='.png']")?.dataset.file;
    all.push({
      findings: JSON.parse(answer.findings),
      text: article.body.textContent,
      charts: answer.html.match(/<svg[^]*?<\/svg>/g),
      png: png && task.options?.seed === 7 && (await engine.exportFile(answer, undefined, { file: png })),
    });
  }
  return all;
}

function assertSame(ours, theirs, place) {
  if (typeof ours === "number" && ENDS.test(place)) {
    assert.ok(Math.abs(ours - theirs) <= 1e-8 * Math.abs(theirs), `${place}: ${ours} is not ${theirs}`);
  } else if (ours && theirs && typeof ours === "object") {
    assert.deepEqual(Object.keys(ours), Object.keys(theirs), place);
    for (const key of Object.keys(ours)) assertSame(ours[key], theirs[key], `${place}.${key}`);
  } else {
    assert.equal(
      ours,
      theirs,
      `${place}: ${String(ours).slice(0, 200)} is not ${String(theirs).slice(0, 200)}`,
    );
  }
}

async function assertParity(site, program, tasks) {
  const both = [site, program].map((own) => own.withEngine(resultsOf, Object.values(tasks)));
  const [ours, theirs] = await Promise.all(both);
  Object.keys(tasks).forEach((name, index) => {
    assert.equal(theirs[index].fault, undefined, name);
    assertSame(ours[index], theirs[index], name);
  });
  return ours;
}

const run = (text, options) => ({ task: "run", scenarios: [{ text }], options });

scene("every model and every finished scenario gives the program's figures", {}, async (site) => {
  const program = await Bench.open(site.context, "program");
  const gallery = await site.page.evaluate(async () =>
    (await fetch(new URL("gallery.json", document.querySelector("script").src))).json(),
  );
  assert.deepEqual(
    gallery.models.map((own) => own.name).sort(),
    JSON.parse(site.command("models", "--json"))
      .models.map((own) => own.name)
      .sort(),
  );
  const example = ({ text, model }) => {
    const file = gallery.examples.find((own) => model === `../${own.name}.toml`);
    return { ...run(text, { samples: 3_000 }), model: file && [model, file.text] };
  };
  const tasks = Object.fromEntries([
    ...gallery.models.map(({ name, text }) => [name, run(text, { samples: 20_000, seed: 7 })]),
    ...gallery.examples.map((own) => [`example ${own.name}`, example(own)]),
  ]);
  const results = await assertParity(site, program, tasks);
  assert.ok(results.slice(0, gallery.models.length).every((own) => own.charts.length > 0 && own.png));
});

scene("so do the other tasks, and whatever could depend on the width of an address", {}, async (site) => {
  const program = await Bench.open(site.context, "program");
  const [huts, pawns] = [{ model: "civ4.goody" }, { model: "rimworld.pawn" }];
  const [measure, options] = ["mean(gold)", { samples: 20_000 }];
  const ask = (measure, options) => ({ task: "ask", measures: [measure], options });
  await assertParity(site, program, {
    "a colony of teachers": run("model = 'rimworld.education'\nrequest.colony = 3", { samples: 2_000 }),
    "a team": run("model = 'rimworld.pawn'\ngroup = 3\nmeasures.a = 'mean(sum(age))'", options),
    "a large seed": run("model = 'civ4.goody'\nseed = 9007199254740993", options),
    "a shared sweep": run("model = 'civ4.goody'\nsweep.difficulty = 'all'\nmeasures.a = 'mean(gold)'"),
    "shared variants": run(
      "model = 'rimworld.pawn'\nsamples = 100000\nsweep.kind = ['Colonist', 'Tribesperson']\n" +
        "measures.a = 'mean(age)'\nvariant = [{ name = 'b', set.'TraitDef.Tough.commonality' = 5 }]",
    ),
    "a late sample": { task: "explain", scenario: pawns, sample: { number: 2 ** 39 + 5 } },
    "large numbers": ask("mean(int(1, 1e15) + binomial(1e6, 30%) + poisson(1e6))", options),
    "many outcomes": ask("P(sum(dice(40, 100)) > 2100)", { exact: true }),
    "a deep expression": ask(`mean(${"abs(1 + ".repeat(60)}int(1, 6)${")".repeat(60)})`, options),
    "a long expression": ask(`mean(${"int(1, 2) + ".repeat(100)}1)`, { exact: true }),
    compare: { task: "compare", scenario: pawns, with: ["TraitDef.Tough.commonality=5"], options },
    sensitivity: { task: "sensitivity", scenario: huts, measure, options },
    tune: { task: "tune", scenario: huts, measure, vary: "GOODY_LOW_GOLD.iGold=0..200", target: "30" },
    rows: { task: "sample", scenario: pawns, options: { samples: 1_500 } },
  });
});
