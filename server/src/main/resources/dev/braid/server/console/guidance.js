// What to type next, where there is nothing to show yet.

import { byId, setText } from "./dom.js";
import { hasToken } from "./server.js";
import { shellWord } from "./words.js";

export function showGuidance(view, wanted) {
  // A database in this process can be reached only through its server.
  const url = shellWord(view.served ? location.origin : view.source);
  const braid = view.served && hasToken() ? "BRAID_TOKEN=... braid" : "braid";
  const more = view.engine ? "" : " --classpath JARS";
  byId("empty").hidden = view.stream !== null;
  byId("no-groups").hidden = view.groups.length > 0;
  if (view.stream !== null) {
    const name = view.stream.replace(/^"([A-Z_][A-Z\d_]*)"$/, "$1");
    setText(byId("group-command"), `${braid} tail ${url} ${shellWord(name)} --group audit${more}${view.engine ? "" : " --max-lookback DURATION"}`);
  } else if (view.streams.length > 0) {
    explain(`There is no stream ${wanted}`, "It may have been dropped. Choose another, or wait for it to be created.", "");
  } else {
    explain(
      "No streams yet",
      "Capture a table, and it appears here by itself.",
      `${braid} sql ${url}${more} -e "
  CREATE TABLE orders (order_id BIGINT PRIMARY KEY, status VARCHAR);
  CREATE CDC orders_cdc ON orders"

# Or see a busy example:
braid demo --serve --port 8767`,
    );
  }
}

function explain(title, text, command) {
  setText(byId("empty-title"), title);
  setText(byId("empty-text"), text);
  setText(byId("empty-command"), command);
}
