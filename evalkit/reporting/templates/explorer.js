"use strict";
// Every piece of data reaches the page through `el`, as a text node.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const PAGE = 25;
const MOST_REPEATS = 5;

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null && child !== ""));
  return node;
}

function outcomeOf(status, correct) {
  if (status === "error" || status === "skipped") return status;
  return correct === null ? "unchecked" : correct ? "correct" : "incorrect";
}

const trials = data.columns.case.map((caseNumber, row) => {
  const cell = (name) => data.columns[name][row];
  const [model, strategy] = data.arms[cell("arm")];
  const [name, tags] = data.cases[caseNumber];
  const ending = ["completed", "error", "skipped"].includes(cell("status")) ? "" : cell("status");
  const faults = `${ending} ${cell("faults")}`.trim();
  return {
    caseNumber, name, tags, model, strategy, faults,
    repeat: cell("repeat"),
    outcome: outcomeOf(cell("status"), cell("correct")),
    trips: cell("round_trips"),
    excess: cell("excess_round_trips"),
    calls: cell("calls"),
    latency: cell("latency_s"),
    transcript: data.transcripts[cell("transcript")],
    words: `${name} ${tags} ${faults}`.toLowerCase(),
  };
});

const columns = data.audit ? [
  ["name", "Conversation"], ["tags", "From"], ["model", "Model"],
  ["trips", "Round trips", "n"], ["excess", "Likely saveable", "n"], ["calls", "Calls", "n"], ["latency", "Time", "n"],
] : [
  ["name", "Case"], ["model", "Model"], ["strategy", "Strategy"], ["outcome", "Outcome"], ["faults", "Faults"],
  ["trips", "Round trips", "n"], ["excess", "Wasted", "n"], ["calls", "Calls", "n"], ["latency", "Latency", "n"],
];
const view = { sortBy: null, descending: false, limit: PAGE };
const seconds = (value) => `${value.toFixed(2)} s`;
const badge = (trial) => el("span", `verdict ${trial.outcome}`, trial.outcome);

function matching() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  const [model, strategy, outcome] = ["model", "strategy", "outcome"].map((id) => $(id).value);
  const rows = trials.filter((trial) =>
    (!model || trial.model === model) && (!strategy || trial.strategy === strategy)
    && (!outcome || trial.outcome === outcome || (outcome === "wasteful" && trial.excess > 0))
    && words.every((word) => trial.words.includes(word)));
  const { sortBy, descending } = view;
  return !sortBy ? rows : rows.sort(({ [sortBy]: a }, { [sortBy]: b }) =>
    (a === null) - (b === null) || ((a > b) - (a < b)) * (descending ? -1 : 1));
}

function cellOf(trial, key) {
  if (key === "name") return el("button", "", trial.name);
  if (key === "outcome") return badge(trial);
  if (trial[key] === null) return "–";
  return key === "latency" ? seconds(trial.latency) : String(trial[key]);
}

function render() {
  const rows = matching();
  $("trials").tBodies[0].replaceChildren(...rows.slice(0, view.limit).map((trial) => {
    const row = el("tr", "", ...columns.map(([key, , className]) => el("td", className, cellOf(trial, key))));
    row.onclick = () => openCase(trial);
    return row;
  }));
  $("shown").textContent = `${Math.min(view.limit, rows.length).toLocaleString("en")} of ${rows.length.toLocaleString("en")} trials`;
  $("more").hidden = rows.length <= view.limit;
}

function timeline(transcript, longest) {
  const lane = (label, className, start, end) => {
    const bar = el("i", className);
    bar.style.left = `${(100 * start) / longest}%`;
    bar.style.width = `${(100 * (end - start)) / longest}%`;
    bar.title = seconds(end - start);
    return el("div", "lane", el("span", "", label), el("span", "", bar));
  };
  let now = 0;
  return el("div", "timeline", ...transcript.turns.flatMap((turn, index) => {
    const start = now;
    now += turn.model + turn.tools;
    const calls = turn.calls.filter(([, , , , , , , ended]) => ended).map(([, , name, , , failed, started, ended]) =>
      lane(name, failed ? "failed" : "tools", start + started, start + ended));
    return [lane(`request ${index + 1}`, "first", start, start + turn.model), ...calls];
  }));
}

function callCard([id, providerId, name, args, result, failed, , , repairs]) {
  const about = [`id ${id}`, `provider id ${providerId || "none"}`, id.includes(".") && "in a batch", repairs && `repaired: ${repairs}`];
  return el("div", failed ? "call failed" : "call",
    el("div", "", el("strong", "", name), ` ${args}`),
    el("div", "result", `→ ${result}`),
    el("small", "", about.filter(Boolean).join(" · ")));
}

