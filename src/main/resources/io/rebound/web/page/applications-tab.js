// The applications that wait, oldest first, each with its causes.

import { applicationTable, CAUSE_WORDS } from './application-table.js';
import { legend } from './bars.js';
import { checkbox, searchBox, toolbar } from './controls.js';
import { h } from './dom.js';
import { linkWith } from './place.js';
import { firstRow, pager } from './table.js';

const PAGE = 20;

async function load({ queue, search, all, page }, get) {
  const from = (offset) => get('apps', { queue, search, waiting: !all, offset, limit: PAGE });
  const list = await from(firstRow(page, PAGE));
  // The page may have emptied since it was chosen.
  return list.offset > 0 && list.offset >= list.total
    ? from(firstRow(page, PAGE, list.total))
    : list;
}

function view(list, { queue, search, all }) {
  const { offset, total } = list;
  const nothing = all
    ? 'No application that you may view is here.'
    : 'No application that you may view is waiting here.';
  return [
    toolbar(
      searchBox('ids, names, users and queues'),
      checkbox('all', 'Also those that have all they asked for'),
      queue &&
        h(
          'a.button',
          { href: linkWith({ queue: '', page: '' }), title: 'Show every queue' },
          `In ${queue} \u00d7`,
        ),
      h('span.aside', {}, legend(CAUSE_WORDS)),
    ),
    total > 0
      ? applicationTable(list)
      : h('p.empty', {}, nothing, search && ' Try a shorter search.'),
    pager('page', offset, PAGE, total),
  ];
}

export default {
  id: 'applications',
  title: 'Why jobs wait',
  load,
  view,
  isPartial: ({ applications }) => applications.some(({ why }) => why === null),
};
