// The tab that writes poems.

import { call } from "./api.js";
import { attempt, element, onSubmit, sheet, showSheets } from "./dom.js";
import { drawVerse, markSwitches, withoutStress } from "./drawing.js";
import { hasLink, makeLink, readLink } from "./link.js";
import { METERS, explain, meterName, surname } from "./russian.js";

const DEFAULT_POET = "pushkin";
const TITLE_LENGTH = 80;
const REWRITE_VARIANTS = 3;

const panel = document.getElementById("write");
const form = panel.querySelector("form");
const shownMarks = { stresses: false, rhythm: false, rhymes: true };
const poetNames = new Map();

export function setUpWriting() {
  const { topic, meter, scheme } = form.elements;
  for (const [id, name] of Object.entries(METERS)) meter.add(new Option(name, id));
  form.addEventListener("change", () => (scheme.disabled = Boolean(form.elements.form.value)));
  topic.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  for (const example of document.getElementById("examples").children) {
    example.onclick = () => {
      topic.value = example.textContent;
      form.requestSubmit();
    };
  }
  onSubmit(panel, async (fields) => {
    const { variants, ...request } = { topic: "", ...fields };
    const { poems } = await call("write", { ...request, variants });
    if (hasLink()) history.replaceState(null, "", location.pathname);
    const pinned = request.first_line ? [0] : [];
    return Promise.all(poems.map((poem) => poemSheet(request, poem, new Set(pinned))));
  });
  addEventListener("hashchange", openLink);
}

export function listPoets(poets) {
  const isShared = (name) => poets.filter((poet) => surname(poet) === name).length > 1;
  const chips = poets.map((poet, index) => {
    poetNames.set(poet.id, poet.name);
    const defaultChecked = index === 0 || poet.id === DEFAULT_POET;
    const radio = element("input", { type: "radio", name: "poet", value: poet.id, defaultChecked });
    const label = isShared(surname(poet)) ? poet.name : surname(poet);
    return element("label", { title: poet.name }, radio, label);
  });
  document.getElementById("poets").replaceChildren(...chips);
}

export async function openLink() {
  if (!hasLink()) return;
  document.getElementById("write-tab").click();
  await attempt(panel, async () => {
    try {
      const { request, poem } = await readLink();
      showSheets(panel, [await poemSheet(request, poem, new Set())]);
      fillForm(request);
    } catch (cause) {
      throw new Error("the link is damaged", { cause });
    }
  });
}

function fillForm(request) {
  form.reset();
  for (const [name, value] of Object.entries(request)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = Array.isArray(value) ? value.join(", ") : value;
  }
  form.dispatchEvent(new Event("change"));
}

async function poemSheet(request, poem, pinned) {
  const status = element("p", { className: "note", role: "status" });
  const rewrite = element("button", { className: "rewrite" });
  const nameRewrite = () => (rewrite.textContent = pinned.size ? "Переписать остальное" : "Переписать");
  const verse = drawVerse(await scannedLines(poem), (index) => pin(index, pinned, nameRewrite));
  const share = async () => copy(await makeLink({ request, poem }), "Ссылка скопирована.", status);
  const copyText = () => copy(withoutStress(poem.stressed), "Стихи скопированы.", status);
  const actions = [
    rewrite,
    element("button", { onclick: copyText }, "Копировать"),
    element("button", { onclick: share }, "Ссылка"),
  ];
  const page = sheet(
    title(request.topic),
    `голос: ${poetNames.get(poem.poet) ?? poem.poet}\u00a0· ${meterName(poem.meter, poem.feet).replace(" ", "\u00a0")}`,
    verse,
    notes(poem).map((note) => element("p", { className: "note" }, note)),
    element("p", { className: "note hint" }, "Закрепите удачные строки, а остальные перепишите."),
    element("div", { className: "tools" }, markSwitches(verse, shownMarks), element("div", {}, actions)),
    status,
  );
  const replace = async () => {
    const next = await poemSheet(request, await rewritten(request, poem, pinned), pinned);
    page.replaceWith(next);
    next.querySelector(".rewrite").focus();
  };
  rewrite.onclick = () => attempt(panel, replace, status);
  nameRewrite();
  return page;
}

/** Between pinned lines the search often finds the old ones again; variants are made to differ. */
async function rewritten(request, poem, pinned) {
  const again = rewriting(request, poem, pinned);
  const unchanged = (next) => next.lines.filter((line, index) => line === poem.lines[index]).length;
  const { poems } = await call("write", again);
  if (unchanged(poems[0]) > pinned.size) {
    const more = await call("write", { ...again, variants: REWRITE_VARIANTS }).catch(() => null);
    poems.push(...(more?.poems ?? []));
  }
  return poems.sort((one, other) => unchanged(one) - unchanged(other))[0];
}

/** The request that writes the poem again in the same form, around its pinned lines. */
function rewriting({ first_line, ...request }, poem, pinned) {
  const keep = Object.fromEntries([...pinned].map((index) => [index + 1, poem.lines[index]]));
  const { meter, feet, scheme } = poem;
  const hasOwnScheme = request.form || request.acrostic;
  const stanza = hasOwnScheme ? {} : { scheme, endings: poem.endings.slice(0, scheme.length) };
  return { ...request, meter, feet, ...stanza, keep };
}

/** If the scanner cannot help, the poem is still shown, without marks. */
async function scannedLines(poem) {
  const scansion = await call("scan", { text: poem.stressed }).catch(() => null);
  if (scansion?.lines.length === poem.lines.length) return scansion.lines.map(withoutFaults);
  return poem.lines.map((stressed) => ({ stressed, stanza: 0, rhyme: "-", words: [] }));
}

/** The scanner may take a dolnik for a strict meter with a slip; the stresses then give the beats. */
function withoutFaults(line) {
  if (!line.words.some((word) => word.fault)) return line;
  const beats = (word) => (word.stress === null ? [] : [word.stress]);
  return { ...line, words: line.words.map((word) => ({ ...word, fault: null, beats: beats(word) })) };
}

function pin(index, pinned, changed) {
  const title = `Закрепить строку ${index + 1}`;
  const button = element("button", { className: "pin", title, ariaLabel: title });
  button.ariaPressed = pinned.has(index);
  button.onclick = () => {
    if (!pinned.delete(index)) pinned.add(index);
    button.ariaPressed = pinned.has(index);
    changed();
  };
  return button;
}

function title(topic) {
  const letters = [...topic.trim()];
  const cut = letters.length > TITLE_LENGTH ? "…" : "";
  return letters.slice(0, TITLE_LENGTH).join("") + cut || "Без названия";
}

function notes(poem) {
  const omitted = poem.omitted.length ? [`Не вошло: ${poem.omitted.join(", ")}.`] : [];
  return [...poem.notes.map(explain), ...omitted];
}

/** The clipboard is closed to a page on plain HTTP; the text is then offered for copying by hand. */
async function copy(text, done, status) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = done;
  } catch {
    const field = element("textarea", { value: text, readOnly: true, rows: 4 });
    status.replaceChildren(element("label", {}, "Скопируйте отсюда:", field));
    field.select();
  }
}