function trialCard(trial, longest, showRepeat) {
  const title = showRepeat ? `${trial.strategy}, repeat ${trial.repeat}` : trial.strategy;
  const card = el("figure", "", data.audit ? null : el("figcaption", "", el("h3", "", title), el("span", "", badge(trial))));
  if (trial.trips !== null) {
    const wasted = trial.excess ? ` (${trial.excess} ${data.audit ? "likely saveable" : "wasted"})` : "";
    const time = trial.latency === null ? "" : ` · ${seconds(trial.latency)}`;
    card.append(el("p", "muted", `Round trips: ${trial.trips}${wasted} · calls: ${trial.calls ?? "unknown"}${time}`));
  }
  const { transcript } = trial;
  if (!transcript) {
    card.append(el("p", "muted", "This transcript was left out to keep the file small. evalkit show has it."));
    return card;
  }
  if (transcript.notes.length) card.append(el("ul", "notes", ...transcript.notes.map((note) => el("li", "", note))));
  const isTimed = transcript.turns.some((turn) => turn.model);
  if (isTimed) card.append(timeline(transcript, longest));
  transcript.turns.forEach((turn, index) => {
    if (turn.user) card.append(el("p", "series", "User"), el("p", "said user", turn.user));
    card.append(el("p", "series", `Message ${index + 1} `, el("span", "muted", isTimed ? `${seconds(turn.model)} · ${turn.stop}` : turn.stop)));
    if (turn.notes) card.append(el("ul", "notes", ...turn.notes.map((note) => el("li", "", note))));
    if (turn.text) card.append(el("p", "said", turn.text));
    card.append(...turn.calls.map(callCard));
    if (turn.more) card.append(el("p", "muted", `and ${turn.more} more calls`));
  });
  if (transcript.side.length) card.append(el("p", "series", "Side requests"), ...transcript.side.map((line) => el("div", "call", line)));
  if (transcript.output) card.append(el("details", "", el("summary", "", "What the agent printed"), el("p", "said", transcript.output)));
  if (transcript.state) card.append(el("p", "series", "State at the end"), el("div", "call", transcript.state));
  return card;
}

function openCase(chosen, turn) {
  const near = trials.filter((trial) => trial.caseNumber === chosen.caseNumber
    && trial.repeat >= chosen.repeat && trial.repeat < chosen.repeat + MOST_REPEATS);
  const lengthOf = (trial) => trial.transcript?.turns.reduce((sum, turn) => sum + turn.model + turn.tools, 0) ?? 0;
  const { prompt, history = [] } = near.find((trial) => trial.transcript)?.transcript ?? {};
  const before = history.length ? [el("details", "", el("summary", "", "Before the prompt"), ...history.map((line) => el("p", "said", line)))] : [];
  const sections = [...new Set([chosen.model, ...near.map((trial) => trial.model)])].flatMap((model) => {
    const own = near.filter((trial) => trial.model === model).sort((a, b) => a.repeat - b.repeat);
    const longest = Math.max(0.001, ...own.map(lengthOf));
    const showRepeat = own.some((trial) => trial.repeat > 1);
    return [el("h3", "", model), el("div", "grid", ...own.map((trial) => trialCard(trial, longest, showRepeat)))];
  });
  $("case-title").textContent = chosen.name;
  $("case-body").replaceChildren(...before, ...(prompt ? [el("p", "said user", prompt)] : []), ...sections);
  $("case").showModal();
  $("case").scrollTop = 0;
  if (turn) [...$("case").querySelectorAll(".series")].find((line) => line.textContent.startsWith(`Message ${turn} `))?.scrollIntoView({ block: "center" });
}

for (const [id, all, extra] of [["model", "All models", []], ["strategy", "All strategies", []], ["outcome", "All outcomes", ["wasteful"]]]) {
  const values = [...new Set(trials.map((trial) => trial[id])), ...extra];
  $(id).append(new Option(all, ""), ...values.map((value) => new Option(value, value)));
}
$("strategy").hidden = data.audit;
for (const id of ["search", "model", "strategy", "outcome"]) {
  $(id).oninput = () => { view.limit = PAGE; render(); };
}
for (const [key, title, className] of columns) {
  const header = el("th", className, el("button", "", title));
  header.onclick = () => {
    view.descending = view.sortBy === key ? !view.descending : className === "n";
    view.sortBy = key;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    render();
  };
  $("trials").tHead.rows[0].append(header);
}
for (const link of document.querySelectorAll("a[data-case]")) {
  link.onclick = (event) => {
    const trial = trials.find(({ name }) => name === link.dataset.case);
    if (trial) { event.preventDefault(); openCase(trial, link.dataset.turn); }
  };
}
$("more").onclick = () => { view.limit += 4 * PAGE; render(); };
$("close").onclick = () => $("case").close();
window.onbeforeprint = () => document.querySelectorAll("details").forEach((details) => { details.open = true; });
render();
