/**
 * The only script of our pages. It is inlined, and allowed by its hash. It converts to and from
 * JSON itself, because older browsers and some password managers lack WebAuthn's own methods.
 */
export const PASSKEY_SCRIPT = `
const form = document.querySelector('form.passkey');
const problem = form.querySelector('[role=alert]');
const button = form.querySelector('button');

const PROBLEMS = {
  NotAllowedError: 'No passkey was used. You can try again.',
  InvalidStateError: 'This device already holds a passkey for your account.',
};

function toBytes(text) {
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

function toText(buffer) {
  const base64 = btoa(String.fromCharCode(...new Uint8Array(buffer)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function askAuthenticator(options) {
  const publicKey = { ...options, challenge: toBytes(options.challenge) };
  if (options.secretFor) {
    publicKey.extensions = { prf: { eval: { first: toBytes(options.secretFor) } } };
  }
  if (!options.user) {
    return navigator.credentials.get({ publicKey });
  }
  const withBytes = (entry) => ({ ...entry, id: toBytes(entry.id) });
  publicKey.user = withBytes(options.user);
  publicKey.excludeCredentials = options.excludeCredentials.map(withBytes);
  return navigator.credentials.create({ publicKey });
}

function toJson(credential) {
  const { id, type, response } = credential;
  const output = credential.getClientExtensionResults().prf?.results?.first;
  if (output) {
    return JSON.stringify({ id, secret: toText(output) });
  }
  const parts = ['clientDataJSON', 'attestationObject', 'authenticatorData', 'signature', 'userHandle'];
  const present = parts.filter((part) => response[part]);
  const encoded = Object.fromEntries(present.map((part) => [part, toText(response[part])]));
  return JSON.stringify({ id, rawId: id, type, response: encoded, clientExtensionResults: {} });
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    const body = new URLSearchParams(new FormData(form));
    const reply = await fetch(form.action + '/options', { method: 'POST', body });
    form.elements.credential.value = toJson(await askAuthenticator(await reply.json()));
    form.submit();
  } catch (error) {
    problem.textContent = PROBLEMS[error.name] ?? 'That did not work. Reload the page and try again.';
    problem.hidden = false;
    button.disabled = false;
  }
});

form.hidden = !window.PublicKeyCredential;
`;
