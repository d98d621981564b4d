package io.colonnade.storage.backend.cluster.session;

import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Sets up TLS from the settings. */
final class Tls {
  private Tls() {}

  static SslEngineFactory engines(ClusterSettings settings) {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(
          settings.text(ClusterSetting.TRUST_STORE).isEmpty()
              ? null
              : load(
                  settings,
                  ClusterSetting.TRUST_STORE,
                  ClusterSetting.TRUST_STORE_TYPE,
                  ClusterSetting.TRUST_STORE_PASSWORD));
      SSLContext context = SSLContext.getInstance(settings.text(ClusterSetting.TLS_PROTOCOL));
      context.init(keys(settings), trust.getTrustManagers(), null);
      List<String> ciphers = settings.list(ClusterSetting.TLS_CIPHERS);
      return new ProgrammaticSslEngineFactory(
          context,
          ciphers.isEmpty() ? null : ciphers.toArray(String[]::new),
          settings.flag(ClusterSetting.TLS_HOST_CHECK),
          settings.flag(ClusterSetting.TLS_REVERSE_LOOKUP));
    } catch (GeneralSecurityException e) {
      throw new ColonnadeException("Cannot set up TLS: " + e.getMessage(), e);
    }
  }

  private static KeyManager @Nullable [] keys(ClusterSettings settings)
      throws GeneralSecurityException {
    if (!settings.flag(ClusterSetting.CLIENT_CERTIFICATE)) {
      return null;
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        load(
            settings,
            ClusterSetting.KEY_STORE,
            ClusterSetting.KEY_STORE_TYPE,
            ClusterSetting.KEY_STORE_PASSWORD),
        settings.text(ClusterSetting.KEY_STORE_PASSWORD).toCharArray());
    return keys.getKeyManagers();
  }

  private static KeyStore load(
      ClusterSettings settings, ClusterSetting path, ClusterSetting type, ClusterSetting password) {
    try (InputStream in = Files.newInputStream(Path.of(settings.text(path)))) {
      KeyStore store = KeyStore.getInstance(settings.text(type));
      store.load(in, settings.isSet(password) ? settings.text(password).toCharArray() : null);
      return store;
    } catch (IOException | GeneralSecurityException e) {
      throw new ColonnadeException(
          "Cannot read %s '%s': %s".formatted(path.key(), settings.text(path), e), e);
    }
  }
}
