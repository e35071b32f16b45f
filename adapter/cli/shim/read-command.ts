import { type Argument, hasOption, HELP_OPTIONS, optionValue, parseArguments } from '../../engines/codex-arguments.js';

/** A command line of Codex's that may ask a model. */
export interface CodexCommand {
  parsed: Argument[];
  /** `exec` and `review` do one thing and end. `terminal` is the client, or a command that we do not know. */
  door: 'exec' | 'terminal' | 'queue' | 'debug';
  action: 'start' | 'review' | 'resume' | 'fork';
  /** The id or name of the saved chat that it goes on from. */
  chat: string | undefined;
  /** The first bare word, if it is no command that we know. It is a prompt, or a command of another release. */
  unknownWord: string | undefined;
}

const ASK_NO_MODEL = new Set(
  `app-server exec-server remote-control login logout mcp plugin features doctor completion update sandbox help apply
  archive unarchive delete`.split(/\s+/),
);

/** Undefined for a command that asks no model, and for one whose models are those of a server that it names. */
export function readCommand(args: readonly string[]): CodexCommand | undefined {
  const parsed = parseArguments(args);
  const bare = bareWords(parsed);
  const [first = '', second] = bare;
  if (ASK_NO_MODEL.has(first) || hasOption(parsed, ...HELP_OPTIONS, '--remote')) return undefined;

  const command = (door: CodexCommand['door'], action: CodexCommand['action'], chat?: string): CodexCommand => ({
    parsed,
    door,
    action,
    chat,
    unknownWord: undefined,
  });
  const opening = (door: CodexCommand['door'], index: number): CodexCommand => {
    const word = bare[index];
    if (word !== 'resume' && word !== 'fork') return command(door, word === 'review' ? 'review' : 'start');
    const afterDashes = parsed.find(({ name }) => name === '--')?.words[1];
    return command(door, word, hasOption(parsed, '--last') ? undefined : (bare[index + 1] ?? afterDashes));
  };
  switch (first) {
    case 'exec':
    case 'e':
      // A prompt may stand before the subcommand.
      return opening('exec', ['resume', 'fork', 'review'].includes(second ?? '') ? 1 : 2);
    case 'review':
      return command('exec', 'review');
    case 'queue':
      return command('queue', 'resume', optionValue(parsed, '--thread'));
    case 'debug':
      return second === 'app-server' ? command('debug', 'start') : undefined;
    case 'resume':
    case 'fork':
      return opening('terminal', 0);
    default:
      return { ...command('terminal', 'start'), unknownWord: first === 'agents' ? undefined : bare[0] };
  }
}

/** The commands and their operands. Until `resume` or `fork` of `exec`, `-i` takes every bare word that follows it. */
function bareWords(parsed: readonly Argument[]): string[] {
  const bare: string[] = [];
  let isImage = false;
  for (const { name, words } of parsed) {
    if (name === '-' || !name.startsWith('-')) {
      if (!isImage) bare.push(name);
    } else {
      const takesOne = bare.slice(1).some((word) => word === 'resume' || word === 'fork');
      isImage = (name === '-i' || name === '--image') && words.length === 2 && !takesOne;
    }
  }
  return bare;
}
