import { type Status, STATUSES } from '../../../evidence/summary/statuses.js';
import { type Child, element } from './element.js';

/** A status as a sign, so that colour is never the only cue. */
export function statusMark(status: Status): HTMLElement {
  const { tone, mark, label } = STATUSES[status];
  return element('span', { class: `mark ${tone}`, role: 'img', 'aria-label': label, title: label }, mark);
}

/** A titled part of the page. With nothing to show it is left out. */
export const section = (title: string, content: Child, note?: string): Child =>
  content && element('section', {}, element('h2', {}, title, note && element('small', {}, note)), content);

export const table = (headings: Child[], rows: Child[][]): Child =>
  rows.length > 0 &&
  element(
    'div',
    'card scrolls',
    element(
      'table',
      {},
      element(
        'thead',
        {},
        element(
          'tr',
          {},
          headings.map((heading) => element('th', { scope: 'col' }, heading)),
        ),
      ),
      element(
        'tbody',
        {},
        rows.map((cells) =>
          element(
            'tr',
            {},
            cells.map((cell) => element('td', {}, cell)),
          ),
        ),
      ),
    ),
  );

export const bullets = (items: Child[], className = 'plain'): Child =>
  items.length > 0 &&
  element(
    'ul',
    className,
    items.map((item) => element('li', {}, item)),
  );

export const code = (text: string, title?: string): HTMLElement => element('code', { title }, text);

export function button(label: Child, onClick: (self: HTMLButtonElement) => void, attributes = {}): HTMLButtonElement {
  const node = element('button', { type: 'button', ...attributes }, label);
  node.addEventListener('click', () => onClick(node));
  return node;
}

/** A `details` element whose content is made when it is first opened. */
export function disclosure(className: string, summary: Child, content: () => Child): HTMLDetailsElement {
  const node = element('details', className, element('summary', {}, summary));
  node.addEventListener('toggle', () => node.append(element('div', 'disclosed', content())), { once: true });
  return node;
}
