"use strict";

// Nearly all text here is a conversation's, so it reaches the page as text nodes only. show_page.py makes the report.
const report = JSON.parse(document.getElementById("report").textContent);
const { requests, messages } = report;

const NEAR_REQUESTS = 100; // in the second chart, which a conversation gets from twice as many on
const ROWS_AT_ONCE = 30; // of a list; a button gives more
const OPENING_CHARS = 200; // of a text, in its row
const FOUND_CONTEXT_CHARS = 20; // before the text that was searched for
const LABELS_PX = 92; // left of a chart
const MAX_BAR_PX = 40; // for one request
const LANE_PX = 15; // for one kind of mark
const AXIS_PX = 18; // for the requests' numbers
const NUMBER_PX = 60; // between two of those, at least

const byId = (id) => document.getElementById(id);
const figure = (number) => Math.round(number).toLocaleString("en-US");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 1);
const sharedList = (place) => report.shared[place].map((item) => report.shared[item]);
const opening = (text) => text.slice(0, OPENING_CHARS).replace(/\s+/g, " ") + (text.length > OPENING_CHARS ? "…" : "");

let picked = requests[report.picked - 1];
let nearStart = 0; // the place of the second chart's first request

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(name, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.textContent = text;
  return made;
}

// The charts

// Round numbers from 0 to `top`, at most `count` steps apart.
function ticks(top, count) {
  const power = 10 ** Math.floor(Math.log10(Math.max(top / count, 1)));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor * count >= top);
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, place) => place * step);
}

// Draws a run of requests as stacked bars, with a lane below for each kind of mark. `span` is a part to shade.
function drawChart(chart, shown, height, span) {
  const withWindow = byId("whole-window").checked;
  const windowOf = (request) => (withWindow && request.contents?.window) || 0;
  const top = largest(shown.map((request) => Math.max(request.tokens, request.counted, windowOf(request))));
  const width = chart.clientWidth - LABELS_PX - 1;
  const step = Math.min(width / shown.length, MAX_BAR_PX);
  const gap = step > 6 ? 1 : 0;
  const x = (place) => LABELS_PX + place * step;
  const y = (tokens) => height - ((height - 6) * tokens) / top;
  const box = (left, upper, across, down) => `M${left} ${upper}h${across}v${down}h${-across}z`;
  const path = (className, pieceOf) => shape("path", { class: className, d: shown.map(pieceOf).join("") });
  const bar = (place, from, tokens) => (tokens ? box(x(place), y(from + tokens), step - gap, y(0) - y(tokens)) : "");
  const line = (tokensOf) => (request, place) => {
    const goesOn = place && tokensOf(shown[place - 1]);
    return tokensOf(request) ? `${goesOn ? "L" : "M"}${x(place)} ${y(tokensOf(request))}h${step}` : "";
  };
  const label = (text, middle) => shape("text", { x: LABELS_PX - 8, y: middle + 4, "text-anchor": "end" }, text);

  const shapes = [shape("path", { class: "ground", d: box(x(0), y(top), width, y(0) - y(top)) })];
  for (const tokens of ticks(top, height > 100 ? 5 : 2).slice(1)) {
    shapes.push(shape("path", { class: "grid", d: `M${x(0)} ${y(tokens)}h${width}` }), label(figure(tokens), y(tokens)));
  }
  report.parts.forEach(([key], part) => {
    const barOf = ({ contents }, place) => contents && bar(place, sum(contents.parts.slice(0, part)), contents.parts[part]);
    shapes.push(path(key, barOf));
  });
  shapes.push(path("unknown", (request, place) => (request.contents ? "" : bar(place, 0, request.tokens))));
  shapes.push(path("window", line(windowOf)));
  if (step >= 2) shapes.push(path("counted", line((request) => request.counted)));

  let bottom = height + 3;
  for (const [key, name] of report.marks.filter(([key]) => requests.some((request) => request.marks[key]))) {
    const across = clamp(step - gap, 1.5, 12);
    const markOf = (request, place) => request.marks[key] && box(x(place + 0.5) - across / 2, bottom + 3, across, 9);
    shapes.push(path(key, markOf), label(name, bottom + LANE_PX / 2));
    bottom += LANE_PX;
  }
  const first = shown[0].number;
  const spacing = ticks(shown.length, Math.max((step * shown.length) / NUMBER_PX, 1))[1] ?? 1;
  for (const [place, request] of shown.entries()) {
    if (request.number % spacing) continue;
    const anchor = x(place) > LABELS_PX + width - 20 ? "end" : "middle";
    shapes.push(shape("text", { x: x(place + 0.5), y: bottom + 13, "text-anchor": anchor }, figure(request.number)));
  }
  shapes.push(label("request", bottom + AXIS_PX / 2));
  if (span) shapes.push(shape("path", { class: "span", d: box(x(span.start), 1, span.count * step, bottom) }));
  shapes.push(shape("path", { class: "picked", d: box(x(picked.number - first), 1, step - gap, bottom) }));
  chart.replaceChildren(...shapes);
  chart.setAttribute("height", bottom + AXIS_PX);

  chart.onpointerdown = (event) => {
    const place = Math.floor((event.clientX - chart.getBoundingClientRect().left - LABELS_PX) / step);
    if (event.buttons === 1 && place >= 0) pick(first + Math.min(place, shown.length - 1));
  };
  chart.onpointermove = chart.onpointerdown;
}

