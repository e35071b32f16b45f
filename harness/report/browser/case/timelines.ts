import { counted } from '../../../base/text.js';
import type { Step } from '../../timeline/align-steps.js';
import { describeStep } from '../../timeline/describe-step.js';
import { type Child, element } from '../parts/element.js';
import { differencePair, SIDE_LABELS } from '../parts/value-pair.js';
import { button, code, disclosure } from '../parts/widgets.js';

type Side = 'direct' | 'adapter';

/** Steps shown around each undeclared difference. */
const CONTEXT = 3;
/** The most steps that are drawn at once. */
const PAGE = 300;

export const isUndeclared = ({ reason }: Step['differences'][number]): boolean => reason === undefined;

/** The sides' steps next to each other. Where something differs, the stretches that agree are folded away. */
export function timelines(steps: Step[], sides: Side[]): Child {
  const marked = steps
    .flatMap((step, index) => (step.differences.some(isUndeclared) ? [index] : []))
    .slice(0, PAGE / 10);
  const rows: Child[] = [];
  let next = 0;
  for (const index of marked) {
    const [from, to] = [Math.max(next, index - CONTEXT), index + CONTEXT + 1];
    rows.push(
      fold(steps.slice(next, from), sides),
      steps.slice(from, to).map((step) => row(step, sides)),
    );
    next = to;
  }
  rows.push(marked.length > 0 ? fold(steps.slice(next), sides) : page(steps, sides));
  const headings = sides.map((side) => element('h4', {}, SIDE_LABELS[side === 'direct' ? 0 : 1]));
  return steps.length > 0 && element('div', 'card timelines', element('div', 'pair headings', headings), rows);
}

const page = (steps: Step[], sides: Side[]): Child => [
  steps.slice(0, PAGE).map((step) => row(step, sides)),
  fold(steps.slice(PAGE), sides),
];

function fold(steps: Step[], sides: Side[]): Child {
  const label = `Show ${counted(steps.length, steps.some(({ differences }) => differences.some(isUndeclared)) ? 'more step' : 'matching step')}`;
  const unfold = (self: HTMLElement): void => {
    const rows = element('div', {}, page(steps, sides));
    self.replaceWith(rows);
    rows.querySelector('summary')?.focus({ preventScroll: true });
  };
  return steps.length > 0 && button(label, unfold, { class: 'fold' });
}

function row(step: Step, sides: Side[]): HTMLElement {
  const { differences } = step;
  const tone = differences.some(isUndeclared) ? 'differs' : differences.length > 0 ? 'declared' : '';
  return disclosure(
    `step ${tone}`,
    element(
      'span',
      'pair',
      sides.map((side) => half(step, side)),
    ),
    () => [
      differences
        .slice(0, PAGE / 10)
        .map((found) => [
          element('p', {}, code(found.pointer), found.reason && element('small', {}, found.reason)),
          differencePair(found),
        ]),
      element(
        'div',
        'pair whole',
        sides.map((side) => element('pre', {}, JSON.stringify(step[side], undefined, 2))),
      ),
    ],
  );
}

function half(step: Step, side: Side): HTMLElement {
  const entry = step[side];
  if (entry === undefined) return element('span', 'half', element('em', {}, 'absent'));
  const { kind, label, gist } = describeStep(step, entry);
  return element('span', `half ${kind}`, element('span', 'kind', kind), code(label), element('span', 'dim', gist));
}
