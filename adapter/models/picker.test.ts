import fc from 'fast-check';
import t from 'tap';
import { arrangePicker, overflowWarning, pickerPage } from './picker.js';

const entry = (id, fields) => ({ id, hidden: false, isDefault: false, ...fields });
const native = [entry('nat-1', { isDefault: true }), entry('nat-2'), entry('secret', { hidden: true })];
const aliases = (count) => Array.from({ length: count }, (_, index) => entry(`gw/${index}`));
const arrange = (nativeModelPickerPlacement, nativeModelPicker, count = 2) =>
  arrangePicker(native, aliases(count), { nativeModelPickerPlacement, nativeModelPicker });
const sketch = (picker) =>
  picker.map(({ id, hidden, isDefault }) => (hidden ? `(${id})` : id) + (isDefault ? '*' : '')).join(' ');

t.test('placement moves the native models, and selection hides the rest', async (t) => {
  t.equal(sketch(arrange('first')), 'nat-1* nat-2 (secret) gw/0 gw/1');
  t.equal(sketch(arrange('last')), 'gw/0 gw/1 nat-1* nat-2 (secret)');
  t.equal(sketch(arrange('hidden')), 'gw/0* gw/1 (nat-1) (nat-2) (secret)');
  t.equal(sketch(arrange('first', ['secret', 'nat-2', 'retired'])), '(nat-1) nat-2* (secret) gw/0 gw/1');
  t.equal(sketch(arrange('hidden', undefined, 0)), '(nat-1)* (nat-2) (secret)');
});

t.test('pages of any size give each model once, with one default', async (t) => {
  const cases = fc.record({
    placement: fc.constantFrom('first', 'last', 'hidden'),
    selection: fc.option(fc.subarray(['nat-1', 'nat-2', 'secret'], { minLength: 1 }), { nil: undefined }),
    count: fc.integer({ min: 1, max: 9 }),
    limit: fc.option(fc.nat(13)),
    includeHidden: fc.boolean(),
  });
  const isWhole = ({ placement, selection, count, limit, includeHidden }) => {
    const picker = arrange(placement, selection, count);
    const seen = [];
    let cursor = null;
    do {
      const page = pickerPage(picker, { cursor, limit, includeHidden });
      seen.push(...page.data);
      cursor = page.nextCursor;
    } while (cursor !== null);
    const wanted = picker.filter(({ hidden }) => includeHidden || !hidden);
    return sketch(seen) === sketch(wanted) && seen.filter(({ isDefault }) => isDefault).length === 1;
  };
  t.doesNotThrow(() => fc.assert(fc.property(cases, isWhole), { seed: 1 }));
});

t.test("a bad cursor is refused in the engine's words", async (t) => {
  t.throws(() => pickerPage(native, { cursor: '1.5' }), { message: 'invalid cursor: 1.5' });
  t.throws(() => pickerPage(native, { cursor: '3' }), { message: 'cursor 3 exceeds total models 2' });
});

t.test("models past the desktop's one page are reported", async (t) => {
  const warning = (placement, count) => overflowWarning(arrange(placement, undefined, count), aliases(count));
  t.equal(warning('first', 97), undefined);
  t.equal(warning('hidden', 100), undefined);
  t.equal(
    warning('first', 98),
    'The desktop app shows only the first 100 models, so it will miss 1, from gw/97 on. Remove aliases from the gateway config.',
  );
  t.equal(
    warning('last', 120),
    'The desktop app shows only the first 100 models, so it will miss 22, from gw/100 on, including every native one. ' +
      'Remove aliases from the gateway config, or set "nativeModelPickerPlacement" to "first".',
  );
});
