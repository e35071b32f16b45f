import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import type { Exchange } from '../providers/protocol.js';
import { protocols } from '../providers/protocols.js';
import { Failure } from '../responses/failure.js';
import type { ProviderClient, ProviderRequest } from './provider-client.js';
import { connectionFailure, cutOffFailure, providerFailure, unreadableFailure } from './provider-failure.js';
import type { Refusal } from './retry-delay.js';

export interface Attempt {
  exchange: Exchange;
  request: ProviderRequest;
  /** The reply to the caller, which sets the pace, and cancels the request by closing. */
  reply: ServerResponse;
  onHeaders: (status: number, headers: IncomingHttpHeaders) => void;
}

const maxErrorLength = 64 * 2 ** 10;
const maxAnswerBytes = 256 * 2 ** 20;

/**
 * Sends a request once and feeds the answer to the reader. Resolves when the response has ended or the caller has left,
 * or with the refusal if the provider gave one before any of its answer. Rejects with a later `Failure`.
 */
export function streamAnswer(client: ProviderClient, attempt: Attempt): Promise<Refusal | undefined> {
  const { exchange, request, reply, onHeaders } = attempt;
  const { writer, provider } = exchange;
  const reader = protocols[provider.type].reader(exchange);
  const decoder = new StringDecoder();
  const answer: Refusal = { status: 0, headers: {}, body: '' };
  let controller: Dispatcher.DispatchController | undefined;
  let bytes = 0;
  let sawEvent = false;

  const onEvent = ({ data }: { data: string }): void => {
    sawEvent = true;
    if (!writer.ended) reader.read(data);
  };
  const parser = protocols[provider.type].jsonLines
    ? lineParser(onEvent)
    : createParser({ onEvent, onComment: () => writer.keepAlive() });
  const resume = (): void => controller?.resume();
  const cancel = (): void => {
    // After a whole answer, let the provider's stream end by itself, so that its connection can be used again.
    if (!writer.ended) controller?.abort(new Error('The caller left.'));
  };

  return new Promise<Refusal | undefined>((resolve, reject) => {
    const fail = (error: Error): void => {
      if (error instanceof Failure && writer.isEmpty) resolve({ ...answer, body: error.message, failure: error });
      else reject(error);
    };
    const guard = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        fail(error instanceof Failure ? error : unreadableFailure(provider, error));
        controller?.abort(error as Error);
      }
    };

    reply.on('drain', resume).on('close', cancel);
    client.post(request, {
      onRequestStart(started) {
        controller = started;
        if (reply.destroyed) cancel();
      },
      onResponseStart(_, status, headers) {
        Object.assign(answer, { status, headers });
        onHeaders(status, headers);
      },
      onResponseData(_, chunk) {
        guard(() => {
          bytes += chunk.length;
          if (bytes > maxAnswerBytes)
            throw providerFailure(provider, `sent more than ${maxAnswerBytes / 2 ** 20} MiB.`);
          const text = decoder.write(chunk);
          if (!sawEvent && answer.body.length < maxErrorLength) answer.body += text;
          if (answer.status < 300) parser.feed(text);
          if (writer.ended) resolve(undefined);
          else if (reply.writableNeedDrain) controller?.pause();
        });
      },
      onResponseEnd() {
        guard(() => {
          // Some servers leave out the blank line after their last event.
          if (answer.status < 300) parser.feed('\n\n');
          if (!sawEvent && (answer.status >= 300 || /^\s*[{[<]/.test(answer.body))) return resolve(answer);
          if (!writer.ended) reader.end?.();
          if (!writer.ended) throw cutOffFailure(provider);
          resolve(undefined);
        });
      },
      onResponseError(_, error) {
        if (reply.destroyed) resolve(undefined);
        else fail(connectionFailure(provider, error, answer.status !== 0));
      },
    });
  }).finally(() => reply.off('drain', resume).off('close', cancel));
}

function lineParser(onEvent: (event: { data: string }) => void): { feed: (text: string) => void } {
  let rest = '';
  return {
    feed(text) {
      const lines = text.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      for (const data of lines) if (data.trim() !== '') onEvent({ data });
    },
  };
}
