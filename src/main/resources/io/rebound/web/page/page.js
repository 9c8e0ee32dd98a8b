// The frame of the page: its tabs, and the loop that loads and draws the chosen one.

import { h, show } from './dom.js';
import { linkTo, place } from './place.js';
import tabs from './tabs.js';

const REFRESH_MS = 5000;
const SOON_MS = 1500;
const TIMEOUT_MS = 30000;
const REST = new URL('../ws/v1/rebound/', import.meta.url);

const root = document.getElementById('rebound');

/** What each address has answered since the last refresh. */
let answers = new Map();

/** The last load that worked. It stays on the page while later ones fail. */
let loaded = null;
let problem = null;
let paused = false;
let loads = 0;
let timer;

function chosenTab() {
  return tabs.find((tab) => tab.id === place().tab) ?? tabs[0];
}

function get(route, parameters = {}) {
  const url = new URL(route, REST);
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  if (!answers.has(url.href)) {
    answers.set(url.href, read(url));
  }
  return answers.get(url.href);
}

async function read(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new Error('The ResourceManager does not answer. If another has taken over, reload');
  });
  if (!response.headers.has('X-Scheduler')) {
    throw new Error(`The answer is not Rebound's (status ${response.status}). Try reloading`);
  }
  const answer = await response.json();
  if (answer.error) {
    throw new Error(answer.error);
  }
  return answer;
}

async function load() {
  const ticket = ++loads;
  const tab = chosenTab();
  const outcome = await tab.load(place(), get).then(
    (data) => ({ data }),
    (error) => ({ error }),
  );
  if (ticket !== loads) {
    return;
  }
  problem = outcome.error?.message;
  if (!problem) {
    const at = loaded?.answers === answers ? loaded.at : new Date();
    loaded = { tab, data: outcome.data, answers, at };
  }
  draw();
  timer ??= setTimeout(refresh, !problem && tab.isPartial?.(loaded.data) ? SOON_MS : REFRESH_MS);
}

function refresh() {
  clearTimeout(timer);
  timer = undefined;
  if (!paused && !document.hidden) {
    answers = new Map();
    load();
  }
}

function togglePause() {
  paused = !paused;
  draw();
  refresh();
}

function draw() {
  const tab = chosenTab();
  const tabLink = (each) =>
    h(
      'a',
      {
        href: linkTo({ tab: each.id, partition: place().partition }),
        'aria-current': each === tab && 'page',
      },
      each.title,
    );
  show(
    root,
    h(
      'header',
      {},
      h('nav.tabs', { 'aria-label': 'Views' }, tabs.map(tabLink)),
      h('span.updated', {}, loaded && `As of ${loaded.at.toLocaleTimeString()}`),
      h('button.button', { type: 'button', onclick: togglePause }, paused ? 'Resume' : 'Pause'),
    ),
    problem &&
      h(
        'p.problem',
        { role: 'alert' },
        `${problem}. `,
        location.hash && h('a', { href: linkTo({}) }, 'Start again'),
      ),
    loaded?.tab === tab &&
      h(problem ? 'main.stale' : 'main', { 'data-key': tab.id }, tab.view(loaded.data, place())),
  );
}

addEventListener('hashchange', load);
document.addEventListener('visibilitychange', refresh);
document.addEventListener('keydown', (event) => {
  if (event.key === '/' && !event.target.matches('input, select')) {
    event.preventDefault();
    root.querySelector('input[type=search]')?.focus();
  }
});
draw();
load();
