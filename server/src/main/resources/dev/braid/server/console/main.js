// Asks the server for the view each second while the page can be seen, and hands it to the parts.

import { chosen, settleOn } from "./choice.js";
import { byId, setText } from "./dom.js";
import { showGuidance } from "./guidance.js";
import { Lineage } from "./lineage.js";
import { showLists } from "./lists.js";
import { holdPicture, showPicture } from "./picture.js";
import { Progress } from "./progress.js";
import { Refusal, fetchView, forgetToken, hasToken, keepToken, repeat } from "./server.js";
import { followStream } from "./tail.js";
import { showVerdict } from "./verdict.js";
import { duration } from "./words.js";

/** A source that is costly to survey is surveyed seldom. Past this age, the page says so. */
const STALE = 5000;

let watching = new AbortController();
let lineage = null;

function watch() {
  stop();
  if (document.hidden) return;
  watching = new AbortController();
  const { signal } = watching;
  repeat(signal, async () => {
    let view;
    try {
      view = await fetchView({ ...chosen(), lineage: lineage?.version }, signal);
    } catch (error) {
      if (!signal.aborted) fail(error);
      return;
    }
    if (!signal.aborted) show(view);
  });
}

function stop() {
  watching.abort();
  holdPicture();
}

function show(view) {
  const stream = view.streams.find((each) => each.id === view.stream);
  const age = view.now - view.taken;
  if (age < STALE) showConnection("Live", "good", "");
  else showConnection(`As of ${duration(age)} ago`, "warn", "");
  setText(byId("source"), view.source);
  byId("gate").hidden = true;
  byId("app").hidden = false;
  byId("stream").hidden = !stream;
  document.title = stream ? `${stream.name} · Braid` : "Braid";
  showLists(view);
  showGuidance(view, chosen().stream);
  followStream(view.stream);
  if (!stream) {
    holdPicture();
    return;
  }
  settleOn(view.stream, view.group);
  if (view.lineage) lineage = new Lineage(view.lineage);
  const progress = new Progress(lineage, view);
  showVerdict(stream, view, progress);
  showPicture(lineage, progress, view.now);
}

function fail(error) {
  holdPicture();
  if (error instanceof Refusal && error.status === 401) {
    askForToken();
  } else {
    const reason = error instanceof Refusal ? error.message : "The server does not answer.";
    showConnection("Reconnecting", "bad", `${reason} This page keeps trying, and shows what it last knew.`);
  }
}

function askForToken() {
  stop();
  followStream(null);
  showConnection("Locked", "plain", "");
  setText(byId("refusal"), hasToken() ? "The token is wrong. Check it, and try again." : "");
  forgetToken();
  byId("app").hidden = true;
  byId("gate").hidden = false;
  byId("token").focus();
}

function showConnection(word, tone, outage) {
  setText(byId("connection"), word);
  byId("connection").dataset.tone = tone;
  setText(byId("outage"), outage);
  byId("outage").hidden = !outage;
}

byId("gate").addEventListener("submit", (event) => {
  event.preventDefault();
  const token = byId("token").value.trim();
  keepToken(token);
  byId("token").value = "";
  // No header can carry other characters, so the server would never get to refuse them.
  if (/^[!-~]*$/.test(token)) watch();
  else askForToken();
});
addEventListener("hashchange", watch);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) followStream(null);
  watch();
});
watch();
