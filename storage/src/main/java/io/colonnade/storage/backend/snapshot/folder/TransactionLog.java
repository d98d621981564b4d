package io.colonnade.storage.backend.snapshot.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colonnade.storage.ColonnadeException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * A flush or compaction in progress. Its files already have their final names, so only this log
 * tells which count: the added ones once it has committed, and the removed ones until then.
 */
final class TransactionLog {
  private static final Pattern NAME = Pattern.compile("(([a-z]+-)?[a-z]{2}_)?txn_.*\\.log");
  private static final Pattern RECORD =
      Pattern.compile(
          "(ADD|REMOVE|COMMIT|ABORT):\\[([^,]*),(\\d{1,18}),(\\d{1,9})]\\[(\\d{1,18})]",
          Pattern.CASE_INSENSITIVE);

  private TransactionLog() {}

  static boolean isNamed(String fileName) {
    return NAME.matcher(fileName).matches();
  }

  /**
   * The SSTables to leave out, of those present. Both are name prefixes such as {@code nb-1-big-}.
   */
  static Set<String> obsolete(String path, String text, Set<String> present) {
    Set<String> added = new HashSet<>();
    Set<String> removed = new HashSet<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher line = RECORD.matcher(lines.get(i));
      if (!line.matches() || !checksumMatches(line)) {
        // A crash can tear the last line. It cannot have been a commit that was acted on if all
        // the files that it would have removed are still there.
        if (i == lines.size() - 1 && present.containsAll(removed)) {
          break;
        }
        throw new ColonnadeException(
            "%s is damaged at line %d, so it is not known which SSTables count"
                .formatted(path, i + 1));
      }
      switch (line.group(1).toUpperCase(Locale.ROOT)) {
        case "ADD" -> added.add(prefix(line.group(2)));
        case "REMOVE" -> removed.add(prefix(line.group(2)));
        case "COMMIT" -> {
          return removed;
        }
        default -> {
          return added;
        }
      }
    }
    return added;
  }

  private static String prefix(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return name.endsWith("-") ? name : name + "-";
  }

  private static boolean checksumMatches(Matcher line) {
    long time = Long.parseLong(line.group(3));
    CRC32 crc = new CRC32();
    crc.update((line.group(2) + line.group(1).toUpperCase(Locale.ROOT)).getBytes(UTF_8));
    crc.update(
        ByteBuffer.allocate(3 * Integer.BYTES)
            .putInt((int) time)
            .putInt((int) (time >>> 32))
            .putInt(Integer.parseInt(line.group(4)))
            .array());
    return crc.getValue() == Long.parseLong(line.group(5));
  }
}
