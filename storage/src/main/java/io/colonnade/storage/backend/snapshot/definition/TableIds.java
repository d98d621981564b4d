package io.colonnade.storage.backend.snapshot.definition;

import io.colonnade.storage.backend.snapshot.folder.TableFolders;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The id that a server gave a table. */
public final class TableIds {
  /** The option of {@code WITH ID = ...}, which a snapshot's script has. */
  static final String OPTION = "id";

  private TableIds() {}

  /** Takes the id from the definition, or else from the folders' names if they agree. */
  public static @Nullable UUID of(TableSchema schema, TableFolders folders) {
    String defined = schema.options().getOrDefault(OPTION, "").replaceAll("['-]", "");
    if (defined.matches("\\p{XDigit}{32}")) {
      return parse(defined);
    }
    List<String> named =
        folders.all().stream()
            .map(folder -> folder.location().id())
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return named.size() == 1 ? parse(named.get(0)) : null;
  }

  /** The id that 32 hexadecimal digits spell. */
  public static UUID parse(String digits) {
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }
}
