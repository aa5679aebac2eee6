// redis-semaphore's Mutex or, with --permits above 1, its Semaphore. Both renew their lease.
import { createInterface } from "node:readline";
import Redis from "ioredis";
import { Mutex, Semaphore } from "redis-semaphore";

const { env } = process;
// A check needs the program to repeat itself, so reconnecting has no jitter.
const client = new Redis(env.LOCKLAB_REDIS_URL, { retryStrategy: () => 50 });
const permits = Number(env.LOCKLAB_PERMITS);
const log = (error) => console.error(error.message);
const options = {
  lockTimeout: Number(env.LOCKLAB_LEASE_MS),
  retryInterval: Number(env.LOCKLAB_RETRY_MS),
  acquireTimeout: Number(env.LOCKLAB_WAIT_MS) + 1,
  onLockLost: log,
};
const held = new Map();

for await (const line of createInterface({ input: process.stdin })) {
  const [verb, key] = line.split(" ");
  if (verb === "acquire") {
    const lock = permits > 1 ? new Semaphore(client, key, permits, options) : new Mutex(client, key, options);
    const won = await lock.tryAcquire().catch(log);
    if (won) held.set(key, lock);
    console.log(won ? "acquired" : "failed");
  } else {
    await held.get(key)?.release().catch(log);
    held.delete(key);
    console.log("released");
  }
}
