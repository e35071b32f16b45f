import { dirSync } from 'tmp-promise';

export function tempFolder(t) {
  const { name, removeCallback } = dirSync({ unsafeCleanup: true });
  t.teardown(removeCallback);
  return name;
}
