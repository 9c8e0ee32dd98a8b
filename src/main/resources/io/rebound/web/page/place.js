// All that someone has chosen on the page is kept after the # of its address. So every view has a
// link, and the browser's Back button works.

/** The choices as an object of strings. */
export function place() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The link to these choices. Empty ones are left out. */
export function linkTo(choices) {
  return `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value))}`;
}

/** The link to the present place with some choices changed. */
export function linkWith(changes) {
  return linkTo({ ...place(), ...changes });
}

/** Changes choices without adding to the history, as befits typing or folding a branch. */
export function adjust(changes) {
  history.replaceState(null, '', linkWith(changes));
  dispatchEvent(new HashChangeEvent('hashchange'));
}
