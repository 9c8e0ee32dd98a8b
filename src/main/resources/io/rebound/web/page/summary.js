// The row of headline figures at the top of a tab.

import { h } from './dom.js';

/** A card is {title, figure, unit, note}, and perhaps a `hint` for whoever points at it. */
export function summary(...cards) {
  return h(
    'dl.summary',
    {},
    cards.map(({ title, figure, unit, note, hint }) =>
      h(
        'div',
        { title: hint },
        h('dt', {}, title),
        h('dd', {}, h('strong', {}, figure), ` ${unit}`),
        h('dd.note', {}, note),
      ),
    ),
  );
}
