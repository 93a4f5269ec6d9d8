// Checking claims, and published tables.

import { field, textBox } from "../controls/field.js";
import { button, h, keyed, saying, stack, when } from "../dom.js";
import { buildMeasure } from "../form/builder.js";
import { card, hint, section } from "../form/section.js";
import { tableClaimCard, tableComposer } from "../form/table-claim.js";
import { keyField } from "../form/views.js";
import { jobOfScenario } from "./tab.js";

/** @import {Work} from "../state/work.js" */
/** @import {Table} from "../types.js" */

const HOW_TO_WRITE = "As it is written: 20%, 1 in 20, 4 to 6, at least 18, about 30, never";
const NOTHING_YET = {
  title: "What does the wiki say?",
  text: "Choose what it is about, and make the settings match. Then check one claim, or paste a whole table.",
};

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function checkTab({ work }) {
  let isJustAdded = false;
  const add = async (/** @type {Table} */ table) => {
    isJustAdded = true;
    await work.edit({ edit: "add", list: "claim", table });
    dispatchEvent(new Event("show-results"));
  };
  const composer = tableComposer(work, add);
  const cards = keyed(h("div", { class: "stack" }), () =>
    work.tablesOf("claim").map((claim, index) => {
      const make = "table" in claim ? tableClaimCard : claimCard;
      return [`${work.shape} ${index} ${make.name} ${"is" in claim}`, () => make(work, ["claim", index])];
    }),
  );
  const compose = async () => {
    const claim = await composeClaim(work);
    if (claim) await add(claim);
  };
  return {
    id: "check",
    label: "Check",
    above: stack(
      section("One claim", hint("Such as “one hut in five gives gold”."), button("Check a claim…", compose)),
      section("A whole table", composer),
    ),
    below: when(() => work.tablesOf("claim").length, section("Being checked", cards)),
    job: () =>
      work.outline && work.tablesOf("claim").length === 0 ? NOTHING_YET : jobOfScenario(work, "check"),
    take: composer.take,
    onDone(report) {
      if (isJustAdded) report.querySelector(".claim:last-of-type")?.scrollIntoView({ block: "center" });
      isJustAdded = false;
    },
  };
}

/**
 * @param {Work} work
 * @returns {Promise<Table | undefined>}
 */
async function composeClaim(work) {
  const [value, words] = [textBox(() => {}), textBox(() => {})];
  value.input.required = true;
  const more = [
    field("The claim says that this is", value, () => undefined, { hint: HOW_TO_WRITE }).element,
    field("In its own words, if you like", words, () => undefined).element,
  ];
  const measure = await buildMeasure(work, { title: "Check a claim", action: "Check it", more });
  if (!measure) return undefined;
  const is = value.input.value.trim();
  const says = words.input.value.trim() || `${measure.isChance ? "Chance: " : ""}${measure.words}`;
  return { says, measure: measure.code, is };
}

/**
 * @param {Work} work
 * @param {import("../types.js").Path} path
 */
function claimCard(work, path) {
  const title = () => work.text([...path, "says"]) || work.text([...path, "measure"]);
  const key = work.get([...path, "difference"]) === undefined ? "is" : "difference";
  const value = keyField(work, [...path, key], "Claimed", (change) =>
    textBox((text) => text && change(text)),
  );
  const measure = saying(h("code"), () => work.text([...path, "measure"]));
  return card(title, path, () => work.put(path, undefined), measure, value);
}
