"use strict";

// Names come from tools and skills, so they reach the page through textContent and title only.
const report = JSON.parse(document.getElementById("report").textContent);
const sum = (items) => items.reduce((total, item) => total + item.tokens, 0);
const figure = (tokens) => tokens.toLocaleString("en-US");

function switchedOff() {
  const boxes = document.querySelectorAll("input[name=toolset]:not(:checked)");
  return [...boxes].map((box) => report.toolsets_breakdown[box.value]);
}

// What stays of one side's request, as {name, kind, tokens}.
function remaining(side, off) {
  const names = new Set(off.map((row) => row.toolset));
  const gone = new Set(report.tools_breakdown.filter((tool) => names.has(tool.toolset)).map((tool) => tool.name));
  const tools = side.tools_breakdown.filter((tool) => !gone.has(tool.name)).map((tool) => ({ ...tool, kind: "tools" }));
  const template = { name: "chat template", kind: "guidance", tokens: side.tokens.template };
  return [...tools, ...side.blocks_breakdown.filter((block) => !gone.has(block.tool)), template];
}

// A squarified treemap: fill a strip along the shorter side for as long as its tiles get squarer.
function tile(items, [x, y, width, height]) {
  const waiting = items.filter((item) => item.tokens > 0).sort((a, b) => b.tokens - a.tokens);
  const scale = (width * height) / sum(waiting);
  const tiles = [];
  while (waiting.length) {
    const isWide = width >= height;
    const side = isWide ? height : width;
    const depthOf = (count) => (sum(waiting.slice(0, count)) * scale) / side;
    const worst = (count) => {
      const square = depthOf(count) ** 2 / scale;
      return Math.max(waiting[0].tokens / square, square / waiting[count - 1].tokens);
    };
    let count = 1;
    while (count < waiting.length && worst(count + 1) <= worst(count)) count++;
    const depth = depthOf(count);
    let along = 0;
    for (const item of waiting.splice(0, count)) {
      const length = (item.tokens * scale) / depth;
      tiles.push([item, isWide ? [x, y + along, depth, length] : [x + along, y, length, depth]]);
      along += length;
    }
    [x, y, width, height] = isWide ? [x + depth, y, width - depth, height] : [x, y + depth, width, height - depth];
  }
  return tiles;
}

function tileElement([item, [x, y, width, height]]) {
  const element = document.createElement("div");
  element.className = item.kind;
  element.title = `${item.name}: ${figure(item.tokens)} tokens`;
  if (width > 44 && height > 18) element.textContent = item.name + (height > 32 ? `\n${figure(item.tokens)}` : "");
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return element;
}

// Both maps stand for `capacity` tokens, so equal areas are equal costs.
function draw(section, items, capacity, isWindow) {
  const total = sum(items);
  const map = section.querySelector(".map");
  const [width, height] = [map.clientWidth, map.clientHeight];
  const used = (width * total) / (capacity || 1);
  const kinds = [...new Set(items.map((item) => item.kind))].map((kind) => items.filter((item) => item.kind === kind));
  const groups = tile(kinds.map((members) => ({ members, tokens: sum(members) })), [0, 0, used, height]);
  const tiles = groups.flatMap(([group, box]) => tile(group.members, box));
  const free = isWindow ? report.window.tokens - total : 0;
  if (free > 0) tiles.push([{ name: "free for the conversation", kind: "free", tokens: free }, [used, 0, width - used, height]]);
  map.replaceChildren(...tiles.map(tileElement));
  section.querySelector(".total").textContent = figure(total);
  const share = report.window && `· ${((100 * total) / report.window.tokens).toFixed(1)}% of the window`;
  section.querySelector(".share").textContent = share || "";
}

function commands(off) {
  if (!report.advice) return off.length ? [`# leave out: ${off.map((row) => JSON.stringify(row.toolset)).join(", ")}`] : [];
  const disable = report.advice.disable_command;
  const all = off.map((row) => row.turn_off);
  const names = all.filter((command) => command.startsWith(disable)).map((command) => command.slice(disable.length));
  return [...(names.length ? [disable + names.join("")] : []), ...all.filter((command) => !command.startsWith(disable))];
}

function update() {
  const off = switchedOff();
  const isWindow = Boolean(document.getElementById("whole-window")?.checked);
  const capacity = Math.max(report.tokens.fixed, report.lean?.tokens.fixed ?? 0, isWindow ? report.window.tokens : 0);
  draw(document.getElementById("stock"), remaining(report, off), capacity, isWindow);
  if (report.lean) draw(document.getElementById("lean"), remaining(report.lean, off), capacity, isWindow);
  const command = document.getElementById("command");
  if (command) Object.assign(command, { textContent: commands(off).join("\n"), hidden: !off.length });
}

addEventListener("change", update);
addEventListener("resize", update);
update();
