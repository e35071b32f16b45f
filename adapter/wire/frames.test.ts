import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { patchJson, readValue } from './json-spans.js';
import { isDelta, readHeader } from './read-header.js';
import { ownId, parseOwnId } from './write-frame.js';

const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 500 });
const bytes = (text) => Buffer.from(text);
const plain = (value) => JSON.parse(JSON.stringify(value));

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'"\\{}[],: \n') }));
const key = text.filter((name) => name !== '__proto__');
const json = fc.oneof(text, fc.jsonValue({ maxDepth: 3 })).map(plain);
const object = fc.dictionary(key, json).map(plain);
const indent = fc.constantFrom('', ' ', '\t\r');
const id = fc.oneof(text.map(JSON.stringify), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String));

t.test('any member reads as JSON.parse reads it', async () => {
  check(object, indent, (params, space) => {
    const frame = bytes(JSON.stringify({ before: params, params }, undefined, space));
    for (const [name, value] of Object.entries(params)) assert.deepEqual(readValue(frame, ['params', name]), value);
  });
});

t.test('a patch sets and removes the members that it names, and no others', async () => {
  check(object, fc.dictionary(key, fc.option(json, { nil: undefined })), indent, (params, changes, space) => {
    const patched = patchJson(bytes(JSON.stringify({ params, after: 1 }, undefined, space)), ['params'], changes);
    assert.deepEqual(JSON.parse(patched.toString()), plain({ params: { ...params, ...changes }, after: 1 }));
  });
});

t.test('a patch keeps numbers and escapes as they were written, and leaves what is not an object', async (t) => {
  const patch = (params) => patchJson(bytes(`{"id":1,"params":${params}}\n`), ['params'], { model: 'b' }).toString();
  t.equal(
    patch('{"n":18446744073709551615,"x":1.0,"s":"\\u00e9","model":"a"}'),
    '{"id":1,"params":{"n":18446744073709551615,"x":1.0,"s":"\\u00e9","model":"b"}}\n',
  );
  t.equal(patch('5'), '{"id":1,"params":5}\n');
});

t.test('a header is found whatever the order of the members, and whatever the params imitate', async () => {
  const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  check(id, text, object, order, (id, method, params, order) => {
    const decoy = JSON.stringify({ ...params, id: 9, method: 'decoy' });
    const members = [`"id":${id}`, `"method":${JSON.stringify(method)}`, `"params":${decoy}`, '"jsonrpc":"2.0"'];
    const frame = bytes(`{${order.map((index) => members[index]).join(' , ')}}\r\n`);
    assert.deepEqual(readHeader(frame), { kind: 'request', id, method });
    assert.equal(isDelta(frame, 0, frame.length), false);
  });
});

t.test('a frame with an id that the engine would not answer is no request', async (t) => {
  for (const id of ['null', '1.5', '9223372036854775808', '{}']) {
    t.same(readHeader(bytes(`{"id":${id},"method":"a"}`)), { kind: 'notification', method: 'a' });
  }
});

t.test('any bytes can be read and patched without an exception', async () => {
  const cut = fc.tuple(object, fc.nat()).map(([params, at]) => JSON.stringify({ params, id: 1 }).slice(0, at % 80));
  check(fc.oneof(fc.uint8Array(), text, cut).map(bytes), (frame) => {
    assert.match(readHeader(frame, frame).kind, /^(request|reply|notification|invalid)$/);
    assert.ok(Buffer.isBuffer(patchJson(frame, ['params'], { model: 'a' })));
  });
});

t.test('a streamed fragment is told from a request of the same name', async (t) => {
  const is = (line) => isDelta(bytes(`${line}\n`), 0, line.length + 1);
  t.ok(is('{"method":"item/agentMessage/delta","params":{},"emittedAtMs":1800000000000}'));
  t.notOk(is('{"method":"item/agentMessage/delta","params":{"padding":"xxxxxxxxxxxxxxxxxxxxxx"},"id":1}'));
  t.notOk(is('{"method":"turn/completed","params":{},"emittedAtMs":1800000000000}'));
});

t.test("an executor's id can be told back from the client's answer, and no other id can", async () => {
  check(fc.nat(), id, (scope, inner) => {
    assert.deepEqual(parseOwnId(ownId(scope, inner)), { scope, inner });
    assert.equal(parseOwnId(inner), undefined);
  });
});
