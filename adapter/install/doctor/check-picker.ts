import { listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import { type Finding, findingsAbout, splitAdvice } from '../finding.js';
import { readPicker } from '../picker.js';
import type { Target } from '../target.js';

export async function checkPicker(config: Config, target: Target): Promise<Finding[]> {
  const { ok, warning } = findingsAbout('picker');
  const { models, warnings } = await readPicker(config, target);
  const shown = models.filter(({ hidden }) => !hidden).length;
  const aliases = listAliases(config).length;

  const findings = [
    aliases > 0
      ? ok(`The picker has ${shown} models, ${aliases} of them from the gateway.`)
      : warning('The config has no models.', 'Run `gateway init`.'),
    ...warnings.map((text) => warning(...splitAdvice(text))),
  ];
  const unknown = config.nativeModelPicker?.filter((name) => !models.some(({ id }) => id === name)) ?? [];
  if (unknown.length === 0) return findings;
  const fix = 'Correct "nativeModelPicker". `gateway models --all` shows the names.';
  return [...findings, warning(`Codex has no model ${unknown.join(' or ')}.`, fix)];
}
