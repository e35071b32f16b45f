import { Linter } from 'eslint';
import t from 'tap';
import ts from 'typescript-eslint';
import { layersRule } from './layers-rule.js';

const config = {
  files: ['**/*.ts'],
  languageOptions: { parser: ts.parser },
  plugins: { local: { rules: { layers: layersRule } } },
  rules: { 'local/layers': ['error', { app: 'low high', 'app/high': 'part .' }] },
};
const faults = (file, code) => new Linter().verify(code, config, file).map(({ message }) => message);

t.test('every way of importing from a later layer is refused, types included', async (t) => {
  for (const code of [
    "import { a } from '../high/a.js';",
    "import type { A } from '../high/part/a.js';",
    "await import('../high/a.js');",
    "type A = typeof import('../high/a.js');",
    "export { a } from '../high/a.js';",
    "export * from '../high/a.js';",
  ]) {
    t.strictSame(
      faults('app/low/b.ts', code),
      ['In app, "low" comes before "high", so it cannot import from it. Move what it needs.'],
      code,
    );
  }
});

t.test('an earlier layer, the same folder and a package are allowed', async (t) => {
  t.strictSame(
    faults('app/high/a.ts', "import '../low/b.js'; import './c.js'; import './part/d.js'; import 'ws';"),
    [],
  );
});

t.test('the order holds inside a layer, and a new folder needs a place', async (t) => {
  t.match(faults('app/high/part/d.ts', "import '../a.js';"), [/"part" comes before "\."/]);
  t.strictSame(faults('app/low/b.ts', "import './new/c.js';"), ['Give "." its place among the layers of app/low.']);
});
