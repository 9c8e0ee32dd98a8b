// What opens under a selected queue: its amounts, its users, and the first who wait in it.

import { applicationTable } from './application-table.js';
import { useBar } from './bars.js';
import { h } from './dom.js';
import { counted, gb, quantity, whole } from './format.js';
import { linkTo } from './place.js';
import { firstRow, pager, table } from './table.js';

const USERS = 25;
const APPLICATIONS = 3;
const DIVIDED = "C is the queue's guarantee or, if more, its use plus one smallest container.";

const memory = (title, field, meaning, formula) => ({
  title,
  unit: 'GB',
  meaning,
  formula,
  cell: (user) => gb(user[field]),
});

const FIGURES = [
  memory(
    'Used',
    'countedMb',
    "What they hold here. Where every resource counts, it is their largest share of any, as that share of the partition's memory.",
    'running containers + reservations',
  ),
  memory(
    'Minimum',
    'minimumMb',
    `Users within their minimum are served first. ${DIVIDED}`,
    'weight \u00d7 C \u00d7 minimum-user-limit-percent',
  ),
  memory(
    'Share',
    'shareMb',
    `Users within their share are served next, and the rest are lent what is left. ${DIVIDED}`,
    'max(minimum, weight \u00d7 C / weights of all who are asking)',
  ),
  memory(
    'Cap',
    'capMb',
    'A user who has reached it gets no more, even on an idle cluster. A dash means no cap.',
    'weight \u00d7 guarantee \u00d7 user-limit-factor',
  ),
  {
    title: 'Weight',
    unit: 'factor',
    meaning: 'Multiplies their minimum, share and cap.',
    formula: 'user-settings.USER.weight',
    cell: (user) => whole(user.weight),
  },
  {
    title: 'Apps',
    unit: 'count',
    meaning: 'Their applications in this queue, running or not.',
    cell: (user) => whole(user.applications),
  },
];

function userColumns(scale) {
  return [
    {
      title: 'User',
      unit: 'name',
      kind: 'text',
      meaning:
        'Everyone who has an application here. A user is asking if one that may run has an unmet ask; only those who are asking divide the queue.',
      cell: (user) => [user.name, user.asking && h('span.badge.warm', {}, 'asking')],
    },
    {
      title: 'Use, share and cap',
      unit: `0 to ${gb(scale)} GB`,
      kind: 'bar',
      meaning:
        'The dark bar is what they use, and turns orange past their share. The grey ground ends at their cap.',
      cell: ({ countedMb, shareMb, capMb }) =>
        useBar({
          used: countedMb,
          promised: Math.min(shareMb, capMb ?? Infinity),
          allowed: capMb ?? scale,
          scale,
          label: `Uses ${gb(countedMb)} GB; share ${gb(shareMb)} GB`,
        }),
    },
    ...FIGURES,
  ];
}

function userTable({ users, guarantee }, place) {
  const largestFirst = [...users].sort(
    (a, b) => b.countedMb - a.countedMb || a.name.localeCompare(b.name),
  );
  const scale = users.reduce(
    (most, user) => Math.max(most, user.countedMb, user.shareMb),
    guarantee.memoryMb,
  );
  const first = firstRow(place.users, USERS, users.length);
  return [
    table('users', userColumns(scale), largestFirst.slice(first, first + USERS), {
      key: (user) => user.name,
    }),
    pager('users', first, USERS, users.length),
  ];
}

export async function loadDetail(queue, { partition }, get) {
  const [withUsers, waiting] = await Promise.all([
    queue.leaf ? get('queues', { queue: queue.path, partition }) : { queue },
    get('apps', { queue: queue.path, waiting: 'true', limit: APPLICATIONS }),
  ]);
  return { queue: withUsers.queue, waiting };
}

export function detail({ queue, waiting }, { calculator }, place) {
  const counts = (amount) =>
    calculator === 'dominant' ? quantity(amount) : `${gb(amount.memoryMb)} GB`;
  const fact = (name, amount) => h('span', {}, h('span.faint', {}, `${name} `), counts(amount));
  return h(
    'section.detail',
    { 'aria-label': queue.path },
    h(
      'p.facts',
      {},
      h('strong', {}, queue.path),
      fact('guarantee', queue.guarantee),
      fact('used', queue.used),
      queue.reserved.memoryMb > 0 && fact('of which reserved', queue.reserved),
      fact('pending', queue.pending),
    ),
    queue.users?.length > 0 && userTable(queue, place),
    waiting.total > 0 && applicationTable(waiting),
    waiting.total > APPLICATIONS &&
      h(
        'a.more',
        { href: linkTo({ tab: 'applications', queue: queue.path }) },
        `All ${counted(waiting.total, 'waiting application')}`,
      ),
    queue.applications === 0 && h('p.empty', {}, 'No application is in this queue.'),
  );
}
