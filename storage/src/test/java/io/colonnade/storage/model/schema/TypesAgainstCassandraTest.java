package io.colonnade.storage.model.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colonnade.storage.ColonnadeException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.apache.cassandra.cql3.Terms;
import org.apache.cassandra.db.marshal.AbstractType;
import org.apache.cassandra.db.marshal.ReversedType;
import org.junit.jupiter.api.Test;

class TypesAgainstCassandraTest {
  private final RandomTypes random = new RandomTypes(7);

  @Test
  void namesAndLengthsAreCassandras() {
    for (int i = 0; i < 2_000; i++) {
      CqlType type = random.type(3);
      AbstractType<?> oracle = RandomTypes.inCassandra(type);
      assertThat(MarshalNames.format(type, "ks")).isEqualTo(oracle.toString());
      assertThat(MarshalNames.parse(oracle.toString())).isEqualTo(type);
      assertThat(type.fixedLength()).as(type.cql()).isEqualTo(oracle.valueLengthIfFixed());
      assertThat(type.isMultiCell()).isEqualTo(oracle.isMultiCell());
      String reversed = ReversedType.getInstance(oracle.freeze()).toString();
      assertThat(MarshalNames.parseColumn("c", reversed, Column.Kind.CLUSTERING))
          .isEqualTo(new Column("c", type.freeze(), Column.Kind.CLUSTERING, true));
    }
  }

  @Test
  void valuesSortAsInCassandra() {
    for (int i = 0; i < 1_500; i++) {
      CqlType type = random.type(2).freeze();
      AbstractType<?> oracle = RandomTypes.inCassandra(type);
      for (int pair = 0; pair < 30; pair++) {
        byte[] a =
            pair == 0 && oracle.allowsEmpty() && type instanceof ScalarType
                ? new byte[0]
                : random.value(type);
        byte[] b = random.value(type);
        assertThat(Integer.signum(ValueOrder.compare(type, a, b)))
            .as(
                () ->
                    type.cql()
                        + " "
                        + HexFormat.of().formatHex(a)
                        + " "
                        + HexFormat.of().formatHex(b))
            .isEqualTo(Integer.signum(oracle.compare(ByteBuffer.wrap(a), ByteBuffer.wrap(b))));
      }
    }
  }

  @Test
  void cassandraReadsOurLiteralsAsTheSameValues() {
    for (int i = 0; i < 3_000; i++) {
      CqlType type = random.type(2).freeze();
      byte[] value = random.value(type);
      // CQL has no literals for the types of Thrift's time.
      if (!MarshalNames.format(type, "ks").matches(".*\\.(DateType|LexicalUUIDType).*")) {
        String literal = ValueText.literal(type, value, 0, value.length);
        assertThat(Terms.asBytes("ks", literal, RandomTypes.inCassandra(type)))
            .as(literal)
            .isEqualTo(ByteBuffer.wrap(value));
      }
    }
  }

  @Test
  void unknownAndOversizedTypesAreRefused() {
    assertThatThrownBy(() -> MarshalNames.parse("com.example.PointType"))
        .hasMessageContaining("com.example.PointType is not supported");
    for (String name :
        List.of(
            "ListType(".repeat(100_000),
            "TupleType(" + "Int32Type,".repeat(50_000) + "Int32Type)",
            "VectorType(VectorType(UUIDType , 65536) , 65536)",
            "VectorType(FloatType , 99999999999)",
            "UserType(ks,zz)",
            "Int32Type)",
            "")) {
      assertThatThrownBy(() -> MarshalNames.parse(name)).isInstanceOf(ColonnadeException.class);
    }
  }
}
