// The controls above a tab's content. Each shows one choice, and changes it.

import { h } from './dom.js';
import { adjust, place } from './place.js';

export function searchBox(what) {
  return h('input', {
    type: 'search',
    'data-key': 'search',
    value: place().search ?? '',
    placeholder: `Search ${what}  ( / )`,
    'aria-label': `Search ${what}`,
    oninput: (event) => adjust({ search: event.target.value, page: '' }),
  });
}

export function checkbox(choice, label) {
  const onchange = (event) => adjust({ [choice]: event.target.checked && 'yes', page: '' });
  const input = h('input', { type: 'checkbox', checked: Boolean(place()[choice]), onchange });
  return h('label', { 'data-key': choice }, input, label);
}

/** Takes the partitions' names, of which the default one's is empty. */
export function partitionPicker(names) {
  const chosen = place().partition ?? '';
  return h(
    'label',
    { 'data-key': 'partition' },
    'Partition',
    h(
      'select',
      { onchange: (event) => adjust({ partition: event.target.value }) },
      names.map((name) =>
        h('option', { value: name, selected: name === chosen }, name || '(default)'),
      ),
    ),
  );
}

export function toolbar(...controls) {
  return h('div.toolbar', { 'data-key': 'toolbar' }, controls);
}
