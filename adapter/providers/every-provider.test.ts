import { once } from 'node:events';
import t from 'tap';
import { dialects } from '../../harness/mock/dialects/dialects.js';
import { callItem, image, message, ping, resultItem, textOf, user } from '../gateway/testing/items.js';
import { refusal, startFixture } from '../gateway/testing/start-fixture.js';
import { call, keyedTypes, say, strictly, think, together } from '../gateway/testing/strict-replies.js';

const patch = '*** Begin Patch\n*** Add File: n.txt\n+q"é\n*** End Patch';

for (const type of keyedTypes) {
  /** Each request gets the next reply, from a mock that refuses what the real service would. */
  const start = async (t, replies = [say('OK')], settings = {}) => {
    const fixture = await startFixture(t, {
      type,
      replies: replies.map((reply) => strictly(type, reply)),
      ...settings,
    });
    const ask = async (...args) => ({ ...(await fixture.ask(...args)), view: fixture.requests.at(-1)?.view });
    return { ...fixture, ask };
  };

  t.test(`${type}: reasoning, text and parallel calls come back in the declared form, and replay`, async (t) => {
    const tools = [
      { type: 'custom', name: 'apply_patch' },
      { type: 'namespace', name: 'mcp__fx', tools: [ping] },
    ];
    const reply = together(
      think('r1', 's1'),
      say('On ', 'it.'),
      call('apply_patch', patch),
      call('mcp__fx.ping', { n: 1 }),
    );
    const { ask } = await start(t, [{ ...reply, usage: { input: 100, cached: 60, output: 7 } }, say('Done.')]);
    const { items, usage } = await ask({ tools });
    t.match(items[0], { type: 'reasoning', id: /^rs_/, summary: [{ text: 'r1' }] });
    t.equal(textOf({ items }), 'On it.');
    const [edit, pinged] = items.slice(-2);
    t.match(edit, { type: 'custom_tool_call', id: /^ctc_/, name: 'apply_patch', input: patch });
    t.match(pinged, { type: 'function_call', id: /^fc_/, namespace: 'mcp__fx', name: 'ping', arguments: '{"n":1}' });
    t.match(usage, { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, total_tokens: 107 });

    const results = [
      { ...resultItem(edit.call_id, 'patched'), type: 'custom_tool_call_output' },
      resultItem(pinged.call_id, 'pong'),
    ];
    const { view, sent } = await ask({ tools, input: [user('Hi'), ...items, ...results] });
    t.same(view.results, ['patched', 'pong']);
    for (const state of ['"r1"', '"s1']) t.match(JSON.stringify(sent), state);
    t.notMatch(JSON.stringify(sent), 'lockstep');
  });

  t.test(`${type}: Lite's tools are declared, and hosted tools and their calls are left out`, async (t) => {
    const { ask, logged } = await start(t);
    const input = [
      { type: 'additional_tools', role: 'developer', tools: [ping] },
      { type: 'web_search_call', status: 'completed' },
      user('Hi'),
    ];
    const { view, sent } = await ask({ tools: [{ type: 'web_search' }], input });
    t.same(
      view.tools.map(({ name }) => name),
      ['ping'],
    );
    t.notMatch(JSON.stringify(sent), /web_search|additional_tools/);
    await ask({ tools: [{ type: 'web_search' }] });
    t.same(logged, [{ event: 'hosted_tools_dropped', provider: 'acme', tools: 'web_search' }]);
  });

  t.test(`${type}: the tool search is dropped, or bridged so that what it finds can be called`, async (t) => {
    const tools = [
      ping,
      { type: 'tool_search', parameters: { type: 'object', properties: { query: { type: 'string' } } } },
    ];
    t.equal((await (await start(t)).ask({ tools })).view.tools.length, 1);

    const { ask } = await start(t, [call('search_tools', { query: 'me' }), call('app.ping_me')], {
      toolSearch: 'bridge',
    });
    const [search] = (await ask({ tools })).items;
    t.match(search, { type: 'tool_search_call', execution: 'client', arguments: { query: 'me' } });
    const found = [{ type: 'namespace', name: 'app', tools: [{ ...ping, name: 'ping_me', defer_loading: true }] }];
    const input = [user('Hi'), search, { type: 'tool_search_output', call_id: search.call_id, tools: found }];
    t.match((await ask({ tools, input })).items, [{ type: 'function_call', namespace: 'app', name: 'ping_me' }]);
  });

  t.test(`${type}: an automation's output, a sub-agent's task and every image reach the model`, async (t) => {
    const { ask } = await start(t);
    const input = [
      { ...user('Look.'), content: [image('AAAA')] },
      callItem('c1'),
      resultItem('c1', [image('BBBB')]),
      { type: 'function_call_output', name: 'automation_update', namespace: 'codex_app', output: 'check the build' },
      {
        type: 'agent_message',
        author: '/root',
        content: [{ type: 'encrypted_content', encrypted_content: 'say plum' }],
      },
    ];
    const { view, sent } = await ask({ tools: [ping], input });
    t.match(
      view.messages.map(({ role, text }) => `${role}: ${text}`).join('\n'),
      /user: .*check the build.*say plum$/s,
    );
    t.match(JSON.stringify(sent), /AAAA.*BBBB/);
  });

  t.test(
    `${type}: compaction, which has calls but no tools, is answered, and OpenAI's own kind is refused`,
    async (t) => {
      const { ask } = await start(t);
      const input = [user('Hi'), callItem('c1'), resultItem('c1', 'pong'), user('Compact.')];
      const answer = await ask({ tools: [], tool_choice: 'auto', parallel_tool_calls: false, input });
      t.equal(textOf(answer), 'OK');
      t.notOk(answer.sent.tool_choice);
      t.match(JSON.stringify(answer.sent), 'pong');
      t.match((await ask({ input: [user('Hi'), { type: 'compaction_trigger' }] })).error.message, 'cannot compact');
    },
  );

  t.test(`${type}: a function whose parameters are null, as OpenAI's client allows, is declared`, async (t) => {
    const { ask } = await start(t);
    t.equal(textOf(await ask({ tools: [{ ...ping, parameters: null }] })), 'OK');
  });

  t.test(`${type}: the first delta goes out at once, and a caller that leaves cancels the request`, async (t) => {
    const events = dialects[type].write(say('First'), { tools: [] }, '1');
    let closed;
    const stall = (response) => {
      closed = once(response, 'close');
      response.write(events.slice(0, events.findIndex((event) => event.includes('First')) + 1).join(''));
    };
    const { post } = await startFixture(t, { type, replies: [stall] });
    let received = '';
    for await (const chunk of (await post({})).body.pipeThrough(new TextDecoderStream())) {
      if ((received += chunk).includes('"delta":"First"')) break;
    }
    await t.resolves(closed);
  });

  t.test(`${type}: a task that OpenAI encrypted is an error, not an empty task`, async (t) => {
    const { ask, requests } = await start(t, undefined, type === 'responses' ? { toolFormat: 'functions' } : {});
    const content = [{ type: 'encrypted_content', encrypted_content: `gAAAAA${'x'.repeat(80)}==` }];
    t.match(
      (await ask({ input: [{ type: 'agent_message', author: '/root', content }] })).error.message,
      'encrypted by OpenAI',
    );
    t.same(requests, []);
  });

  t.test(`${type}: an empty answer is a failure, and an overflow where the count shows one`, async (t) => {
    const settings = { toolFormat: undefined, model: { contextWindow: 1000 } };
    for (const reply of [together(), say(' ', '\n'), think('Hm.', 's')]) {
      const counts = [999, 999, 999, 1000].map((input) => ({ ...reply, usage: { input, output: 0 } }));
      const { ask } = await start(t, counts, settings);
      const request = { tools: [ping], input: [user('Hi'), callItem('c1'), resultItem('c1', 'pong')] };
      t.match((await ask(request)).error, { code: 'invalid_prompt', message: /gave an empty answer.*"contextWindow"/ });
      t.match((await ask(request)).error, { code: 'context_length_exceeded' });
    }
  });

  t.test(`${type}: a model may end a turn without a word after a result, but not after a message`, async (t) => {
    const { ask } = await start(t, [{ ...together(), usage: { input: 10, output: 3 } }], { toolFormat: undefined });
    const input = [user('Hi'), callItem('c1'), resultItem('c1', 'pong')];
    t.equal((await ask({ tools: [ping], input })).events.at(-1).type, 'response.completed');
    t.match((await ask({ tools: [ping], input: [...input, user('More')] })).error.message, 'gave an empty answer');
  });

  t.test(`${type}: reasoning that is refused, in any provider's words, is left out`, async (t) => {
    const thought = strictly(type, together(think('r1', 's1'), say('OK')));
    for (const words of [
      'The encrypted content gAAA...DQ== could not be verified.',
      'Could not decrypt the provided encrypted_content. Ensure the value is unmodified.',
      "Item 'rs_1' of type 'reasoning' was provided without its required following item.",
      'messages.1.content.0: Invalid `data` in `redacted_thinking` block',
      'messages.3.content.8: `thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified.',
      'Unable to submit request because Thought signature is not valid.',
      'Corrupted thought signature.',
    ]) {
      const { ask, requests } = await startFixture(t, { type, replies: [thought, refusal(400, words), thought] });
      await ask({ tools: [ping], input: [user('Hi'), ...(await ask()).items, user('More')] });
      const sentBack = requests.map(({ body }) => JSON.stringify(body).includes('"r1"'));
      t.same(sentBack, [false, true, false], words);
    }
  });

  t.test(`${type}: a tool's schema that is refused, in any provider's words, is made simple`, async (t) => {
    const parameters = { properties: { at: { anyOf: [{ type: 'null' }, { type: 'integer' }] } } };
    for (const words of [
      `Invalid JSON payload received. Unknown name "$ref" at 'tools[0].function_declarations[0].parameters'`,
      'Unable to submit request because `ping` functionDeclaration `parameters.at` schema specified other fields alongside any_of.',
      'JSON schema conversion failed: Unrecognized schema: false',
    ]) {
      const replies = [refusal(400, words), strictly(type, say('OK'))];
      const { ask } = await startFixture(t, { type, toolFormat: undefined, replies });
      const { sent } = await ask({ tools: [{ ...ping, parameters }] });
      t.match(JSON.stringify(sent), '"at":{"type":"integer"}', words);
    }
  });

  if (type === 'responses') continue;

  t.test(
    `${type}: instructions lead, calls share a message, and a note waits until their results are in`,
    async (t) => {
      const { ask } = await start(t);
      const input = [
        ...[message('developer', 'Rules.'), user('Go.'), callItem('c1'), callItem('c.2')],
        ...[message('developer', 'Note.'), resultItem('c.2', 'two'), resultItem('c1', 'one')],
      ];
      const { view, sent } = await ask({ instructions: 'Base.', tools: [ping], input });
      t.same(view.results, ['one', 'two']);
      t.same(view.messages, [
        { role: 'developer', text: 'Base.\n\nRules.' },
        { role: 'user', text: 'Go.' },
        { role: 'user', text: '<developer>\nNote.\n</developer>' },
      ]);
      t.equal(sent.messages.filter(({ role }) => role === 'assistant').length, 1);
    },
  );

  t.test(`${type}: a history that an interrupt or a sloppy server left odd is still taken`, async (t) => {
    const { ask } = await start(t);
    const input = [
      ...[message('assistant', 'Hello.'), user(' '), callItem('same'), resultItem('same', '')],
      ...[{ ...callItem('same'), arguments: '{"cut' }, resultItem('same', 'again'), resultItem('same', 'and again')],
      ...[callItem('x'.repeat(100), 'a tool that is gone'), message('assistant', 'So.')],
    ];
    t.equal(textOf(await ask({ tools: [ping], input })), 'OK');
  });

  t.test(`${type}: effort, output schema and output limit are passed on`, async (t) => {
    const { ask } = await start(t, undefined, { model: { reasoningEfforts: ['high'], maxOutputTokens: 5000 } });
    const schema = { type: 'object', properties: { outcome: { type: 'string' } } };
    const { view, sent } = await ask({
      reasoning: { effort: 'high' },
      text: { format: { type: 'json_schema', schema } },
    });
    t.equal(view.effort, 'high');
    t.equal(sent.max_tokens, 5000);
    t.same((sent.output_config?.format ?? sent.response_format.json_schema).schema, schema);
  });
}
