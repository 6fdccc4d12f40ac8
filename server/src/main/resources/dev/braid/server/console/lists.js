// The streams, groups and deliveries beside the picture.

import { linkTo } from "./choice.js";
import { byId, element, setText, sync } from "./dom.js";
import { createSpark, drawSpark } from "./spark.js";
import { STATES, count, deliveryState, duration, failingDelivery } from "./words.js";

export function showLists(view) {
  document.querySelector("nav").hidden = view.streams.length === 0;
  byId("groups-section").hidden = view.stream === null;
  byId("deliveries-section").hidden = view.deliveries.length === 0;

  sync(byId("streams"), view.streams, (stream) => stream.id, item, (node, stream) => {
    link(node, linkTo(stream.id), stream.id === view.stream);
    fill(node, stream.name, streamState(stream, view), `${count(stream.partitions, "partition")} · ${count(stream.groups, "group")}`);
  });
  sync(byId("groups"), view.groups, (group) => group.name, lagging, (node, group) => {
    link(node, linkTo(view.stream, group.name), group.name === view.group);
    fill(node, group.name, STATES[group.health], group.workers ? count(group.workers, "worker") : "no workers");
    showLag(node, group, view.taken);
  });
  sync(byId("deliveries"), view.deliveries, (delivery) => delivery.stream, lagging, (node, delivery) => {
    link(node, linkTo(view.streams.find(({ name }) => name === delivery.stream)?.id ?? view.stream), false);
    fill(node, delivery.stream, deliveryState(delivery), delivery.kind);
    node.title = delivery.target;
    setText(node.querySelector(".error"), delivery.error === null ? "" : `Last error: ${delivery.error}`);
    showLag(node, delivery, view.taken);
  });
}

/** A stream that is well says nothing, so that one that is not stands out. */
function streamState(stream, view) {
  const failing = failingDelivery(stream, view);
  if (stream.problem) return { word: "Unreadable", tone: "bad" };
  if (stream.paused) return { word: "Paused", tone: "plain" };
  if (failing) return deliveryState(failing);
  return stream.health === "CURRENT" ? { word: "", tone: "plain" } : STATES[stream.health];
}

function item(...more) {
  const state = element("span", "", element("span", "state"));
  return element("li", "", element("a", "item", element("span", "name"), state, element("span", "about"), ...more));
}

const lagging = () => item(element("span", "lag"), createSpark(), element("span", "error"));

function link(node, href, current) {
  node.firstChild.href = href;
  node.firstChild.setAttribute("aria-current", current);
}

function fill(node, name, state, about) {
  node.dataset.tone = state.tone;
  node.title = name;
  setText(node.querySelector(".name"), name);
  setText(node.querySelector(".state"), state.word);
  setText(node.querySelector(".about"), about);
}

function showLag(node, { lag, history }, now) {
  setText(node.querySelector(".lag"), `lag ${duration(lag)}`);
  drawSpark(node.querySelector(".spark"), history, now);
}
