import t from 'tap';
import { functionName } from '../../../harness/mock/dialects/plain-functions.js';
import { ToolMap } from './tool-map.js';

const plain = (name) => ({ type: 'function', name });
const space = (name, ...members) => ({ type: 'namespace', name, tools: members.map(plain) });
const declared = [plain('exec_command'), space('mcp__a', 'greet', 'read'), space('mcp__b', 'read', 'exec_command')];

function restore(name) {
  const item = new ToolMap(declared).restore({ call_id: 'c', name, arguments: '{}' });
  return [item.namespace, item.name];
}

t.test('a name with debris means the one tool that is left of it', async (t) => {
  const names = [
    // Harmony's recipient and channel, Kimi's id of a call, Gemini's module, Mistral's and Gemma's tokens
    ...['functions.exec_command', 'exec_command<|channel|>commentary', 'exec_commandcommentary'],
    ...['functions.exec_command:0', 'default_api.exec_command', 'default_api:exec_command'],
    ...['[TOOL_CALLS]exec_command', 'call:exec_command', ' exec_command\n', 'ExecCommand', 'exec-command'],
  ];
  for (const name of names) {
    t.strictSame(restore(name), [undefined, 'exec_command'], name);
    t.equal(new ToolMap(declared).miscalled({ name }), 'exec_command', name);
  }
  for (const name of ['greet', 'mcp__a.greet', 'a/greet', 'functions.mcp__a__greet:12', 'mcp_a_greet']) {
    t.strictSame(restore(name), ['mcp__a', 'greet'], name);
  }
  t.equal(new ToolMap(declared).miscalled({ namespace: 'mcp__b', name: 'read<|channel|>' }), 'mcp__b__read');
});

t.test('any other name goes to the engine, in a form that every provider takes back', async (t) => {
  const names = ['read', 'functions.read', 'mcp__c.greet', 'exec', 'exec_command2', 'no such<|channel|>', '', '名'];
  for (const name of names) {
    const [namespace, sent] = restore(name);
    t.strictSame([namespace, new ToolMap(declared).names.includes(sent)], [undefined, false], name);
    t.ok(functionName.safeParse(sent).success, name);
  }
  t.strictSame(restore('functions.shell:0'), [undefined, 'shell']);

  const tools = new ToolMap(declared);
  t.equal(tools.miscalled({ name: 'read' }), undefined);
  t.equal(tools.miscalled({ namespace: 'mcp__b', name: 'greet' }), undefined);
  t.strictSame(restore(tools.miscalled({ name: 'shell<|channel|>commentary' })), [undefined, 'shell']);
});
