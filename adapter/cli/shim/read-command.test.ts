import t from 'tap';
import { readCommand } from './read-command.js';

for (const [line, expected] of Object.entries({
  'exec Hello': 'exec start',
  '-m exec e -o resume Hello': 'exec start',
  'exec -- resume a': 'exec start',
  'exec -i a.png resume b': 'exec start',
  'exec --image=a.png resume b': 'exec resume b',
  'exec resume -i a.png b Hello': 'exec resume b',
  'exec --thread-source review resume -- b Hello': 'exec resume b',
  'exec Hello resume b': 'exec resume b',
  'exec resume --last Hello': 'exec resume',
  'exec fork b -': 'exec fork b',
  'exec review --base fork': 'exec review',
  'review resume': 'exec review',
  'exec -- --help': 'exec start',
  '-m a': 'terminal start',
  Hello: 'terminal start Hello',
  '-C login resume': 'terminal resume',
  'fork b': 'terminal fork b',
  'queue --message login --thread b': 'queue resume b',
  'debug app-server send-message-v2 Hello': 'debug start',
  'debug models': undefined,
  'exec --help': undefined,
  'exec --remote unix://a Hello': undefined,
  '-m a login': undefined,
  'app-server proxy': undefined,
})) {
  const command = readCommand(line.split(' '));
  t.equal(
    command && [command.door, command.action, command.chat, command.unknownWord].filter(Boolean).join(' '),
    expected,
    line,
  );
}
