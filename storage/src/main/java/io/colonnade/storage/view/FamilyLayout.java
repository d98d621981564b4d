package io.colonnade.storage.view;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.Column.Kind;
import io.colonnade.storage.model.schema.CqlType;
import io.colonnade.storage.model.schema.ScalarType;
import io.colonnade.storage.model.schema.TableSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table holds a family's columns.
 *
 * @param flat the key, any super name, the name, the value and the timestamp
 * @param dynamic holds the values of the columns that are not declared
 * @param declared columns of the table that are columns of the family under their own names
 */
record FamilyLayout(
    TableSchema stored,
    TableSchema flat,
    Form form,
    @Nullable Column dynamic,
    List<Column> declared)
    implements Serializable {

  /** Where the name of a column that is not declared is stored. */
  enum Form {
    /** In the last clustering column. */
    CLUSTERING,
    /** In several clustering columns, which show as a tuple. */
    COMPOSITE,
    /** In the path of a map's cell; the one clustering column is the super name. */
    MAP
  }

  static FamilyLayout of(TableSchema stored, Family family) {
    List<Column> clustering = stored.clustering();
    Column map = subcolumnMap(stored);
    List<Column> declared = new ArrayList<>(stored.columns());
    declared.removeIf(Column::isPrimaryKey);
    List<Column> regulars = stored.columns(Kind.REGULAR);
    Column dynamic =
        map != null ? map : !clustering.isEmpty() && regulars.size() == 1 ? regulars.get(0) : null;
    declared.remove(dynamic);

    List<Column> names = new ArrayList<>();
    Form form = Form.CLUSTERING;
    if (family == Family.SUPER) {
      if (clustering.size() != (map == null ? 2 : 1) || dynamic == null || stored.hasStatics()) {
        throw misfit(stored, family, "two clustering columns and one more column");
      }
      names.add(renamed(clustering.get(0), Family.SUPER_NAME));
      form = map == null ? Form.CLUSTERING : Form.MAP;
    } else if (map != null
        || (clustering.isEmpty()
            ? stored.layout() != TableSchema.Layout.STATIC_COMPACT
            : regulars.size() > 1 || (dynamic == null && declared.isEmpty()))) {
      throw misfit(stored, family, "clustering columns and one more column");
    } else if (clustering.size() > 1) {
      form = Form.COMPOSITE;
    }
    Column name = name(form, clustering, map);
    names.add(name);

    List<CqlType> types = new ArrayList<>(declared.stream().map(Column::type).toList());
    if (dynamic != null) {
      types.add(map != null ? ((CqlType.MapOf) map.type()).value() : dynamic.type());
    }
    if (types.stream().anyMatch(CqlType::isMultiCell)) {
      throw misfit(stored, family, "values of one cell each, such as frozen collections");
    }
    boolean namedByText = name.type() == ScalarType.TEXT || name.type() == ScalarType.ASCII;
    if (!declared.isEmpty() && (!namedByText || name.descending())) {
      throw misfit(stored, family, "ascending text names if it declares columns");
    }
    CqlType value = types.stream().distinct().count() == 1 ? types.get(0) : ScalarType.BLOB;
    return new FamilyLayout(
        stored, flatSchema(stored, names, value), form, dynamic, List.copyOf(declared));
  }

  /** The map in which a super family made through Thrift keeps its subcolumns, if there is one. */
  static @Nullable Column subcolumnMap(TableSchema schema) {
    Column column = schema.column("");
    return column != null && column.type() instanceof CqlType.MapOf ? column : null;
  }

  /**
   * If each stored row is exactly one of the family's columns, the stored column with its value.
   */
  @Nullable Column soleValue() {
    return form != Form.MAP && declared.isEmpty() ? dynamic : null;
  }

  /** The stored key, clustering and value, in that order. */
  List<Column> storedColumns(Column value) {
    List<Column> columns = new ArrayList<>(stored.partitionKey());
    columns.addAll(stored.clustering());
    columns.add(value);
    return columns;
  }

  Column value() {
    return flat.columns(Kind.REGULAR).get(0);
  }

  boolean hasCounters() {
    return value().type() == ScalarType.COUNTER;
  }

  private static Column name(Form form, List<Column> clustering, @Nullable Column map) {
    if (map != null) {
      return new Column(Family.NAME, ((CqlType.MapOf) map.type()).key(), Kind.CLUSTERING);
    } else if (form == Form.COMPOSITE) {
      CqlType parts = new CqlType.Tuple(clustering.stream().map(Column::type).toList());
      return new Column(Family.NAME, parts, Kind.CLUSTERING);
    }
    return clustering.isEmpty()
        ? new Column(Family.NAME, ScalarType.TEXT, Kind.CLUSTERING)
        : renamed(clustering.get(clustering.size() - 1), Family.NAME);
  }

  private static TableSchema flatSchema(TableSchema stored, List<Column> names, CqlType value) {
    List<Column> key = stored.partitionKey();
    List<Column> columns = new ArrayList<>();
    for (Column part : key) {
      columns.add(renamed(part, Family.KEY + (key.size() == 1 ? "" : columns.size() + 1)));
    }
    columns.addAll(names);
    columns.add(new Column(Family.VALUE, value, Kind.REGULAR));
    columns.add(new Column(Family.TIMESTAMP, ScalarType.BIGINT, Kind.REGULAR));
    return TableView.schemaOf(stored, columns);
  }

  private static Column renamed(Column column, String name) {
    return new Column(name, column.type(), column.kind(), column.descending());
  }

  private static ColonnadeException misfit(TableSchema stored, Family family, String needs) {
    return new ColonnadeException(
        "Table %s is not a %s column family, which has %s"
            .formatted(stored.qualifiedName(), family.word(), needs));
  }
}
