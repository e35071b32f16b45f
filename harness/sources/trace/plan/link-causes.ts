import { groupBy } from '../../../base/group-by.js';
import { digText } from '../../../base/json.js';
import { agentUseIn, spawnsIn } from './agent-use.js';
import type { AgentUse, Step } from './steps.js';

const BEGINS_TURN: AgentUse['tool'][] = ['spawn_agent', 'send_input', 'send_message'];
const ENDS_TURN: AgentUse['tool'][] = ['close_agent', 'interrupt_agent'];

/**
 * A sub-agent's frames race with those of the call that begins or ends its turn. This puts each such call right before
 * its effect. It also tells a task from a message, which look alike but for the turn that follows.
 */
export function linkCauses(steps: Step[]): Step[] {
  const callsTo = groupBy(steps.filter(agentUseIn), (step) => agentUseIn(step)?.chats[0]);
  if (callsTo.size === 0) return steps;
  const ofTurn = groupBy(steps, (step) => ('turn' in step ? step.turn : undefined));
  const beginsOf = groupBy(steps, (step) => (step.kind === 'begin' ? step.chat : undefined));
  const byClient = new Set(steps.map((step) => step.kind === 'call' && digText(step.reply?.result, 'turn', 'id')));
  const places = new Map(steps.map((step, index) => [step, index]));
  const at = (step: Step | undefined): number => (step && places.get(step)) ?? -1;
  const within = (step: Step): Step[] => ofTurn.get('turn' in step ? step.turn : '') ?? [];

  for (const chat of new Set(spawnsIn(steps).map(({ chats }) => chats[0]))) {
    const unused = new Set(callsTo.get(chat));
    /** The nearest call. One that shows after its effect can be its cause only if it is its turn's next step. */
    const causeOf = (effect: Step, tools: AgentUse['tool'][]): Step | undefined => {
      const distance = (call: Step): number => Math.abs(call.line - effect.line);
      const [cause] = [...unused]
        .filter((call) => tools.some((tool) => tool === agentUseIn(call)?.tool))
        .filter((call) => !within(call).some((step) => at(effect) < at(step) && at(step) < at(call)))
        .sort((a, b) => distance(a) - distance(b) || b.line - a.line);
      if (cause && unused.delete(cause)) places.set(cause, Math.min(at(cause), at(effect) - 0.5));
      return cause;
    };

    let end: Step | undefined;
    for (const begin of beginsOf.get(chat) ?? []) {
      const cause = 'turn' in begin && byClient.has(begin.turn) ? undefined : causeOf(begin, BEGINS_TURN);
      const use = cause && agentUseIn(cause);
      if (use) places.set(begin, Math.max(at(cause), at(end)) + 0.25);
      if (use?.tool === 'send_message') use.tool = 'followup_task';
      end = within(begin).find(({ kind }) => kind === 'end');
      if (end?.kind === 'end' && end.status === 'interrupted') causeOf(end, ENDS_TURN);
    }
  }
  return steps.toSorted((a, b) => at(a) - at(b));
}
