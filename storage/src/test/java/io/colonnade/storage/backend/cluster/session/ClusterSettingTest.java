package io.colonnade.storage.backend.cluster.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.colonnade.storage.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Holds the manual's lists of settings to their declarations. */
class ClusterSettingTest {
  private static final Path DOCS = Path.of(System.getProperty("colonnade.root"), "docs");

  @Test
  void theTableOfSettingsIsThatOfTheDeclarations() throws IOException {
    StringBuilder table = new StringBuilder("| Setting | Default | Meaning |\n|---|---|---|\n");
    for (ClusterSetting setting : ClusterSetting.values()) {
      String value = setting.defaultValue();
      table.append(
          "| %s | %s | %s |\n"
              .formatted(
                  shown(setting.key()),
                  value.isEmpty() ? "" : "`" + value + "`",
                  setting.description()));
    }
    Manual.assertSection(DOCS.resolve("cluster.md"), "settings", table);
  }

  @Test
  void everyIgnoredOrRefusedKeyIsListed() throws IOException {
    String page = Files.readString(DOCS.resolve("coming-from-scc.md"));

    assertThat(row(page, "No effect"))
        .contains(ClusterSettings.WITHOUT_EFFECT.stream().map(ClusterSettingTest::shown).toList());
    assertThat(row(page, "Refused"))
        .contains(ClusterSettings.UNSUPPORTED.stream().map(ClusterSettingTest::shown).toList());
  }

  private static String row(String page, String start) {
    return page.lines().filter(line -> line.startsWith("| " + start)).findFirst().orElseThrow();
  }

  private static String shown(String key) {
    return "`" + key.substring(ClusterSetting.PREFIX.length()) + "`";
  }
}
