import type { ResolveHook } from 'node:module';

/** A scenario is an ES module wherever it lies. Compiled as CommonJS, it would load a second copy of the harness. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  const resolved = await next(specifier, context);
  return resolved.url.endsWith('.ts') ? { ...resolved, format: 'module' } : resolved;
};
