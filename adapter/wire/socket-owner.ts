import { once } from 'node:events';
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { errorCode, UserError } from '../base/errors.js';
import { writePrivateFile } from '../base/private-files.js';

/** The system cuts a longer path short without a word, and then binds another file. */
const MAX_PATH_BYTES = process.platform === 'linux' ? 107 : 103;
/** A socket is first bound under a name of this length, beside its own. */
export const STAGING_NAME_LENGTH = 7;

interface OwnerRecord {
  version: 1;
  pid: number;
  /** The socket that this process made, and the dead one that it replaces. A crash may leave either at the path. */
  sockets: string[];
}

export const recordFile = (socket: string): string => `${socket}.owner`;

/** What is at a socket's path. Only a socket that our record names is ever connected to. */
export async function socketState(socket: string): Promise<'absent' | 'foreign' | 'dead' | 'live'> {
  const identity = socketIdentity(socket);
  if (identity === undefined) return 'absent';
  if (!recordedSockets(socket).includes(identity)) return 'foreign';
  return (await isListening(socket)) ? 'live' : 'dead';
}

/** Records `staged` as ours before it moves to `socket`, so that no crash leaves a socket of ours unrecorded. */
export function recordOwner(socket: string, staged: string): Promise<void> {
  const sockets = [staged, socket].flatMap((file) => socketIdentity(file) ?? []);
  const record: OwnerRecord = { version: 1, pid: process.pid, sockets };
  return writePrivateFile(recordFile(socket), `${JSON.stringify(record)}\n`);
}

/** Survives a rename and a reboot. The time tells a new file from an old one whose inode it took. */
export function socketIdentity(file: string): string | undefined {
  const stats = lstatSync(file, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.isSocket() ? 'socket' : 'other'}:${stats.ino}:${stats.mtimeNs}`;
}

export async function isListening(socket: string): Promise<boolean> {
  const probe = connect(socket);
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    // A full backlog, for one, is a sign of life.
    return errorCode(error) !== 'ECONNREFUSED' && errorCode(error) !== 'ENOENT';
  } finally {
    probe.destroy();
  }
}

function recordedSockets(socket: string): string[] {
  try {
    return [...(JSON.parse(readFileSync(recordFile(socket), 'utf8')) as OwnerRecord).sockets];
  } catch {
    return [];
  }
}

/** Refuses a place where a socket would not work, or where someone else could put theirs in its place. */
export function checkSocketPath(socket: string): void {
  const folder = path.dirname(socket);
  const bytes = Buffer.byteLength(socket);
  const limit = MAX_PATH_BYTES - Math.max(0, STAGING_NAME_LENGTH - Buffer.byteLength(path.basename(socket)));
  if (bytes > limit) {
    throw new UserError(`The socket path ${socket} has ${bytes} bytes, and the limit is ${limit}. Use a shorter one.`);
  }

  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory()) throw new UserError(`${folder} is not a folder. Put the socket in one.`);
  if (stats.uid !== process.getuid?.()) {
    throw new UserError(`The folder ${folder} belongs to another user. Put the socket in a folder of your own.`);
  }
  if (stats.mode & 0o022) {
    throw new UserError(
      `Other users can write to the folder ${folder}, and so could replace the socket. ` +
        'Use a private folder, or close this one with chmod go-w.',
    );
  }
}
