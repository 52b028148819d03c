import { z } from 'zod';
import { describeMe } from '../../../people/me.ts';
import { listProfileChanges } from '../../../profile/changes.ts';
import {
  disableExtension,
  enableExtension,
  listExtensions,
  registerExtension,
} from '../../../profile/extensions.ts';
import { getProfile } from '../../../profile/get-profile.ts';
import { updateProfile } from '../../../profile/update-profile.ts';
import { route } from '../route.ts';

const switchExtension = {
  ...enableExtension,
  input: z.object({ namespace: z.string(), enabled: z.boolean() }),
};

export const PROFILE_ROUTES = [
  route('GET /me', describeMe, 'Say who you are in this context'),
  route('GET /profile', getProfile, 'Read the profile and its extensions'),
  route('PATCH /profile', updateProfile, 'Apply a JSON Merge Patch', { bodyIs: 'patch' }),
  route('GET /profile/changes', listProfileChanges, "List the profile's changes, newest first"),
  route('GET /extensions', listExtensions, 'List profile extensions'),
  route('PUT /extensions/{namespace}', registerExtension, "Register an extension's schema"),
  route('PATCH /extensions/{namespace}', switchExtension, 'Turn an extension on or off', {
    byEnabled: { true: enableExtension, false: disableExtension },
  }),
];
