package io.colonnade.jobs.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.jobs.ingest.formats.Measure;
import io.colonnade.storage.ColonnadeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Invented values in the layouts of real files. */
final class ExportsTest {
  private static final Path EXPORTS =
      Path.of(System.getProperty("colonnade.root"), "jobs/src/test/resources/exports");
  private static final String TWO_READINGS = "1 2 142 2024-04-13T07:00:00Z 2024-04-13T07:01:00Z";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apple-csv              | pet=Rex               | 1 3 216 2024-04-13T13:00:00Z 2024-04-13T13:10:00Z
          long-format.csv        | ''                    | 1 3 216 2024-04-12T22:00:00Z 2024-04-12T22:02:00Z
          row-id.csv             | pet=Rex               | 1 8 1388 2024-04-12T22:00:00Z 2024-04-12T22:07:00Z
          device-and-pet.csv     | petColumn=name        | 2 3 312 2024-04-12T22:00:00Z 2024-04-12T22:01:00Z
          device-and-pet.csv     | petColumn=id          | 3 3 312 2024-04-12T22:00:00Z 2024-04-12T22:01:00Z
          zone-column.csv        | ''                    | 1 2 142 2024-04-14T02:00:00Z 2024-04-14T21:00:00Z
          zone-column.csv        | zoneColumn=           | 1 2 142 2024-04-13T13:00:00Z 2024-04-14T13:00:00Z
          date-only.csv | pet=Rex;rateColumn=Average heart rate (bpm) | 1 2 142 2024-04-12T15:00:00Z 2024-04-13T15:00:00Z
          polar-flow.csv         | pet=Rex               | 1 3 303 2024-04-12T22:00:00Z 2024-04-12T22:00:02Z
          withings-raw-hr-hr.csv | pet=Rex               | 1 3 216 2024-04-13T05:00:00Z 2024-04-13T05:11:00Z
          e4-hr.csv              | pet=Rex               | 1 3 215 2024-04-13T07:00:00Z 2024-04-13T07:00:02Z
          apple-export.xml       | pet=Rex               | 1 2 142 2024-04-13T14:00:00Z 2024-04-13T14:05:00Z
          fitbit-heart-rate.json | pet=Rex               | 1 3 213 2024-04-13T07:00:00Z 2024-04-13T07:00:10Z
          samsung.csv            | pet=Rex               | 1 2 142 2024-04-13T07:00:00Z 2024-04-13T07:10:00Z
          excel-1252.csv         | encoding=windows-1252 | 2 3 264 2024-04-12T22:00:00Z 2024-04-12T22:01:00Z
          excel-utf16.txt        | encoding=UTF-16       | 2 3 264 2024-04-12T22:00:00Z 2024-04-12T22:01:00Z
          """)
  void readsExports(String file, String options, String totals) throws IOException {
    assertThat(Parsed.of(EXPORTS.resolve(file), options).totals()).isEqualTo(totals);
  }

  @ParameterizedTest
  @CsvSource({
    "row-id.csv, with --pet",
    "device-and-pet.csv, --pet-column",
    "apple-export.xml, with --pet",
    "excel-1252.csv, --encoding windows-1252",
    "excel-utf16.txt, --encoding UTF-16"
  })
  void refusesWithTheFlagThatHelps(String file, String flag) {
    assertThatThrownBy(() -> Parsed.of(EXPORTS.resolve(file), "")).hasMessageContaining(flag);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,hr\n(local),bpm\n2024-04-13 16:00,70\n2024-04-13 16:01,72\nTotal,142\nAverage\n",
        "hr,note,time\n-,,\n70,,2024-04-13 16:00\n72,,2024-04-13 16:01\n142,Total,\n",
        """
        [{"value": {"confidence": 2, "bpm": 70}, "dateTime": "04/13/24 07:00:00"},
         {"value": {"bpm": 72}, "dateTime": "04/13/24 07:01:00"}]""",
        "time,tz,utc_offset,hr\n2024-04-13 09:00,Europe/Rome,120,70\n2024-04-13 07:01,UTC,0,72\n",
        "time_utc,tz,hr\n2024-04-13 07:00,-240,70\n2024-04-13 07:01,-240,72\n",
        "time,zone,hr\n2024-04-13 16:00,1,70\n2024-04-13 16:01,Fat burn,72\n",
        "time,hr,zone\n2024-04-13 09:00,70,Europe/Paris\n2024-04-13 16:01,72\n",
        "time,utc_offset,hr\n2024-04-13T07:00Z,-240,70\n2024-04-13 12:31,5.5,72\n",
        "time,unit,value\n2024-04-13 16:00,bpm,70\n2024-04-13 16:00,kg,9\n2024-04-13 16:01,BPM,72\n",
        """
        <gpx xmlns:x="urn:x"><metadata><time>2020-01-01T00:00:00Z</time></metadata><trk><trkseg>
        <trkpt><time>2024-04-13T07:00:00Z</time><extensions><x:hr>70</x:hr></extensions></trkpt>
        <trkpt><time>2024-04-13T07:00:30Z</time></trkpt><trkpt/>
        <trkpt><time>2024-04-13T07:01:00</time><extensions><x:hr>72</x:hr></extensions></trkpt>
        </trkseg></trk></gpx>""",
        """
        <?xml version="1.0"?><TrainingCenterDatabase><Lap>
        <AverageHeartRateBpm><Value>71</Value></AverageHeartRateBpm>
        <Trackpoint><Time>2024-04-13T07:00:00Z</Time><HeartRateBpm> <Value>70</Value> </HeartRateBpm>
        </Trackpoint><Trackpoint><Time>2024-04-13T07:01:00Z</Time><HeartRateBpm>72</HeartRateBpm>
        </Trackpoint></Lap></TrainingCenterDatabase>"""
      })
  void readsOtherShapes(String text) throws IOException {
    assertThat(Parsed.of(file(text), "pet=Rex").totals()).isEqualTo(TWO_READINGS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          time,tz,hr~2024-04-13 07:00,-240,70                      | --zone-column
          date,clock,hr~2024-04-13,07:00,70~2024-04-13,07:01,72    | line 3: the time "2024-04-13" is only a date
          time,hr~07:00:01,70                                      | has no date
          time,hr~45395.29,70                                      | spreadsheet's day number
          Rex,2024-04-13 07:00,70                                  | has no header
          id,time,hr~7,2024-04-13 07:00,70~7,2024-04-13 07:01,72   | names its pets
          start,duration,value~2024-04-13T07:00:00Z,[60],[412]     | raw_hr_hr.csv
          1712991600.0~4.0~33.5~                                   | HR.csv
          [{"dateTime":"04/13/24 07:00:00","value":{"bpm":70}},~{"d | line 2 is not JSON
          <html></html>                                            | is XML, but
          <gpx><trk><trkpt><time>2024-04-13T07:00:00Z</time>       | Cannot read
          x\f1234567.FIT                                            | a FIT file
          """)
  void refusesWhatItWouldMisread(String text, String message) {
    assertThatThrownBy(
            () -> Parsed.of(file(text.replace('~', '\n').replace("x\f", "\f")), "pet=Rex"))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining(message);
  }

  @Test
  void countsOtherMeasuresAndTakesANamedOne() throws IOException {
    Path file = EXPORTS.resolve("long-format.csv");
    assertThat(Parsed.of(file, "").summaries().get(0).otherMeasures).isEqualTo(3);
    assertThat(Parsed.of(file, "rateType=RespiratoryRate").totals()).startsWith("1 4 234 ");
  }

  @Test
  void readsNoExternalEntity() throws IOException {
    Path rate = Files.writeString(folder.resolve("rate.txt"), "70");
    Path file =
        file(
            "<!DOCTYPE gpx [<!ENTITY rate SYSTEM '%s'>]><gpx><trkpt><time>2024-04-13T07:00:00Z</time><hr>&rate;</hr></trkpt></gpx>"
                .formatted(rate.toUri()));
    assertThatThrownBy(() -> Parsed.of(file, "pet=Rex")).hasMessageContaining("not declared");
  }

  @Test
  void findsApplesExportInItsArchive() throws IOException {
    String export = Files.readString(EXPORTS.resolve("apple-export.xml"));
    Path zip =
        zip(
            "apple_health_export/export_cda.xml",
            "<ClinicalDocument/>",
            "apple_health_export/exportar.xml",
            export);
    assertThat(Parsed.of(zip, "pet=Rex").totals()).startsWith("1 2 142 ");
    assertThatThrownBy(() -> Parsed.of(zip("a.csv", "time,hr"), "pet=Rex"))
        .hasMessageContainingAll("ZIP", "Unpack");
  }

  /** The workbook was written by openpyxl, and has a title, a sheet of notes and a total. */
  @ParameterizedTest
  @ValueSource(strings = {"readings.xlsx", "readings-1904.xlsx"})
  void readsAWorkbook(String file) throws IOException {
    Parsed parsed = Parsed.of(EXPORTS.resolve(file), "");
    assertThat(parsed.totals()).isEqualTo("2 3 264 2024-04-12T15:00:00Z 2024-04-12T22:01:05Z");
    assertThat(parsed.summaries().get(0).captions).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int|12.0|12",
        "double|38,5|38.5",
        "boolean|Yes|true",
        "int|NA|",
        "int|1.5|bad",
        "int|1.000|bad",
        "double|1,234|bad",
        "tinyint|128|bad",
        "float|1e99|bad"
      })
  void aMeasureIsKeptExactlyOrRefused(String type, String cell, @Nullable String value) {
    Measure measure = new Measure("steps", DataType.fromDDL(type));
    if ("bad".equals(value)) {
      assertThatThrownBy(() -> measure.parse(cell)).hasMessageContainingAll("steps", cell);
    } else {
      assertThat(measure.parse(cell)).isEqualTo(value);
    }
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("file.csv"), text);
  }

  private Path zip(String... namesAndTexts) throws IOException {
    Path file = folder.resolve("export.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
        zip.write(namesAndTexts[i + 1].getBytes(StandardCharsets.UTF_8));
      }
    }
    return file;
  }
}
