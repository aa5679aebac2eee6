// npm's redlock, on as many servers as --servers gives.
import { createInterface } from "node:readline";
import Redis from "ioredis";
import Redlock from "redlock";

const { env } = process;
// A check needs the program to repeat itself, so neither reconnecting nor retrying has jitter.
const clients = env.LOCKLAB_REDIS_URLS.split(",").map((url) => new Redis(url, { retryStrategy: () => 50 }));
const retryDelay = Number(env.LOCKLAB_RETRY_MS);
const retryCount = Math.floor(env.LOCKLAB_WAIT_MS / retryDelay);
const redlock = new Redlock(clients, { retryDelay, retryCount, retryJitter: 0 });
const held = new Map();
const log = (error) => console.error(error.message);

for await (const line of createInterface({ input: process.stdin })) {
  const [verb, key] = line.split(" ");
  if (verb === "acquire") {
    const lock = await redlock.lock(key, Number(env.LOCKLAB_LEASE_MS)).catch(log);
    if (lock) held.set(key, lock);
    console.log(lock ? "acquired" : "failed");
  } else {
    await held.get(key)?.unlock().catch(log);
    held.delete(key);
    console.log("released");
  }
}
