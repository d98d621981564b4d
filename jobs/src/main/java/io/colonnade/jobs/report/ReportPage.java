package io.colonnade.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colonnade.jobs.files.FileSystems;
import io.colonnade.jobs.files.StoreFolders;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** The file that a report goes to. */
public final class ReportPage {
  private static final String OWN = "io/colonnade/jobs/report/";
  private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/";
  private static final Pattern SLOT = Pattern.compile("\\$\\{(\\w+)}");
  private static final String GENERATOR = "<meta name=\"generator\" content=\"colonnade report\">";
  private static final int GENERATOR_WITHIN = 200;

  private final FileSystem fs;
  private final Path path;

  /** Refuses a file that is not an earlier report, before any work is done. */
  public ReportPage(SparkSession spark, String file) throws IOException {
    path = FileSystems.path(file);
    fs = FileSystems.of(path, spark.sessionState().newHadoopConf());
    StoreFolders.requireOutside(spark, "--out", file);
    if (fs.exists(path) && !isReplaceable(fs.getFileStatus(path))) {
      throw new ColonnadeException(
          "--out %s exists and is not a report. Name a new file, such as report.html"
              .formatted(file));
    }
  }

  private boolean isReplaceable(FileStatus status) throws IOException {
    if (!status.isFile() || status.getLen() == 0) {
      return status.isFile();
    }
    try (InputStream start = fs.open(path)) {
      return new String(start.readNBytes(GENERATOR_WITHIN), UTF_8).contains(GENERATOR);
    }
  }

  public void write(ReportContent report) throws IOException {
    byte[] page = html(report).getBytes(UTF_8);
    try (OutputStream out = fs.create(path)) {
      out.write(page);
    }
  }

  private static String html(ReportContent report) throws IOException {
    String library =
        "/*\n" + resource(UPLOT + "LICENSE") + "*/\n" + resource(UPLOT + "dist/uPlot.iife.min.js");
    String script = resource(OWN + "page.js");
    // Without a '<', no name can end the script element or open a comment in it.
    String figures = new ObjectMapper().writeValueAsString(report).replace("<", "\\u003c");
    Map<String, String> slots =
        Map.of(
            "hashes", hash(library) + " " + hash(script),
            "styles", resource(UPLOT + "dist/uPlot.min.css") + resource(OWN + "page.css"),
            "figures", figures,
            "library", library,
            "script", script);
    return SLOT.matcher(resource(OWN + "page.html"))
        .replaceAll(slot -> Matcher.quoteReplacement(slots.get(slot.group(1))));
  }

  private static String hash(String script) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(script)) + "'";
  }

  /** Lines end as a browser's parser leaves them, since it takes a script's hash after parsing. */
  private static String resource(String name) throws IOException {
    try (InputStream text = ReportPage.class.getClassLoader().getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(text, name).readAllBytes(), UTF_8)
          .replace("\r\n", "\n");
    }
  }
}
