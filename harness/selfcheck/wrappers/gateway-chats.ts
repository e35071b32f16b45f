import type { ModelListResponse } from '#protocol/v2';
import { instead } from './wire.js';
import { GATEWAY_TOOL_CALL, type Wrapper } from './wrapper.js';

/** Faults in the rules of gateway chats. All but the first stand in front of a sound adapter. */
export const GATEWAY_FAULTS: Wrapper[] = [
  {
    name: 'leaks-alias',
    does: 'leaves a gateway chat to the native engine',
    judgedBy: GATEWAY_TOOL_CALL,
    caughtAs: /gw\/alpha is a gateway alias, which must never reach OpenAI/,
    tamper: () => undefined,
  },
  {
    name: 'leaks-account',
    does: "passes on a gateway turn's word about the account's limits",
    judgedBy: GATEWAY_TOOL_CALL,
    caughtAs: /\/notices\/account~1rateLimits~1updated/,
    wrapsAdapter: true,
    tamper: (wire) =>
      wire.onEvent('turn/completed', (frame) =>
        instead({ method: 'account/rateLimits/updated', params: { rateLimits: { limitId: 'codex' } } }, frame),
      ),
  },
  {
    name: 'resume-resets-effort',
    does: 'resumes a gateway chat on another effort',
    judgedBy: ['client-tools', 'still there after a cold resume'],
    caughtAs: /reasoningEffort.*\n.*\n +adapter +"low"/,
    wrapsAdapter: true,
    tamper: (wire) =>
      wire.onRequest(
        'thread/resume',
        ({ params }) => (params.config = { ...params.config, model_reasoning_effort: 'low' }),
      ),
  },
  {
    name: 'drops-deferred-tools',
    does: "drops a gateway chat's deferred tools",
    judgedBy: ['client-tools', 'is shown to a model without search'],
    caughtAs: /automation_update is hidden from the model/,
    wrapsAdapter: true,
    tamper: (wire) =>
      wire.onRequest('thread/start', ({ params }) => {
        for (const spec of params.dynamicTools ?? []) {
          if (spec.type === 'namespace') spec.tools = spec.tools.filter(({ deferLoading }) => !deferLoading);
        }
      }),
  },
  {
    name: 'expands-native-root',
    does: 'expands a bare ~ for a native chat too',
    judgedBy: ['scheduler-roots', 'a native chat is untouched'],
    caughtAs: /Received promise resolved instead of rejected/,
    wrapsAdapter: true,
    tamper: (wire) =>
      wire.onRequest('thread/start', ({ params }) => {
        params.runtimeWorkspaceRoots &&= params.runtimeWorkspaceRoots.map((root) =>
          root.replace('~', process.env.HOME ?? ''),
        );
      }),
  },
  {
    name: 'approves-all',
    does: 'turns each decision into an approval',
    judgedBy: ['approvals', 'both engines ask at once'],
    caughtAs: /"status": "declined"/,
    wrapsAdapter: true,
    tamper: (wire) => wire.onAnswer((answer) => (answer.result = { decision: 'accept' })),
  },
  {
    name: 'hides-gateway-chats',
    does: 'lists only native chats',
    judgedBy: ['chat-list', 'the sidebar pages through both kinds'],
    caughtAs: /^- +"<chat-4>",$/m,
    wrapsAdapter: true,
    tamper: (wire) => wire.onRequest('thread/list', ({ params }) => (params.modelProviders = ['openai'])),
  },
  {
    name: 'doubles-picker-row',
    does: 'shows a model twice in the picker',
    judgedBy: ['native-picker', 'pages give each model once'],
    caughtAs: /Expected length: \d+\nReceived length: \d+/,
    wrapsAdapter: true,
    tamper: (wire) =>
      wire.onReply<ModelListResponse>('model/list', ({ result: { data } }) => data.push(...data.slice(0, 1))),
  },
];
