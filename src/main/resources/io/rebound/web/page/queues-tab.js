// The queue tree, with the selected queue opened in place.

import { legend, useBar } from './bars.js';
import { checkbox, partitionPicker, searchBox, toolbar } from './controls.js';
import { h } from './dom.js';
import { counted, gb, quantity, tenths, whole } from './format.js';
import { linkTo } from './place.js';
import { detail, loadDetail } from './queue-detail.js';
import { everyQueue, listedQueues, nameCell } from './queue-tree.js';
import { summary } from './summary.js';
import { firstRow, pager, table } from './table.js';

const PAGE = 100;

const percentage = (title, unit, field, meaning, formula) => ({
  title,
  unit,
  meaning,
  formula,
  cell: ({ queue }) => figure(queue[field], tenths),
});

const memory = (title, field, meaning, formula) => ({
  title,
  unit: 'GB',
  meaning,
  formula,
  cell: ({ queue }) => figure(queue[field].memoryMb, gb),
});

const FIGURES = [
  percentage(
    'Capacity',
    '% of parent',
    'capacity',
    "How much of its parent's guarantee is promised to this queue.",
    "guarantee / parent's guarantee",
  ),
  percentage(
    'Used capacity',
    '% of parent',
    'usedCapacity',
    "How much of its parent's guarantee it uses. Compare it with Capacity.",
    "used / parent's guarantee",
  ),
  percentage(
    'Utilization',
    '% of own',
    'utilization',
    'How much of its own guarantee it uses. Above 100 it is borrowing. Among siblings, the lowest gets the next free slot.',
    'used / guarantee',
  ),
  percentage(
    'Absolute used',
    '% of partition',
    'absoluteUsedCapacity',
    'How much of the whole partition it uses.',
    "used / partition's total",
  ),
  memory(
    'Guarantee',
    'guarantee',
    'The memory that is promised to this queue.',
    "capacity \u00d7 parent's guarantee",
  ),
  memory(
    'Used',
    'used',
    'The memory that its applications hold.',
    'running containers + reservations',
  ),
  memory(
    'Maximum',
    'maximum',
    'The most memory it may hold, however idle the others are.',
    "maximum-capacity \u00d7 parent's maximum",
  ),
  memory(
    'Pending',
    'pending',
    'The memory that its applications have asked for and not been given.',
    'sum of size \u00d7 count over unmet asks',
  ),
  {
    title: 'Apps',
    unit: 'count',
    meaning: 'The applications in this queue and below it, running or not, in any partition.',
    cell: ({ queue }) => figure(queue.applications, whole),
  },
  {
    title: 'Waiting',
    unit: 'count',
    meaning:
      'The applications that want more of this partition than they have. Follow the number to see why.',
    cell: ({ queue }) =>
      queue.waitingApplications > 0
        ? h(
            'a.count',
            {
              href: linkTo({ tab: 'applications', queue: queue.path }),
              'aria-label': `${queue.waitingApplications} waiting in ${queue.path}`,
            },
            whole(queue.waitingApplications),
          )
        : figure(0, whole),
  },
];

/** Zeros step back, so that the eye finds the queues where something happens. */
function figure(value, format) {
  return value ? format(value) : h('span.faint', {}, format(value));
}

function bar(queue, zoomed) {
  const used = queue.absoluteUsedCapacity ?? 0;
  return useBar({
    used,
    promised: queue.absoluteCapacity,
    allowed: queue.accessible ? queue.absoluteMaximumCapacity : 0,
    scale: (zoomed && Math.max(2 * queue.absoluteCapacity, used)) || 100,
    label: `Uses ${tenths(used)}% of the partition; guarantee ${tenths(queue.absoluteCapacity)}%, maximum ${tenths(queue.absoluteMaximumCapacity)}%`,
  });
}

function columns(page, zoomed) {
  return [
    {
      title: 'Queue',
      unit: 'name',
      kind: 'text',
      meaning: 'Select a queue to see its users and who waits in it. The arrow keys move and fold.',
      cell: (row) => nameCell(row, page),
    },
    {
      title: 'Use, guarantee and maximum',
      unit: zoomed ? 'each to twice its guarantee, or its use' : '0 to 100% of the partition',
      kind: 'bar',
      meaning:
        'The dark bar is what the queue uses, and turns orange past its guarantee. The grey ground ends at its maximum.',
      cell: ({ queue }) => bar(queue, zoomed),
    },
    ...FIGURES,
  ];
}

function cards({ partition, partitions, calculator, queue: root }) {
  const { nodes, total, free, shared } = partitions.find((each) => each.name === partition);
  const card = (title, amount, note) => ({
    title,
    figure: gb(amount.memoryMb),
    unit: 'GB',
    note: calculator === 'dominant' ? `${counted(amount.vcores, 'vcore')}, ${note}` : note,
    hint: quantity(amount),
  });
  return summary(
    card('Total', total, `on ${counted(nodes, shared ? 'shared node' : 'node')}`),
    card('Used', root.used, `by ${counted(root.containers, 'container')}`),
    card('Free', free, 'on nodes that take containers'),
    card(
      'Pending',
      root.pending,
      `${counted(root.pendingContainers, 'container')} for ${counted(root.waitingApplications, 'application')}`,
    ),
  );
}

async function load(place, get) {
  const tree = await get('queues', { partition: place.partition, users: 'false' });
  const selected = everyQueue(tree.queue).find((queue) => queue.path === place.queue);
  return { tree, opened: selected && (await loadDetail(selected, place, get)) };
}

function view({ tree, opened }, place) {
  const rows = listedQueues(tree.queue, place);
  const selectedAt = rows.findIndex(({ queue }) => queue.path === place.queue);
  const first = firstRow(place.page ?? selectedAt / PAGE + 1, PAGE, rows.length);
  return [
    cards(tree),
    toolbar(
      searchBox('queues'),
      partitionPicker(tree.partitions.map(({ name }) => name)),
      checkbox('zoom', 'Zoom each bar'),
      h(
        'span.aside',
        {},
        legend({
          used: 'used',
          borrowed: 'above guarantee',
          promised: 'guarantee',
          allowed: 'maximum',
        }),
      ),
    ),
    place.queue && !opened ? h('p.problem', {}, `There is no queue ${place.queue}.`) : null,
    table('queues', columns(first / PAGE + 1, place.zoom), rows.slice(first, first + PAGE), {
      key: ({ queue }) => queue.path,
      below: ({ queue }) =>
        queue.path === opened?.queue.path ? detail(opened, tree, place) : null,
    }),
    rows.length === 0 && h('p.empty', {}, 'No queue has that in its path.'),
    pager('page', first, PAGE, rows.length),
    tree.calculator === 'dominant' &&
      h('p.note', {}, 'Percentages and bars show whichever resource is the most used.'),
  ];
}

export default { id: 'queues', title: 'Queues', load, view };
