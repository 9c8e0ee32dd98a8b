// Tables whose headings explain themselves, and that show long lists a page at a time.

import { h } from './dom.js';
import { whole } from './format.js';
import { linkWith } from './place.js';

/**
 * A column is {title, unit, meaning, formula, cell, kind}. `cell(row)` gives its content, and `kind`
 * is 'figure' (the default), 'text' or 'bar'. The options are `key(row)`, which must be unique, and
 * perhaps `below(row)`, which may give content for a line of its own under the row.
 */
export function table(name, columns, rows, { key, below = () => null }) {
  const line = (row) => {
    const extra = below(row);
    return [
      h(
        extra ? 'tr.opened' : 'tr',
        { 'data-key': key(row) },
        columns.map(({ cell, kind = 'figure' }) => h(`td.${kind}`, {}, cell(row))),
      ),
      extra &&
        h('tr.below', { 'data-key': `below ${key(row)}` }, h('td', { colspan: columns.length }, extra)),
    ];
  };
  return h(
    `table.${name}`,
    { 'aria-label': name, 'data-key': name },
    h('thead', {}, h('tr', {}, columns.map((column, i) => heading(column, `${name}-tip-${i}`)))),
    h('tbody', {}, rows.map(line)),
  );
}

function heading({ title, unit, meaning, formula, kind = 'figure' }, id) {
  const onkeydown = (event) => {
    if (event.key === 'Escape') {
      event.target.blur();
    }
  };
  return h(
    `th.${kind}`,
    { scope: 'col' },
    h(
      'span.term',
      { tabindex: 0, 'aria-describedby': id, onkeydown },
      h('span.title', {}, title),
      h('span.unit', {}, unit),
    ),
    h('span.tip', { id, role: 'tooltip' }, meaning, formula && h('code', {}, formula)),
  );
}

/** The first row of the page that a choice asks for, whatever has been typed into the address. */
export function firstRow(choice, size, total = 1e9) {
  const page = Math.min(Math.floor(Number(choice)) || 1, Math.ceil(total / size));
  return Math.max(0, page - 1) * size;
}

/** Links to the pages before and after, whose number is kept in the choice of this name. */
export function pager(choice, first, size, total) {
  const page = first / size + 1;
  const link = (text, to, possible) =>
    h(
      'a.button',
      {
        href: linkWith({ [choice]: possible ? to : page }),
        'aria-disabled': !possible && 'true',
      },
      text,
    );
  return (
    total > size &&
    h(
      'nav.pager',
      { 'aria-label': 'Pages' },
      `${whole(first + 1)} to ${whole(Math.min(first + size, total))} of ${whole(total)}`,
      link('Previous', page - 1, page > 1),
      link('Next', page + 1, first + size < total),
    )
  );
}
