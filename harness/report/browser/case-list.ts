import { groupBy } from '../../base/group-by.js';
import { counted } from '../../base/text.js';
import { STATUSES } from '../../evidence/summary/statuses.js';
import { needsAttention } from '../../evidence/summary/summary.js';
import type { ListedCase } from '../html/page-data.js';
import { caseLink, data, worstOf } from './parts/data.js';
import { element } from './parts/element.js';
import { statusMark } from './parts/widgets.js';

/** One case, with its runs on all legs. */
interface Row {
  link: HTMLAnchorElement;
  runs: [ListedCase, ...ListedCase[]];
  searched: string;
}

/** The side list. Its rows are made once, and a filter only hides some. */
export class CaseList {
  readonly #groups = [...groupBy(data.cases, ({ scenario }) => scenario)].map(([scenario, cases]) => {
    const rows = [...groupBy(cases, ({ name }) => name).values()].map(makeRow);
    return {
      rows,
      node: element(
        'section',
        {},
        element('h3', {}, scenario),
        rows.map(({ link }) => link),
      ),
    };
  });
  readonly #rows = this.#groups.flatMap(({ rows }) => rows);
  readonly #count = element('p', { class: 'count', role: 'status' });
  readonly node = element(
    'nav',
    { 'aria-label': 'Cases' },
    this.#count,
    this.#groups.map(({ node }) => node),
  );
  #current: Row | undefined;

  /** Shows the cases that hold every word. */
  filter(query: string, failuresOnly: boolean): void {
    const words = query.toLowerCase().split(/\s+/);
    for (const { link, runs, searched } of this.#rows) {
      const matches = (!failuresOnly || runs.some(needsAttention)) && words.every((word) => searched.includes(word));
      link.toggleAttribute('hidden', !matches);
    }
    for (const { node, rows } of this.#groups)
      node.toggleAttribute(
        'hidden',
        rows.every(({ link }) => link.hidden),
      );
    const shown = this.#rows.filter(({ link }) => !link.hidden).length;
    const all = counted(this.#rows.length, 'case');
    this.#count.textContent = shown === this.#rows.length ? all : `${shown.toLocaleString('en')} of ${all}`;
  }

  select(found: ListedCase | undefined): void {
    this.#current?.link.removeAttribute('aria-current');
    this.#current = found && this.#rows.find(({ runs }) => runs.includes(found));
    this.#current?.link.setAttribute('aria-current', 'page');
    this.#current?.link.scrollIntoView({ block: 'nearest' });
  }

  /** Opens the next or the previous of the shown cases; where the open one is not among them, the first. */
  step(by: 1 | -1): void {
    const shown = this.#rows.filter(({ link }) => !link.hidden);
    const index = shown.findIndex((row) => row === this.#current);
    const row = shown[index === -1 ? 0 : index + by];
    row?.link.focus();
    row?.link.click();
  }
}

function makeRow(runs: Row['runs']): Row {
  const worst = worstOf(runs);
  const link = element('a', { href: caseLink(worst) }, statusMark(worst.status), element('span', {}, worst.name));
  const words = runs.flatMap(({ status, gist, reason }) => [STATUSES[status].label, gist, reason]);
  return { link, runs, searched: [worst.scenario, worst.name, ...words].join(' ').toLowerCase() };
}
