// A lock on redigo: SET NX PX to acquire, and a script that deletes the key if it is still ours.
package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"time"

	"github.com/gomodule/redigo/redis"
)

func setting(name string) time.Duration {
	length, _ := time.ParseDuration(os.Getenv("LOCKLAB_"+name+"_MS") + "ms")
	return length
}

func do(pool *redis.Pool, verb string, arguments ...any) any {
	connection := pool.Get()
	defer connection.Close()
	reply, err := connection.Do(verb, arguments...)
	if err != nil {
		fmt.Println(err)
	}
	return reply
}

func main() {
	const unlock = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end"
	pool := &redis.Pool{MaxIdle: 1, Dial: func() (redis.Conn, error) { return redis.DialURL(os.Getenv("LOCKLAB_REDIS_URL")) }}
	tokens := map[string]string{}
	for verb, key := "", ""; ; {
		if _, err := fmt.Scan(&verb, &key); err != nil {
			return
		}
		if verb == "release" {
			if token, held := tokens[key]; held {
				do(pool, "EVAL", unlock, 1, key, token)
			}
			delete(tokens, key)
			fmt.Println("released")
			continue
		}
		random := make([]byte, 16)
		rand.Read(random)
		token, answer := fmt.Sprintf("%x", random), "failed"
		for left := setting("WAIT"); ; time.Sleep(setting("RETRY")) {
			if do(pool, "SET", key, token, "NX", "PX", setting("LEASE").Milliseconds()) == "OK" {
				tokens[key], answer = token, "acquired"
				break
			}
			if left -= setting("RETRY"); left < 0 {
				break
			}
		}
		fmt.Println(answer)
	}
}
