import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { functionName, functionParameters } from '../../../harness/mock/dialects/plain-functions.js';
import { simpleSchema } from './simple-schema.js';
import { ToolMap } from './tool-map.js';

const settings = { seed: 1, numRuns: 500 };

/** Few pieces, so that names collide once they are joined, cleaned or shortened. */
const name = fc.string({
  unit: fc.constantFrom('a', '_', '__', '.', '1', ' ', 'é', 'x'.repeat(40)),
  minLength: 1,
  maxLength: 4,
});

const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom({}, { type: 'string' }, { type: ['string', 'null'] }, { $ref: '#' }, { $ref: '#/$defs/missing' }),
    fc.record({
      properties: fc.dictionary(name, tie('schema'), { maxKeys: 3 }),
      required: fc.array(name, { maxLength: 2 }),
    }),
    fc.record({ items: tie('schema') }),
    fc.dictionary(fc.constantFrom('anyOf', 'oneOf', 'allOf'), fc.array(tie('schema'), { maxLength: 3 })),
  ),
}));

const members = fc.uniqueArray(fc.record({ type: fc.constantFrom('function', 'custom'), name, parameters: schema }), {
  selector: (tool) => tool.name,
  maxLength: 4,
});
const namespaces = fc.uniqueArray(fc.record({ type: fc.constant('namespace'), name, tools: members }), {
  selector: (tool) => tool.name,
  maxLength: 3,
});

t.test('any set of tools becomes functions that providers take, and any call maps there and back', async (t) => {
  const property = fc.property(members, namespaces, fc.string(), (flat, spaces, text) => {
    const declared = [
      ...flat,
      ...spaces.flatMap((space) => space.tools.map((tool) => ({ ...tool, namespace: space.name }))),
    ];
    const { functions } = new ToolMap([...flat, ...spaces]);
    deepStrictEqual(functions.length, declared.length);

    // A later request has a map of its own.
    const map = new ToolMap([...flat, ...spaces]);
    for (const [index, { type, name, namespace, parameters }] of declared.entries()) {
      functionName.parse(functions[index].name);
      functionParameters.parse(functions[index].parameters);
      const input = Object.fromEntries(Object.keys(parameters.properties ?? {}).map((key) => [key, text]));
      const call =
        type === 'custom'
          ? { type: 'custom_tool_call', call_id: 'c', name, namespace, input: text }
          : { type: 'function_call', call_id: 'c', name, namespace, arguments: JSON.stringify(input) };
      const plain = map.flatten(call);
      deepStrictEqual(plain.name, functions[index].name);
      deepStrictEqual(
        Object.keys(plain.input).filter((key) => !(key in functions[index].parameters.properties)),
        [],
      );
      const { id, ...restored } = map.restore(plain);
      deepStrictEqual(restored, call);
    }
  });
  t.doesNotThrow(() => fc.assert(property, settings));
});

t.test('alternatives at the root become one object that requires only what all of them do', async (t) => {
  const branch = (kind, key) => ({ properties: { kind: { enum: [kind] }, [key]: {} }, required: ['kind', key] });
  const parameters = { oneOf: [branch('a', 'x'), { $ref: '#/$defs/b' }], $defs: { b: branch('b', 'y') } };
  const [{ parameters: plain }] = new ToolMap([{ type: 'function', name: 'f', parameters }]).functions;
  t.same(plain.properties, { kind: { anyOf: [{ enum: ['a'] }, { enum: ['b'] }] }, x: {}, y: {} });
  t.same(plain.required, ['kind']);
});

t.test('a long integer and the text of a string survive the repair of arguments', async (t) => {
  const { arguments: text } = new ToolMap([]).restore({
    name: 'f',
    arguments: '{"id":12345678901234567890,"n":2.0,"s":"2.0"}',
  });
  t.equal(text, '{"id":12345678901234567890,"n":2,"s":"2.0"}');
});

t.test('any schema has a simple form in which each part has one type', async (t) => {
  const isSimple = ({ type, items, properties = {}, ...rest }) =>
    typeof type === 'string' &&
    Object.keys(rest).every((key) => ['description', 'enum', 'required'].includes(key)) &&
    [...Object.values(properties), ...(type === 'array' ? [items] : [])].every(isSimple);
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(schema, (given) => isSimple(simpleSchema(given))),
      settings,
    ),
  );
});
