import java.io.*;
import java.net.*;
import java.util.*;

/** The tutorials' lock, with the JDK alone: SET NX PX to acquire, and GET then DEL to release. */
public class GetThenDel {
  static Socket socket;
  static BufferedReader replies;

  static boolean acquire(String key, String token) throws InterruptedException {
    for (long left = setting("WAIT"); ; Thread.sleep(setting("RETRY"))) {
      if ("+OK".equals(redis("SET", key, token, "NX", "PX", "" + setting("LEASE")))) return true;
      if ((left -= setting("RETRY")) < 0) return false;
    }
  }

  static void release(String key, String token) {
    if (token.equals(redis("GET", key))) redis("DEL", key);
  }

  public static void main(String[] arguments) throws Exception {
    String token = UUID.randomUUID().toString();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String key = line.split(" ")[1];
      if (line.startsWith("acquire")) {
        System.out.println(acquire(key, token) ? "acquired" : "failed");
      } else {
        release(key, token);
        System.out.println("released");
      }
    }
  }

  static long setting(String name) {
    return Long.parseLong(System.getenv("LOCKLAB_" + name + "_MS"));
  }

  /** The reply's text, or null if the connection broke. */
  static String redis(String... words) {
    try {
      if (socket == null) {
        URI url = URI.create(System.getenv("LOCKLAB_REDIS_URL"));
        socket = new Socket(url.getHost(), url.getPort());
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream()));
      }
      socket.getOutputStream().write((String.join(" ", words) + "\r\n").getBytes());
      String reply = replies.readLine();
      if (reply == null) throw new EOFException("the server has closed the connection");
      return reply.startsWith("$") && !reply.equals("$-1") ? replies.readLine() : reply;
    } catch (IOException error) {
      System.err.println(error);
      socket = null;
      return null;
    }
  }
}
