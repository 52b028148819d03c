import type { Check } from '../run.ts';
import { ARCHIVE_CHECKS } from './archive.ts';
import { AUDIT_CHECKS } from './audit.ts';
import { AUTHORIZATION_CHECKS } from './authorization.ts';
import { CHALLENGE_CHECKS } from './challenges.ts';
import { DELEGATION_CHECKS } from './delegation.ts';
import { CLAIM_CHECK, DISCOVERY_CHECKS } from './discovery.ts';
import { FRAMING_CHECKS } from './framing.ts';
import { GRANT_CHECKS } from './grants.ts';
import { METADATA_CHECKS } from './metadata.ts';
import { OPTIONAL_TOOL_CHECKS } from './optional-tools.ts';
import { PARTITION_CHECKS } from './partitions.ts';
import { PROFILE_CHECKS } from './profile.ts';
import { READING_CHECKS } from './reading.ts';
import { FLOOD_CHECK, REGISTRATION_CHECKS } from './registration.ts';
import { RETRIEVAL_CHECKS } from './retrieval.ts';
import { REVIEW_CHECKS } from './review.ts';
import { SCOPE_CHECKS } from './scopes.ts';
import { SENSITIVITY_CHECKS } from './sensitivity.ts';
import { TOOL_LIST_CHECKS } from './tool-list.ts';
import { TRANSPORT_CHECKS } from './transport.ts';
import { WRITING_CHECKS } from './writing.ts';

/** In the order in which they run. The log is read early, while the run has added little to it. */
export const CHECKS: readonly Check[] = [
  ...DISCOVERY_CHECKS,
  ...METADATA_CHECKS,
  ...CHALLENGE_CHECKS,
  ...TRANSPORT_CHECKS,
  ...AUDIT_CHECKS,
  ...TOOL_LIST_CHECKS,
  ...OPTIONAL_TOOL_CHECKS,
  ...DELEGATION_CHECKS,
  ...READING_CHECKS,
  ...PROFILE_CHECKS,
  ...WRITING_CHECKS,
  ...RETRIEVAL_CHECKS,
  ...SENSITIVITY_CHECKS,
  ...SCOPE_CHECKS,
  ...PARTITION_CHECKS,
  ...REVIEW_CHECKS,
  ...FRAMING_CHECKS,
  ...ARCHIVE_CHECKS,
  ...REGISTRATION_CHECKS,
  ...AUTHORIZATION_CHECKS,
  ...GRANT_CHECKS,
  FLOOD_CHECK,
  CLAIM_CHECK,
];
