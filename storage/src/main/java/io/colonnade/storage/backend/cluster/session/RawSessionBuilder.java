package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.DefaultProtocolVersionRegistry;
import com.datastax.oss.driver.internal.core.ProtocolVersionRegistry;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.protocol.internal.FrameCodec;
import io.netty.buffer.ByteBuf;
import java.util.Collection;
import java.util.Optional;

/** Builds sessions that pass pages and batches as raw bytes, through {@link PageCodec}. */
final class RawSessionBuilder extends CqlSessionBuilder {
  @Override
  protected DriverContext buildContext(DriverConfigLoader loader, ProgrammaticArguments arguments) {
    return new DefaultDriverContext(loader, arguments) {
      @Override
      protected FrameCodec<ByteBuf> buildFrameCodec() {
        return new PageCodec(getPrimitiveCodec(), getCompressor());
      }

      @Override
      protected ProtocolVersionRegistry buildProtocolVersionRegistry() {
        return new Versions(getSessionName());
      }
    };
  }

  /**
   * Negotiates only the protocols that {@link PageCodec} supports, which also saves two attempts.
   */
  private static final class Versions extends DefaultProtocolVersionRegistry {
    Versions(String logPrefix) {
      super(logPrefix);
    }

    @Override
    public ProtocolVersion highestNonBeta() {
      return ProtocolVersion.V5;
    }

    @Override
    public Optional<ProtocolVersion> downgrade(ProtocolVersion version) {
      return version == ProtocolVersion.V5 ? Optional.of(ProtocolVersion.V4) : Optional.empty();
    }

    @Override
    public ProtocolVersion highestCommon(Collection<Node> nodes) {
      ProtocolVersion common = super.highestCommon(nodes);
      return common == ProtocolVersion.V5 ? common : ProtocolVersion.V4;
    }
  }
}
