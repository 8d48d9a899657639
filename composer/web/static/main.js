import { call } from "./api.js";
import { attempt } from "./dom.js";
import { listDictionaries, setUpRhymes } from "./rhymes.js";
import { surname } from "./russian.js";
import { setUpScanning } from "./scan.js";
import { listPoets, openLink, setUpWriting } from "./write.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

tabs.forEach((tab, index) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = (event) => {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const next = tabs.at(target % tabs.length);
    select(next);
    next.focus();
  };
});

setUpWriting();
setUpScanning();
setUpRhymes();
await attempt(document.getElementById("write"), async () => {
  const { poets } = await call("poets");
  poets.sort((one, other) => surname(one).localeCompare(surname(other), "ru"));
  listPoets(poets);
  listDictionaries(poets);
});
await openLink();
