"""redis-py's Lock. With the argument "extend", a thread renews the lease while the lock is held."""
import os
import sys
import threading

import redis
from redis.lock import Lock

client = redis.Redis.from_url(os.environ["LOCKLAB_REDIS_URL"])
lease, retry, wait = (int(os.environ[f"LOCKLAB_{name}_MS"]) / 1000 for name in ("LEASE", "RETRY", "WAIT"))
held: dict[str, tuple[Lock, threading.Event]] = {}


def extend(lock: Lock, done: threading.Event) -> None:
    try:
        while not done.wait(lease / 3):
            lock.extend(lease, replace_ttl=True)
    except redis.RedisError as error:
        print(error)


for line in sys.stdin:
    verb, key = line.split()
    try:
        if verb == "acquire":
            lock = client.lock(key, timeout=lease, sleep=retry, blocking_timeout=wait, thread_local=False)
            if lock.acquire():
                held[key] = lock, threading.Event()
                if "extend" in sys.argv:
                    threading.Thread(target=extend, args=held[key]).start()
                print("acquired")
                continue
        elif key in held:
            lock, done = held.pop(key)
            done.set()
            lock.release()
    except redis.RedisError as error:
        print(error)
    print("failed" if verb == "acquire" else "released")
