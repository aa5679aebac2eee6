import java.io.*;
import java.util.*;
import redis.clients.jedis.JedisPooled;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** The usual lock on Jedis: SET NX PX to acquire, and a script that deletes the key if it is still ours. */
public class JedisLock {
  static final String UNLOCK = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end";
  static final JedisPooled jedis = new JedisPooled(System.getenv("LOCKLAB_REDIS_URL"));

  static boolean acquire(String key, String token) throws InterruptedException {
    for (long left = setting("WAIT"); ; Thread.sleep(setting("RETRY"))) {
      if ("OK".equals(jedis.set(key, token, SetParams.setParams().nx().px(setting("LEASE"))))) return true;
      if ((left -= setting("RETRY")) < 0) return false;
    }
  }

  public static void main(String[] arguments) throws Exception {
    String token = UUID.randomUUID().toString();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String key = line.split(" ")[1];
      String answer = line.startsWith("acquire") ? "failed" : "released";
      try {
        if (line.startsWith("release")) jedis.eval(UNLOCK, List.of(key), List.of(token));
        else if (acquire(key, token)) answer = "acquired";
      } catch (JedisException error) {
        System.err.println(error);
      }
      System.out.println(answer);
    }
  }

  static long setting(String name) {
    return Long.parseLong(System.getenv("LOCKLAB_" + name + "_MS"));
  }
}
