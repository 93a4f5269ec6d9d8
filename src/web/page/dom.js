// Making elements. Text always goes in as text, and never as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {{element: HTMLElement, update: () => void}} Part It reads the state again when told to. */

/**
 * An element. An attribute whose value is a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, /** @type {EventListener} */ (value));
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export function button(label, click, attributes = {}) {
  return h("button", { type: "button", click, ...attributes }, label);
}

let ids = 0;

export function newId() {
  ids += 1;
  return `id-${ids}`;
}

/**
 * A list of parts that follows the state. A part stays in the page for as long as its key does, so that
 * it keeps the focus, and a slider stays under the finger.
 * @param {HTMLElement} element
 * @param {() => [key: string, make: () => Part][]} wanted
 * @returns {Part}
 */
export function keyed(element, wanted) {
  /** @type {Map<string, Part>} */
  let parts = new Map();
  const update = () => {
    const hadFocus = element.contains(document.activeElement);
    const old = parts;
    parts = new Map(wanted().map(([key, make]) => [key, old.get(key) ?? make()]));
    for (const [key, part] of old) {
      if (!parts.has(key)) part.element.remove();
    }
    [...parts.values()].forEach((part, index) => {
      if (element.children[index] !== part.element) {
        element.insertBefore(part.element, element.children[index] ?? null);
      }
      part.update();
    });
    // Whoever removes an entry by keyboard should go on from here, and not from the top of the page.
    if (hadFocus && !element.contains(document.activeElement)) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  };
  return { element, update };
}

/**
 * A part that is made anew whenever `key` gives another text.
 * @param {() => string} key
 * @param {() => Part} make
 */
export function remade(key, make) {
  return keyed(h("div", { class: "stack" }), () => [[key(), make]]);
}

/**
 * @param {HTMLElement} element
 * @param {(Part | Child)[]} children
 * @returns {Part}
 */
export function group(element, ...children) {
  /** @type {(child: Part | Child) => child is Part} */
  const isPart = (child) => typeof child === "object" && child !== null && "update" in child;
  element.append(...children.flatMap((child) => (isPart(child) ? child.element : child || [])));
  return { element, update: () => children.filter(isPart).forEach((part) => part.update()) };
}

/** @param {(Part | Child)[]} children */
export function stack(...children) {
  return group(h("div", { class: "stack" }), ...children);
}

/**
 * @param {() => unknown} isShown
 * @param {Part} part
 * @returns {Part}
 */
export function when(isShown, part) {
  const update = () => {
    part.element.hidden = !isShown();
    if (!part.element.hidden) part.update();
  };
  return { element: part.element, update };
}

/**
 * An element whose text follows the state.
 * @param {HTMLElement} element
 * @param {() => string} text
 * @returns {Part}
 */
export function saying(element, text) {
  return { element, update: () => void (element.textContent = text()) };
}
