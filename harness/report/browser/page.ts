import { needsAttention } from '../../evidence/summary/summary.js';
import { CaseList } from './case-list.js';
import { caseView } from './case/case-view.js';
import { overview } from './overview/overview.js';
import { data, detailOf, linkedCase } from './parts/data.js';
import { element } from './parts/element.js';
import { button } from './parts/widgets.js';

const list = new CaseList();
const main = element('main', { tabindex: '-1' });
const search = element('input', { type: 'search', placeholder: 'Search cases', 'aria-label': 'Search cases' });
const failuresOnly = element('input', { type: 'checkbox' });

const SHORTCUTS: Record<string, [label: string, act: () => void]> = {
  '/': ['search', () => search.select()],
  f: ['failures', () => failuresOnly.click()],
  j: ['next', () => list.step(1)],
  k: ['previous', () => list.step(-1)],
  Escape: ['overview', () => (location.hash = '')],
};

document.body.prepend(sidebar(), main);
for (const input of [search, failuresOnly]) input.addEventListener('input', filter);
addEventListener('hashchange', () => void show());
addEventListener('keydown', onKey);
filter();
void show();

function sidebar(): HTMLElement {
  const failures = new Set(data.cases.filter(needsAttention).map(({ scenario, name }) => `${scenario} ${name}`)).size;
  const keys = Object.entries(SHORTCUTS).map(([key, [label]]) =>
    element('span', {}, element('kbd', {}, key.replace('Escape', 'esc')), label),
  );
  return element(
    'aside',
    {},
    element(
      'header',
      {},
      element('a', { href: '#', class: `brand ${data.verdict}`, title: 'Overview' }, 'Lockstep'),
      button('◐', switchTheme, { class: 'quiet', 'aria-label': 'Switch between light and dark' }),
    ),
    element('div', 'filters', search, element('label', {}, failuresOnly, `Failures (${failures})`)),
    list.node,
    element('footer', {}, keys),
  );
}

function filter(): void {
  list.filter(search.value, failuresOnly.checked);
}

async function show(): Promise<void> {
  const found = linkedCase();
  list.select(found);
  const view = found ? caseView(found, await detailOf(found)) : overview();
  // Another case may have been opened while this one was unpacked.
  if (found !== linkedCase()) return;
  main.replaceChildren(view);
  main.scrollTo(0, 0);
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inSearch: Partial<Record<string, () => void>> = {
    Enter: () => list.step(1),
    ArrowDown: () => list.step(1),
    Escape: () => search.blur(),
  };
  const act = event.target === search ? inSearch[event.key] : SHORTCUTS[event.key]?.[1];
  if (act) event.preventDefault();
  act?.();
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}
