import { groupBy } from '../../../base/group-by.js';
import { STATUSES, totals } from '../../../evidence/summary/statuses.js';
import type { ListedCase } from '../../html/page-data.js';
import { caseLink, data, worstOf } from '../parts/data.js';
import { type Child, element } from '../parts/element.js';
import { table } from '../parts/widgets.js';

/** Scenarios by leg. A cell opens its worst case. */
export function grid(): Child {
  const rows = [...groupBy(data.cases, ({ scenario }) => scenario)].map(([scenario, cases]) => {
    const byLeg = groupBy(cases, ({ leg }) => leg);
    return [
      element('span', { class: 'name', title: data.scenarios[scenario] }, scenario),
      ...data.legs.map(({ id }) => cell(byLeg.get(id))),
    ];
  });
  return table(['Scenario', ...data.legs.map(({ id }) => id.replace(/-(?=\D)/, ' '))], rows);
}

function cell(cases: [ListedCase, ...ListedCase[]] | undefined): Child {
  if (!cases) return false;
  const worst = worstOf(cases);
  const ran = cases.filter(({ status }) => status !== 'not-applicable');
  const passed = cases.filter(({ status }) => status === 'passed');
  return element(
    'a',
    {
      href: caseLink(worst),
      class: 'cell',
      title: totals(cases),
      'aria-label': `${worst.scenario} on ${worst.leg}: ${totals(cases)}`,
    },
    element('b', STATUSES[worst.status].tone, `${passed.length}/${ran.length}`),
    element(
      'span',
      'squares',
      cases.map(({ status }) => element('i', STATUSES[status].tone)),
    ),
  );
}
