package io.colonnade.storage.backend.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Forwards a loopback port to a test's node, and can spoil the node's answers. */
class Proxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicLong bytesUntilFault = new AtomicLong(Long.MAX_VALUE);
  private final AtomicInteger faults = new AtomicInteger();
  private final Queue<Socket> clients = new ConcurrentLinkedQueue<>();

  /** Drivers hear of schema changes on these at any moment, which must not use up a fault. */
  private final Set<Socket> controlConnections = ConcurrentHashMap.newKeySet();

  private volatile boolean cuts;
  private volatile boolean reachable = true;

  Proxy(String host, int port) throws IOException {
    start(
        () -> {
          while (true) {
            Socket client = listener.accept();
            if (!reachable) {
              client.close();
              continue;
            }
            clients.add(client);
            Socket server = new Socket(host, port);
            start(() -> forward(client, server, false));
            start(() -> forward(server, client, true));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Closes the connection that carries the answers' byte of this number, in the middle of it. */
  void cutAfter(long bytes) {
    cuts = true;
    bytesUntilFault.set(bytes);
  }

  /** Loses the next answer, which must be small enough to come in one piece. */
  void loseNextAnswer() {
    cuts = false;
    bytesUntilFault.set(0);
  }

  /** While the node is out of reach, every connection to it is closed. */
  void setReachable(boolean reachable) throws IOException {
    this.reachable = reachable;
    while (!reachable && !clients.isEmpty()) {
      clients.remove().close();
    }
  }

  int faults() {
    return faults.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  void forward(Socket from, Socket to, boolean answers) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
        if (!answers && new String(buffer, 0, size, ISO_8859_1).contains("SCHEMA_CHANGE")) {
          controlConnections.add(from);
        }
        boolean mayFail = answers && !controlConnections.contains(to);
        long allowed = mayFail ? bytesUntilFault.getAndAdd(-size) : size;
        if (allowed < 0 || allowed >= size) {
          to.getOutputStream().write(buffer, 0, size);
          continue;
        }
        faults.incrementAndGet();
        if (cuts) {
          to.getOutputStream().write(buffer, 0, (int) allowed);
          return;
        }
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void start(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // A closed socket is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
