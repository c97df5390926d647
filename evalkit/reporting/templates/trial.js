"use strict";
// Draws one trial. Every piece of data reaches the page through `el`, as a text node.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const seconds = (value) => `${value.toFixed(2)} s`;
const badge = (trial) => el("span", `verdict ${trial.outcome}`, trial.outcome);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function said(className, ...children) {
  return Object.assign(el("p", className, ...children), { dir: "auto" });
}

const noteList = (notes) => notes && el("ul", "notes", ...notes.map((note) => el("li", "", note)));
const folded = (title, ...children) => el("details", "", el("summary", "", title), ...children);
const lengthOf = (trial) => (trial.transcript?.turns ?? []).reduce((sum, { model = 0, tools = 0 }) => sum + model + tools, 0);

const MARKS = { cache_break: ["B", "cache break"], large_result: ["L", "large result"], sub_agent: ["S", "sub-agent"] };

function showMessage(number) {
  [...document.querySelectorAll(".chosen .message")].find((node) => node.dataset.turn === String(number))?.scrollIntoView({ block: "center" });
}

function contextChart(turns) {
  const most = Math.max(...turns.map(({ sent = 0 }) => sent));
  if (!most) return null;
  const bars = turns.map(({ sent = 0, cached = 0, marks = [] }, index) => {
    const part = el("i");
    part.style.height = `${(100 * cached) / (sent || 1)}%`;
    const bar = el("button", "", part, marks.length && el("b", "", marks.map((mark) => MARKS[mark][0]).join("")));
    bar.style.height = `${(100 * sent) / most}%`;
    const words = [`Request ${index + 1}: ${sent.toLocaleString("en")} tokens, ${cached.toLocaleString("en")} cached`, ...marks.map((mark) => MARKS[mark][1])];
    return Object.assign(bar, { title: words.join("; "), tabIndex: marks.length ? 0 : -1, onclick: () => showMessage(index + 1) });
  });
  const keys = [["first", "cached"], ["waste", "not known to be cached"]].map(([className, text]) => el("span", "", el("i", className), text));
  const marked = [...new Set(turns.flatMap(({ marks = [] }) => marks))].map((mark) => el("span", "", MARKS[mark].join(": ")));
  const chart = el("div", "context", ...bars);
  if (bars.length > 150) chart.style.gap = 0;
  return el("div", "", el("p", "series", `The context of each request, up to ${most.toLocaleString("en")} tokens`), chart, el("p", "legend", ...keys, ...marked));
}

// In JSON, each run of right-to-left text keeps to its own place.
const isolated = (text) => text.split(/([\u0590-\u08ff]+(?: +[\u0590-\u08ff]+)*)/).map((piece, index) => (index % 2 ? el("bdi", "", piece) : piece));

function scaleFor(shown) {
  const longest = Math.max(0.001, ...shown.map(lengthOf));
  const unit = 10 ** Math.floor(Math.log10(longest / 4));
  const step = unit * [1, 2, 5, 10].find((times) => 4 * unit * times >= longest);
  return { step, steps: Math.ceil(longest / step) };
}

function timeline(turns, { step, steps }) {
  const share = (time) => `${(100 * time) / (step * steps)}%`;
  const lane = (label, className, start, end) => {
    const bar = el("i", className);
    Object.assign(bar.style, { left: share(start), width: share(end - start) });
    bar.title = seconds(end - start);
    return el("div", "lane", el("span", "", label), el("span", "", bar));
  };
  let now = 0;
  const lanes = turns.flatMap(({ model = 0, tools = 0, calls = [] }, index) => {
    const start = now;
    now += model + tools;
    const timed = calls.filter(([, , , , , , , ended]) => ended).map(([, , name, , , failed, started, ended]) =>
      lane(name, failed ? "failed" : "tools", start + started, start + ended));
    return [lane(`request ${index + 1}`, "first", start, start + model), ...timed];
  });
  const ticks = Array.from({ length: steps + 1 }, (_, number) => {
    const tick = el("b", "", String(Number((number * step).toPrecision(3))));
    tick.style.left = share(number * step);
    return tick;
  });
  const unseen = turns.reduce((sum, { more = 0 }) => sum + more, 0);
  return el("div", "timeline", ...lanes, el("div", "lane ticks", el("span", "", "seconds"), el("span", "", ...ticks)),
    unseen && el("p", "muted", `${unseen} more calls are not drawn.`));
}

