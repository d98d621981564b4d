package io.colonnade.jobs.ingest.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RateParserTest {
  @ParameterizedTest
  @CsvSource({
    "97, 97, false",
    "97.00, 97, false",
    "113.5, 114, true",
    "'112,5', 113, true",
    "112.4999, 112, true",
    "9.75E+01, 98, true",
    "97 bpm, 97, false",
    "'', -1, false",
    "N/A, -1, false"
  })
  void roundsHalfUp(String text, int rate, boolean rounded) {
    RateParser parser = new RateParser();
    assertThat(parser.parse(text)).isEqualTo(rate);
    assertThat(parser.rounded()).isEqualTo(rounded);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fast", "-5", "1.2.3", "1e99", "2022484408", "99999999999999999999"})
  void refusesOtherText(String text) {
    assertThatThrownBy(() -> new RateParser().parse(text)).hasMessageContaining(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,200", "1.200", "1,200 bpm"})
  void refusesWhatMayBeThousands(String text) {
    assertThatThrownBy(() -> new RateParser().parse(text)).hasMessageContaining("thousands");
  }
}
