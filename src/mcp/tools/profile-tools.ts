import { profileItem } from '../../pcp/framing.ts';
import { getProfile } from '../../profile/get-profile.ts';
import { updateProfile } from '../../profile/update-profile.ts';
import { defineTool, READS } from '../tool.ts';

export const profileGetTool = defineTool({
  title: 'Get profile',
  description:
    'Call when you need to know who the person is or how they like to be answered: name, ' +
    'languages, time zone, work, tone and standing preferences. Also gives the extensions that ' +
    'you may read, such as pcp.health. profile is null while none has been written. ' +
    'In a team context it describes the team and lists its members. context_brief already includes it.',
  hints: READS,
  operation: getProfile,
  present({ profile, extensions, ...facts }) {
    const documents = { ...(profile && { [facts.profile_type]: profile }), ...extensions };
    return {
      facts: profile ? facts : { ...facts, profile },
      stored: Object.entries(documents).map(([name, document]) => profileItem(name, document)),
    };
  },
});

export const profileUpdateTool = defineTool({
  title: 'Update profile',
  description:
    'Call when the person states or corrects a lasting basic fact about themselves, or how every ' +
    'assistant should answer them. Anything else belongs in memory_write. Send only what ' +
    'changes: null deletes a member, and an array replaces the stored one, so read it first.\n' +
    'core takes: name (needed the first time), preferred_name, pronouns, locale, timezone, ' +
    'ai_instructions, interests[], location{city,country}, work{role,organization,field,context}, ' +
    'communication{tone,formatting,verbosity: minimal|concise|balanced|detailed}, ' +
    'languages[{code,contexts[],proficiency: native|fluent|conversational|basic}].\n' +
    'A team context has team instead, which takes: name, purpose, timezone, languages[], ai_instructions.\n' +
    'Health data goes only in namespace pcp.health, which takes: blood_type, emergency_notes, ' +
    'allergies[{substance,notes,severity: mild|moderate|severe|anaphylactic}], ' +
    'conditions[{name,diagnosed,notes,status: active|managed|resolved}], ' +
    'medications[{name,dose,schedule,prescriber}], providers[{name,specialty,contact}], ' +
    'insurance{provider,plan,member_reference}.',
  hints: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  operation: updateProfile,
});
