/** Something that the user said in a chat. */
export interface Message {
  text: string;
  /** The chat's model, if it is a gateway chat. */
  alias: string | undefined;
}

/** Clients cut a long message, so it is looked for piece by piece. */
const PIECE_LENGTH = 32;
/** A message shorter than this, such as "go on", turns up by chance. It must be set off, in a request for a title. */
const SHORTEST_UNMARKED = 20;
const ABOUT_A_TITLE = /\b(title|name|summar)/;
/** So much of a message is a quotation, and not a path or a phrase that two chats have in common. */
const ENOUGH_LENGTH = 200;

/**
 * The message that a prompt quotes, of these, which are newest first. One from a gateway chat wins, unless what is
 * quoted of it is also in a native message that fits better. With `isLoose`, one piece of a message is enough.
 */
export function quotedMessage(prompt: string, messages: readonly Message[], isLoose: boolean): Message | undefined {
  const [plainPrompt, markedPrompt] = [plain(prompt), marked(prompt)];
  const takesShort = isLoose || ABOUT_A_TITLE.test(plainPrompt);
  const quoted = messages.flatMap((message) => {
    const text = plain(message.text);
    // The same words with nothing around them are the user's own, said again.
    if (text === '' || (text === plainPrompt && !isLoose)) return [];
    const pieces = piecesOf(text);
    const found =
      text.length < SHORTEST_UNMARKED
        ? pieces.filter(() => takesShort && markedPrompt.includes(marked(message.text)))
        : pieces.filter((piece) => plainPrompt.includes(piece));
    const length = Math.min(text.length, found.length * PIECE_LENGTH);
    const isQuoted = length >= (isLoose ? 1 : Math.min(text.length / 2, ENOUGH_LENGTH));
    return isQuoted ? [{ message, text, found, length }] : [];
  });
  quoted.sort((a, b) => b.length - a.length);

  const gateway = quoted.find(({ message, found }, index) => {
    const better = quoted.slice(0, index);
    return message.alias !== undefined && found.some((piece) => !better.some(({ text }) => text.includes(piece)));
  });
  return (gateway ?? quoted[0])?.message;
}

function piecesOf(text: string): string[] {
  const count = Math.ceil(text.length / PIECE_LENGTH);
  const start = (index: number): number => Math.max(0, Math.min(index * PIECE_LENGTH, text.length - PIECE_LENGTH));
  return Array.from({ length: count }, (_, index) => text.slice(start(index), start(index) + PIECE_LENGTH));
}

/** The words alone, so that it does not matter how a client escapes or wraps them. */
function plain(text: string): string {
  return marked(text).replaceAll('|', ' ').replace(/ +/g, ' ').trim();
}

/** The words, with a bar at each line break, colon, quotation mark and tag, which is how a quotation is set off. */
function marked(text: string): string {
  const bars = `|${text}|`
    .toLowerCase()
    .replace(/\\+[nrt]|&(#?\w+);|[\n:"'`<>()[\]“”«»]/g, (mark, entity) => (entity === 'amp' ? ' ' : '|'));
  return bars.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]+/gu, (gap) => (gap.includes('|') ? '|' : ' '));
}
