// Small helpers. Text reaches the page only as text nodes, never as markup.

import { explain } from "./russian.js";

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

export function sheet(title, subtitle, ...children) {
  const heading = [element("h2", {}, title), element("p", {}, subtitle)];
  return element("article", { className: "sheet" }, heading, ...children);
}

/** The filled fields of a form, typed as the API wants them. */
export function readForm(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    if (!value.trim()) continue;
    const kind = form.elements[name].dataset ?? {};
    if ("number" in kind) fields[name] = Number(value);
    else if ("words" in kind) fields[name] = value.match(/[^\s,;]+/g) ?? [];
    else fields[name] = value;
  }
  return fields;
}

/** Does a panel's work, one piece at a time. A failure leaves the last result where it was. */
export async function attempt(panel, work, failure = panel.querySelector(".failure")) {
  if (panel.ariaBusy === "true") return;
  panel.ariaBusy = "true";
  failure.textContent = "";
  try {
    await work();
  } catch (error) {
    failure.textContent = explain(error.message);
  } finally {
    panel.ariaBusy = "false";
  }
}

export function showSheets(panel, sheets) {
  panel.querySelector(".results").replaceChildren(...sheets);
  const { top } = sheets[0].getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) sheets[0].scrollIntoView();
}

/** Submitting the panel's form shows the sheets that `makeSheets` makes of its fields. */
export function onSubmit(panel, makeSheets) {
  const form = panel.querySelector("form");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(panel, async () => showSheets(panel, await makeSheets(readForm(form))));
  });
  // A browser cannot point at a wrong field while it is folded away.
  const unfold = (event) => event.target.closest("details")?.setAttribute("open", "");
  form.addEventListener("invalid", unfold, true);
}
