import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, readdir, rename, rm } from 'node:fs/promises';
import type { Server } from 'node:net';
import path from 'node:path';
import { errorMessage, UserError } from '../base/errors.js';
import { withLock } from '../base/private-files.js';
import {
  checkSocketPath,
  isListening,
  recordFile,
  recordOwner,
  socketIdentity,
  socketState,
  STAGING_NAME_LENGTH,
} from './socket-owner.js';

const STAGING_NAME = /^\.s[\da-f]{5}$/;

type Release = () => Promise<void>;

/** Another Lockstep process is listening there. */
export class SocketInUse extends UserError {}

/**
 * Has `server` listen at `socket`, which appears there in one step, already private and recorded as ours.
 * Gives the function that takes it away again. `sweep` is for a folder that holds nothing but ours.
 */
export async function claimSocket(server: Server, socket: string, { sweep = false } = {}): Promise<Release> {
  try {
    checkSocketPath(socket);
    return await withLock(socket, async () => {
      if (sweep) await sweepLeftovers(socket);
      await refuseOccupied(socket);
      return swapIn(server, socket);
    });
  } catch (cause) {
    server.close();
    if (cause instanceof UserError) throw cause;
    throw new UserError(`Cannot listen at ${socket} (${errorMessage(cause)}). Check its folder.`, { cause });
  }
}

async function refuseOccupied(socket: string): Promise<void> {
  const state = await socketState(socket);
  if (state === 'live') {
    throw new SocketInUse(`The socket ${socket} is already in use. Stop that listener, or use another path.`);
  }
  if (state === 'foreign') {
    throw new UserError(
      `${socket} exists and was not made by Lockstep, so it is left alone. Remove it if nothing uses it.`,
    );
  }
}

async function swapIn(server: Server, socket: string): Promise<Release> {
  const staged = path.join(path.dirname(socket), `.s${randomUUID()}`.slice(0, STAGING_NAME_LENGTH));
  // The socket is made during this call, so it is never open to others, even before its mode is set.
  const mask = process.umask(0o077);
  server.listen(staged);
  process.umask(mask);
  await once(server, 'listening');
  await chmod(staged, 0o600);

  const identity = socketIdentity(staged);
  await recordOwner(socket, staged);
  await rename(staged, socket);

  return async () => {
    // Under the lock, or a successor's socket and record could be the ones to go.
    await withLock(socket, async () => {
      if (socketIdentity(socket) !== identity) return;
      await rm(socket);
      await rm(recordFile(socket), { force: true });
    }).catch(() => {});
    server.close();
  };
}

/** Undoes what a listener that was killed halfway through `swapIn` left behind. */
async function sweepLeftovers(socket: string): Promise<void> {
  const folder = path.dirname(socket);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    const isStaged = entry.isSocket() && STAGING_NAME.test(entry.name);
    const isHalfWritten = entry.isFile() && file.replace(/\.\d+$/, '.') === `${recordFile(socket)}.`;
    if (isHalfWritten || (isStaged && !(await isListening(file)))) await rm(file, { force: true });
  }
}
