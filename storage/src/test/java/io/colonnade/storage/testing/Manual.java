package io.colonnade.storage.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The parts of the manual that are generated from declarations. */
public final class Manual {
  private Manual() {}

  /**
   * Checks what a page has between the comments {@code name} and {@code end of name}. With {@code
   * -Dcolonnade.updateDocs=true}, the text is written there first.
   */
  public static void assertSection(Path file, String name, CharSequence text) throws IOException {
    String page = Files.readString(file);
    String start = "<!-- " + name + " -->\n";
    String expected =
        page.substring(0, page.indexOf(start) + start.length())
            + text
            + page.substring(page.indexOf("<!-- end of " + name + " -->"));
    if (Boolean.getBoolean("colonnade.updateDocs")) {
      Files.writeString(file, expected);
    }
    assertThat(file).as("run with -Dcolonnade.updateDocs=true").hasContent(expected);
  }
}
