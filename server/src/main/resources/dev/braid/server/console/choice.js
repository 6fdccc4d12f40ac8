// The stream and group that are shown. They are in the address, so that a view can be linked to.

export function chosen() {
  const given = new URLSearchParams(location.hash.slice(1));
  return { stream: given.get("stream"), group: given.get("group") };
}

export const linkTo = (stream, group) => `#${new URLSearchParams(group == null ? { stream } : { stream, group })}`;

/** Keeps to what the server chose, so that the page does not jump when another group does worse. */
export function settleOn(stream, group) {
  const link = linkTo(stream, group);
  if (location.hash !== link) history.replaceState(null, "", link);
}
