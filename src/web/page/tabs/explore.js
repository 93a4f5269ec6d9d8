// Charts, tables and chances.

import { button, stack } from "../dom.js";
import { buildCondition } from "../form/builder.js";
import { hint, section } from "../form/section.js";
import { sweepSection } from "../form/sweep.js";
import { chartsSection, measuresSection } from "../form/views.js";
import { tellStory } from "../views/results.js";
import { jobOfScenario } from "./tab.js";

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function exploreTab({ work }) {
  const find = async () => {
    const phrase = await buildCondition(work, { title: "Find one where…", action: "Show its story" });
    if (phrase) tellStory(work.draft, { sample: { where: phrase.code } });
  };
  const stories = section(
    "Stories",
    hint("See how a single result came about, roll by roll."),
    button("Find one where…", find),
  );
  return {
    id: "explore",
    label: "Explore",
    below: stack(measuresSection(work), chartsSection(work), sweepSection(work), stories),
    job: () => jobOfScenario(work, "run"),
  };
}
