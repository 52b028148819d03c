import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { underUserCustody } from './secrets.ts';

/** Suspends every grant's copy, and locks every browser (PCP §9.1.5). It needs no secret. */
export const lockContext = defineOperation({
  action: 'key.lock',
  input: z.object({}),
  output: z.object({}),
  admit: underUserCustody(controllerInPerson),
  worksLocked: true,
  endsKeyCopies: true,
  categories: ['key'],
  run: (call) =>
    call.commit(async ({ keys }) => {
      await keys.setLocked(true);
      await keys.slots.remove({ kind: 'browser' });
      return {};
    }),
});

/** Like any operation that is not marked otherwise, it runs only for a caller who has unlocked. */
export const unlockContext = defineOperation({
  action: 'key.lift_lock',
  input: z.object({}),
  output: z.object({}),
  admit: underUserCustody(controllerInPerson),
  categories: ['key'],
  run: (call) =>
    call.commit(async ({ keys }) => {
      await keys.setLocked(false);
      return {};
    }),
});
