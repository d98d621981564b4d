package io.colonnade.jobs;

import static io.colonnade.jobs.Run.failure;
import static io.colonnade.jobs.Run.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

final class ReportCommandTest extends WithStore {
  private static final Pattern SCRIPT = Pattern.compile("(?s)<script[^>]*>(.*?)</script>");
  private static final String MARKUP = "</script><!--<img src=x onerror=alert(1)>${script}$1\\";

  @Test
  void thePageHoldsTheFiguresOfLocalDaysAndNamesAsText()
      throws IOException, NoSuchAlgorithmException {
    String readings =
        """
        pet,time,rate
        Rex,2024-03-31 01:58,170
        Rex,2024-03-31 01:59,0
        Rex,2024-03-31 03:03,180
        Rex,2024-04-01 00:00,60
        %s,2024-03-31 12:00,70
        """;
    List<String> paris = List.of("--zone", "Europe/Paris");
    ok("ingest", store, paris, file(readings.formatted(MARKUP)));
    Path page = folder.resolve("new/report.html");

    assertThat(ok("report", store, paris, "--out", page))
        .startsWith("Drew 2 pets, with 3 days and 2 alerts");

    String html = Files.readString(page);
    List<String> scripts = SCRIPT.matcher(html).results().map(found -> found.group(1)).toList();
    assertThat(html).doesNotContain("<img", "<!--").contains("default-src 'none'");
    assertThat(scripts).hasSize(3).element(1).asString().contains("The MIT License", "var uPlot=");
    for (String code : scripts.subList(1, 3)) {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(code.getBytes(StandardCharsets.UTF_8));
      assertThat(html).contains("'sha256-" + Base64.getEncoder().encodeToString(hash) + "'");
    }
    JsonNode report = new ObjectMapper().readTree(scripts.get(0));
    assertThat(report.at("/pets/0/name").asText()).isEqualTo(MARKUP);
    assertThat(report.at("/offsets/1"))
        .hasToString("{\"from\":" + epoch("03-31T03:00+02:00") + ",\"seconds\":7200}");
    // 170 holds for five minutes and 180 for fifteen, on a day of 23 hours.
    JsonNode rex = report.at("/pets/1");
    assertThat(rex.at("/days/0"))
        .extracting(JsonNode::asDouble)
        .containsExactly(
            (double) epoch("03-31T00:00+01:00"),
            (double) epoch("04-01T00:00+02:00"),
            171.0,
            170.0,
            177.5,
            180.0,
            20 / 60.0);
    assertThat(rex.get("alerts").findValuesAsText("kind")).containsExactly("high", "gap");
    assertThat(rex.at("/rates/0"))
        .hasToString("[" + epoch("03-31T01:55+01:00") + ",170,170.0,170]");

    assertThat(ok("report", store, paris, "--pet=Rex", "--from=2024-04-01", "--out", page))
        .startsWith("Drew 1 pet, with 1 day and 0 alerts");
    assertThat(failure("report", store, "--from=2025-01-01", "--out", page))
        .contains("no readings");
  }

  @Test
  void noOtherFileIsReplaced() throws IOException {
    Path readings = file(READINGS);

    assertThat(failure("report", store, "--out", readings)).contains("is not a report");
    assertThat(failure("report", store, "--out", folder)).contains("is not a report");
    assertThat(readings).hasContent(READINGS);
  }

  @Test
  void tooManyPetsAreRefused() {
    ok("generate", store, "--pets=51", "--days=1", "--interval=1d");

    assertThat(failure("report", store, "--out", folder.resolve("all.html")))
        .contains("at most 50 pets", "--pet");
    assertThat(folder.resolve("all.html")).doesNotExist();
  }

  private static long epoch(String time) {
    return OffsetDateTime.parse("2024-" + time).toEpochSecond();
  }
}
