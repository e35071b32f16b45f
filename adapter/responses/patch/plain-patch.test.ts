import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { freeformInput, repairFreeform } from '../tools/repair-arguments.js';

const enveloped = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const hunk = '@@\n one\n-two\n+2';
const update = `*** Update File: a.txt\n${hunk}`;
const add = '*** Add File: n.txt\n+x\n+\n+y';
const patch = enveloped(update);
const heredoc = `apply_patch <<'EOF'\n${patch}\nEOF\n`;
const diff = '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n';
const json = JSON.stringify;

const wrapped = {
  'stars after the markers (lidge-jun/opencodex 372)': `*** Begin Patch ***\n${update}\n*** End Patch ***`,
  'stars after a header too': `*** Begin Patch ***\n*** Update File: a.txt ***\n${hunk}\n*** End Patch ***`,
  'a fence (farion1231/cc-switch 3669)': `\`\`\`diff\n${patch}\n\`\`\``,
  'a fence between sentences': `Here is the patch:\n\n\`\`\`\n${patch}\n\`\`\`\nIt changes one line.`,
  'a heredoc': heredoc,
  'a piped heredoc in a fence': `\`\`\`bash\ncat <<PATCH | apply_patch\n${patch}\nPATCH\n\`\`\``,
  'a quoted argument': `apply_patch '${patch}'`,
  'a call': `apply_patch(${json(patch)})`,
  tags: `<patch>\n${patch}\n</patch>`,
  'an argv list (openai/codex 35361)': json({ command: ['apply_patch', patch] }),
  'a shell command': json({ cmd: ['bash', '-lc', heredoc] }),
  'another key, beside a remark': json({ patch, explanation: 'Why.' }),
  'JSON twice': json(json({ input: patch })),
  'a list of lines': json(patch.split('\n')),
  'escaped line breaks': json(patch).slice(1, -1),
  "an operation of OpenAI's apply_patch tool": json({ operation: { type: 'update_file', path: 'a.txt', diff: hunk } }),
  'a path and a hunk': json({ path: 'a.txt', diff: hunk }),
  'no envelope': update,
  'no first marker': `${update}\n*** End Patch`,
  'an indent': patch.replace(/^/gm, '  '),
  'line numbers': patch.replace('@@', '@@ -1,2 +1,2 @@'),
  "a diff's file names under the header": enveloped(`*** Update File: a.txt\n${diff.trim()}`),
  'a unified diff': diff,
  'a unified diff in the envelope': enveloped(diff.trim()),
  'a git diff': `diff --git a/a.txt b/a.txt\nindex 1..2 100644\n${diff}\\ No newline at end of file\n`,
};

t.test('a patch in another wrapping becomes the one that the engine takes', async (t) => {
  for (const [form, text] of Object.entries(wrapped)) {
    t.equal(repairFreeform('apply_patch', text), patch, form);
    t.equal(freeformInput('apply_patch', json({ input: text })), patch, `${form}, as an argument`);
    t.equal(freeformInput('apply_patch', text), patch, `${form}, as the arguments`);
    t.equal(repairFreeform('exec', text), text, `${form}, for another tool`);
  }
});

t.test('files are added, deleted and moved', async (t) => {
  const operations = [
    { type: 'create_file', path: 'n.txt', diff: '+x\n+\n+y\n' },
    { type: 'delete_file', path: 'o.txt' },
  ];
  const both = `${add}\n*** Delete File: o.txt`;
  const cases = [
    [json({ operations }), both],
    ['--- /dev/null\n+++ b/n.txt\n@@ -0,0 +1,3 @@\n+x\n+\n+y\n--- a/o.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-o\n', both],
    [`${enveloped(add)}\n\n${enveloped('*** Delete File: o.txt')}`, both],
    [enveloped('\n*** Add File: n.txt\n+x\n\n+y\n'), add],
    [`*** Begin Patch\n${add}\n+*** End Patch`, add],
    [
      `diff --git a/a.txt b/b.txt\nrename from a.txt\nrename to b.txt\n${diff.replace('b/a.txt', 'b/b.txt')}`,
      `*** Update File: a.txt\n*** Move to: b.txt\n${hunk}`,
    ],
  ];
  for (const [text, body] of cases) t.equal(repairFreeform('apply_patch', text), enveloped(body), text);
  const windows = `\`\`\`\n${patch}\n\`\`\`\n`.replaceAll('\n', '\r\n');
  t.equal(repairFreeform('apply_patch', windows).replaceAll('\r', '').trim(), patch);
});

const unclear = {
  'no last marker': `*** Begin Patch\n${update}`,
  'no last marker, in a fence': `\`\`\`\n*** Begin Patch\n${update}\n\`\`\``,
  'no last marker on the second patch': `${patch}\n*** Begin Patch\n${add}`,
  'no last marker on a patch that follows a bare one': `${update}\n*** Begin Patch\n${add}`,
  'an open fence': `\`\`\`\n${update}`,
  'open JSON': json({ input: update }).slice(0, -2),
  'a file about patches, cut short': '*** Begin Patch\n*** Add File: p.md\n+*** Begin Patch\n+*** End Patch',
  'a diff that is shorter than it says': diff.replace('+1,2', '+1,3'),
  'a hunk that only its numbers place': '--- a/a.txt\n+++ b/a.txt\n@@ -7,0 +8 @@\n+new\n',
  'another folder': `cd sub && ${heredoc}`,
  'another folder, in JSON': json({ command: ['apply_patch', patch], workdir: 'sub' }),
  'a command after it': `${heredoc}npm test`,
  'a mode': `diff --git a/a.txt b/a.txt\nold mode 100644\nnew mode 100755\n${diff}`,
  'a file with no hunks': `diff --git a/e b/e\nnew file mode 100644\ndiff --git a/a.txt b/a.txt\n${diff}`,
  'two names': diff.replace('a/a.txt', 'a/a.old'),
  'a patch on a patch': `${patch}\n${patch}`,
  'a diff to be saved': json({ path: 'fix.diff', content: diff }),
};

t.test('a patch that may be cut short, or mean something else, is left for the engine to refuse', async (t) => {
  for (const [form, text] of Object.entries(unclear)) t.equal(repairFreeform('apply_patch', text), text, form);
});

t.test('a valid patch stays as it is, whatever its lines hold, and none of its starts is completed', async (t) => {
  const content = fc.constantFrom(
    '',
    'x ',
    '```',
    'EOF',
    '*** Begin Patch ***',
    '*** Add File: z',
    '-- a',
    '++ b',
    '\\n',
  );
  const lines = (...signs) =>
    fc.array(
      fc.tuple(fc.constantFrom(...signs), content).map((parts) => parts.join('')),
      { minLength: 1 },
    );
  const section = fc.oneof(
    lines('+').map((added) => ['*** Add File: n.txt', ...added]),
    lines('+', '-', ' ').map((changed) => ['*** Update File: a b.txt', '@@ def f():', ...changed]),
    fc.constant(['*** Delete File: o.txt']),
  );
  const property = fc.property(
    fc.array(section, { minLength: 1 }),
    fc.constantFrom('\n', '\r\n'),
    fc.nat(),
    (parts, eol, cut) => {
      const valid = `${enveloped(parts.flat().join('\n'))}\n`.replaceAll('\n', eol);
      deepStrictEqual(repairFreeform('apply_patch', valid), valid);
      const start = valid.slice(0, cut % valid.trimEnd().length);
      deepStrictEqual(repairFreeform('apply_patch', start), start);
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});
