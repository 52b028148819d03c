import { checkIntegrity } from '../../../integrity/check.ts';
import { repairDamage } from '../../../integrity/repair.ts';
import { route } from '../route.ts';

export const INTEGRITY_ROUTES = [
  route('GET /integrity', checkIntegrity, 'Open every stored row, and list the damaged ones'),
  route('POST /integrity/repair', repairDamage, 'Mend damaged rows, and remove those beyond it'),
];
