import { mintId } from '../../responses/mint-id.js';
import type { Item } from '../../responses/request.js';

/** The response in a stream's last event. */
export interface FinalResponse {
  id?: string;
  status?: string;
  output?: Item[];
  /** False asks Codex for another step. */
  end_turn?: boolean;
  incomplete_details?: { reason?: string };
  usage?: {
    input_tokens?: number;
    input_tokens_details?: { cached_tokens?: number } | null;
    output_tokens?: number;
    output_tokens_details?: { reasoning_tokens?: number } | null;
    total_tokens?: number;
  } | null;
}

/** The engine fails a finished answer that lacks its id or one of its counts. A whole response comes back as it is. */
export function withRequiredFields(response: FinalResponse = {}): FinalResponse {
  const { id, usage: given } = response;
  const [input, output] = [given?.input_tokens ?? 0, given?.output_tokens ?? 0];
  const { input_tokens_details: ofInput, output_tokens_details: ofOutput } = given ?? {};
  const usage = given && {
    ...given,
    input_tokens: input,
    input_tokens_details: ofInput && { ...ofInput, cached_tokens: ofInput.cached_tokens ?? 0 },
    output_tokens: output,
    output_tokens_details: ofOutput && { ...ofOutput, reasoning_tokens: ofOutput.reasoning_tokens ?? 0 },
    total_tokens: given.total_tokens ?? input + output,
  };
  if (id && JSON.stringify(usage) === JSON.stringify(given)) return response;
  return { ...response, id: id ?? mintId('resp'), usage };
}
