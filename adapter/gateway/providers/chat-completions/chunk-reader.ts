import type { CompletionUsage } from 'openai/resources/completions';
import { seal } from '../../history/seal.js';
import { ModelText } from '../../meaning/model-text.js';
import { parseObject } from '../../responses/json-object.js';
import type { Usage } from '../../responses/response-writer.js';
import {
  cutOffFailure,
  outputLimitFailure,
  overflowFailure,
  parseEvent,
  providerFailure,
  streamFailure,
} from '../../upstream/provider-failure.js';
import type { Exchange, StreamReader } from '../protocol.js';
import { requireAnswer } from '../require-answer.js';
import { writeCalls } from '../write-calls.js';
import { CallAssembler, type CallFragment } from './call-assembler.js';
import { addDetail, type ReasoningDetail, type ReasoningState } from './reasoning-state.js';

/** Mistral sends its reasoning, and the text after it, as parts. */
interface ContentPart {
  text?: string;
  thinking?: ContentPart[];
}

interface Delta {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallFragment[] | null;
}

export interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: (Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number }) | null;
  error?: unknown;
}

/** Translates a Chat Completions stream. Calls are held until it ends, since their fragments can interleave. */
export class ChunkReader implements StreamReader {
  readonly #exchange: Exchange;
  readonly #state: ReasoningState = {};
  readonly #assembler = new CallAssembler();
  readonly #content: ModelText;
  #isReasoning = false;
  /** White space that is not yet known to be part of an answer. Models put some between reasoning and calls. */
  #blank: string | undefined = '';
  #finishReason: string | undefined;
  #usage: Chunk['usage'];

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
    this.#content = new ModelText(exchange.request.text?.format?.schema ? undefined : exchange.tools, {
      reasoning: (delta) => this.#reason(delta, 'content'),
      text: (delta) => this.#say(delta),
    });
  }

  read(data: string): void {
    if (data === '[DONE]') return this.#finish();
    this.take(parseEvent(this.#exchange.provider, data));
  }

  take(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    if (chunk.error || choice?.error) throw streamFailure(this.#exchange.provider, chunk.error ? chunk : choice);
    if (chunk.usage) this.#usage = chunk.usage;
    if (choice?.delta) this.#readDelta(choice.delta);
    if (choice?.finish_reason) this.#finishReason = choice.finish_reason;
  }

  end(): void {
    if (this.#finishReason) this.#finish();
  }

  #readDelta({ content, refusal, reasoning_content, reasoning, reasoning_details, tool_calls }: Delta): void {
    // Some servers send the same text under both names.
    if (reasoning_content) this.#reason(reasoning_content, 'reasoning_content');
    else if (reasoning) this.#reason(reasoning, 'reasoning');
    if (reasoning_details) for (const detail of reasoning_details) addDetail((this.#state.details ??= []), detail);

    if (Array.isArray(content)) {
      for (const { text = '', thinking = [] } of content) {
        for (const thought of thinking) this.#reason(thought.text ?? '', undefined);
        this.#say(text);
      }
    } else if (content) this.#content.add(content);
    if (refusal) this.#say(refusal);
    if (tool_calls) for (const fragment of tool_calls) this.#assembler.add(fragment);
  }

  #reason(delta: string, field: ReasoningState['field']): void {
    this.#state.field = field;
    this.#isReasoning = true;
    this.#exchange.writer.reasoning(delta);
  }

  #say(delta: string): void {
    if (this.#blank !== undefined) {
      delta = this.#blank + delta;
      this.#blank = /\S/.test(delta) ? undefined : delta;
      if (this.#blank !== undefined) return;
    }
    if (this.#isReasoning) this.#keep({ field: this.#state.field });
    this.#exchange.writer.text(delta);
  }

  #keep(state: ReasoningState): void {
    this.#isReasoning = false;
    this.#exchange.writer.endReasoning(seal(this.#exchange.issuer, JSON.stringify(state)));
  }

  #finish(): void {
    const { provider, writer } = this.#exchange;
    const { calls } = this.#assembler;
    const reason = this.#finishReason;
    if (reason === 'length' || reason === 'content_filter') throw outputLimitFailure(provider, reason);
    if (reason === 'model_context_window_exceeded') throw overflowFailure(provider);
    if (reason && /error|abort|insufficient|malformed/i.test(reason))
      throw providerFailure(provider, `gave up (${reason}).`);
    // A proxy can close a broken stream with `[DONE]`.
    if (!reason && !calls.every((call) => parseObject(call.arguments))) throw cutOffFailure(provider);

    calls.push(...this.#content.end());
    // Signatures can come last, after the reasoning item has closed. They then get an item of their own.
    if (calls.some(({ extra }) => extra)) this.#state.extras = calls.map(({ extra }) => extra);
    if (this.#isReasoning || this.#state.details || this.#state.extras) this.#keep(this.#state);
    writeCalls(this.#exchange, calls);
    const usage = this.#countTokens();
    requireAnswer(this.#exchange, writer.items(), usage);
    writer.complete(usage);
  }

  #countTokens(): Usage {
    const usage = this.#usage;
    return {
      input: usage?.prompt_tokens || this.#estimateInput(),
      cached: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens ?? 0,
      output: usage?.completion_tokens ?? 0,
      reasoning: usage?.completion_tokens_details?.reasoning_tokens ?? 0,
    };
  }

  /** The engine compacts by the count, so without one a chat would grow until it overflowed. */
  #estimateInput(): number {
    const { request, passages } = this.#exchange;
    return Math.ceil((JSON.stringify([request.input, request.tools]).length + passages.textBytes) / 4);
  }
}
