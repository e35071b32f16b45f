import { call, expect, type JsonObject, say, scenario, think, together } from '../harness/index.js';
import { everyProvider, NO_TWIN, PROVIDER_TYPES } from './support/every-provider.js';

const AUTOMATION = 'Check the build.';
const RESULTS = PROVIDER_TYPES.flatMap((type) => [`${type}.txt`, `ran-on-${type}`]).map((text) =>
  expect.stringContaining(text),
);

const signaturesIn = (body?: JsonObject): string[] => JSON.stringify(body).match(/signed-by-[a-z-]+/g) ?? [];

export default scenario('provider-switch', 'A chat moves between providers with its whole history.', (test) => {
  test(
    'each provider sees every call and result, and of all the reasoning only its own, also after a restart',
    { adapterOnly: NO_TWIN, config: { providers: everyProvider() } },
    async (app) => {
      const chat = await app.startChat({ model: 'responses/model', sandbox: 'danger-full-access' });
      const inject = { toolOutput: { name: 'automation_update', output: AUTOMATION }, input: [] };
      expect(await chat.turn({ overrides: inject })).toReachUpstream({ to: 'responses' });

      for (const type of PROVIDER_TYPES) {
        const patch = `*** Begin Patch\n*** Add File: ${type}.txt\n+${type}\n*** End Patch`;
        const command = { cmd: `echo ran-on-${type}`, login: false };
        const step = together(
          // Ollama has no signatures, so there the text is the mark.
          think(type === 'ollama' ? 'signed-by-ollama' : 'Two things.', `signed-by-${type}`),
          call('apply_patch', patch),
          call('exec_command', command),
        );
        const turn = await chat.turn({ model: `${type}/model`, replies: [step, say(`Done by ${type}.`)] });
        expect(turn).toReachUpstream({ to: type });
        expect(turn.requests.map(({ body }) => signaturesIn(body))).toEqual([[], [`signed-by-${type}`]]);
        expect(await app.home.read(`work/${type}.txt`)).toBe(`${type}\n`);
      }

      await app.restart();
      await chat.resume();
      for (const type of PROVIDER_TYPES) {
        const turn = await chat.turn({ model: `${type}/model` });
        expect(turn).toReachUpstream({ to: type });
        const [request] = turn.requests;
        expect(signaturesIn(request?.body)).toEqual([`signed-by-${type}`]);
        // Only a subscription takes an output that has no call. The others are told of it in a message.
        expect(request?.results).toEqual([...(type === 'codex' ? [AUTOMATION] : []), ...RESULTS]);
        expect(JSON.stringify(request?.body)).toMatch(
          /Check the build\..*Done by responses\..*Done by chat-completions\./,
        );
      }
    },
  );
});
