// One change as a row of the tail. Values come as SQL literals, and stay text.

import { element } from "./dom.js";
import { count, number, shortId, timeOfDay } from "./words.js";

const TONES = { INSERT: "good", UPDATE: "plain", DELETE: "bad", TTL_DELETE: "warn" };

export function changeRow(change) {
  const time = element("td", "time", timeOfDay(change.time));
  if (change.leftOut > 0) time.append(element("span", "left-out", `${number(change.leftOut)} left out`));
  return element("tr", "", time, subject(change), image(change, "before", change.hasBefore), image(change, "after", change.hasAfter));
}

/** A line across the tail, where it is not continuous. */
export function breakRow(text) {
  const cell = element("td", "", text);
  cell.colSpan = 4;
  return element("tr", "break", cell);
}

function subject({ operation, origin, late, table, partition, key }) {
  const badge = element("span", "operation", operation.replace("_", " "));
  badge.dataset.tone = TONES[operation];
  const notes = [table, shortId(partition), origin !== "WRITE" && origin.toLowerCase(), late && "late"];
  return element("td", "row", badge, ...key.map((part) => cell(part, "after")), element("span", "table", notes.filter(Boolean).join(" · ")));
}

function image({ columns, moreColumns }, side, exists) {
  if (!exists) return element("td", side, element("span", "none", "no row"));
  const more = moreColumns > 0 ? [element("span", "none", `and ${count(moreColumns, "more column")}`)] : [];
  return element("td", side, ...columns.map((column) => cell(column, side)), ...more);
}

function cell(column, side) {
  const literal = column[side];
  const kind = literal === null ? " absent" : literal === "NULL" ? " null" : "";
  const value = element("span", `value${kind}`, literal ?? "absent");
  return element(column.changed ? "mark" : "span", "cell", element("span", "column", column.name), value);
}
