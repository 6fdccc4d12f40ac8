// The card that tells about one partition.

import { byId, element } from "./dom.js";
import { STATES, duration, instant, shortId } from "./words.js";

const card = byId("details");

export function showDetails(band, progress) {
  card.hidden = !band;
  if (!band) return;
  const { partition } = band;
  const state = STATES[progress.stateOf(partition)];
  const heading = element("p", "", element("code", "", shortId(partition.id)), element("span", "state", state.word));
  const rows = facts(partition, progress).filter(([, value]) => value);
  const list = element("dl", "", ...rows.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  card.dataset.tone = state.tone;
  if (card.textContent !== heading.textContent + list.textContent) card.replaceChildren(heading, list);
  place(band);
}

function facts(partition, progress) {
  const { lane, parents, children } = partition;
  const front = progress.frontOf(partition);
  const blocker = progress.blockerOf(partition);
  const ids = (relatives) => relatives.map(({ id }) => shortId(id)).join(", ");
  return [
    ["Table", lane.table],
    ["Keys", `${lane.key.length > 0 ? `${lane.key.join(", ")} in ` : ""}[${lane.bounds[partition.from]}, ${lane.bounds[partition.to]})`],
    ["Opened", partition.start > 0 && instant(partition.start)],
    ["Closed", partition.end !== null && instant(partition.end)],
    [parents.length > 1 ? "Merged from" : "Split from", ids(parents)],
    [children.length > 1 ? "Split into" : "Merged into", ids(children)],
    ["Waits for", blocker && (blocker === progress.whole ? "earlier transactions" : shortId(blocker.partition))],
    ["Read to", front && instant(front.at)],
    ["Lag", front && duration(front.lag)],
    ["Seen still for", front?.still >= 2000 && duration(front.still)],
    ["Worker", front && (front.owner ?? "none")],
    ["Problem", front?.problem],
  ];
}

/** Beside the band where there is room, so that it hides as little of it as it can. */
function place({ left, right, top, bottom }) {
  const { clientWidth, clientHeight } = card.parentElement;
  const { offsetWidth, offsetHeight } = card;
  const beside = [left - offsetWidth - 12, right + 12].find((x) => x >= 0 && x + offsetWidth <= clientWidth);
  const x = beside ?? Math.max(0, Math.min(left, clientWidth - offsetWidth));
  const apart = top > offsetHeight ? top - offsetHeight - 4 : bottom + 4;
  const y = beside === undefined ? apart : Math.max(0, Math.min(top, clientHeight - offsetHeight));
  card.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
}
