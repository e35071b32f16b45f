import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import type { Exchange } from '../../providers/protocol.js';
import { protocols } from '../../providers/protocols.js';
import { mended } from '../../providers/quirk.js';
import { Failure } from '../../responses/failure.js';
import type { ProviderClient, ProviderRequest } from './provider-client.js';
import {
  connectionFailure,
  cutOffFailure,
  providerFailure,
  statusFailure,
  unreadableFailure,
} from './provider-failure.js';

export interface Attempt {
  exchange: Exchange;
  request: ProviderRequest;
  /** The reply to the caller, which sets the pace, and cancels the request by closing. */
  reply: ServerResponse;
  onHeaders: (status: number, headers: IncomingHttpHeaders) => void;
}

const maxErrorLength = 64 * 2 ** 10;
const maxAnswerBytes = 256 * 2 ** 20;
/** How long a reply may stay open after its last event, or after a status that refuses. */
const lingerMs = 1000;

/** Sends a request once and feeds the answer to the reader. Gives the failure, unless the response ended or the caller left. */
export function streamAnswer(client: ProviderClient, attempt: Attempt): Promise<Failure | undefined> {
  const { exchange, request, reply, onHeaders } = attempt;
  const { writer, provider } = exchange;
  const protocol = protocols[provider.type];
  const reader = protocol.reader(mended(exchange));
  const decoder = new StringDecoder();
  const head = { status: 0, headers: {} as IncomingHttpHeaders, body: '' };
  let controller: Dispatcher.DispatchController | undefined;
  let linger: NodeJS.Timeout | undefined;
  let bytes = 0;
  let sawEvent = false;
  let hasFailed = false;

  const onEvent = ({ data }: { data: string }): void => {
    sawEvent = true;
    if (!writer.ended) reader.read(data);
  };
  const parser = protocol.jsonLines
    ? lineParser(onEvent)
    : createParser({ onEvent, onComment: () => writer.keepAlive() });
  const resume = (): void => controller?.resume();
  const hangUp = (): void => controller?.abort(new Error('The reply is of no more use.'));
  // A stream that ends by itself leaves its connection to be used again.
  const hangUpSoon = (): void => void (linger ??= setTimeout(hangUp, lingerMs).unref());
  const cancel = (): void => (writer.ended ? undefined : hangUp());

  return new Promise<Failure | undefined>((resolve) => {
    const guard = (step: () => void): void => {
      if (hasFailed) return;
      try {
        step();
        if (writer.ended || reply.destroyed) resolve(undefined);
      } catch (error) {
        hasFailed = true;
        reader.abandon?.();
        resolve(error instanceof Failure ? error : unreadableFailure(provider, error));
        hangUp();
      }
    };
    const end = (error?: Error): void => {
      clearTimeout(linger);
      if (writer.ended || reply.destroyed) return;
      if (head.status >= 300) throw statusFailure(provider, head);
      // Some servers leave out the blank line after their last event.
      if (!error) parser.feed('\n\n');
      if (!error && !sawEvent && /^\s*[{[<]/.test(head.body)) throw statusFailure(provider, head);
      if (!writer.ended) reader.end?.(error !== undefined);
      if (!writer.ended) throw error ? connectionFailure(provider, error, head.status !== 0) : cutOffFailure(provider);
    };

    reply.on('drain', resume).on('close', cancel);
    client.post(request, {
      onRequestStart(started) {
        controller = started;
        if (reply.destroyed) cancel();
      },
      onResponseStart(_, status, headers) {
        Object.assign(head, { status, headers });
        onHeaders(status, headers);
        if (status >= 300) hangUpSoon();
      },
      onResponseData(_, chunk) {
        guard(() => {
          bytes += chunk.length;
          if (bytes > maxAnswerBytes)
            throw providerFailure(provider, `sent more than ${maxAnswerBytes / 2 ** 20} MiB.`);
          const text = decoder.write(chunk);
          if (!sawEvent && head.body.length < maxErrorLength) head.body += text;
          if (head.status < 300) parser.feed(text);
          if (writer.ended) hangUpSoon();
          else if (reply.writableNeedDrain) controller?.pause();
        });
      },
      onResponseEnd: () => guard(end),
      onResponseError: (_, error) => guard(() => end(error)),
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
