"""The logic of the built-in locks ttl and lua-release, on redis-py. The argument names which."""
import os
import sys
import time
import uuid

import redis

client = redis.Redis.from_url(os.environ["LOCKLAB_REDIS_URL"], decode_responses=True)
lease, retry, wait = (int(os.environ[f"LOCKLAB_{name}_MS"]) for name in ("LEASE", "RETRY", "WAIT"))
unlock = client.register_script("if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end")


def ask(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except redis.ConnectionError:
        return None


for line in sys.stdin:
    verb, key = line.split()
    if verb == "release":
        if sys.argv[1] == "lua-release":
            ask(unlock, [key], [token])
        elif ask(client.get, key) == token:
            ask(client.delete, key)
        print("released")
        continue
    token = uuid.uuid4().hex
    for attempt in range(wait // retry + 1):
        time.sleep(retry / 1000 if attempt else 0)
        if won := ask(client.set, key, token, nx=True, px=lease):
            break
    print("acquired" if won else "failed")
