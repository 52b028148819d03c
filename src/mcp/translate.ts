import type { z } from 'zod';
import type { Operation } from '../access/operation.ts';
import type { Services } from '../host/host.ts';
import { validate } from '../pcp/validation.ts';

export interface Translation<Input, Output, BaseOutput> {
  action: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  /** The base operation's arguments, which its own schema then checks. */
  toBase(input: Input): unknown;
  fromBase(output: BaseOutput, input: Input): Output;
}

/**
 * An operation under another name, with other arguments and another answer. The scopes, the rules
 * and what is audited stay those of `base`, so a translation cannot widen anything.
 */
export function translate<Input, Output, BaseInput, BaseOutput>(
  base: Operation<BaseInput, BaseOutput, Services>,
  { toBase, fromBase, ...own }: Translation<Input, Output, BaseOutput>,
): Operation<Input, Output, Services> {
  return {
    ...base,
    ...own,
    admit: (caller) => base.admit(caller),
    async run(call, input, services) {
      return fromBase(await base.run(call, validate(base.input, toBase(input)), services), input);
    },
  };
}
