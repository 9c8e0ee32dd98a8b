// Bars that set a use against the limits on it, and their legends.

import { h } from './dom.js';

/**
 * A bar that is `scale` long. `promised` is a guarantee or a share, and `allowed` a maximum or a
 * cap. Use beyond what is promised has a colour of its own.
 */
export function useBar({ used, promised, allowed, scale, label }) {
  const percent = (value) => `${Math.min(100, (100 * value) / scale).toFixed(2)}%`;
  const part = (name, from, to) =>
    to > from &&
    h(`span.${name}`, {
      style: `left:${percent(from)};width:${percent(Math.min(to, scale) - from)}`,
    });
  return h(
    'div.use-bar',
    { role: 'img', 'aria-label': label, title: label },
    scale > 0 && [
      part('allowed', 0, allowed),
      part('promised', 0, promised),
      part('used', 0, Math.min(used, promised)),
      part('borrowed', promised, used),
    ],
  );
}

/** Takes the words for each part of a useBar, by the part's name. */
export function legend(words) {
  return Object.entries(words).map(([part, text]) =>
    h('span.legend', {}, h(`span.swatch.${part}`, {}), text),
  );
}
