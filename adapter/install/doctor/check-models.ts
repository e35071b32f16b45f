import type { Provider } from '../../config/provider-schema.js';
import { findOffer, LEAST_WINDOW, type Offer, type Offers, tokens } from '../../providers/kit/offer.js';
import { windowOf } from '../../providers/provider-types.js';
import { type Finding, findingsAbout } from '../finding.js';

const { warning, failure } = findingsAbout('model');

/** Holds each configured model against what its server says of it. Codex compacts too late if it expects too much. */
export function checkModels(provider: Provider, listed: Offers): Finding[] {
  return Object.entries(provider.models).flatMap(([alias, model]) => {
    const offer = findOffer(listed, model.upstream);
    if (!offer) return [];
    if (offer.unfit) return failure(`${alias} ${offer.unfit}, which Codex needs.`, 'Use another model in its place.');
    const expected = windowOf({ provider, model });
    if (listed.asOllama) return throughV1(provider, alias, expected, offer);

    const { window = Infinity, enlarge, doubt } = offer;
    if (expected > window) {
      const source = model.contextWindow ? 'its "contextWindow" is' : 'with no "contextWindow" Codex expects';
      const problem = `The server holds ${tokens(window)} for ${alias}, but ${source} ${tokens(expected)}.`;
      return failure(problem, `Set its "contextWindow" to ${window}.${enlarge ? ` Or ${enlarge}.` : ''}`);
    }
    if (expected < LEAST_WINDOW) return tooSmall(alias, expected, offer);
    return doubt ? warning(doubt.problem, doubt.fix) : [];
  });
}

function tooSmall(alias: string, window: number, { enlarge }: Offer): Finding {
  return warning(
    `${alias} has a window of ${tokens(window)}, and Codex's own instructions and tools take about 6,000.`,
    `Give it a larger "contextWindow"${enlarge ? `, and ${enlarge}` : ' if it can hold one'}.`,
  );
}

function throughV1({ id }: Provider, alias: string, expected: number, { window = 0 }: Offer): Finding {
  const fix = `Set the "type" of provider "${id}" to "ollama", which asks for the window and lets nothing be cut.`;
  const problem = `${alias} reaches Ollama through /v1, which cuts a prompt to ${tokens(window)} without an error.`;
  // The window may be right. Even so, one long output of a tool can pass it.
  return (window < Math.max(expected, LEAST_WINDOW) ? failure : warning)(problem, fix);
}
