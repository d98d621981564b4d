package io.colonnade.connector.convert;

import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.internal.core.metadata.schema.parsing.DataTypeCqlNameParser;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.colonnade.connector.testing.Sparks;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.ValueText;
import io.colonnade.storage.model.schema.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected bytes are the Java driver's, for the same value as a CQL literal. */
class ValueEncoderTest {
  private static final CqlType ADDRESS =
      new CqlType.UserType(
          "address", List.of("city", "zip"), List.of(ScalarType.TEXT, ScalarType.INT), true);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true | boolean | true
          -128 | tinyint | -128
          -2Y | smallint | -2
          2147483647L | int | 2147483647
          '42' | int | 42
          7 | bigint | 7
          7 | counter | 7
          1.5 | float | 1.5
          3 | double | 3.0
          'gato 🐈' | text | 'gato 🐈'
          '' | ascii | ''
          12 | text | '12'
          X'00ff' | blob | 0x00ff
          DATE'1969-12-31' | date | '1969-12-31'
          '2019-03-04' | date | '2019-03-04'
          '2019-03-04 00:00:00.000' | date | '2019-03-04'
          TIMESTAMP'1969-12-31 23:59:59.9995Z' | timestamp | -1
          '2019-03-04 07:01:00' | timestamp | '2019-03-04T07:01:00+05:30'
          DATE'2019-03-04' | timestamp | '2019-03-04T00:00:00+05:30'
          86399999999999 | time | '23:59:59.999999999'
          '07:01:00.25' | time | '07:01:00.250'
          '123E4567-e89b-12d3-a456-426655440B23' | uuid | 123e4567-e89b-12d3-a456-426655440b23
          '123e4567-e89b-12d3-a456-426655440b23' | timeuuid | 123e4567-e89b-12d3-a456-426655440b23
          '192.0.2.1' | inet | '192.0.2.1'
          '2001:DB8::1' | inet | '2001:db8:0:0:0:0:0:1'
          '1y2mo3w4d5h6m7s8ms9us10ns' | duration | 1y2mo3w4d5h6m7s8ms9us10ns
          '-90m' | duration | -1h30m
          INTERVAL '-1 02:00' DAY TO MINUTE | duration | -1d2h
          INTERVAL '1-2' YEAR TO MONTH | duration | 14mo
          make_interval(0, 1, 0, 2, 3) | duration | 1mo2d3h
          CAST(1.5 AS DECIMAL(38,18)) | decimal | 1.5
          100BD | decimal | 100
          0.1234567890123456789012345 | decimal | 0.1234567890123456789012345
          0.1D | decimal | 0.1
          100D | decimal | 100
          '1.500E+400' | decimal | 1.500E+400
          -129 | varint | -129
          '1234567890123456789012345678901234567890123' | varint | 1234567890123456789012345678901234567890123
          array(3, 1, 3) | list<bigint> | [3,1,3]
          array(3, -1, 3) | set<int> | {-1,3}
          array() | frozen<set<text>> | {}
          map('b', array(2, 1), 'a', array(0)) | map<text, frozen<set<int>>> | {'a':{0},'b':{1,2}}
          struct(1, NULL, 'x') | tuple<int, uuid, text> | (1,NULL,'x')
          array(1.0, 2.5) | vector<float, 2> | [1.0, 2.5]
          array('a', 'bc') | vector<text, 2> | ['a', 'bc']
          """)
  void encodesAsTheDriverDoes(String sql, String type, String literal) {
    TypeCodec<Object> codec = CodecRegistry.DEFAULT.codecFor(driverType(CqlParser.parseType(type)));
    byte[] expected = Bytes.getArray(codec.encode(codec.parse(literal), ProtocolVersion.V5));

    assertThat(encode(sql, CqlParser.parseType(type), false)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          128 | tinyint | not between -128 and 127
          2147483648 | int | not between
          3e10 | int | cannot be cast to int
          'abc' | int | cannot be cast to int
          true | int | boolean cannot be written as int
          'abc' | blob | string cannot be written as blob
          1 | timestamp | int cannot be written as timestamp
          TIMESTAMP'2019-03-04 07:01:00.0001' | timestamp | date_trunc
          1.5 | int | distinct keys would collapse
          -0.5D | bigint | distinct keys would collapse
          TIMESTAMP'2019-03-04 07:01:00' | date | distinct keys would collapse
          '2019-03-04 07:01:00' | date | distinct keys would collapse
          '2019-3-4T00:00:00.001' | date | distinct keys would collapse
          'é' | ascii | not ASCII
          CAST(X'61c3' AS STRING) | text | not valid UTF-8
          '1-1-1-1-1' | uuid | not a UUID
          '123e4567-e89b-12d3-a456-426655440b2g' | uuid | not a UUID
          '123e4567-e89b-42d3-a456-426655440b23' | timeuuid | version 1
          'localhost' | inet | not an IPv4 or IPv6 address
          '192.0.2' | inet | not an IPv4 or IPv6 address
          -1 | time | not between
          '25:00' | time | not a time of day
          '1m1h' | duration | not a duration
          '' | duration | not a duration
          '999999999y' | duration | too long
          make_interval(0, 1, 0, -2) | duration | one sign
          1.5 | varint | not a whole number
          '1E+2000000000' | varint | more than 10000 digits
          double('NaN') | decimal | not a number
          array(1, NULL) | list<int> | cannot hold a null
          map('::1', 1, '0::1', 2) | map<inet, int> | keys are the same inet
          array(1.0) | vector<float, 2> | 1 elements, not 2
          struct(1) | tuple<int, int> | does not have the fields
          1 | list<int> | int cannot be written as list<int>
          """)
  void refusesWhatTheTypeCannotHold(String sql, String type, String reason) {
    assertThatThrownBy(() -> encode(sql, CqlParser.parseType(type), true))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void matchesTheFieldsOfAUserTypeByName() {
    assertThat(text("named_struct('ZIP', 10, 'city', 'Oslo')"))
        .isEqualTo("{city: 'Oslo', zip: 10}");
    assertThat(text("named_struct('zip', 10)")).isEqualTo("{city: null, zip: 10}");
    assertThatThrownBy(() -> text("named_struct('town', 'Oslo', 'zip', 10)"))
        .hasMessageContaining("which are city, zip");
  }

  @Test
  void aKeyTakesWhatACastKeepsWhole() {
    assertThat(encode("2.00", ScalarType.TINYINT, true)).containsExactly(2);
    assertThat(encode("-0D", ScalarType.TINYINT, true)).containsExactly(0);
    assertThat(encode("2.5", ScalarType.TINYINT, false)).containsExactly(2);
    assertThat(encode("TIMESTAMP'1970-01-02 00:00:00+05:30'", ScalarType.DATE, true))
        .containsExactly(-128, 0, 0, 1);
  }

  @Test
  void keepsAMappedAddressInSixteenBytes() {
    assertThat(encode("'::ffff:192.0.2.1'", ScalarType.INET, true))
        .containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -64, 0, 2, 1);
  }

  @Test
  void aLiteralThatTheTypeLacksHasNoBytes() {
    assertThat(ValueEncoder.literal(UTF8String.fromString("x"), StringType, ScalarType.UUID))
        .isNull();
    assertThat(ValueEncoder.literal(1001L, TimestampType, ScalarType.TIMESTAMP)).isNull();
    assertThat(ValueEncoder.literal(1000L, TimestampType, ScalarType.TIMESTAMP))
        .containsExactly(0, 0, 0, 0, 0, 0, 0, 1);
  }

  private static DataType driverType(CqlType type) {
    DataType[] parts =
        type.parts().stream().map(ValueEncoderTest::driverType).toArray(DataType[]::new);
    if (type instanceof CqlType.ListOf) {
      return DataTypes.listOf(parts[0]);
    } else if (type instanceof CqlType.SetOf) {
      return DataTypes.setOf(parts[0]);
    } else if (type instanceof CqlType.MapOf) {
      return DataTypes.mapOf(parts[0], parts[1]);
    } else if (type instanceof CqlType.VectorOf vector) {
      return DataTypes.vectorOf(parts[0], vector.dimension());
    }
    return type instanceof CqlType.Tuple
        ? DataTypes.tupleOf(parts)
        : new DataTypeCqlNameParser().parse(null, type.cql(), Map.of(), null);
  }

  private static String text(String sql) {
    byte[] bytes = encode(sql, ADDRESS, false);
    return ValueText.format(ADDRESS, bytes, 0, bytes.length);
  }

  private static byte[] encode(String sql, CqlType type, boolean key) {
    var query = Sparks.shared().sql("SELECT " + sql + " FROM VALUES (0)");
    InternalRow row = query.queryExecution().executedPlan().executeCollect()[0];
    Values values = new Values();
    ValueEncoder.of(
            query.schema().fields()[0].dataType(),
            type,
            new ValueEncoder.Rules(ZoneId.of("Asia/Kolkata"), key, true))
        .encode(row, 0, values);
    return Objects.requireNonNull(values.get(0));
  }
}
