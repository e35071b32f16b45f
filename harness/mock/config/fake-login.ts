interface FakeLogin {
  account: string;
  accessToken: string;
  /** The text of an `auth.json`. */
  file: string;
}

const YEAR_2100 = 4_102_444_800;

/** A ChatGPT login that the engine accepts and no real service would: its tokens are unsigned. */
export function fakeLogin(account: string, expiresAt = YEAR_2100): FakeLogin {
  const claims = {
    exp: expiresAt,
    email: `${account}@example.com`,
    'https://api.openai.com/auth': { chatgpt_plan_type: 'pro', chatgpt_account_id: account, chatgpt_user_id: account },
  };
  const accessToken = [{ alg: 'none' }, claims, 'unsigned']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const file = JSON.stringify({
    auth_mode: 'chatgpt',
    tokens: {
      id_token: accessToken,
      access_token: accessToken,
      refresh_token: `refresh-${account}`,
      account_id: account,
    },
    last_refresh: new Date().toISOString(),
  });
  return { account, accessToken, file };
}

export const NATIVE_LOGIN = fakeLogin('native-account');
