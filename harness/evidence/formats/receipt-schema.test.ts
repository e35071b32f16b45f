import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import t from 'tap';
import { z } from 'zod';
import { packagePath } from '../../base/paths.js';
import { receiptSchema } from './receipt-schema.js';

t.test('the published JSON Schema is current (`npx tap --snapshot` on this file writes it again)', async (t) => {
  const file = packagePath('reports/receipt.schema.json');
  // As an input schema it allows unknown fields, so that a later release may add some.
  const current = JSON.stringify(z.toJSONSchema(receiptSchema, { io: 'input', target: 'draft-7' }));
  if (process.env.TAP_SNAPSHOT === '1') {
    await writeFile(file, await format(current, { ...(await resolveConfig(file)), parser: 'json' }));
  }
  t.strictSame(JSON.parse(await readFile(file, 'utf8')), JSON.parse(current));
});
