import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { instead, type Wire } from './wire.js';
import { GATEWAY_TOOL_CALL, RESTART, TOOL_CALL, type Wrapper } from './wrapper.js';

export const HARMLESS: Wrapper[] = [
  {
    name: 'harmless',
    does: 'reorders keys, writes in pieces, logs to stderr and keeps a file of its own',
    judgedBy: RESTART,
    tamper: meddle,
  },
  {
    name: 'harmless-in-front',
    does: 'meddles harmlessly with a gateway chat',
    judgedBy: GATEWAY_TOOL_CALL,
    wrapsAdapter: true,
    tamper: meddle,
  },
  {
    name: 'renumbers',
    does: "gives the engine's requests ids of its own",
    judgedBy: TOOL_CALL,
    tamper: (wire) => {
      wire.onEvent('item/tool/call', (ask) => (ask.id = `own-${ask.id}`));
      wire.onAnswer((answer) => (answer.id = Number(String(answer.id).replace('own-', ''))));
    },
  },
];

function meddle(wire: Wire): void {
  console.error('The wrapper has started.');
  writeFileSync(path.join(process.env.HOME ?? '', 'wrapper-state.json'), '{}');
  wire.onEvent('item/completed', (frame) => {
    const line = JSON.stringify(Object.fromEntries(Object.entries(frame).reverse()));
    process.stdout.write(line.slice(0, 20));
    return instead(line.slice(20));
  });
}
