import path from 'node:path';

/**
 * An ESLint rule. Its option names, for each folder that has subfolders, their order; "." stands for the folder's own
 * files. A file may import only from its own layer and from earlier ones, so no two folders can form a circle.
 */
export const layersRule = {
  meta: { schema: [{ type: 'object', additionalProperties: { type: 'string' } }] },
  create(context) {
    const [orders] = context.options;
    const here = path.dirname(context.filename);
    const steps = (folder) => [...path.relative(context.cwd, folder).split(path.sep), '.'];

    const check = (node) => {
      if (typeof node.value !== 'string' || !node.value.startsWith('.')) return;
      const [from, to] = [steps(here), steps(path.dirname(path.resolve(here, node.value)))];
      const fork = from.findIndex((name, index) => name !== to[index]);
      // Imports between the top folders have rules of their own.
      if (fork < 1) return;

      const parent = from.slice(0, fork).join('/');
      const order = orders[parent]?.split(' ') ?? [];
      const [importer, imported] = [from[fork], to[fork]];
      const unlisted = [importer, imported].find((name) => !order.includes(name));
      if (unlisted) {
        context.report({ node, message: `Give "${unlisted}" its place among the layers of ${parent}.` });
      } else if (order.indexOf(imported) > order.indexOf(importer)) {
        const message = `In ${parent}, "${importer}" comes before "${imported}", so it cannot import from it. Move what it needs.`;
        context.report({ node, message });
      }
    };
    return {
      ':matches(ImportDeclaration, ImportExpression, TSImportType, ExportNamedDeclaration, ExportAllDeclaration) > .source':
        check,
    };
  },
};
