import type { CallFragment } from '../chat-completions/call-assembler.js';
import { ChunkReader } from '../chat-completions/chunk-reader.js';
import type { Exchange } from '../kit/exchange.js';
import type { StreamReader } from '../kit/http/protocol.js';
import { parseEvent } from '../kit/provider-failure.js';

interface Line {
  message?: { content?: string; thinking?: string; tool_calls?: CallFragment[] | null };
  done?: boolean;
  done_reason?: string;
  /** The whole prompt, also where most of it was cached. */
  prompt_eval_count?: number;
  eval_count?: number;
  error?: unknown;
}

/** Reads each line of Ollama's stream as the Chat Completions chunk that says the same. */
export class LineReader implements StreamReader {
  readonly #exchange: Exchange;
  readonly #chunks: ChunkReader;
  #calls = 0;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
    this.#chunks = new ChunkReader(exchange);
  }

  read(data: string): void {
    const line: Line = parseEvent(this.#exchange.provider, data);
    const { content, thinking, tool_calls } = line.message ?? {};
    // Each call comes whole. Older releases give them no id, and all the same index.
    const calls = tool_calls?.map((call) => ({ ...call, index: this.#calls++ }));
    const delta = { content, reasoning_content: thinking, tool_calls: calls };
    if (!line.done) return this.#chunks.take({ choices: [{ delta }], error: line.error });

    this.#chunks.take({
      choices: [{ delta, finish_reason: this.#finishReason(line) }],
      usage: { prompt_tokens: line.prompt_eval_count, completion_tokens: line.eval_count },
    });
    this.#chunks.end();
  }

  /** Ollama says `length` both at the output limit and when the window is full. Only the counts tell which. */
  #finishReason({ done_reason, prompt_eval_count: input = 0, eval_count: output = 0 }: Line): string {
    if (done_reason !== 'length') return done_reason || 'stop';
    const { window, wantedOutput = 0 } = this.#exchange;
    return input + output >= window || output < wantedOutput ? 'model_context_window_exceeded' : 'length';
  }
}
