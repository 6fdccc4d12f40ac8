// The picture's heading, and the one sentence that it comes to.

import { byId, setText } from "./dom.js";
import { STATES, count, deliveryState, duration, failingDelivery, shortId } from "./words.js";

/** The group under which the engine runs a stream's delivery. */
const DELIVERY_GROUP = "delivery";

export function showVerdict(stream, view, progress) {
  const [{ word, tone }, text] = judge(stream, view, progress);
  setText(byId("title"), stream.name);
  setText(byId("facts"), count(stream.partitions, "open partition") + (view.group === null ? "" : `, as read by ${view.group}`));
  byId("verdict").dataset.tone = tone;
  setText(byId("verdict-state"), word);
  setText(byId("verdict-text"), text);
}

function judge(stream, view, progress) {
  const group = view.groups.find(({ name }) => name === view.group);
  const failing = view.group === DELIVERY_GROUP && failingDelivery(stream, view);
  if (stream.problem) return [{ word: "Unreadable", tone: "bad" }, stream.problem];
  if (stream.paused) return [{ word: "Paused", tone: "plain" }, "Changes are captured, and readers wait until the stream is resumed."];
  if (failing) return [deliveryState(failing), failing.error ?? ""];
  if (!group) return [{ word: "No groups", tone: "plain" }, "Once a group reads this stream, the bands show how far it has come."];
  return [STATES[group.health], describe(group, progress)];
}

function describe({ name, health, lag }, progress) {
  if (health === "LOST") return progress.halted.find((front) => front.problem).problem;
  if (health === "STUCK") return describeHalt(name, progress);
  if (progress.snapshot) return `${name} is at the snapshot of the rows. Changes follow it.`;
  if (health === "IDLE") return `${name} has no workers and is not moving. Its oldest unread change is ${duration(lag)} old.`;
  if (health === "BEHIND") return `The oldest change that ${name} has not finished is ${duration(lag)} old.`;
  return `${name} is keeping up.`;
}

function describeHalt(name, { halted, heldUp, whole }) {
  const [worst] = halted;
  const others = halted.length > 1 ? ` and in ${count(halted.length - 1, "other")}` : "";
  const where = whole ? "" : ` in partition ${shortId(worst.partition)}${others}`;
  const waiting = heldUp === 0 ? "" : ` ${count(heldUp, "later partition")} ${heldUp === 1 ? "waits" : "wait"} for it.`;
  return `${name} has stopped moving${where}, at a change from ${duration(worst.lag)} ago.${waiting}`;
}
