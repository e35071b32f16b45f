// The one MCP server that a replay starts. It asks the user as often as it is told to, and does nothing.
import { dig } from '../../../base/json.js';
import { serveMcp } from '../../../protocol/serve-mcp.js';

const inputSchema = { type: 'object', properties: { questions: { type: 'integer' }, fails: { type: 'boolean' } } };
const tools = ['at_once', 'if_approved'].map((name) => ({ name, description: 'Does nothing.', inputSchema }));

const QUESTION = {
  message: 'Replayed.',
  requestedSchema: { type: 'object', properties: { answer: { type: 'string' } } },
};

serveMcp('replayed', tools, async (input, ask) => {
  for (let left = Number(dig(input, 'questions')); left > 0; left--) await ask(QUESTION);
  return { content: [{ type: 'text', text: 'Replayed.' }], isError: dig(input, 'fails') === true };
});
