// The tab that checks the user's own verse.

import { call } from "./api.js";
import { element, onSubmit, sheet } from "./dom.js";
import { drawVerse, markSwitches, withoutStress } from "./drawing.js";
import { FAULTS, meterName } from "./russian.js";

const SCHEMES_SHOWN = 6;
const shownMarks = { stresses: true, rhythm: true, rhymes: true };

export function setUpScanning() {
  onSubmit(document.getElementById("scan"), async (fields) => {
    const { meter, feet, scheme, lines } = await call("scan", fields);
    const schemes = scheme.split(" ");
    const more = schemes.length > SCHEMES_SHOWN ? " …" : "";
    const verse = drawVerse(lines);
    const faults = lines.flatMap(faultsOf);
    const verdict = faults.length
      ? element("ul", { className: "faults" }, faults)
      : element("p", { className: "note" }, "Сбоев ритма нет.");
    const tools = element("div", { className: "tools" }, markSwitches(verse, shownMarks));
    const rhyming = `рифмовка ${schemes.slice(0, SCHEMES_SHOWN).join(" ")}${more}`;
    return [sheet(meterName(meter, feet), rhyming, verse, verdict, tools)];
  });
}

function faultsOf(line) {
  return line.words.filter((word) => word.fault).map((word) => {
    const text = withoutStress([...line.stressed].slice(word.start, word.end).join(""));
    return element("li", {}, `Строка ${line.number}, «${text}»: ${FAULTS[word.fault]}.`);
  });
}
