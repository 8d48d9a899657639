// The API speaks English; these are its terms and messages in Russian.

export const METERS = {
  iamb: "ямб",
  trochee: "хорей",
  dactyl: "дактиль",
  amphibrach: "амфибрахий",
  anapest: "анапест",
  dolnik: "дольник",
};

export const FAULTS = {
  stress: "ударение не попадает в размер",
  "extra syllable": "лишний слог",
  "missing syllable": "не хватает слога",
};

export const surname = (poet) => poet.name.split(" ").at(-1);

const COUNTS = ["", "одно", "двух", "трёх", "четырёх", "пяти", "шести", "семи", "восьми"];

/** «четырёхстопный ямб» */
export function meterName(meter, feet) {
  const unit = meter in METERS && meter !== "dolnik" ? "стопный" : "ударный";
  return `${COUNTS[feet] ?? `${feet}-`}${unit} ${METERS[meter] ?? "акцентный стих"}`;
}

// The first pattern that matches gives the message.
const MESSAGES = [
  [/no answer from the server/, "Сервер не отвечает. Проверьте связь и попробуйте ещё раз."],
  [/the server is busy/, "Сервер сейчас занят. Попробуйте через несколько секунд."],
  [/the server failed/, "На сервере случился сбой. Попробуйте ещё раз."],
  [/the link is damaged/, "Ссылка повреждена: похоже, её скопировали не целиком."],
  [/unknown poet/, "Такого поэта здесь нет. Выберите другого."],
  [/asks for (\d+) quatrains.* is (\d+)/, "Слишком много сразу: четверостиший выходит $1, а при таком старании можно не больше $2."],
  [/characters; the limit is (\d+),(\d+)/, "Текст слишком длинный. Наибольшее число знаков — $1 $2."],
  [/characters; the limit|body is over the limit/, "Текст слишком длинный."],
  [/include must be .* (\d+) words/, "Нужных слов может быть не больше $1."],
  [/avoid must be .* (\d+) words/, "Лишних слов может быть не больше $1."],
  [/: '(.*)' is not one word/, "«$1» — не слово из русских букв."],
  [/(«.*») is both included and avoided/, "Слово $1 стоит и среди нужных, и среди лишних."],
  [/obscene or insulting/, "Грубых и оскорбительных слов в стихах не будет."],
  [/found no place for («.*»)/, "Слово $1 не укладывается в стих. Попробуйте другой размер."],
  [/line (\d+) breaks every meter at («.*»)/, "Строка $1 не ложится ни в один размер: мешает $2."],
  [/line (\d+) breaks .* at («.*»)/, "В строке $1 слово $2 ломает размер."],
  [/line (\d+) must be Russian words/, "В строке $1 должны быть только русские слова, а числа — прописью."],
  [/line (\d+) is kept, but the poem has (\d+)/, "Закреплена строка $1, а всего строк — $2."],
  [/line (\d+) does not begin/, "Строка $1 начинается не с той буквы, что нужна акростиху."],
  [/line (\d+) does not have the ending/, "Окончание строки $1 не подходит к рифмовке."],
  [/lines (\d+) and (\d+) must rhyme/, "По рифмовке строки $1 и $2 должны рифмоваться."],
  [/every line is kept/, "Закреплены все строки. Открепите те, что нужно переписать."],
  [/rhymes with («.*?»)/, "Не нашлось строки в рифму к слову $1."],
  [/acrostic must have (\d+) to (\d+)/, "Для акростиха нужны русские буквы, от $1 до $2."],
  [/acrostic has («.»)/, "Акростих не выйдет: на $1 слова не начинаются."],
  [/acrostic has (\d+) letters for (\d+)/, "Букв в акростихе — $1, а строк — $2. Их должно быть поровну."],
  [/acrostic's letters («.*»)/, "Не нашлось строк на буквы $1."],
  [/found no poem/, "В такой форме стихи не сложились. Попробуйте другой размер или рифмовку."],
  [/no Russian words to scan|text is missing/, "В тексте нет русских слов."],
  [/give one word|word is missing/, "Нужно одно слово русскими буквами, хотя бы с одной гласной."],
  [/topic has no Russian word/, "В теме нет ни одного знакомого русского слова."],
  [/no word of the topic was understood/, "Тему понять не удалось, поэтому стихи — о своём."],
];

export function explain(message) {
  for (const [pattern, russian] of MESSAGES) {
    const found = message.match(pattern);
    if (found) return russian.replace(/\$(\d)/g, (_, group) => found[group]);
  }
  return `Не получилось: ${message}`;
}
