import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** Where Responses events go. */
export interface EventSink {
  /** Sets headers of the reply, unless it has begun. */
  setHeaders(headers: OutgoingHttpHeaders): void;
  /** `data` is the event as JSON, on one line. */
  send(type: string, data: string): void;
  end(): void;
}

/** Server-sent events. All that one read from the provider yields leaves in one write, before the next read. */
export class EventStream implements EventSink {
  readonly #response: ServerResponse;
  #headers: OutgoingHttpHeaders = {};
  #pending = '';

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  setHeaders(headers: OutgoingHttpHeaders): void {
    this.#headers = headers;
  }

  send(type: string, data: string): void {
    if (this.#pending === '') process.nextTick(this.#flush);
    this.#pending += `event: ${type}\ndata: ${data}\n\n`;
  }

  end(): void {
    this.#response.end(this.#take());
  }

  readonly #flush = (): void => {
    if (this.#pending !== '') this.#response.write(this.#take());
  };

  #take(): string {
    if (!this.#response.headersSent) {
      this.#response.writeHead(200, {
        ...this.#headers,
        'content-type': 'text/event-stream',
        'cache-control': 'no-cache',
      });
    }
    const text = this.#pending;
    this.#pending = '';
    return text;
  }
}

/** For a client that asked for no stream: the response inside the last event, as one JSON body. */
export class WholeResponse implements EventSink {
  readonly #response: ServerResponse;
  readonly #items: unknown[] = [];
  #last = '';

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  setHeaders(headers: OutgoingHttpHeaders): void {
    for (const [name, value] of Object.entries(headers)) if (value !== undefined) this.#response.setHeader(name, value);
  }

  send(type: string, data: string): void {
    if (type === 'response.output_item.done') this.#items.push((JSON.parse(data) as { item: unknown }).item);
    this.#last = data;
  }

  end(): void {
    const { response } = JSON.parse(this.#last) as { response: { error?: unknown } };
    if (response.error) sendJson(this.#response, 400, { error: response.error });
    else sendJson(this.#response, 200, { ...response, output: this.#items });
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.statusCode = status;
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(body));
}
