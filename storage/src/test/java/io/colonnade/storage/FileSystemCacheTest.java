package io.colonnade.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.FakeBucket;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSystemCacheTest {
  private static final Path FILE = new Path("fake://cached/a");

  @TempDir java.nio.file.Path endpoint;

  @Test
  void aFileSystemIsSharedOnlyUnderEqualSettingsAndByOneUser() throws Exception {
    Configuration prod = withKey("prod");
    FileSystem first = FileSystemCache.get(FILE, prod);
    Configuration alike = withKey("${vault}");
    alike.set("vault", "prod");
    PrivilegedExceptionAction<FileSystem> get = () -> FileSystemCache.get(FILE, prod);

    assertThat(FileSystemCache.get(new Path("fake://cached/b"), alike)).isSameAs(first);
    assertThat(FileSystemCache.get(FILE, withKey("test"))).isNotSameAs(first);
    assertThat(FileSystemCache.get(new Path("fake://other/a"), prod)).isNotSameAs(first);
    assertThat(UserGroupInformation.createRemoteUser("guest").doAs(get)).isNotSameAs(first);
  }

  @Test
  void otherCodeNeitherGetsTheKeyNorClosesTheFileSystem() throws IOException {
    FakeBucket own = (FakeBucket) FileSystemCache.get(FILE, withKey("prod"));
    try (FileSystem hadoops = FILE.getFileSystem(withKey("none"))) {
      assertThat(hadoops.getConf().get("fs.fake.key")).isEqualTo("none");
    }
    assertThat(own.isClosed()).isFalse();
  }

  @Test
  void aPathWithoutASchemeIsOnTheDefaultFileSystem() throws IOException {
    Configuration configuration = withKey("prod");
    FileSystem.setDefaultUri(configuration, "fake://cached");
    FileSystem expected = FileSystemCache.get(FILE, configuration);

    assertThat(FileSystemCache.get(new Path("/a"), configuration)).isSameAs(expected);
    assertThat(FileSystemCache.get(new Path("fake:///a"), configuration)).isSameAs(expected);
    assertThat(FileSystemCache.get(new Path("file:/a"), configuration).getScheme())
        .isEqualTo("file");
  }

  @Test
  void fileSystemsOfExpiredKeysAreClosedButNoneThatIsInUse() throws IOException {
    Configuration held = withKey("held");
    FakeBucket inUse = (FakeBucket) FileSystemCache.get(FILE, held);
    FakeBucket expired = (FakeBucket) FileSystemCache.get(FILE, withKey("expired"));
    for (int i = 0; i < 10 * FileSystemCache.KEPT_OPEN && !expired.isClosed(); i++) {
      if (i >= FileSystemCache.KEPT_OPEN) {
        System.gc();
      }
      FileSystemCache.get(FILE, withKey("token " + i));
    }

    assertThat(expired.isClosed()).isTrue();
    assertThat(inUse.isClosed()).isFalse();
    assertThat(FileSystemCache.get(FILE, held)).isSameAs(inUse);
  }

  private Configuration withKey(String key) {
    Configuration configuration = new Configuration(false);
    FakeBucket.settings(endpoint).forEach(configuration::set);
    configuration.set("fs.fake.key", key);
    return configuration;
  }
}
