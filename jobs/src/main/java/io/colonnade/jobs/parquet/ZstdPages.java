package io.colonnade.jobs.parquet;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses a task's pages with one context, where parquet-mr's codec makes one for each. */
@SuppressWarnings("deprecation") // The page store of parquet-mr 1.13 takes no other compressor.
final class ZstdPages extends CodecFactory.BytesCompressor {
  private final ZstdCompressCtx context = new ZstdCompressCtx();

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    return BytesInput.from(context.compress(page.toByteArray()));
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {
    context.close();
  }
}
