package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.PrimitiveCodec;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolV4ClientCodecs;
import com.datastax.oss.protocol.internal.ProtocolV5ClientCodecs;
import com.datastax.oss.protocol.internal.response.Result;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.colonnade.storage.model.schema.BigEndian;
import io.colonnade.storage.model.schema.Values;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.AbstractQueue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The driver's frame codec, changed to copy a page of rows out of the frame as one array instead of
 * one buffer for each cell. The array is passed in the response's custom payload, the only place
 * where the driver passes bytes through. The driver's own rows are decoded from it only on demand.
 * Batches are sent through {@link BatchCodec}.
 */
public final class PageCodec extends FrameCodec<ByteBuf> {
  private static final String PAYLOAD_KEY = "colonnade.rows";

  PageCodec(PrimitiveCodec<ByteBuf> primitives, Compressor<ByteBuf> compressor) {
    super(
        primitives,
        compressor,
        withRawRows(new ProtocolV4ClientCodecs()),
        withRawRows(new ProtocolV5ClientCodecs()));
  }

  /** The rows of a result. {@code key} is their partition key if the query did not select it. */
  public static Page page(AsyncResultSet result, @Nullable Values key) {
    ByteBuffer rows = result.getExecutionInfo().getIncomingPayload().get(PAYLOAD_KEY);
    byte[] bytes = Objects.requireNonNull(rows).array();
    return new Page(bytes, 0, bytes.length, result.remaining(), key);
  }

  @Override
  public Frame decode(ByteBuf source) {
    // A segment may hold several frames. The slice ends this one, so that its rows are all that
    // remains.
    Frame frame = super.decode(source.readSlice(V3_ENCODED_HEADER_SIZE + decodeBodySize(source)));
    if (!(frame.message instanceof Rows rows && rows.getData() instanceof LazyRows data)) {
      return frame;
    }
    return Frame.forResponse(
        frame.protocolVersion,
        frame.streamId,
        frame.tracingId,
        Map.of(PAYLOAD_KEY, ByteBuffer.wrap(data.bytes)),
        frame.warnings,
        rows);
  }

  private static CodecGroup withRawRows(CodecGroup group) {
    return registry ->
        group.registerCodecs(
            new CodecGroup.Registry() {
              @Override
              public CodecGroup.Registry addCodec(Message.Codec codec) {
                return addEncoder(codec).addDecoder(codec);
              }

              @Override
              public CodecGroup.Registry addEncoder(Message.Codec codec) {
                boolean isBatch = codec.opcode == ProtocolConstants.Opcode.BATCH;
                registry.addEncoder(isBatch ? new BatchCodec(codec.protocolVersion) : codec);
                return this;
              }

              @Override
              public CodecGroup.Registry addDecoder(Message.Codec codec) {
                boolean isResult = codec.opcode == ProtocolConstants.Opcode.RESULT;
                registry.addDecoder(isResult ? resultCodec(codec.protocolVersion) : codec);
                return this;
              }
            });
  }

  private static Message.Codec resultCodec(int version) {
    return new Result.Codec(
        version,
        new com.datastax.oss.protocol.internal.response.result.Void.SubCodec(version),
        new RowsCodec(version),
        new SetKeyspace.SubCodec(version),
        new Prepared.SubCodec(version),
        new SchemaChange.SubCodec(version));
  }

  private static final class RowsCodec extends DefaultRows.SubCodec {
    RowsCodec(int version) {
      super(version);
    }

    @Override
    public <B> Message decode(B source, PrimitiveCodec<B> primitives) {
      RowsMetadata metadata = RowsMetadata.decode(source, primitives, false, protocolVersion);
      int rows = primitives.readInt(source);
      byte[] bytes = new byte[primitives.sizeOf(source)];
      ((ByteBuf) source).readBytes(bytes);
      return new DefaultRows(metadata, new LazyRows(bytes, rows, metadata.columnCount));
    }
  }

  /** The driver only counts and polls this queue. */
  private static final class LazyRows extends AbstractQueue<List<ByteBuffer>> {
    private final byte[] bytes;
    private final int columns;
    private int rows;
    private int position;

    LazyRows(byte[] bytes, int rows, int columns) {
      this.bytes = bytes;
      this.rows = rows;
      this.columns = columns;
    }

    @Override
    public int size() {
      return rows;
    }

    @Override
    public @Nullable List<ByteBuffer> poll() {
      if (rows == 0) {
        return null;
      }
      rows--;
      List<ByteBuffer> row = new ArrayList<>(columns);
      for (int i = 0; i < columns; i++) {
        int length = BigEndian.getInt(bytes, position);
        position += Integer.BYTES;
        row.add(length < 0 ? null : ByteBuffer.wrap(bytes, position, length).slice());
        position += Math.max(0, length);
      }
      return row;
    }

    @Override
    public List<ByteBuffer> peek() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean offer(List<ByteBuffer> row) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Iterator<List<ByteBuffer>> iterator() {
      throw new UnsupportedOperationException();
    }
  }
}
