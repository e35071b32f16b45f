import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { eachFrame, FrameSplitter } from './frame-channel.js';

function split(chunks, limit) {
  const seen = [];
  const splitter = new FrameSplitter({
    maxFrameBytes: () => limit,
    frames: (frames) => seen.push(...[...eachFrame(frames)].map(String)),
    oversized: (head, tail) => seen.push({ head, tail }),
  });
  for (const chunk of chunks) splitter.push(chunk);
  splitter.end();
  return seen;
}

t.test('any chunking gives the same frames, and drops exactly those over the bound', async () => {
  const line = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\n'));
  const property = fc.property(fc.array(line), fc.array(fc.nat(300)), fc.nat(40), (lines, cuts, limit) => {
    const stream = Buffer.from(lines.map((text) => `${text}\n`).join(''));
    const chunks = [0, ...cuts.sort((a, b) => a - b)].map((start, index) => stream.subarray(start, cuts[index]));
    assert.deepEqual(
      split(chunks, limit).map((frame) => (typeof frame === 'string' ? frame : 'dropped')),
      lines.map((text) => (Buffer.byteLength(text) > limit ? 'dropped' : `${text}\n`)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

t.test('of a frame over the bound only the two ends are kept, however long it is', async (t) => {
  const filler = Array(2000).fill(Buffer.alloc(65_536, 'x'));
  const [{ head, tail }, next] = split([Buffer.from('start'), ...filler, Buffer.from('end\nlast')], 2 ** 20);
  t.match(String(head), /^startx{4091}$/);
  t.match(String(tail), /^x{4092}end\n$/);
  t.equal(next, 'last\n');
});
