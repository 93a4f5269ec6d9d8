const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Without scripts the page is whole, and has no controls that would do nothing.
all(".tools, .copy").forEach((control) => { control.hidden = false; });

all(".copy").forEach((button) => button.addEventListener("click", async () => {
  const source = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(source.value);
    button.textContent = "Copied";
  } catch {
    source.hidden = false;
    source.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy this by hand:";
  }
}));

const tools = document.querySelector(".tools");
const claims = all(".claim");
const verdicts = ["refuted", "inconclusive", "supported"];
const orders = {
  written: (a, b) => claims.indexOf(a) - claims.indexOf(b),
  verdict: (a, b) => verdicts.indexOf(a.dataset.verdict) - verdicts.indexOf(b.dataset.verdict),
  text: (a, b) => a.querySelector(".says").textContent.localeCompare(b.querySelector(".says").textContent),
};
tools?.addEventListener("input", () => {
  const [words, show, order] = ["#words", "#show", "#order"].map((id) => tools.querySelector(id).value.toLowerCase());
  for (const claim of [...claims].sort(orders[order])) {
    const text = all("h3, dd", claim).map((part) => part.textContent).join(" ").toLowerCase();
    claim.hidden = !text.includes(words) || ![claim.dataset.verdict, claim.dataset.kind, "all"].includes(show);
    claim.parentElement.append(claim);
  }
  tools.querySelector("output").value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length}`;
});
