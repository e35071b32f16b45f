/** The name of a field, a variable or a setting that holds a credential, or a table of values that often do. */
export const SECRET_NAME =
  /token$|secret|passw(or)?d|passphrase|credential|authorization|cookie|bearer|(api|access|private)[_-]?key|_(key|pat)$|(user|device|pairing|manual)_?code$|^proof$|(auth|login)_?url$|(^|\.)(env|\w{0,20}headers|query_params|shell_environment_policy)(\.|$)/i;

/** How the keys of well-known services begin. */
const SECRET_START = String.raw`\b(?:[sr]k[-_]|gh[opusr]_|github_pat_|glpat-|xox[a-z]-|hf_|gsk_|npm_|A[KS]IA|AIza|ya29\.|eyJ)`;

const NAME = String.raw`(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private)[_-]?key|_key|_pass|_pwd)(?:_[a-z0-9]{1,20}){0,3}`;
const ASSIGNED = String.raw`${NAME}\\?["']? {0,20}[:=] {0,20}`;

/** Credentials within text. Where a pattern has a group, that part stays. */
const PATTERNS = [
  new RegExp(String.raw`()${SECRET_START}[\w.+/=-]{12,}`, 'g'),
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,20}-----|$)/g,
  /(\bBearer +)[\w.~+/=-]{8,}/gi,
  /(\b(?:Authorization|Cookie): +)[^\n"'\\]{8,}/gi,
  /( (?:-u|--user) ["']?[^\s:]{1,200}:)[^\s"']{6,}/g,
  new RegExp(String.raw`(${ASSIGNED}\\?["'])[^\n"'\\]{6,}`, 'gi'),
  /(:\/\/)[^\s/:@]{0,200}:[^\s/@]{1,500}(?=@)/g,
  new RegExp(String.raw`(${ASSIGNED}|--[a-z-]{0,20}${NAME} )[^\s"'\\&,;]{6,}`, 'gi'),
];

export const withoutCredentials = (text: string, standIn: (secret: string) => string): string =>
  PATTERNS.reduce(
    (result, pattern) => result.replace(pattern, (found, kept: string) => kept + standIn(found.slice(kept.length))),
    text,
  );
