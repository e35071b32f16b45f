import path from 'node:path';
import t from 'tap';
import { harnessCli } from '../testing/harness-cli.js';
import { resolveAdapter } from './create-context.js';

t.test('the digest of an adapter that is found on the PATH follows its content', async (t) => {
  const { at, write } = harnessCli(t);
  process.env.XDG_CACHE_HOME = at('cache');
  process.env.PATH = `${at('bin')}${path.delimiter}${process.env.PATH}`;
  const digestOf = async (script) => {
    write('bin/my-adapter', script, 0o755);
    return (await resolveAdapter('my-adapter --fast')).sha256;
  };
  const first = await digestOf('#!/bin/sh\n');
  t.not(await digestOf('#!/bin/sh\nexit 1\n'), first);
  t.equal(await digestOf('#!/bin/sh\n'), first);
});
