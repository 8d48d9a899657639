// Draws the lines of a scansion: stresses, rhythm, faults, and arcs between rhymes.

import { element } from "./dom.js";
import { FAULTS } from "./russian.js";

const ACUTE = "\u0301";
const TINTS = 4;
const LONGEST_INDENT = 24;
const MARKS = { stresses: "ударения", rhythm: "ритм", rhymes: "рифмы" };

export const withoutStress = (text) => text.replaceAll(ACUTE, "");

/** `makePin(index)`, if given, makes the button that stands before a line. */
export function drawVerse(lines, makePin) {
  const verse = element("div", { className: "verse" });
  const place = (node, from, to) => {
    node.style.gridRow = `${from} / ${to}`;
    verse.append(node);
  };
  const middles = [];
  let row = 1;
  lines.forEach((line, index) => {
    if (index && line.stanza !== lines[index - 1].stanza) {
      place(element("div", { className: "gap" }), row, ++row);
    }
    if (makePin) place(makePin(index), row, row + 2);
    place(drawLine(line), row, row + 2);
    if (line.rhyme !== "-") {
      const className = `letter ${tint(line)}`;
      place(element("span", { className, ariaHidden: "true" }, line.rhyme), row, row + 2);
    }
    middles.push(row + 1);
    row += 2;
  });
  for (const [first, second] of rhymePairs(lines)) {
    const exact = lines[first].exact_rhyme && lines[second].exact_rhyme;
    const arc = element("span", { className: `arc ${tint(lines[first])} ${exact ? "" : "near"}` });
    arc.style.setProperty("--span", second - first);
    place(arc, middles[first], middles[second]);
  }
  return verse;
}

/** Checkboxes that show each kind of mark on `verse`; they keep their state in `shown`. */
export function markSwitches(verse, shown) {
  const switches = Object.entries(MARKS).map(([mark, label]) => {
    const box = element("input", { type: "checkbox", checked: shown[mark] });
    box.onchange = () => verse.classList.toggle(mark, (shown[mark] = box.checked));
    verse.classList.toggle(mark, shown[mark]);
    return element("label", {}, box, label);
  });
  return element("div", {}, switches);
}

/** A word with its stress drawn: many fonts set U+0301 badly over Russian letters. */
export function drawStressed(word) {
  const pieces = word.split(/(.)\u0301/u);
  const drawn = pieces.map((piece, at) => (at % 2 ? drawVowel(piece, { stressed: true }) : piece));
  return element("span", { className: "stresses" }, drawn);
}

const tint = (line) => `tint-${(line.rhyme.charCodeAt(0) - 65) % TINTS}`;

/** Letters start again in each stanza, so only a letter that is alone in one reaches outside. */
function rhymePairs(lines) {
  const key = (line) => `${line.stanza} ${line.rhyme}`;
  const counts = new Map(), latest = new Map(), pairs = [];
  for (const line of lines) counts.set(key(line), (counts.get(key(line)) ?? 0) + 1);
  const isAlone = (index) => counts.get(key(lines[index])) === 1;
  lines.forEach((line, index) => {
    const before = latest.get(line.rhyme);
    if (line.rhyme !== "-" && before !== undefined) {
      const together = lines[before].stanza === line.stanza;
      if (together || (isAlone(before) && isAlone(index))) pairs.push([before, index]);
    }
    latest.set(line.rhyme, index);
  });
  return pairs;
}

function drawLine(line) {
  const letters = [...line.stressed]; // the API's offsets count code points
  const last = line.words.findLast((word) => word.beats.length);
  const node = element("div", { className: "line" });
  let done = 0;
  for (const word of line.words) {
    node.append(...drawBetween(letters.slice(done, word.start).join("")));
    node.append(drawWord(letters, word));
    if (word === last && line.rhyme !== "-") node.lastChild.classList.add("rhyming", tint(line));
    done = word.end;
  }
  node.append(...drawBetween(letters.slice(done).join("")));
  return node;
}

/** What stands between words; a line break there starts a step, indented by its spaces. */
function drawBetween(text) {
  return text.split(/\r?\n([ \t]*)/).flatMap((piece, at) => {
    if (at % 2 === 0) return piece;
    const indent = element("span", { className: "step" });
    indent.style.setProperty("--spaces", Math.min(piece.length, LONGEST_INDENT));
    return [element("br"), indent];
  });
}

function drawWord(letters, word) {
  const node = word.fault
    ? element("mark", { className: "fault", title: FAULTS[word.fault] })
    : element("span");
  let done = word.start;
  word.vowels.forEach((offset, syllable) => {
    const said = word.stress === syllable, beat = word.beats.includes(syllable);
    const kinds = { stressed: said, beat, skipped: beat && !said };
    node.append(withoutStress(letters.slice(done, offset).join("")));
    node.append(drawVowel(letters[offset], kinds));
    done = offset + 1;
  });
  node.append(withoutStress(letters.slice(done, word.end).join("")));
  return node;
}

function drawVowel(letter, kinds) {
  const node = element("span", { className: "vowel" }, letter);
  for (const [kind, holds] of Object.entries(kinds)) node.classList.toggle(kind, holds);
  node.classList.toggle("capital", letter !== letter.toLowerCase());
  if ("ёЁ".includes(letter)) node.classList.remove("stressed"); // its dots already say so
  return node;
}
