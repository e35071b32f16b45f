import {
  type App,
  call,
  expect,
  model,
  type ModelRequest,
  type ProviderConfig,
  refuse,
  type Reply,
  say,
  scenario,
  subscription,
  type Turn,
} from '../harness/index.js';

const REVIEWER = 'codex-auto-review';
const chatProvider: ProviderConfig = { id: 'mock', type: 'responses', models: { 'gw/alpha': model('alpha-1') } };

export default scenario(
  'auto-review',
  "A gateway chat's actions are reviewed by the model that the config names, and never by the model under review.",
  (test) => {
    test(
      "a second subscription reviews with OpenAI's reviewer, which can allow and deny",
      { autoStart: false },
      async (app) => {
        await app.stage.configure({ providers: [chatProvider, subscription(app.native.other)] });
        await app.start();
        const allowed = await escalate(app, 'allowed.txt', verdict('allow'));
        expect(allowed.reviews).toMatchObject([{ to: 'work', model: REVIEWER }]);
        expect(await app.home.read('work/allowed.txt')).toBe('');

        const denied = await escalate(app, 'denied.txt', verdict('deny'));
        expect(denied.result).toContain('The reviewer says deny.');
        expect(await app.home.read('work/denied.txt')).toBeUndefined();
      },
    );

    const judge: ProviderConfig = { id: 'court', type: 'responses', models: { 'court/judge': model('judge-1') } };
    test(
      "the alias named as reviewer gets OpenAI's review policy",
      { config: { providers: [chatProvider, judge], reviewer: 'court/judge' } },
      async (app) => {
        const { reviews } = await escalate(app, 'allowed.txt', verdict('allow'));
        expect(reviews).toMatchObject([{ to: 'court' }]);
        expect(reviews[0]?.messages[0]?.text).toContain('You are judging one planned');
        expect(await app.home.read('work/allowed.txt')).toBe('');
        app.differs({
          pointer: '/upstream/*/*/body/model',
          direct: REVIEWER,
          adapter: 'judge-1',
          reason: 'The provider is asked for its own name of the reviewing model.',
        });
      },
    );

    test(
      'with no reviewer, or one that fails, the action is denied with the reason',
      { adapterOnly: 'An engine alone sends every review to the provider of the chat.' },
      async (app) => {
        const unset = await escalate(app, 'unreviewed.txt');
        expect(unset.result).toContain('Lockstep has no model to review this action');
        expect(unset.reviews).toEqual([]);
        const metadata = JSON.parse(unset.turn.requests[0]?.headers['x-codex-turn-metadata'] ?? '') as unknown;
        expect(metadata).toMatchObject({ node_repl_disabled: true, node_repl_auto_review_required: true });

        await app.stage.configure({ providers: [chatProvider, judge], reviewer: 'court/judge' });
        const failed = await escalate(
          app,
          'unreviewed.txt',
          refuse(402, { error: { message: 'The court is closed.' } }),
        );
        expect(failed.result).toContain('The court is closed.');
        expect(await app.home.read('work/unreviewed.txt')).toBeUndefined();
      },
    );
  },
);

const isReview = ({ headers }: ModelRequest): boolean => headers['x-openai-subagent'] === 'guardian';

const verdict = (outcome: string): Reply =>
  say(JSON.stringify({ outcome, rationale: `The reviewer says ${outcome}.` }));

/** In a new chat, the model asks to make a file outside the sandbox. The user is never asked. */
async function escalate(
  app: App,
  file: string,
  ...reviewReplies: Reply[]
): Promise<{ turn: Turn; reviews: ModelRequest[]; result: string | undefined }> {
  const chat = await app.startChat({ model: 'gw/alpha', sandbox: 'read-only' }, { approvalsReviewer: 'auto_review' });
  const command = { cmd: `touch ${file}`, sandbox_permissions: 'require_escalated', justification: 'To write.' };
  const before = app.upstream.requests.length;
  app.upstream.expect(...reviewReplies.map((reply) => ({ ...reply, when: isReview })));
  const turn = await chat.turn({ replies: [call('exec_command', command), say('Done.')] });
  expect(turn).toReachUpstream({ to: 'mock' });
  expect(chat.seen('item/commandExecution/requestApproval')).toEqual([]);
  return { turn, reviews: app.upstream.requests.slice(before).filter(isReview), result: turn.requests[1]?.results[0] };
}
