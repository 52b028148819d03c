import type { FC } from 'hono/jsx';
import type { Level } from '../../pcp/rights.ts';
import type { OfferedBucket } from '../../people/consent.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import { levelField } from './bucket-choice.ts';

const LEVEL_WORDING: Record<Level, string> = {
  read: 'Read only',
  propose: 'Read and propose',
  write: 'Read and write',
};

interface BucketsProps {
  buckets: readonly OfferedBucket[];
  given: GrantTerms['partitions'];
}

export const BucketChoices: FC<BucketsProps> = ({ buckets, given }) => (
  <fieldset>
    <legend>In which buckets</legend>
    <div class="choices buckets">
      <label>
        <input type="radio" name="buckets" value="chosen" checked={given !== null} />
        <span>
          Only those I choose
          {buckets.length === 0 && <small>None is shared with you yet.</small>}
        </span>
      </label>
      {buckets.map((bucket) => (
        <BucketChoice
          bucket={bucket}
          level={given?.find(({ name }) => name === bucket.name)?.level}
        />
      ))}
      <label>
        <input type="radio" name="buckets" value="all" checked={given === null} />
        <span>
          All, and later ones too
          <small>Every bucket that you can use, now or in future.</small>
        </span>
      </label>
    </div>
  </fieldset>
);

/** The name is shown beside the label, since whoever shares a bucket may label it as they like. */
const BucketChoice: FC<{ bucket: OfferedBucket; level: Level | undefined }> = (props) => {
  const { name, label, levels } = props.bucket;
  return (
    <label class="pick bucket">
      <span>
        <bdi>{label ?? name}</bdi>
        {label && label.toLowerCase() !== name && <small>{name}</small>}
      </span>
      <select name={levelField(name)}>
        <option value="">No access</option>
        {levels.map((level) => (
          <option value={level} selected={level === props.level}>
            {LEVEL_WORDING[level]}
          </option>
        ))}
      </select>
    </label>
  );
};

export const ReviewChoice: FC<{ isTicked: boolean }> = ({ isTicked }) => (
  <div class="choices">
    <label>
      <input type="checkbox" name="needs_review" checked={isTicked} />
      <span>
        Review its changes first
        <small>What it saves to memory waits until it is approved. It cannot move or delete.</small>
      </span>
    </label>
  </div>
);
