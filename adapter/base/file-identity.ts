import { accessSync, constants, statSync } from 'node:fs';

/** A text that changes whenever the file is edited, replaced, removed or made unreadable. It says nothing of the content. */
export function fileIdentity(file: string): string | undefined {
  try {
    // A missing file is usual, and an exception for it is costly on the path of each request.
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    if (!stats) return undefined;
    accessSync(file, constants.R_OK);
    const { dev, ino, size, mtimeNs, ctimeNs, mode } = stats;
    return [file, dev, ino, size, mtimeNs, ctimeNs, mode].join(':');
  } catch {
    return undefined;
  }
}