function drawCharts() {
  const isLong = requests.length > 2 * NEAR_REQUESTS;
  byId("near").toggleAttribute("hidden", !isLong);
  if (!isLong) return drawChart(byId("whole"), requests, 190);
  if (picked.number <= nearStart || picked.number > nearStart + NEAR_REQUESTS) {
    nearStart = clamp(picked.number - NEAR_REQUESTS / 2, 0, requests.length - NEAR_REQUESTS);
  }
  drawChart(byId("whole"), requests, 70, { start: nearStart, count: NEAR_REQUESTS });
  drawChart(byId("near"), requests.slice(nearStart, nearStart + NEAR_REQUESTS), 150);
}

// The picked request. Each list is made of items: {name, title, badges, tokens, className, isOpen, pieces}.
// A piece is {text, caption}.

function messageItem(message, ...badges) {
  const pieces = [{ text: message.text, caption: message.remark }];
  return { name: `m${message.number} ${message.author}`, className: message.role, tokens: message.tokens, badges, pieces };
}

// A message as it went out.
function sentItem([message, version]) {
  const item = { ...messageItem(message), tokens: version.tokens };
  if (version.short !== null) item.pieces = [{ text: version.short }];
  else if (message.preview_chars) {
    item.title = `The host's preview of ${figure(message.preview_chars)} characters, which is not archived`;
    item.pieces = [{ text: item.title }];
  }
  item.pieces.push(...version.added.map(({ source, text }) => ({ text, caption: `Added: ${source}` })));
  if (version.lacks_text) item.badges.push(["compaction", "shortened"]);
  if (version.lacks_media) item.badges.push(["compaction", "without attachments"]);
  if (version.added.length) item.badges.push(["recall", "text added"]);
  return item;
}

function leftItem([message, version], recalledNumbers) {
  const recalled = recalledNumbers.has(message.number) ? [["recall", "recalled"]] : [];
  return messageItem(message, ...recalled, ["", `${version.fate} at ${figure(version.since)}`]);
}

function blockItem(title, text, isOpen) {
  return { title, className: "block", isOpen, pieces: [{ text }] };
}

function carriedItem([source, text, tokens], place) {
  return { ...blockItem(capitalised(source || opening(text)), text, place === 0), tokens };
}

// What the archive gave back and is still in view, newest first.
function recalledItems(sent) {
  const items = [];
  for (const [message, version] of sent) {
    for (const [how, blocks] of [["The model asked", message.recalled], ["Added unasked", version.added]]) {
      for (const { text, quotes } of blocks.filter((block) => block.quotes.length)) {
        const title = `${how}, in m${message.number}: passages of ${quotes.map((number) => `m${number}`).join(", ")}`;
        items.unshift({ ...blockItem(title, text, message.number >= picked.asked), quotes });
      }
    }
  }
  return items;
}

function fixedItems({ system, tools, parts }) {
  const offered = sharedList(tools);
  const lines = offered.map(([name, why, isBridged]) => `${name} (${why}${isBridged ? "; described in a message" : ""})`);
  const names = offered.map(([name]) => name).join(", ");
  return [
    { name: "System prompt", tokens: parts[0], pieces: [{ text: sharedList(system).join("\n\n") }] },
    { name: counted(offered.length, "tool"), title: names, tokens: parts[1], pieces: [{ text: lines.join("\n") }] },
  ];
}

// The text with the first match marked, for a row or for its body.
function marked(text, pattern) {
  const found = pattern?.exec(text);
  if (!found) return [text];
  return [text.slice(0, found.index), element("mark", "", found[0]), text.slice(found.index + found[0].length)];
}

function row(item, pattern) {
  const match = pattern && item.pieces.find((piece) => pattern.test(piece.text));
  const text = match ? match.text.slice(Math.max(match.text.search(pattern) - FOUND_CONTEXT_CHARS, 0)) : item.pieces[0].text;
  const start = element("span", "opening", ...(item.title ? [item.title] : marked(opening(text), pattern)));
  start.title = item.title ?? "";
  const summary = element("summary", "", item.name ? element("b", "", item.name) : "", start);
  summary.append(...(item.badges ?? []).map(([className, words]) => element("span", `badge ${className}`, words)));
  if (item.tokens) summary.append(element("span", "number", figure(item.tokens)));
  const details = element("details", item.className ?? "", summary);
  const fill = () => {
    if (details.children.length > 1) return;
    for (const { text, caption } of item.pieces) {
      details.append(caption ? element("p", "", caption) : "", element("pre", "", ...marked(text, pattern)));
    }
  };
  summary.onclick = fill; // the bodies of thousands of messages would be slow to lay out
  details.open = Boolean(item.isOpen || (match && item.title));
  if (details.open) fill();
  return details;
}

