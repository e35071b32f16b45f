import t from 'tap';
import { listAliases } from './aliases.js';
import { nearestAlias } from './nearest-alias.js';

const providers = [
  {
    type: 'chat-completions',
    models: { 'ollama/qwen3:8b': { upstream: 'qwen3:8b' }, 'ollama/llama4': { upstream: 'llama4' } },
  },
  { type: 'anthropic', models: { 'claude/sonnet': { upstream: 'claude-sonnet-5-5' } } },
  { type: 'chat-completions', models: { 'azure/gpt-4.1': { upstream: 'gpt-4.1' } } },
  { type: 'responses', models: { 'local/oss': { upstream: 'gpt-oss:20b' } } },
  { type: 'responses', models: { 'team/tuned': { upstream: 'ft:gpt-4.1:team::a1' } } },
  { type: 'responses', models: { 'ollama/qwen3-coder:latest': { upstream: 'qwen3-coder:latest' } } },
  {
    type: 'responses',
    models: { 'or/kimi': { upstream: 'moonshotai/kimi-k2-0905', displayName: 'Moon Dancer (EU)' } },
  },
  { type: 'anthropic', models: { 'claude/fast': { upstream: 'claude-haiku-4-5-20251001' } } },
  {
    type: 'responses',
    models: { 'box/m': { upstream: '/models/Devstral-Small-Q4_K_M.gguf' }, 'gpt-5-box': { upstream: 'm' } },
  },
  { type: 'codex', models: { 'work/gpt-7': { upstream: 'gpt-7' } } },
];

for (const [name, meant] of [
  ['ollama/qwen3', 'ollama/qwen3:8b'],
  ['olama/llama4', 'ollama/llama4'],
  ['qwen3:8b', 'ollama/qwen3:8b'],
  ['Claude/SONNET', 'claude/sonnet'],
  ['claude-sonnet-5-5', 'claude/sonnet'],
  ['work/gpt7', 'work/gpt-7'],
  ['gpt-oss:20b', 'local/oss'],
  ...['qwen3-coder', 'qwen3-coder:30b', 'Qwen3_Coder', ' qwen3-coder\n', 'qwen3coder', 'qwen-coder', 'qwne3-coder'].map(
    (name) => [name, 'ollama/qwen3-coder:latest'],
  ),
  ['library/qwen3-coder', 'ollama/qwen3-coder:latest'],
  ['ollama:qwen3-coder', 'ollama/qwen3-coder:latest'],
  ['qwen3', 'ollama/qwen3:8b'],
  ['lama4', 'ollama/llama4'],
  ['kimi-k2', 'or/kimi'],
  ['moon dancer', 'or/kimi'],
  ['claude-haiku-4.5', 'claude/fast'],
  ['anthropic/claude-haiku-4-5-latest', 'claude/fast'],
  ['haiku', 'claude/fast'],
  ['sonet', 'claude/sonnet'],
  ['claude-sonnet-5-5-20261001', 'claude/sonnet'],
  ['devstral', 'box/m'],
  ['GPT-5-Box', 'gpt-5-box'],
  ['gpt-oss', 'local/oss'],
  ['gpt-4.1-mini', undefined],
  ['gpt-5', undefined],
  ['o4-mini', undefined],
  ['chatgpt-4o-latest', undefined],
  ['mistral-large', undefined],
  ['', undefined],
  ['gpt-4.1', undefined],
  ['gpt-7', undefined],
  ['ft:gpt-4.1:team::a1', undefined],
  ['vendor/model', undefined],
]) {
  t.equal(nearestAlias(name, listAliases({ providers })), meant, `${name} is taken for ${meant ?? 'no alias'}`);
}
