import type { FC } from 'hono/jsx';
import { DEFAULT_TOOLSET, TOOLSET_NAMES, type ToolsetName } from '../../pcp/toolsets.ts';
import { GRACE_MINUTES } from '../../people/oauth-tokens.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import { inReadingOrder, titleOfBase, wordingOf } from './scope-wording.ts';

const TOOLSET_WORDING: Record<ToolsetName, string> = {
  pcp: 'Standard',
  chatgpt: 'For ChatGPT',
  plurality: "Plurality's tools",
  genesys: "Genesys's tools",
};

interface ScopesProps {
  scopes: readonly string[];
  ticked: readonly string[];
  /** Titles only, for what the person has read and allowed before. */
  isBrief?: boolean;
}

export const ScopeChoices: FC<ScopesProps> = ({ scopes, ticked, isBrief }) => (
  <div class="choices">
    {inReadingOrder(scopes).map((scope) => {
      const { title, detail, isSensitive } = wordingOf(scope);
      const base = titleOfBase(scope);
      return (
        <label>
          <input type="checkbox" name="scope" value={scope} checked={ticked.includes(scope)} />
          <span>
            {title} {isSensitive && <span class="badge">Sensitive</span>}
            {!isBrief && (
              <small>
                {detail} {base && `Needs “${base}”.`}
              </small>
            )}
          </span>
        </label>
      );
    })}
  </div>
);

/** Folded away only while both are as strict and plain as they can be. */
export const Compatibility: FC<{ terms: GrantTerms }> = ({ terms }) => (
  <details open={terms.refreshGrace || terms.toolset !== DEFAULT_TOOLSET}>
    <summary>Compatibility</summary>
    <div class="choices">
      <label>
        <input type="checkbox" name="refresh_grace" checked={terms.refreshGrace} />
        <span>
          Stay connected in several windows
          <small>
            Some apps reuse an old token, which normally disconnects them. This allows it for{' '}
            {GRACE_MINUTES} minutes, so a stolen token is harder to notice.
          </small>
        </span>
      </label>
      <label class="pick">
        Tools
        <select name="toolset">
          {TOOLSET_NAMES.map((name) => (
            <option value={name} selected={name === terms.toolset}>
              {TOOLSET_WORDING[name]}
            </option>
          ))}
        </select>
      </label>
    </div>
  </details>
);
