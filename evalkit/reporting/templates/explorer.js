// The list of trials. The address is the only state: every control changes it, and the page is drawn from it.
const PAGE = 25;
const MOST_CARDS_UNFOLDED = 6;
const FILTERS = ["search", "model", "strategy", "outcome", "finding"];
const NO_TRIAL = { case: "", of: "", under: "", repeat: "", turn: "" };

function outcomeOf(status, correct) {
  if (status === "error" || status === "skipped") return status;
  return correct === null ? "unchecked" : data.words[correct ? 0 : 1];
}

function wordsIn({ prompt = "", turns = [] } = {}) {
  return new Set([prompt, ...turns.flatMap(({ user = "", calls = [] }) => [user, ...calls.map((call) => call[2])])]);
}

const inOrder = new Intl.Collator("en", { numeric: true }).compare;
const trials = data.columns.case.map((caseNumber, row) => {
  const cell = (name) => data.columns[name][row];
  const [model, strategy] = data.arms[cell("arm")];
  const [name, tags] = data.cases[caseNumber];
  const ending = ["completed", "error", "skipped"].includes(cell("status")) ? "" : cell("status");
  const faults = `${ending} ${cell("faults")}`.trim();
  const transcript = data.transcripts[cell("transcript")];
  return {
    name, tags, model, strategy, faults,
    repeat: cell("repeat"),
    outcome: outcomeOf(cell("status"), cell("correct")),
    trips: cell("round_trips"),
    excess: cell("excess_round_trips"),
    calls: cell("calls"),
    latency: cell("latency_s"),
    possible: cell("possibly_saveable_round_trips"),
    cost: cell("cost_usd"),
    transcript,
    words: [name, tags, faults, ...wordsIn(transcript)].join(" ").toLowerCase(),
  };
});

const hasRepeats = trials.some((trial) => trial.repeat > 1);
const columns = data.audit ? [
  ["name", "Conversation"], ["tags", "From"], ["model", "Model"],
  ["trips", "Round trips", "n"], ["excess", "Likely saveable", "n"], ["possible", "Possibly", "n"],
  ["calls", "Calls", "n"], ["latency", "Time", "n"], ["cost", "Cost", "n"],
] : [
  ["name", "Case"], ["model", "Model"], ["strategy", "Strategy"], ...(hasRepeats ? [["repeat", "Repeat", "n"]] : []),
  ["outcome", "Outcome"], ["faults", "Faults"],
  ["trips", "Round trips", "n"], ["excess", "Wasted", "n"], ["calls", "Calls", "n"], ["latency", "Latency", "n"],
];
const drawn = { list: null, trial: null, isTyping: false };

const address = () => Object.fromEntries(new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""));