// Fills a section, or hides it where there are no `items`. A search leaves those that have its text.
function list(id, items, remark = "") {
  const section = byId(id);
  section.hidden = !items;
  if (!items) return;
  const query = byId("find").value.trim();
  const pattern = query ? new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i") : null;
  const has = (item) => item.pieces.some((piece) => pattern.test(piece.text));
  const waiting = pattern ? items.filter(has) : [...items];
  const words = pattern ? `found in ${figure(waiting.length)} of ${figure(items.length)}` : remark;
  const heading = section.firstElementChild;
  heading.replaceChildren(heading.firstChild, element("span", "muted", items.length ? words : "nothing"));
  const more = element("button", "");
  more.onclick = () => {
    more.before(...waiting.splice(0, ROWS_AT_ONCE).map((item) => row(item, pattern)));
    more.textContent = `Show more (${figure(waiting.length)} earlier)`;
    more.hidden = !waiting.length;
  };
  section.replaceChildren(heading, more);
  more.onclick();
}

function drawLists() {
  const { contents, number, newest } = picked;
  byId("unknown").hidden = Boolean(contents);
  if (!contents) {
    for (const id of ["carried", "sent", "recalled", "left", "shortened", "fixed"]) list(id, null);
    list("new", messages.slice(requests[number - 2]?.newest ?? 0, newest).map((message) => messageItem(message)));
    return;
  }
  const known = messages.slice(0, newest).map((message) => [message, message.versions.findLast((one) => one.since <= number)]);
  const sent = known.filter(([, version]) => version?.fate === "sent");
  const left = known.filter(([, version]) => version && version.fate !== "sent");
  const recalled = recalledItems(sent);
  const recalledNumbers = new Set(recalled.flatMap((item) => item.quotes));
  const shortened = sent.filter(([, version]) => version.lacks_text).map(([message]) => messageItem(message));
  const newestFirst = (pairs) => `${counted(pairs.length, "message")}, newest first`;
  list("new", null);
  list("carried", sharedList(contents.carried).map(carriedItem), "stands in for what had left");
  list("recalled", recalled, `from ${counted(recalledNumbers.size, "message")}`);
  list("sent", sent.map(sentItem).reverse(), newestFirst(sent));
  list("left", left.map((pair) => leftItem(pair, recalledNumbers)).reverse(), newestFirst(left));
  list("shortened", shortened.length ? shortened.reverse() : null, "the originals, which were not sent whole");
  list("fixed", fixedItems(contents));
}

function drawHeadline() {
  byId("total").textContent = figure(picked.tokens);
  byId("figures").textContent = `· ${picked.figures}`;
  const sizes = (picked.contents?.parts ?? []).map((tokens, part) => [...report.parts[part], tokens]);
  const when = new Date(picked.at * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const parts = sizes.map(([key, name, tokens]) => element("span", key, `${capitalised(name)} ${figure(tokens)}`));
  byId("parts").replaceChildren(...parts, element("label", "muted", [picked.model, when].filter(Boolean).join(" · ")));
  const story = report.marks.filter(([key]) => picked.marks[key]).map(([key, name]) => [key, name, picked.marks[key]]);
  for (const [name, number] of [["asked", picked.asked], ["reply", picked.reply]]) {
    if (number) story.push(["", `${name} (m${number})`, opening(messages[number - 1].text)]);
  }
  const rows = story.flatMap(([key, name, text]) => [element("dt", key, capitalised(name)), element("dd", "", text)]);
  byId("story").replaceChildren(...rows);
}

// Picking

const turnStarts = requests.filter((request, place) => request.asked !== requests[place - 1]?.asked);

function draw() {
  byId("number").value = picked.number;
  byId("turn").selectedIndex = turnStarts.findLastIndex((request) => request.number <= picked.number);
  byId("previous").disabled = picked.number === 1;
  byId("next").disabled = picked.number === requests.length;
  drawHeadline();
  drawLists();
  drawCharts(); // last, since the lists may have brought a scroll bar
}

function pick(number) {
  const before = picked;
  picked = requests[clamp(Math.round(number), 1, requests.length) - 1] ?? picked;
  if (picked !== before) draw();
  byId("number").value = picked.number;
}

for (const { number, asked } of turnStarts) {
  byId("turn").add(new Option(asked ? `m${asked}: ${opening(messages[asked - 1].text)}` : "The start", number));
}
byId("turn").onchange = (event) => pick(Number(event.target.value));
byId("number").onchange = (event) => pick(event.target.valueAsNumber);
byId("previous").onclick = () => pick(picked.number - 1);
byId("next").onclick = () => pick(picked.number + 1);
byId("find").oninput = drawLists;
byId("whole-window").onchange = drawCharts;
addEventListener("resize", drawCharts);
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isForBrowser = event.altKey || event.metaKey || document.activeElement.matches("#number, #find, #turn");
  if (step && !isForBrowser) pick(picked.number + step);
});
draw();
