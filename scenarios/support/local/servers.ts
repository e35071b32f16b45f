// Real llama.cpp and Ollama in a case's private home, on a free loopback port. The stage ends them with its other
// processes. They keep their default settings, but log their prompts, and use one thread since cases share the cores.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { type FileHandle, link, open, rename } from 'node:fs/promises';
import { execa } from 'execa';
import { sha256 } from '../../../harness/base/digests.js';
import { serveLoopback } from '../../../harness/base/sockets.js';
import type { App } from '../../../harness/index.js';
import { GO_TEMPLATE } from './chat-templates.js';
import { serverProgram } from './installed.js';

/** The name under which both servers offer the model. */
export const MODEL_NAME = 'scripted';

export interface LocalServer {
  origin: string;
  log: () => Promise<string>;
  /** The text that the model was given last, after the server's template. */
  lastPrompt: () => Promise<string>;
  /** Makes the server load its model again, and holds it there. */
  holdLoad: () => Promise<HeldLoad>;
}

export interface HeldLoad {
  /** For Ollama, which says nothing while it loads: waits until it has opened the file. */
  opened: () => Promise<void>;
  release: () => Promise<void>;
}

const LOG = 'server.log';

export async function startLlamaCpp(app: App, model: Buffer): Promise<LocalServer> {
  const file = await app.home.write('server/model.gguf', model);
  const { origin, port } = await freeAddress();
  const args = ['--model', file, '--alias', MODEL_NAME, '--port', port, '--threads', '1'];
  const start = (): Promise<ChildProcess> =>
    launch(app, origin, [serverProgram('llama.cpp'), ...args], { LLAMA_SERVER_SLOTS_DEBUG: '1' });
  let running = await start();
  await app.stage.watch.poll(async () => (await statusOf(`${origin}/health`)) === 200, 'the model to load');
  return {
    origin,
    log: () => readLog(app),
    async lastPrompt() {
      const slots = (await (await fetch(`${origin}/slots`)).json()) as { id_task?: number; prompt?: string }[];
      return slots.toSorted((a, b) => (b.id_task ?? -1) - (a.id_task ?? -1))[0]?.prompt ?? '';
    },
    async holdLoad() {
      running.kill('SIGKILL');
      await once(running, 'exit');
      const held = await holdFile(app, file);
      running = await start();
      return held;
    },
  };
}

/** `modelfile` has further lines for the model's Modelfile. */
export async function startOllama(app: App, model: Buffer, modelfile: string[] = []): Promise<LocalServer> {
  const { home, stage } = app;
  const { origin } = await freeAddress();
  const program = serverProgram('ollama');
  // Without OLLAMA_NO_CLOUD it asks ollama.com which models to recommend.
  const env = { OLLAMA_HOST: origin, OLLAMA_NO_CLOUD: '1', OLLAMA_DEBUG: '2' };
  await launch(app, origin, [program, 'serve'], env);

  const from = await home.write('server/model.gguf', model);
  const lines = [`FROM ${from}`, `TEMPLATE """${GO_TEMPLATE}"""`, 'PARAMETER num_thread 1', ...modelfile];
  const command = [program, 'create', MODEL_NAME, '--file', await home.write('server/Modelfile', lines.join('\n'))];
  const usual = stage.launch([]);
  const { exitCode, stderr } = await stage.exec({ ...usual, label: 'ollama', command, env: { ...usual.env, ...env } });
  if (exitCode !== 0) throw new Error(`Ollama did not take the model: ${stderr}`);
  return {
    origin,
    log: () => readLog(app),
    async lastPrompt() {
      const logged = [...(await readLog(app)).matchAll(/msg="completion request" prompt=(".*")$/gm)];
      return JSON.parse(logged.at(-1)?.[1] ?? '""') as string;
    },
    // It loads a model for the first request, which it leaves without an answer meanwhile.
    holdLoad: () => holdFile(app, home.path(`home/.ollama/models/blobs/sha256-${sha256(model)}`)),
  };
}

/**
 * Puts a pipe in a file's place, so that whoever opens it has to wait. Both servers first take a look at the model's
 * file, go on if that fails, and then open it again. By then it is back.
 */
async function holdFile({ home, stage }: App, file: string): Promise<HeldLoad> {
  const [aside, pipe] = [home.path('server/aside'), home.path('server/pipe')];
  await rename(file, aside);
  await execa('mkfifo', [pipe]);
  await link(pipe, file);
  let writer: FileHandle | undefined;
  // Opened in this way, a pipe is refused unless it has a reader, so this cannot hang.
  const hasReader = async (): Promise<boolean> =>
    (writer ??= await open(pipe, constants.O_WRONLY | constants.O_NONBLOCK).catch(() => undefined)) !== undefined;
  return {
    opened: () => stage.watch.poll(hasReader, "the server to open the model's file"),
    async release() {
      await rename(aside, file);
      if (await hasReader()) await writer?.close();
    },
  };
}

/** Starts a server, and waits until it answers at all. */
async function launch(app: App, origin: string, [program = '', ...args]: string[], env: object): Promise<ChildProcess> {
  const { home, stage } = app;
  const log = await open(home.path(LOG), 'a');
  const server = spawn(program, args, { env: { ...stage.launch([]).env, ...env }, stdio: ['ignore', log.fd, log.fd] });
  server.on('error', (error) => stage.watch.fail(error));
  server.on('exit', (code, signal) => {
    // That is how the stage ends it.
    if (signal === 'SIGKILL') return;
    void readLog(app).then((text) => {
      stage.watch.fail(`${program} ended (${code ?? signal}):\n${text.slice(-1000)}`);
    });
  });
  await log.close();
  await stage.watch.poll(async () => (await statusOf(`${origin}/v1/models`)) !== undefined, `${program} to answer`);
  return server;
}

const readLog = async ({ home }: App): Promise<string> => (await home.read(LOG)) ?? '';

async function freeAddress(): Promise<{ origin: string; port: string }> {
  const { origin, close } = await serveLoopback();
  await close();
  return { origin, port: new URL(origin).port };
}

async function statusOf(url: string): Promise<number | undefined> {
  const response = await fetch(url).catch(() => undefined);
  await response?.arrayBuffer();
  return response?.status;
}
