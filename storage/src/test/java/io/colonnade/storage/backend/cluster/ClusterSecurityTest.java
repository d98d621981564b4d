package io.colonnade.storage.backend.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.backend.cluster.session.ClusterSetting;
import io.colonnade.storage.testing.CassandraNode;
import io.colonnade.storage.testing.Certificate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One node that needs TLS, a client certificate and a password. */
class ClusterSecurityTest {
  private static final String PASSWORD = "vet-secret";
  @TempDir static Path folder;
  private static Certificate certificate;
  private static Fixture db;

  @BeforeAll
  static void start() {
    certificate = Certificate.generate(folder.resolve("node.jks"), "ip:127.0.0.1");
    db = new Fixture(CassandraNode.builder().login().tls(certificate, true).start(), "secure");
    db.node().createKeyspace("secure");
    db.cql(
        "CREATE ROLE vet WITH LOGIN = true AND PASSWORD = '" + PASSWORD + "'",
        "CREATE TABLE $.t (k int PRIMARY KEY)");
  }

  @AfterAll
  static void stop() {
    db.node().close();
  }

  @Test
  void theRightSettingsReadAndWrite() {
    var table = connect().table("secure", "t");

    Fixture.write(table, Fixture.append(table), writer -> Fixture.put(writer, 1));

    assertThat(Fixture.read(table)).containsExactly("1");
    assertThat(table.location()).doesNotContain(PASSWORD, Certificate.PASSWORD);
  }

  @Test
  void aWrongOrMissingLoginIsNamedButNoPassword() {
    refused("refused the login of vet", ClusterSetting.PASSWORD, "wrong-secret");
    refused("needs a login", ClusterSetting.USERNAME, "");
    refused("trustStore.path", ClusterSetting.TRUST_STORE_PASSWORD, "wrong-secret");
  }

  @Test
  void aCertificateMustBeTrustedAndNameTheHost() {
    Certificate other = Certificate.generate(folder.resolve("other.jks"), "ip:127.0.0.1");

    refused("TLS failed", ClusterSetting.TRUST_STORE, other.store());
    refused("TLS failed", ClusterSetting.HOST, "localhost");
    assertThat(
            connect(ClusterSetting.HOST, "localhost", ClusterSetting.TLS_HOST_CHECK, false)
                .keyspaces())
        .contains("secure");
  }

  @Test
  void theNodeRefusesAClientWithoutTlsOrItsCertificate() {
    refused("connection.ssl", ClusterSetting.TLS, false);
    refused("connection.ssl", ClusterSetting.CLIENT_CERTIFICATE, false);
  }

  private static void refused(String message, Object... changes) {
    assertThatThrownBy(() -> connect(changes))
        .hasMessageContaining(message)
        .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("-secret"));
  }

  private static Cluster connect(Object... changes) {
    List<Object> settings = new ArrayList<>();
    settings.addAll(List.of(ClusterSetting.USERNAME, "vet", ClusterSetting.PASSWORD, PASSWORD));
    settings.addAll(List.of(ClusterSetting.TLS, true, ClusterSetting.CLIENT_CERTIFICATE, true));
    settings.addAll(List.of(ClusterSetting.TRUST_STORE, certificate.store()));
    settings.addAll(List.of(ClusterSetting.TRUST_STORE_PASSWORD, Certificate.PASSWORD));
    settings.addAll(List.of(ClusterSetting.KEY_STORE, certificate.store()));
    settings.addAll(List.of(ClusterSetting.KEY_STORE_PASSWORD, Certificate.PASSWORD));
    settings.addAll(List.of(changes));
    return db.cluster(settings.toArray());
  }
}
