// The pictures on the first screen. Each is its scenario's own first chart, without the words, and they
// are drawn one at a time as they come into view.

import { fill, h } from "../dom.js";
import * as engine from "../host/engine.js";

/** @import {Start} from "../types.js" */

export function sketches() {
  /** @type {Map<Element, Start[]>} Each frame gets the first of its scenarios that has a shape to show. */
  const missing = new Map();
  /** @type {Set<Element>} */
  const inView = new Set();
  let drawing = AbortSignal.abort();
  let stop = () => {};
  let isBusy = false;

  const draw = async () => {
    const [frame, [start, ...others] = []] = [...missing].find(([own]) => inView.has(own)) ?? [];
    if (isBusy || drawing.aborted || !frame || !start) return;
    const signal = drawing;
    isBusy = true;
    const { svg } = await engine.sketch(start.text, signal).catch(() => ({ svg: null }));
    isBusy = false;
    if (!signal.aborted && !svg && others.length > 0) {
      missing.set(frame, others);
    } else if (!signal.aborted) {
      missing.delete(frame);
      const address = svg ? `data:image/svg+xml,${encodeURIComponent(svg)}` : "icon.svg";
      fill(frame, h("img", { src: address, alt: "", class: !svg && "plain" }));
    }
    void draw();
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
      void draw();
    },
    { rootMargin: "200px" },
  );
  return {
    of(/** @type {Start[]} */ starts) {
      const frame = h("span", { class: "picture" });
      missing.set(frame, starts);
      observer.observe(frame);
      return frame;
    },
    start() {
      const controller = new AbortController();
      [drawing, stop] = [controller.signal, () => controller.abort()];
      void draw();
    },
    stop: () => stop(),
  };
}
