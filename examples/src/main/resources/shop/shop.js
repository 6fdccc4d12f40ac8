const KEPT_CHANGES = 12;
const $ = (selector, within = document) => within.querySelector(selector);
const rows = new Map();

const copyOf = template => $(template).content.firstElementChild.cloneNode(true);

// Row data only ever becomes textContent, so that markup in it stays text.
function fill(element, texts) {
  for (const [name, text] of Object.entries(texts)) {
    $(`.${name}`, element).textContent = text;
  }
}

function newRow(id) {
  const row = copyOf('#order');
  row.dataset.id = id;
  $('button', row).onclick = () => send('PUT', `orders/${id}/shipment`);
  const older = [...$('#orders').children].find(other => other.dataset.id < id);
  rows.set(id, $('#orders').insertBefore(row, older ?? null));
  return row;
}

function showOrder({key, after, partition}) {
  const row = rows.get(key.ID) ?? newRow(key.ID);
  if (after === null) {
    row.remove();
    rows.delete(key.ID);
    return;
  }
  row.dataset.status = after.STATUS;
  fill(row, {
    id: key.ID,
    customer: after.CUSTOMER,
    item: `${after.QUANTITY} × ${after.ITEM}`,
    total: after.TOTAL.toFixed(2),
    status: after.STATUS,
    partition: partition.slice(0, 8),
  });
}

function showChange({key, after, op, origin, event_time}) {
  const line = copyOf('#change');
  fill(line, {
    op: origin ?? op,
    what: `${key.ID} ${after?.STATUS ?? ''}`,
    time: new Date(event_time).toLocaleTimeString([], {hour12: false}),
  });
  $('#changes').prepend(line);
  $('#changes').children[KEPT_CHANGES]?.remove();
}

function showConnection(state) {
  $('#connection').textContent = $('#connection').className = state;
}

async function send(method, path, body) {
  try {
    const response = await fetch(path, {method, headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)});
    $('#problem').textContent = response.ok ? '' : (await response.json()).detail ?? 'The shop has failed.';
  } catch {
    $('#problem').textContent = 'The shop cannot be reached.';
  }
}

$('form').onsubmit = event => {
  event.preventDefault();
  send('POST', 'orders', Object.fromEntries(new FormData(event.target)));
  event.target.reset();
};
$('#split').onclick = () => send('PUT', 'orders/split');

// The browser reconnects by itself, and sends the id of the last message that it had.
const live = new EventSource('orders/live');
live.onopen = () => showConnection('Live');
live.onerror = () => showConnection(live.readyState === EventSource.CLOSED ? 'Offline' : 'Reconnecting');
live.addEventListener('gap', () => location.reload());
live.addEventListener('change', message => {
  const change = JSON.parse(message.data);
  showOrder(change);
  showChange(change);
});
