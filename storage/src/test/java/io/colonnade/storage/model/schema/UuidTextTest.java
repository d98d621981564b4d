package io.colonnade.storage.model.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class UuidTextTest {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  @Test
  void judgesEveryByteInEveryPlace() {
    for (int place = 0; place < UuidText.CHARS; place++) {
      for (int value = 0; value < 256; value++) {
        byte[] text = "F23e4567-e89B-12d3-a456-9f0A55440b2c".getBytes(ISO_8859_1);
        text[place] = (byte) value;
        String shown = new String(text, ISO_8859_1);
        byte[] uuid = new byte[UuidText.BYTES];

        boolean parsed = UuidText.parse(text, 0, text.length, uuid, 0);

        assertThat(parsed).as(shown).isEqualTo(UUID.matcher(shown).matches());
        if (parsed) {
          assertThat(uuid).as(shown).isEqualTo(HexFormat.of().parseHex(shown.replace("-", "")));
        }
      }
    }
  }
}
