/** RFC 9106's choice for machines with little memory, on one lane. The variant is Argon2id. */
export const ARGON2_COST = { memoryCost: 64 * 1024, timeCost: 3, parallelism: 1 };

/** Native code, which only a password or a passphrase needs. */
export const loadArgon2 = () => import('@node-rs/argon2');
