// The Lean tab of Hermes' dashboard: a plain script on the dashboard's own React. Its routes are in plugin_api.py.
// Archived text only ever becomes a text node. The pages of `show` and `audit` run in a frame that has no origin.
(() => {
  "use strict";

  const { React, fetchJSON, components, utils } = window.__HERMES_PLUGIN_SDK__;
  const { createElement: h, Fragment, useEffect, useState } = React;
  const { Button, Card, CardContent, CardHeader, CardTitle, Input, TabsList, TabsTrigger } = components;

  const POLL_MS = 3000;
  const RECENT_ROWS = 5;
  const ROWS_AT_ONCE = 50;
  const PAGE_COLOURS = ["paper", "ink", "muted", "line", "free"]; // style.css derives them from the theme

  const figure = (number) => Math.round(number).toLocaleString("en-US");
  const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
  const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
  const muted = (...children) => h("p", { className: "lean-muted" }, ...children);
  const line = (options, ...children) => h("div", { className: "lean-line", ...options }, ...children);
  const code = (text) => h("code", null, text);
  const button = (text, options) => h(Button, { size: "sm", outlined: true, type: "button", ...options }, text);

  function duration(seconds) {
    if (seconds < 120) return `${Math.round(seconds)} s`;
    return seconds < 120 * 60 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
  }

  // Talking to the server

  const shownProfile = () => new URLSearchParams(location.search).get("profile") ?? "";

  // An error has the server's own words as its message.
  async function ask(route, query = {}, method = "GET", fields = undefined) {
    const url = `/api/plugins/hermes-lean/${route}?${new URLSearchParams({ ...query, profile: shownProfile() })}`;
    try {
      return await fetchJSON(url, { method, body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } });
    } catch (error) {
      const detail = /"detail":(".*")\}$/s.exec(error.message);
      throw detail ? new Error(JSON.parse(detail[1])) : error;
    }
  }

  // A route's answer as {value} or {error}, and {} until there is one. It is asked for again when `version` changes.
  function useAnswer(route, query, version) {
    const [answer, setAnswer] = useState({});
    useEffect(() => {
      let isWanted = true;
      ask(route, query).then(
        (value) => isWanted && setAnswer({ value }),
        (error) => isWanted && setAnswer({ error }),
      );
      return () => (isWanted = false);
    }, [route, JSON.stringify(query), version]);
    return answer;
  }

  // The same, asked for again a little after each answer while the page is in view.
  function usePolled(route) {
    const [round, setRound] = useState(0);
    const answer = useAnswer(route, {}, round);
    useEffect(() => {
      if (!("value" in answer || answer.error)) return;
      const timer = setInterval(() => document.hidden || (clearInterval(timer), setRound(round + 1)), POLL_MS);
      return () => clearInterval(timer);
    }, [answer]);
    return answer;
  }

  function drawn(answer, draw) {
    if (answer.error) return h("p", { className: "lean-problem", role: "alert" }, answer.error.message);
    return "value" in answer ? draw(answer.value) : muted("Loading…");
  }

  // Parts that several views have

  function panel(title, aside, ...children) {
    const header = h(CardHeader, null, line(null, h(CardTitle, null, title), aside));
    return h(Card, null, header, h(CardContent, null, h("div", { className: "lean-stack" }, ...children)));
  }

  // The dashboard's theme, as a style sheet for one of our pages.
  function themeSheet() {
    const probe = document.querySelector(".lean").appendChild(document.createElement("span"));
    const colours = PAGE_COLOURS.map((name) => {
      probe.style.color = `var(--${name})`;
      return `--${name}: ${getComputedStyle(probe).color};`;
    });
    const font = getComputedStyle(probe).fontFamily.replaceAll("<", "");
    probe.remove();
    return `<style>:root { ${colours.join(" ")} color-scheme: normal; scrollbar-color: var(--line) var(--paper); }
      body { max-width: none; padding: 1rem; font: 13px/1.5 ${font}; } * { border-radius: 0 !important; } input { accent-color: var(--ink); }
      h1, footer { display: none; }</style>`;
  }

  function Page({ html, title }) {
    const [sheet, setSheet] = useState(themeSheet);
    useEffect(() => {
      const observer = new MutationObserver(() => setSheet(themeSheet()));
      observer.observe(document.documentElement, { attributeFilter: ["style"] });
      return () => observer.disconnect();
    }, []);
    return h("iframe", { title, sandbox: "allow-scripts", srcDoc: html.replace("</head>", () => `${sheet}</head>`) });
  }

  function nothingYet() {
    return panel(
      "Nothing here yet",
      null,
      h("p", null, "Send a message in the Chat tab, or with ", code("hermes"), " in a terminal. It shows up here by itself."),
      muted("The audit needs no conversation: it shows what each request would carry."),
    );
  }

  function conversationRows(rows, open) {
    const row = ({ name, opening, messages, updated }) =>
      h(
        "button",
        { key: name, className: "lean-row", onClick: () => open({ name }) },
        h("span", { className: "lean-opening" }, opening || name),
        h("span", { className: "lean-muted" }, `${counted(messages, "message")} · ${utils.timeAgo(updated)}`),
      );
    return h("div", null, rows.map(row));
  }

  // Overview

  // One figure beside what Hermes alone would have had. A loss is shown as one.
  function saving(noun, lean, stock, written, remark) {
    const bar = (label, amount, className) =>
      h(
        Fragment,
        null,
        h("span", { className: "lean-muted" }, label),
        h("div", null, h("i", { className, style: { width: percent(amount, Math.max(lean, stock, 1)) } })),
        h("span", null, written(amount)),
      );
    const change = stock ? `${percent(Math.abs(stock - lean), stock)} ${lean > stock ? "more" : "less"}` : "";
    return panel(
      `${noun} ${lean > stock ? "lost" : "saved"}`,
      change && h("strong", null, change),
      h("output", { className: "lean-figure" }, written(Math.abs(stock - lean))),
      h("div", { className: "lean-bars" }, bar("Without", stock, "lean-stock"), bar("With Lean", lean, "lean-ours")),
      muted(remark),
    );
  }

  function savings({ lean, stock, loading_turns, recall_turns, seconds }) {
    const extra = `${counted(lean.requests, "request")}, ${figure(loading_turns + recall_turns)} of them to load tools or recall.`;
    const time = seconds
      ? saving("Time", seconds.lean, seconds.stock, duration, "Estimated from how fast your server has read.")
      : saving("Uncached tokens", lean.uncached, stock.uncached, figure, "For a local server this becomes a time, once replies show its speed.");
    return h("div", { className: "lean-pair" }, time, saving("Tokens", lean.tokens, stock.tokens, figure, `Estimated over ${extra}`));
  }

  function latestWindow(latest, open) {
    const used = latest.parts.reduce((total, [, , tokens]) => total + tokens, 0);
    const facts = [latest.model, utils.timeAgo(latest.updated), latest.compactions && counted(latest.compactions, "compaction")];
    const segment = ([key, , tokens]) => h("i", { key, className: `lean-${key}`, style: { width: `${(100 * tokens) / latest.window}%` } });
    const entry = ([key, label, tokens]) => h("span", { key, className: `lean-${key}` }, `${label} ${figure(tokens)}`);
    const size = `About ${figure(used)} of ${figure(latest.window)} tokens (${percent(used, latest.window)})`;
    return panel(
      "Live window",
      button("Open", { onClick: () => open({ name: latest.name }) }),
      line(
        null,
        h("span", { className: "lean-opening" }, latest.opening || latest.name),
        h("span", { className: "lean-muted" }, facts.filter(Boolean).join(" · ")),
      ),
      used
        ? h(
            Fragment,
            null,
            h("div", { className: "lean-window", role: "img", "aria-label": size }, latest.parts.map(segment)),
            line(null, h("div", { className: "lean-legend" }, latest.parts.map(entry)), h("span", null, size)),
            h("div", { className: "lean-names" }, latest.tools.map(([name, title]) => h("code", { key: name, title }, name))),
          )
        : muted("Nothing has been sent in it yet."),
      latest.off && muted("Switched off in this conversation. Type ", code("/lean on"), " there to switch it on."),
      ...latest.notices.map((notice) => muted(notice)),
    );
  }

  function Overview({ open }) {
    const latest = usePolled("latest");
    const totals = useAnswer("savings", {}, latest.value?.updated);
    const recent = useAnswer("conversations", { limit: RECENT_ROWS }, latest.value?.updated);
    return drawn(latest, (conversation) =>
      conversation
        ? h(
            Fragment,
            null,
            drawn(totals, savings),
            latestWindow(conversation, open),
            panel("Recent conversations", null, drawn(recent, ({ rows }) => conversationRows(rows, open))),
          )
        : nothingYet(),
    );
  }

  // Archive

  function Conversations({ open }) {
    const [limit, setLimit] = useState(ROWS_AT_ONCE);
    return drawn(useAnswer("conversations", { limit }), ({ count, rows }) => {
      const more = count > rows.length && button("Show more", { onClick: () => setLimit(limit + ROWS_AT_ONCE) });
      return count ? panel(counted(count, "conversation"), null, conversationRows(rows, open), more) : nothingYet();
    });
  }

  function Passages({ query, open }) {
    // A pin speaks with the user's authority, so a tool's text is not offered as one, and other text only as a draft.
    const passage = ({ name, message, role, author, text }, key) =>
      h(
        "div",
        { key, className: "lean-passage" },
        line(
          null,
          h("span", { className: "lean-muted lean-opening" }, `${author} · m${message} · ${name}`),
          ["user", "assistant"].includes(role) && button("Pin…", { onClick: () => open({ name, message, draft: text }) }),
          button("Open", { onClick: () => open({ name, message }) }),
        ),
        h("p", null, text),
      );
    return drawn(useAnswer("search", { query }), (found) =>
      panel("Best passages", null, found.length ? h("div", null, found.map(passage)) : muted("Nothing matches. Try other words.")),
    );
  }

  // A line to type in, and its button.
  function Entry({ label, action, initial = "", onEnter }) {
    const [text, setText] = useState(initial);
    const onSubmit = (event) => {
      event.preventDefault();
      onEnter(text.trim());
    };
    const input = h(Input, { value: text, placeholder: label, "aria-label": label, onChange: (event) => setText(event.target.value) });
    return h("form", { className: "lean-line", onSubmit }, input, button(action, { type: "submit" }));
  }

  // The pins of the conversation with this name, or without one those for every session.
  function Pins({ name = "", draft = "", label }) {
    const [said, setSaid] = useState({}); // the answer to the last change
    const pinned = useAnswer("pins", { name }, said).value ?? [];
    const change = (word, text) =>
      ask(`pins/${word}`, { name }, "POST", { text }).then(
        (text) => setSaid({ text }),
        (error) => setSaid({ text: error.message }),
      );
    const pin = (text) =>
      line({ key: text }, h("p", { className: "lean-pin" }, text), button("Unpin", { onClick: () => change("unpin", text) }));
    const initial = said.text ? "" : draft.replace(/\s+/g, " ");
    return h(
      Fragment,
      null,
      pinned.map(pin),
      h(Entry, { key: pinned.length, label, action: "Pin", initial, onEnter: (text) => text && change("pin", text) }),
      said.text && h("p", { className: "lean-muted", role: "status" }, said.text),
    );
  }

  function ArchiveView({ query, setQuery, open }) {
    const label = "Text to keep in every request of your CLI, TUI and Desktop sessions";
    return h(
      Fragment,
      null,
      h(Entry, { label: "Search every archived message", action: "Search", initial: query, onEnter: setQuery }),
      query ? h(Passages, { key: query, query, open }) : h(Conversations, { open }),
      panel("Pinned for every session", null, h(Pins, { label })),
    );
  }

  function Conversation({ name, message = 0, draft, close }) {
    const [question, setQuestion] = useState("");
    const page = useAnswer("page", { name, message });
    const remove = () => ask("conversation", { name }, "DELETE").then(close, (error) => setQuestion(error.message));
    const deletion = question
      ? [
          h("span", null, question),
          button("Yes, delete", { destructive: true, outlined: false, onClick: remove }),
          button("Keep", { onClick: () => setQuestion("") }),
        ]
      : [button("Delete", { onClick: () => setQuestion("Delete it from the archive? Hermes' own history stays.") })];
    return h(
      Fragment,
      null,
      line(null, button("Back", { onClick: () => close() }), h("span", { className: "lean-opening" }, name), ...deletion),
      h(Pins, { name, draft, label: "Text to keep in every request of this conversation" }),
      drawn(page, (html) => h(Page, { html, title: "What the model saw" })),
    );
  }

  // Audit

  function Audit({ answer, setAnswer }) {
    const [mcp, setMcp] = useState(false);
    const run = () => {
      setAnswer({ isRunning: true });
      ask("audit", {}, "POST", { mcp }).then((value) => setAnswer({ value }), (error) => setAnswer({ error }));
    };
    const box = h("input", { type: "checkbox", checked: mcp, onChange: () => setMcp(!mcp) });
    return h(
      Fragment,
      null,
      line(
        null,
        muted("See where the tokens of a request go. This starts Hermes on a scratch copy of your profile, and calls no model."),
        h("label", null, box, " Start my MCP servers too"),
        button(answer?.isRunning ? "Recording…" : "Run the audit", { disabled: answer?.isRunning, onClick: run }),
      ),
      answer && !answer.isRunning && drawn(answer, (html) => h(Page, { html, title: "What every request carries" })),
    );
  }

  // The tab

  function Profile() {
    const [view, setView] = useState("Overview");
    const [opened, setOpened] = useState(null);
    const [notice, setNotice] = useState("");
    const [query, setQuery] = useState("");
    const [audit, setAudit] = useState(null);
    const problem = useAnswer("readiness").value?.problem;
    const show = (conversation, text = "") => {
      setOpened(conversation);
      setNotice(text);
    };
    const views = {
      Overview: h(Overview, { open: show }),
      Archive: h(ArchiveView, { query, setQuery, open: show }),
      Audit: h(Audit, { answer: audit, setAnswer: setAudit }),
    };
    const trigger = (name) => {
      const onClick = () => {
        setView(name);
        show(null);
      };
      return h(TabsTrigger, { key: name, active: name === view, onClick }, name);
    };
    const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? code(piece) : piece));
    return h(
      "div",
      { className: "lean lean-stack" },
      h(TabsList, null, Object.keys(views).map(trigger)),
      problem && h("p", { className: "lean-problem", role: "alert" }, ...withCode(problem)),
      notice && h("p", { role: "status" }, notice),
      opened ? h(Conversation, { ...opened, close: (text) => show(null, text) }) : views[view],
    );
  }

  // The dashboard keeps the chosen profile in the address, and tells no plugin when that changes.
  function Tab() {
    const [profile, setProfile] = useState(shownProfile);
    useEffect(() => {
      const timer = setInterval(() => setProfile(shownProfile()), 250);
      return () => clearInterval(timer);
    }, []);
    return h(Profile, { key: profile });
  }

  window.__HERMES_PLUGINS__.register("hermes-lean", Tab);
})();
