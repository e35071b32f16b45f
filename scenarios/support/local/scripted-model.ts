// A real model file whose replies are scripted. Its attention and feed-forward weights are zero, so each token alone
// decides the next. A cue, with the template's text after it, is one token, and leads piece by piece through its reply.
import { JINJA_TEMPLATE, TURN_END, TURN_START } from './chat-templates.js';
import { encodeGguf, type Tensor } from './gguf.js';

export interface ModelScript {
  /**
   * The reply to each way in which the last message can end. The empty cue takes all others. If a server's grammar
   * forbids a reply, as llama.cpp's does a call of an unknown tool, the model writes nonsense.
   */
  replies: Record<string, string>;
  /** The longest prompt that the model claims to take. */
  length: number;
  /** Each of its words becomes one token, so that English costs about what it costs a real model. A digit costs one. */
  prose: string;
  /** What another template adds to the start of the model's turn, such as an opening `<think>`. */
  opening?: string;
}

type Step = [token: string, next: string];

const TOKEN_TYPES = { plain: 1, control: 3, whole: 4 };
const PIECE_LENGTH = 16;
/** Attention has no effect, but a server still computes it, and a narrow head is quicker. */
const HEAD_WIDTH = 32;

export function scriptedModel(script: ModelScript): Buffer {
  const { words, merges } = vocabulary(script.prose);
  const steps = stepsOf(script);
  const tokens = [...words, TURN_START, TURN_END, ...steps.map(([token]) => token)];
  const typeOf = (id: number): number =>
    id < words.length ? TOKEN_TYPES.plain : id < words.length + 2 ? TOKEN_TYPES.control : TOKEN_TYPES.whole;
  const width = Math.ceil((steps.length + 1) / HEAD_WIDTH) * HEAD_WIDTH;
  return encodeGguf(
    {
      'general.architecture': 'llama',
      'general.name': 'scripted',
      'general.file_type': 0,
      'llama.context_length': script.length,
      'llama.block_count': 1,
      'llama.vocab_size': tokens.length,
      'llama.embedding_length': width,
      'llama.feed_forward_length': HEAD_WIDTH,
      'llama.attention.head_count': 1,
      'llama.attention.head_count_kv': 1,
      'llama.attention.key_length': HEAD_WIDTH,
      'llama.attention.value_length': HEAD_WIDTH,
      'llama.attention.layer_norm_rms_epsilon': 1e-6,
      'tokenizer.ggml.model': 'gpt2',
      'tokenizer.ggml.pre': 'qwen2',
      'tokenizer.ggml.tokens': tokens,
      'tokenizer.ggml.token_type': tokens.map((_, id) => typeOf(id)),
      'tokenizer.ggml.merges': merges,
      'tokenizer.ggml.bos_token_id': tokens.indexOf(TURN_START),
      'tokenizer.ggml.eos_token_id': tokens.indexOf(TURN_END),
      'tokenizer.ggml.add_bos_token': false,
      'tokenizer.chat_template': JINJA_TEMPLATE,
    },
    weights(tokens, steps, width),
  );
}

/** Every byte, and every word of the prose, with the merges that build it up from its first letter. */
function vocabulary(prose: string): { words: string[]; merges: string[] } {
  // GPT-2 spells a byte that is not printable as a letter from U+0100 on.
  let spare = 0x100;
  const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(isPrintable(byte) ? byte : spare++));

  const known = new Set(prose.match(/[A-Za-z]{2,}/g));
  const prefixesOf = (word: string): string[] => [...word].map((_, end) => word.slice(0, end + 1)).slice(1);
  // Words after a space come first, so that their letters are not merged in another way before.
  const spaced = [...known].flatMap((word) => prefixesOf(`${bytes[32]}${word}`));
  const built = [...new Set([...spaced, ...[...known].flatMap(prefixesOf)])];
  const marks = ['":', '":"', '",', '","', '":{', '":{"', '{"', '"}', '"},'];
  const merged = [...built, ...marks];
  return { words: [...bytes, ...merged], merges: merged.map((word) => `${word.slice(0, -1)} ${word.slice(-1)}`) };
}

function stepsOf({ replies, opening = '' }: ModelScript): Step[] {
  const used = new Set<string>();
  return Object.entries(replies).flatMap(([cue, reply]) => {
    const chain = [`${cue}${TURN_END}\n${TURN_START}assistant\n${opening}`, ...piecesOf(reply, used)];
    return chain.map((token, index): Step => [token, chain[index + 1] ?? TURN_END]);
  });
}

/** A piece has one successor, so no two may be alike. Each is also long enough not to occur by chance. */
function piecesOf(reply: string, used: Set<string>): string[] {
  const pieces: string[] = [];
  for (let rest = reply; rest !== '';) {
    let size = rest.length < 2 * PIECE_LENGTH ? rest.length : PIECE_LENGTH;
    while (size < rest.length && (used.has(rest.slice(0, size)) || used.has(rest.slice(size)))) size++;
    const piece = rest.slice(0, size);
    if (used.has(piece)) throw new Error(`Two scripted replies end alike. Change one of them: ${piece}`);
    used.add(piece);
    pieces.push(piece);
    rest = rest.slice(size);
  }
  return pieces;
}

/** Each step has a dimension of its own. Dimension 0 stands for every other token, and ends the reply. */
function weights(tokens: string[], steps: Step[], width: number): Tensor[] {
  const embedding = new Float32Array(tokens.length * width);
  const output = new Float32Array(tokens.length * width);
  const firstStep = tokens.length - steps.length;
  for (let id = 0; id < tokens.length; id++) embedding[id * width + Math.max(0, id - firstStep + 1)] = 1;
  for (const [dimension, next] of [TURN_END, ...steps.map(([, token]) => token)].entries()) {
    output[tokens.lastIndexOf(next) * width + dimension] = 10;
  }

  const filled = (names: string[], shape: number[], value: number): Tensor[] =>
    names.map((name) => ({ name, shape, data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value) }));
  return [
    { name: 'token_embd', shape: [width, tokens.length], data: embedding },
    { name: 'output', shape: [width, tokens.length], data: output },
    ...filled(['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'], [width], 1),
    ...filled(
      ['blk.0.attn_q', 'blk.0.attn_k', 'blk.0.attn_v', 'blk.0.ffn_gate', 'blk.0.ffn_up'],
      [width, HEAD_WIDTH],
      0,
    ),
    ...filled(['blk.0.attn_output', 'blk.0.ffn_down'], [HEAD_WIDTH, width], 0),
  ].map((tensor) => ({ ...tensor, name: `${tensor.name}.weight` }));
}
