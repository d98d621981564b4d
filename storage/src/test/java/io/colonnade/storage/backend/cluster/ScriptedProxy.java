package io.colonnade.storage.backend.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.Opcode;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.Error;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/**
 * Shows a node as one that speaks only protocol 4, as ScyllaDB and Cassandra 3 do, and lets a test
 * answer prepared statements and batches in its place.
 */
final class ScriptedProxy extends Proxy {
  private static final int VERSION = 4;
  private static final int HEADER = 9;
  private static final FrameCodec<ByteBuf> CODEC =
      FrameCodec.defaultServer(
          new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false)), Compressor.none());

  private volatile UnaryOperator<Message> script = request -> null;

  private volatile String failingQuery = "";

  private volatile boolean scylla;
  private final List<String> prepared = new CopyOnWriteArrayList<>();

  ScriptedProxy(String host, int port) throws IOException {
    super(host, port);
  }

  /** The script gives the answer to a request, or null to leave it to the node. */
  void answer(UnaryOperator<Message> script) {
    this.script = script;
  }

  /** Fails the unprepared query that has this text; none if it is empty. */
  void fail(String query) {
    failingQuery = query;
  }

  /** Makes sessions that connect from now on see the release that every ScyllaDB gives. */
  void poseAsScylla() {
    scylla = true;
  }

  /** The text of every statement that was prepared. */
  List<String> prepared() {
    return prepared;
  }

  @Override
  void forward(Socket from, Socket to, boolean answers) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(from.getInputStream());
      byte[] header = new byte[HEADER];
      while (true) {
        in.readFully(header);
        ByteBuffer fields = ByteBuffer.wrap(header);
        byte[] frame = Arrays.copyOf(header, HEADER + fields.getInt(5));
        in.readFully(frame, HEADER, frame.length - HEADER);
        Message answer = answers ? null : answerTo(frame);
        if (answer == null) {
          send(answers && scylla ? withScyllasRelease(frame) : frame, to);
        } else {
          Frame own =
              Frame.forResponse(VERSION, fields.getShort(2), null, Map.of(), List.of(), answer);
          ByteBuf encoded = CODEC.encode(own);
          byte[] bytes = ByteBufUtil.getBytes(encoded);
          encoded.release();
          send(bytes, from);
        }
      }
    }
  }

  private Message answerTo(byte[] frame) {
    if (frame[0] != VERSION) {
      return new Error(
          ProtocolConstants.ErrorCode.PROTOCOL_ERROR, "Invalid or unsupported protocol version");
    }
    if (frame[4] == Opcode.QUERY
        && ((Query) CODEC.decode(Unpooled.wrappedBuffer(frame)).message)
            .query.equals(failingQuery)) {
      return new Error(ProtocolConstants.ErrorCode.SERVER_ERROR, "no answer");
    }
    if (frame[4] == Opcode.PREPARE) {
      prepared.add(((Prepare) CODEC.decode(Unpooled.wrappedBuffer(frame)).message).cqlQuery);
    }
    boolean scripted = frame[4] == Opcode.EXECUTE || frame[4] == Opcode.BATCH;
    return scripted ? script.apply(CODEC.decode(Unpooled.wrappedBuffer(frame)).message) : null;
  }

  private static byte[] withScyllasRelease(byte[] frame) {
    return new String(frame, ISO_8859_1)
        .replaceAll("\0\0\0\5" + "5\\.0\\.\\d", "\0\0\0\5" + "3.0.8")
        .getBytes(ISO_8859_1);
  }

  private synchronized void send(byte[] frame, Socket to) throws IOException {
    to.getOutputStream().write(frame);
  }
}
