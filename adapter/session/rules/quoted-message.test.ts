import t from 'tap';
import { quotedMessage } from './quoted-message.js';

const CONTEXT = '# Context from my IDE setup: the active file is src/orchard/cellar/inventory.ts\n';
const LONG = Array.from({ length: 200 }, (_, index) => `Plum ${index} is "ripe" & sweet.`).join('\n');
const messages = [
  { text: `${CONTEXT}What is a quince, and how is it cooked?`, alias: undefined },
  { text: `${CONTEXT}Sell the north cellar.`, alias: 'gw/context' },
  { text: LONG, alias: 'gw/long' },
  { text: 'go on', alias: 'gw/short' },
  { text: '李子在哪里', alias: 'gw/chinese' },
  { text: 'The same words, on two sides.', alias: undefined },
  { text: 'The same words, on two sides.', alias: 'gw/older' },
  { text: 'Only these words and no others.', alias: 'gw/whole' },
];

for (const [what, prompt, isLoose, alias] of [
  ['a whole message', `Name it.\n${CONTEXT}Sell the north cellar.`, false, 'gw/context'],
  ['a native message that starts as a gateway one does', `Name it.\n${messages[0].text}`, true, undefined],
  ['the start of a long message', `Name it: ${LONG.slice(0, 60)}…`, true, 'gw/long'],
  ['its end, as JSON', `Name it: ${JSON.stringify(LONG.slice(-400))}`, false, 'gw/long'],
  [
    'its start, as XML',
    `<m>${LONG.slice(0, 400).replaceAll('&', '&amp;').replaceAll('"', '&quot;')}</m>`,
    false,
    'gw/long',
  ],
  ['a phrase in common, outside a title', `Is it true that ${LONG.slice(0, 60)}?`, false, undefined],
  ['a short message that is set off', 'Write a title for <message>Go on</message>', false, 'gw/short'],
  ['a short message in another script', '标题:\n李子在哪里', true, 'gw/chinese'],
  ['short words by chance', 'Write a title, and do not go on about it.', true, undefined],
  ['short words set off, outside a title', 'Translate "go on".', false, undefined],
  ['words that were last said to OpenAI', 'Title: The same words, on two sides.', true, undefined],
  ['the same message sent again', 'Only these words and no others.', false, undefined],
  ['a bare message, with the form of a title', 'Only these words and no others.', true, 'gw/whole'],
]) {
  t.equal(quotedMessage(prompt, messages, isLoose)?.alias, alias, what);
}
