import { isLoopback } from '../base/urls.js';
import * as z from './zod.js';

export const modelSchema = z.strictObject({
  upstream: z.string().min(1).describe("The provider's own name for the model."),
  displayName: z.string().min(1).optional().describe('The name in the picker. Default: the alias.'),
  description: z.string().optional().describe('The line under the name in the picker.'),
  contextWindow: z.int().positive().optional().describe('How many tokens the model can hold.'),
  autoCompactTokenLimit: z.int().positive().optional().describe('Compact the history past this many tokens.'),
  maxOutputTokens: z.int().positive().optional().describe('The longest answer to ask for.'),
  reasoningEfforts: z.array(z.string().min(1)).optional().describe('The efforts that the picker offers.'),
  inputModalities: z
    .array(z.enum(['text', 'image']))
    .min(1)
    .optional()
    .describe('What the model can read.'),
  toolMode: z
    .enum(['direct', 'code_mode', 'code_mode_only'])
    .optional()
    .describe('Whether the model calls tools directly or from scripts.'),
  multiAgentVersion: z.enum(['v1', 'v2']).optional().describe("Which of Codex's sub-agent tools the model gets."),
  baseInstructions: z.string().optional().describe('Replaces the base prompt.'),
});

const subscriptionUrl = 'https://chatgpt.com/backend-api/codex';

export const idSchema = z.string().regex(/^[\w.-]+$/, 'Use only letters, digits, ".", "-" and "_"');

export const baseUrlSchema = z.string().superRefine((text, context) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && isLoopback(url))) {
    context.addIssue(
      'Use an https:// URL, or http:// for a server on this machine, such as http://127.0.0.1:11434/v1. ' +
        'For plain HTTP on another machine, forward its port with ssh -L',
    );
  } else if (url.username !== '' || url.password !== '') {
    context.addIssue('Leave the user name and password out of the URL, and give the key in apiKeyFile');
  }
});

// Messages name a key's file or variable, and are saved with the chat. A key that was pasted there must not get that far.
const isNoKey = (text: string): boolean => !/^(?=.*[a-z])(?=.*\d)[\w-]{30,}$/.test(text);

const NAME_A_VARIABLE =
  'Give the name of a variable, such as ANTHROPIC_API_KEY. A key itself goes into a file that apiKeyFile names';
export const variableSchema = z
  .string()
  .regex(/^\w+$/, { error: NAME_A_VARIABLE, abort: true })
  .refine(isNoKey, NAME_A_VARIABLE);

export const providerSchema = z
  .strictObject({
    id: idSchema,
    type: z.enum(['responses', 'codex', 'anthropic', 'chat-completions', 'ollama']),
    baseUrl: baseUrlSchema
      .default(subscriptionUrl)
      .describe(
        '/responses, /messages, /chat/completions or /api/chat is appended to it. Only type codex may leave it out.',
      ),
    apiKeyFile: z
      .string()
      .min(1)
      .refine(isNoKey, 'This looks like a key. Put the key in a file, and give its path, such as "./claude.key"')
      .optional()
      .describe('A file that holds the key.'),
    apiKeyEnv: variableSchema.optional().describe('An environment variable that holds the key.'),
    credentialFile: z.string().min(1).optional().describe('For type codex: the auth.json of a second login.'),
    toolSearch: z.enum(['off', 'bridge']).default('off').describe('bridge lets the model search for tools.'),
    toolFormat: z
      .enum(['native', 'functions'])
      .optional()
      .describe(
        'For type responses: native sends namespaces and freeform tools as they are. Default: functions, except for OpenAI and with remoteModels.',
      ),
    idleTimeoutSeconds: z.number().positive().optional().describe('Give up after this long a silence. Default: 300.'),
    remoteModels: z
      .boolean()
      .optional()
      .describe('For type responses: the provider is another Lockstep gateway; offer its models.'),
    models: z.record(z.string().min(1), modelSchema).default({}),
  })
  .superRefine((provider, context) => {
    const { type, apiKeyFile, apiKeyEnv, credentialFile } = provider;
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (apiKeyFile && apiKeyEnv) refuse('apiKeyEnv', 'Give either apiKeyFile or apiKeyEnv, not both');
    for (const key of ['toolFormat', 'remoteModels'] as const) {
      if (provider[key] && type !== 'responses') refuse(key, 'Only a provider of type responses takes this');
    }
    if (type !== 'codex') {
      if (provider.baseUrl === subscriptionUrl)
        refuse('baseUrl', "Give the provider's URL, such as https://api.anthropic.com/v1");
      if (credentialFile) refuse('credentialFile', 'Only a provider of type codex takes this. Use apiKeyFile');
    } else if (!credentialFile || apiKeyFile || apiKeyEnv) {
      refuse('credentialFile', 'A provider of type codex takes no key, but the auth.json that `codex login` wrote');
    }
  })
  .overwrite((provider) =>
    provider.type === 'ollama' ? { ...provider, baseUrl: serverRoot(provider.baseUrl) } : provider,
  );

/** A base URL without the `/v1` or `/api` with which guides show it. A local server's own routes begin there. */
export function serverRoot(baseUrl: string): string {
  return baseUrl.replace(/^([^/]*\/\/[^?]+?)\/(?:v1|api)\/*(?=\?|$)/, '$1');
}

export type Provider = z.output<typeof providerSchema>;
export type Model = z.output<typeof modelSchema>;
