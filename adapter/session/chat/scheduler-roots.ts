import { homedir } from 'node:os';

interface Roots {
  runtimeWorkspaceRoots?: string[] | null;
  sandboxPolicy?: { type: string; writableRoots?: string[] } | null;
}

/** The desktop's scheduler sends `~` as a root, which stock engines refuse. Gives the members to set in its place. */
export function schedulerRoots({ runtimeWorkspaceRoots: roots, sandboxPolicy: policy }: Roots): object | undefined {
  const changes = {
    ...(hasHome(roots) && { runtimeWorkspaceRoots: roots.map(expand) }),
    ...(hasHome(policy?.writableRoots) && {
      sandboxPolicy: { ...policy, writableRoots: policy.writableRoots.map(expand) },
    }),
  };
  return Object.keys(changes).length > 0 ? changes : undefined;
}

function hasHome(roots: unknown): roots is string[] {
  return Array.isArray(roots) && roots.includes('~');
}

function expand(root: string): string {
  return root === '~' ? homedir() : root;
}
