import type { Row } from './row.ts';

/** Who holds the keys (§9.1). */
// biome-ignore format: a table reads best with one row to a line
export const CUSTODY = [
  ['KEY-01', 'MUST', '9.1, 9.1.1', ['all'], 'R', 'Custody is as declared, and open metadata is listed'],
  ['KEY-02', 'MUST', '9.1.2', ['all'], 'R', 'A host that holds the keys says so'],
  ['KEY-03', 'MUST', '9.1.3', ['user'], 'R', "Keys are stored only wrapped by their users' secrets"],
  ['KEY-04', 'MUST', '9.1.3', ['user'], 'R', 'Keys and plaintext last no longer than a request'],
  ['KEY-05', 'MUST', '9.1.3', ['user'], 'S+', 'Nothing readable is left in storage'],
  ['KEY-06', 'MUST', '9.1.3', ['user'], 'R', 'Derived data is encrypted or blinded'],
  ['KEY-07', 'MUST', '9.1.3', ['user'], 'S+', 'Whatever decrypts is logged'],
  ['KEY-08', 'MUST', '9.1.3', ['user'], 'M', "Losing access deletes one's copy of the key"],
  ['KEY-09', 'MUST', '9.1.4', ['device'], 'R', 'Under device custody, only devices can read'],
  ['KEY-10', 'MUST', '9.1.5', ['user', 'device'], 'M', 'A dead token and a locked context are told apart'],
  ['KEY-11', 'MUST', '9.1.6', ['all'], 'R', 'Recovery arrangements are declared for what they are'],
  ['KEY-12', 'MUST', '9.1.7', ['user', 'device'], 'R', 'Old wrappings go, and keys change after a removal'],
  ['KEY-13', 'MUST', '9.1.7', ['user', 'device'], 'M', 'Setup warns that lost keys stay lost'],
  ['KEY-14', 'MUST', '9.1.8', ['user'], 'R', "Stored archives and erasure digests need people's keys"],
  ['KEY-15', 'SHOULD', '9.1.3', ['user'], 'R', 'The limits of user custody are written down'],
] as const satisfies readonly Row[];
