// The live tail: a sample of the chosen stream's changes, newest first.

import { breakRow, changeRow } from "./change.js";
import { byId, setText } from "./dom.js";
import { Refusal, followTail, repeat } from "./server.js";
import { count, number } from "./words.js";

const MAX_ROWS = 100;

/** The rate is taken over this many frames. */
const RATE_FRAMES = 10;

const rows = byId("changes");

let following = null;
let shownStream = null;
let paused = false;
let tally = { seen: 0, shown: 0 };

/** Follows a stream, or with null none. Rows stay for as long as the stream is the same. */
export function followStream(stream) {
  if (stream === (following?.stream ?? null)) return;
  following?.stop.abort();
  following = stream === null ? null : { stream, stop: new AbortController() };
  report("Connecting", "");
  if (!following) return;
  if (stream !== shownStream) {
    shownStream = stream;
    tally = { seen: 0, shown: 0 };
    rows.replaceChildren();
  }
  const { signal } = following.stop;
  repeat(signal, () => follow(stream, signal));
}

async function follow(stream, signal) {
  const readings = [];
  let problem = null;
  // What this reply has counted since the last row of it that is on the page.
  let unshown = 0;
  let broken = true;
  try {
    await followTail(stream, signal, (frame) => {
      tally.seen += frame.seen - (readings.at(-1)?.seen ?? 0);
      readings.push({ seen: frame.seen, at: performance.now() });
      readings.splice(0, readings.length - RATE_FRAMES);
      for (const change of frame.changes) {
        if (paused) {
          unshown += change.leftOut + 1;
        } else {
          if (broken && rows.children.length > 0) add(breakRow("The tail was away here, and did not count what it missed."));
          add(changeRow({ ...change, leftOut: change.leftOut + unshown }));
          tally.shown++;
          unshown = 0;
          broken = false;
        }
      }
      problem = frame.problem;
      report(summary(readings), "Nothing has changed since the tail began. Write a row, and it appears here.");
    });
  } catch (error) {
    problem = error instanceof Refusal ? error.message : null;
  }
  if (!signal.aborted) report(problem ?? "Reconnecting", "");
}

function add(row) {
  rows.prepend(row);
  while (rows.children.length > MAX_ROWS) rows.lastChild.remove();
}

function summary(readings) {
  const [first, last] = [readings[0], readings.at(-1)];
  const rate = last.at > first.at ? Math.round((1000 * (last.seen - first.seen)) / (last.at - first.at)) : 0;
  const leftOut = tally.seen - tally.shown;
  return [
    paused && "Paused",
    rate > 0 && `${number(rate)} a second`,
    `${count(tally.seen, "change")} seen`,
    leftOut > 0 && `${number(leftOut)} left out of this sample`,
  ].filter(Boolean).join(" · ");
}

function report(status, whenEmpty) {
  setText(byId("tally"), status);
  setText(byId("quiet"), tally.seen === 0 ? whenEmpty : "");
}

byId("pause").addEventListener("click", () => {
  paused = !paused;
  setText(byId("pause"), paused ? "Resume" : "Pause");
});
