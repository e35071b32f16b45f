import { EventEmitter, once } from 'node:events';
import { execa } from 'execa';
import { CannotRun, CheckFailure, messageOf } from '../base/errors.js';
import { eachLine } from '../base/lines.js';
import type { Watch } from '../base/watch.js';
import type { Launch } from './dial-process.js';

interface TerminalLaunch extends Omit<Launch, 'label'> {
  /** Where this terminal's own tmux server listens. */
  socket: string;
}

/** A full-screen program under tmux. In control mode tmux reports each change of the screen, so nothing polls. */
export class Terminal {
  readonly #watch: Watch;
  readonly #send: (line: string) => void;
  readonly #changes = new EventEmitter();
  readonly #answers: ((lines: string[]) => void)[] = [];
  readonly #ended: Promise<unknown>;
  #answer: string[] | undefined;
  #screen = '';
  #quitting = false;

  constructor({ command, env, cwd, socket }: TerminalLaunch, watch: Watch) {
    const session = ['new-session', '-x', '120', '-y', '50', '--', 'env', ...command];
    const tmux = execa('tmux', ['-S', socket, '-f', '/dev/null', '-u', '-C', ...session], {
      env,
      cwd,
      extendEnv: false,
      buffer: false,
      reject: false,
    });
    this.#watch = watch;
    this.#send = (line) => void tmux.stdin.write(`${line}\n`);
    eachLine(tmux.stdout, (line) => this.#receive(line));
    this.#ended = tmux.then(({ code }) => {
      if (code === 'ENOENT') watch.fail(new CannotRun('The terminal client runs under tmux. Install tmux.'));
      else if (!this.#quitting) watch.fail('The program in the terminal ended unasked.');
    });
  }

  /** Waits until the screen shows this, or passes this test, and gives the screen. */
  async waitFor(wanted: string | RegExp | ((screen: string) => boolean)): Promise<string> {
    const shows = (screen: string): boolean => {
      if (typeof wanted === 'function') return wanted(screen);
      return typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen);
    };
    const look = async (): Promise<string> => {
      for (;;) {
        const changed = once(this.#changes, 'output');
        this.#screen = (await this.#command('capture-pane -p -J')).join('\n');
        if (shows(this.#screen)) return this.#screen;
        await changed;
      }
    };
    return this.#watch.until(look(), `the terminal to show ${String(wanted)}`).catch((error: unknown) => {
      if (!(error instanceof CheckFailure)) throw error;
      error.message = `${messageOf(error)} The screen was:\n${this.#screen.replace(/\s*\n/g, '\n').trim()}`;
      throw error;
    });
  }

  async type(text: string): Promise<void> {
    await this.press('-H', ...(Buffer.from(text).toString('hex').match(/../g) ?? []));
  }

  /** Presses keys by their names in tmux, such as `Enter`, `Escape`, `Down` or `C-c`. */
  async press(...keys: string[]): Promise<void> {
    await this.#watch.until(this.#command(`send-keys ${keys.join(' ')}`), 'tmux to take a key');
  }

  /** Types a line, and presses Enter once it shows. */
  async submit(line: string): Promise<void> {
    await this.type(line);
    await this.waitFor(line);
    await this.press('Enter');
  }

  /** Types the line that makes the program quit, and waits until it has. */
  async quit(line: string): Promise<void> {
    await this.type(line);
    await this.waitFor(line);
    this.#quitting = true;
    this.#send('send-keys Enter');
    await this.#watch.until(this.#ended, 'the program in the terminal to quit');
  }

  #command(line: string): Promise<string[]> {
    this.#send(line);
    return new Promise((resolve) => this.#answers.push(resolve));
  }

  /** The answer to a command of ours lies between `%begin` and `%end` lines whose last field is 1. */
  #receive(line: string): void {
    if (this.#answer === undefined) {
      if (/^%begin \d+ \d+ 1$/.test(line)) this.#answer = [];
      else if (line.startsWith('%output ')) this.#changes.emit('output');
    } else if (/^%(end|error) \d+ \d+ 1$/.test(line)) {
      this.#answers.shift()?.(this.#answer);
      this.#answer = undefined;
    } else {
      this.#answer.push(line);
    }
  }
}
