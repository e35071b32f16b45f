import t from 'tap';
import { parseSchema } from './engine-schema.js';
import { schemaChanges } from './schema-changes.js';

const text = { type: 'string' };
const ref = (name) => ({ $ref: `#/definitions/v2/${name}` });
const object = (properties, required = []) => ({ type: 'object', properties, required });
const variant = (tag, properties) => object({ type: { type: 'string', enum: [tag] }, ...properties }, ['type']);

const schema = (v2, methods = ['get']) =>
  parseSchema({
    definitions: {
      v2: { GetParams: object({}), ...v2 },
      ClientRequest: {
        oneOf: methods.map((method) => object({ id: text, method: { enum: [method] }, params: ref('GetParams') })),
      },
    },
  });

const changes = (before, after) =>
  schemaChanges(before, after).map(({ kind, change, name, detail }) => [kind, name, change, detail].join(' ').trim());

t.test('methods, fields, enum values and variants that come or go are each one change', async (t) => {
  const types = { GetResponse: object({ mode: ref('Mode'), items: { type: 'array', items: ref('Item') } }) };
  const before = { ...types, Mode: { enum: ['a', 'b'] }, Item: { oneOf: [variant('note', { old: text })] } };
  const after = {
    ...types,
    Mode: { enum: ['a', 'c'] },
    Item: { oneOf: [variant('note', { now: object({ deep: text }) }), variant('plan', { text })] },
  };
  t.same(changes(schema(before, ['get', 'put']), schema(after, ['get', 'set'])).sort(), [
    'field Item(note).now added',
    'field Item(note).old removed',
    'method put removed',
    'method set added',
    'value Item=plan added',
    'value Mode=b removed',
    'value Mode=c added',
  ]);
});

t.test('a field that changes its type, or becomes required, says how', async (t) => {
  const [before, after] = [object({ id: { type: ['string', 'null'] } }), object({ id: text }, ['id'])];
  t.same(changes(schema({ GetParams: before }), schema({ GetParams: after })), [
    'field GetParams.id changed was null or string, is string, and is now required',
  ]);
});

t.test('a renamed type that refers to itself is no change', async (t) => {
  const tree = (name) =>
    schema({
      GetResponse: object({ root: ref(name) }),
      [name]: object({ next: { anyOf: [ref(name), { type: 'null' }] } }),
    });
  t.same(changes(tree('Node'), tree('Branch')), []);
});

t.test('a field that moves from each variant to all of them is no change', async (t) => {
  const before = { GetResponse: { oneOf: [variant('a', { id: text }), variant('b', { id: text })] } };
  const after = { GetResponse: { ...object({ id: text }), oneOf: [variant('a', {}), variant('b', {})] } };
  t.same(changes(schema(before), schema(after)), []);
});