function addressWith(changes) {
  const filled = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(filled).toString() || "list"}`;
}

function addressOf(trial) {
  const arm = data.audit ? {} : { of: trial.model, under: trial.strategy, repeat: trial.repeat };
  return addressWith({ ...NO_TRIAL, case: trial.name, ...arm });
}

function go(hash, isTyping = false) {
  // A word that is being typed is one step for Back, and not one for each letter.
  history[isTyping && drawn.isTyping ? "replaceState" : "pushState"](null, "", hash);
  draw();
  drawn.isTyping = isTyping;
}

const linkTo = (trial, ...children) => Object.assign(el("a", "", ...children), { href: addressOf(trial) });

function matching({ search = "", model, strategy, outcome, finding, sort = "" }) {
  const withTheFinding = finding && new Set(data.findings[finding - 1]?.[1].split(" "));
  const words = search.toLowerCase().split(/\s+/);
  const rows = trials.filter((trial) =>
    (!model || trial.model === model) && (!strategy || trial.strategy === strategy)
    && (!outcome || trial.outcome === outcome || (outcome === "wasteful" && trial.excess > 0))
    && (!finding || withTheFinding.has(trial.name))
    && words.every((word) => trial.words.includes(word)));
  const key = sort.replace(/^-/, "");
  return !columns.some(([name]) => name === key) ? rows : rows.sort(({ [key]: a }, { [key]: b }) =>
    (a === null) - (b === null) || (typeof a === "string" ? inOrder(a, b) : a - b) * (key === sort ? 1 : -1));
}

function cellOf(trial, key) {
  if (key === "name") return el("span", "", linkTo(trial, trial.name), !trial.transcript && el("small", "", " no transcript"));
  if (key === "outcome") return badge(trial);
  if (trial[key] === null) return "–";
  if (key === "cost") return `$${trial.cost.toFixed(trial.cost < 0.1 ? 4 : 2)}`;
  return key === "latency" ? seconds(trial.latency) : String(trial[key]);
}

function drawList(now) {
  for (const id of FILTERS) {
    const value = now[id] ?? "";
    if (id !== "search" && ![...$(id).options].some((option) => option.value === value)) $(id).append(new Option(value, value));
    if ($(id).value !== value) $(id).value = value;
  }
  columns.forEach(([key], number) => {
    const order = now.sort === key ? "ascending" : now.sort === `-${key}` ? "descending" : "none";
    $("trials").tHead.rows[0].cells[number].setAttribute("aria-sort", order);
  });
  const rows = matching(now);
  const limit = Number(now.rows) || PAGE;
  $("trials").tBodies[0].replaceChildren(...rows.slice(0, limit).map((trial) => {
    const row = el("tr", "", ...columns.map(([key, , className = "text"]) => el("td", className, cellOf(trial, key))));
    columns.forEach(([, title], number) => { row.cells[number].dataset.of = title; });
    row.onclick = (event) => event.target.closest("a") || go(addressOf(trial));
    return row;
  }));
  $("shown").textContent = `${Math.min(limit, rows.length).toLocaleString("en")} of ${rows.length.toLocaleString("en")} ${data.audit ? "conversations" : "trials"}`;
  $("more").hidden = rows.length <= limit;
}

function chosenIn(ofTheCase, { of, under, repeat }) {
  const named = ofTheCase.filter((trial) =>
    (!of || trial.model === of) && (!under || trial.strategy === under) && (!repeat || String(trial.repeat) === repeat));
  // An address with only a case comes from the table of waste.
  const interest = (trial) => Boolean(trial.transcript) * 1e6 + Math.max(trial.excess ?? 0, 0) * 2 + (trial.outcome === data.words[1]);
  return named.sort((a, b) => interest(b) - interest(a))[0];
}

function trialView(chosen, ofTheCase) {
  const repeats = ofTheCase.filter((trial) => trial.model === chosen.model && trial.strategy === chosen.strategy);
  const beside = ofTheCase.filter((trial) => trial.repeat === chosen.repeat && trial !== chosen);
  const shown = [chosen, ...beside];
  const scale = scaleFor(shown);
  const cardOf = (trial) => trialCard(trial, linkTo(trial, `${trial.strategy}${repeats.length > 1 ? `, repeat ${trial.repeat}` : ""}`), scale);
  const sections = [...new Set(shown.map((trial) => trial.model))].flatMap((model) => {
    const cards = el("div", "grid", ...shown.filter((trial) => trial.model === model).map(cardOf));
    if (model === chosen.model) cards.firstChild.classList.add("chosen");
    return model === chosen.model || shown.length <= MOST_CARDS_UNFOLDED ? [el("h3", "", model), cards] : [folded(model, cards)];
  });
  const { prompt, history: before } = shown.find((trial) => trial.transcript)?.transcript ?? {};
  const repeatLinks = repeats.map((trial) => (trial === chosen ? el("strong", "", `${trial.repeat} `, badge(trial)) : linkTo(trial, `${trial.repeat} `, badge(trial))));
  return [
    before && folded("Before the prompt", ...before.map((line) => said("said", line))),
    prompt && said("said user", prompt),
    repeats.length > 1 && el("nav", "", el("span", "muted", "Repeats"), ...repeatLinks),
    ...sections,
  ].filter(Boolean);
}

function drawTrial(now) {
  if (!now.case) return $("case").close();
  const ofTheCase = trials.filter((trial) => trial.name === now.case);
  const chosen = chosenIn(ofTheCase, now);
  $("case-title").textContent = now.case;
  $("case-body").replaceChildren(...(chosen ? trialView(chosen, ofTheCase) : [el("p", "", "This page does not hold that trial. Try evalkit show.")]));
  if (!$("case").open) $("case").showModal();
  $("close").focus();
  $("case").scrollTop = history.state?.place ?? 0;
  if (!history.state?.place) showMessage(now.turn);
}

function draw() {
  const now = address();
  const [list, trial] = [[...FILTERS, "sort", "rows"], Object.keys(NO_TRIAL)].map((names) => JSON.stringify(names.map((name) => now[name])));
  if (list !== drawn.list) drawList(now);
  if (trial !== drawn.trial) drawTrial(now);
  Object.assign(drawn, { list, trial, isTyping: false });
}

for (const [id, all, extra] of [["model", "All models", []], ["strategy", "All strategies", []], ["outcome", "All outcomes", ["wasteful"]]]) {
  const values = [...new Set(trials.map((trial) => trial[id])), ...extra];
  $(id).append(new Option(all, ""), ...values.map((value) => new Option(value, value)));
}
$("finding").append(new Option("All findings", ""), ...data.findings.map(([title], index) => new Option(title, index + 1)).filter((option) => option.text));
$("strategy").hidden = data.audit;
$("finding").hidden = !data.findings.length;
for (const id of FILTERS) $(id).oninput = () => go(addressWith({ [id]: $(id).value, rows: "" }), id === "search");
for (const [key, title, className] of columns) {
  const [first, second] = className === "n" ? [`-${key}`, key] : [key, `-${key}`];
  const header = el("th", className, el("button", "", title));
  header.onclick = () => go(addressWith({ sort: address().sort === first ? second : first }));
  $("trials").tHead.rows[0].append(header);
}
$("more").onclick = () => {
  history.replaceState(null, "", addressWith({ rows: (Number(address().rows) || PAGE) + 4 * PAGE }));
  draw();
};
$("case").onscrollend = () => $("case").open && history.replaceState({ place: $("case").scrollTop }, "");
$("case").onclick = ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = $("case").getBoundingClientRect();
  if (target === $("case") && (x < left || x > right || y < top || y > bottom)) go(addressWith(NO_TRIAL));
};
// A link to a section keeps the filters, and one to a finding's conversations goes to the list.
for (const link of document.querySelectorAll('main a[href^="#"]')) {
  link.onclick = (event) => {
    const [name, value] = link.hash.slice(1).split("=");
    if (name === "case") return;
    event.preventDefault();
    if (value) go(link.hash);
    const section = $(value ? "explorer" : name);
    Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
    section.scrollIntoView();
  };
}
$("close").onclick = () => go(addressWith(NO_TRIAL));
$("case").oncancel = (event) => { event.preventDefault(); go(addressWith(NO_TRIAL)); };
$("case").onclose = () => address().case && !$("case").open && go(addressWith(NO_TRIAL));
window.onhashchange = window.onpopstate = draw;
window.onbeforeprint = () => document.querySelectorAll("section:not(#explorer) details, .chosen details").forEach((details) => { details.open = true; });
draw();
if ([...FILTERS, "sort"].some((name) => address()[name])) $("explorer").scrollIntoView();
