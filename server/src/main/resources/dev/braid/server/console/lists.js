// The streams, groups and deliveries beside the picture.

import { linkTo } from "./choice.js";
import { byId, element, setText, sync } from "./dom.js";
import { createSpark, drawSpark } from "./spark.js";
import { STATES, count, duration } from "./words.js";

const DELIVERY_TONES = { RUNNING: "good", RETRYING: "warn", CIRCUIT_OPEN: "bad", HALTED: "bad" };

export function showLists(view) {
  document.querySelector("nav").hidden = view.streams.length === 0;
  byId("groups-section").hidden = view.stream === null;
  byId("deliveries-section").hidden = view.deliveries.length === 0;

  sync(byId("streams"), view.streams, (stream) => stream.id, () => item("a"), (node, stream) => {
    link(node, linkTo(stream.id), stream.id === view.stream);
    fill(node, stream.name, streamState(stream), `${count(stream.partitions, "partition")} · ${count(stream.groups, "group")}`);
  });
  sync(byId("groups"), view.groups, (group) => group.name, () => lagging("a"), (node, group) => {
    link(node, linkTo(view.stream, group.name), group.name === view.group);
    fill(node, group.name, STATES[group.health], group.workers ? count(group.workers, "worker") : "no workers");
    showLag(node, group, view.taken);
  });
  sync(byId("deliveries"), view.deliveries, (delivery) => delivery.stream, () => lagging("div"), (node, delivery) => {
    const word = delivery.state[0] + delivery.state.slice(1).toLowerCase().replace("_", " ");
    fill(node, delivery.stream, { word, tone: DELIVERY_TONES[delivery.state] ?? "plain" }, `${delivery.kind} · ${delivery.target}`);
    setText(node.querySelector(".error"), delivery.error === null ? "" : `Last error: ${delivery.error}`);
    showLag(node, delivery, view.taken);
  });
}

/** A stream that is well says nothing, so that one that is not stands out. */
function streamState(stream) {
  if (stream.problem) return { word: "Unreadable", tone: "bad" };
  if (stream.paused) return { word: "Paused", tone: "plain" };
  return stream.health === "CURRENT" ? { word: "", tone: "plain" } : STATES[stream.health];
}

function item(tag, ...more) {
  const state = element("span", "", element("span", "state"));
  return element("li", "", element(tag, "item", element("span", "name"), state, element("span", "about"), ...more));
}

const lagging = (tag) => item(tag, element("span", "lag"), createSpark(), element("span", "error"));

function link(node, href, current) {
  node.firstChild.href = href;
  node.firstChild.setAttribute("aria-current", current);
}

function fill(node, name, state, about) {
  node.dataset.tone = state.tone;
  node.title = `${name}\n${about}`;
  setText(node.querySelector(".name"), name);
  setText(node.querySelector(".state"), state.word);
  setText(node.querySelector(".about"), about);
}

function showLag(node, { lag, history }, now) {
  setText(node.querySelector(".lag"), `lag ${duration(lag)}`);
  drawSpark(node.querySelector(".spark"), history, now);
}
