import { lockContext, unlockContext } from '../../../custody/lock.ts';
import { beginRotation, finishRotation } from '../../../custody/rotate.ts';
import { listKeys, removeSlot } from '../../../custody/slots.ts';
import { route } from '../route.ts';

export const KEY_ROUTES = [
  route('GET /keys', listKeys, 'Show the custody, and every copy of the keys with its holder'),
  route('DELETE /keys/slots/{id}', removeSlot, "Delete a passkey's, browser's or link's copy"),
  route('POST /keys/lock', lockContext, "Suspend every grant's copy, and lock every browser"),
  route('POST /keys/unlock', unlockContext, 'Lift the lock, from a browser that has unlocked'),
  route('POST /keys/rotate', beginRotation, 'Give every holder new keys'),
  route('POST /keys/rotate/finish', finishRotation, 'Seal all anew, and destroy the old keys'),
];
