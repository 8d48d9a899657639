// The tab that finds rhymes.

import { call } from "./api.js";
import { element, onSubmit, sheet } from "./dom.js";
import { drawStressed } from "./drawing.js";

const panel = document.getElementById("rhymes");

export function setUpRhymes() {
  onSubmit(panel, async (fields) => {
    const { readings, guessed } = await call("rhymes", fields);
    const subtitle = guessed ? "слова нет в словаре, ударение угадано" : "лучшие рифмы стоят первыми";
    return readings.map(({ stressed, exact, near }) =>
      sheet(drawStressed(stressed), subtitle, wordList("Точные", exact), wordList("Близкие", near)),
    );
  });
}

export function listDictionaries(poets) {
  const choice = panel.querySelector("[name=poet]");
  for (const poet of poets) choice.add(new Option(poet.name, poet.id));
}

function wordList(heading, words) {
  const items = words.map((one) =>
    element("li", {}, one.syllables > 1 ? drawStressed(one.stressed) : one.word),
  );
  const list = items.length
    ? element("ul", { className: "words" }, items)
    : element("p", { className: "words" }, "не нашлось");
  return [element("h3", {}, heading), list];
}