function mismatchCard([subject, expected, actual]) {
  const side = (title, pieces) => el("div", title.toLowerCase(), el("small", "", title), pieces
    ? said("", ...pieces.map(([text, differs]) => (differs ? el("mark", "", text) : text)))
    : el("p", "muted", "Nothing"));
  return el("div", "mismatch", el("strong", "", subject), side("Expected", expected), side("Actual", actual));
}

function card(failed, name, sent, result, about) {
  return el("div", failed ? "call failed" : "call",
    el("div", "", el("strong", "", name), " ", ...isolated(sent)),
    result !== null && el("p", "result", ...(result ? isolated(result) : [el("span", "muted", "(empty)")])), about && el("small", "", about));
}

function callCard([id, providerId, name, args, result, failed, , , repairs, whole]) {
  const about = [`id ${id}`, `provider id ${providerId || "none"}`, id.includes(".") && `inside ${id.split(".")[0]}`, repairs && `repaired: ${repairs}`];
  const node = card(failed, name, args, result, about.filter(Boolean).join(" · "));
  if (typeof whole === "string") {
    const button = el("button", "", `Show all ${whole.length.toLocaleString("en")} characters`);
    button.onclick = () => node.querySelector(".result").replaceChildren(...isolated(whole));
    node.querySelector(".result").append(" ", button);
  }
  return node;
}

function message(turn, number, isTimed) {
  const { user, text, silence, notes, more, stop, model = 0, calls = [], batches = [], unread = [], programs = [] } = turn;
  const node = el("div", "message",
    user && el("p", "series", "User"), user && said("said user", user),
    el("p", "series", `Message ${number} `, el("span", "muted", isTimed ? `${seconds(model)} · ${stop}` : stop)),
    noteList(notes), text && said("said", text), silence && el("p", "said muted", silence),
    ...programs.map(([code]) => el("pre", "call", code)),
    ...unread.map(([name, sent, error]) => card(true, name, sent, error, "As the model sent it. No call could be read from it.")),
    ...batches.map(([name, sent]) => folded("The batch, as it was sent", card(false, name, sent, null))),
    ...calls.map(callCard), more && el("p", "muted", `and ${more} more calls`),
    ...programs.map(([, output, failed]) => output && card(failed, "The code gave", "", output)));
  node.dataset.turn = number;
  return node;
}

function effortOf({ trips, excess, calls, latency }) {
  const waste = excess > 0 ? `${excess} ${data.audit ? "likely saveable" : "wasted"}` : `${-excess} below the minimum`;
  return `Round trips: ${trips}${excess ? ` (${waste})` : ""} · calls: ${calls ?? "unknown"}${latency === null ? "" : ` · ${seconds(latency)}`}`;
}

function trialCard(trial, title, scale) {
  const node = el("figure", "",
    !data.audit && el("figcaption", "", el("h3", "", title), el("span", "", badge(trial))),
    trial.trips !== null && el("p", "muted", effortOf(trial)));
  const command = el("code", "", `evalkit show . ${/^[\w.-]+$/.test(trial.name) ? trial.name : `'${trial.name.replaceAll("'", "'\\''")}'`}`);
  if (!trial.transcript) {
    node.append(el("p", "muted", "This transcript was left out to keep the file small. In this page's folder: ", command));
    return node;
  }
  const { notes, system, output, state, turns = [], side = [], mismatches = [] } = trial.transcript;
  const isCut = turns.some(({ calls = [] }) => calls.some((call) => call[9] === 1));
  const isTimed = turns.some((turn) => turn.model);
  node.append(...[
    data.audit && contextChart(turns),
    isTimed && (turns.length > 25 ? folded("The timeline", timeline(turns, scale)) : timeline(turns, scale)),
    noteList(notes), ...mismatches.map(mismatchCard),
    system ? folded("System prompt", said("said", data.systems[system])) : null,
    ...turns.map((turn, index) => message(turn, index + 1, isTimed)),
    side.length && el("p", "series", "Side requests"), ...side.map((line) => el("div", "call", line)),
    isCut && el("p", "muted", "Long text is cut in the middle. For all of it, in this page's folder: ", command),
    output && folded("What the agent printed", said("said", output)),
    state && folded("State at the end", el("div", "call", state)),
  ].filter(Boolean));
  return node;
}
