import { randomBytes } from 'node:crypto';
import { Terminal } from '../../client/terminal.js';
import type { ModelRequest } from '../../mock/script/model-request.js';
import { deltasOf, type Reply } from '../../mock/script/replies.js';
import type { App } from './app.js';

/** The client fetches its tips from here. A case that opens it lists this as `knownOutbound`. */
export const TIPS_HOST = 'raw.githubusercontent.com:443';

export const CLIENT_READY = /›[^]* · .*work/;

/** Opens OpenAI's terminal client on the app server at `socket`, and waits until it takes input. */
export async function openClient(app: App, socket: string, args: string[] = []): Promise<Terminal> {
  const engine = app.stage.context.engines.native.path;
  const terminal = openTerminal(app, [engine, ...args, ...clientSettings(app), '--remote', `unix://${socket}`]);
  await terminal.waitFor(CLIENT_READY);
  return terminal;
}

export function openTerminal({ stage, home }: App, command: string[]): Terminal {
  const socket = home.path(`tmux-${randomBytes(4).toString('hex')}`);
  return new Terminal({ ...stage.launch([]), command, socket }, stage.watch);
}

/** The flags with which the client asks nothing at its start, and can be typed into at any speed. */
export function clientSettings({ home }: App, { trusted = true } = {}): string[] {
  return [
    'check_for_update_on_startup=false',
    // Otherwise an Enter that closely follows typed text counts as part of a paste.
    'disable_paste_burst=true',
    'tui.animations=false',
    ...(trusted ? [`projects={${JSON.stringify(home.work)}={trust_level="trusted"}}`] : []),
  ].flatMap((setting) => ['-c', setting]);
}

/** Opens the model picker. The client refuses until its first chat is open, and shows that in no other way. */
export async function openPicker(terminal: Terminal): Promise<string> {
  const refusals = (screen: string): number => screen.split('disabled until startup').length;
  for (let screen = await terminal.waitFor(''); ;) {
    const before = refusals(screen);
    await terminal.submit('/model');
    screen = await terminal.waitFor((now) => now.includes('Select Model') || refusals(now) > before);
    if (screen.includes('Select Model')) return screen;
  }
}

/** After a first message, the client has a helper chat name the new one. */
export const asksForTitle: Reply['when'] = ({ body }) => JSON.stringify(body.text ?? '').includes('"title"');

/** Types a message, and waits until the reply is on the screen. Gives the request that it answered. */
export async function chat(
  app: App,
  terminal: Terminal,
  message: string,
  reply: Reply,
): Promise<ModelRequest | undefined> {
  const [scripted] = app.upstream.expect(reply);
  await terminal.submit(message);
  await idleAfter(terminal, deltasOf(reply).join(''));
  return scripted?.request;
}

export const idleAfter = (terminal: Terminal, text: string): Promise<string> =>
  terminal.waitFor((screen) => screen.includes(text) && !/esc to interrupt/i.test(screen));
