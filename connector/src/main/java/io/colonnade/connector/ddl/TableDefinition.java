package io.colonnade.connector.ddl;

import io.colonnade.connector.convert.SparkNames;
import io.colonnade.connector.options.Option;
import io.colonnade.connector.options.Options;
import io.colonnade.connector.options.Spelling;
import io.colonnade.connector.write.RunningCommand;
import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ddl.CqlDdl;
import io.colonnade.storage.model.ddl.CqlParser;
import io.colonnade.storage.model.schema.Column;
import io.colonnade.storage.model.schema.DeclaredOrder;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What a CREATE TABLE statement says of a new table.
 *
 * @param properties the table properties that are Colonnade's own options
 * @param cqlOptions the other table properties, as CQL text
 */
public record TableDefinition(
    List<StructField> columns,
    List<String> partitionKey,
    Options properties,
    Map<String, String> cqlOptions) {

  public static final TableDefinition NONE =
      new TableDefinition(List.of(), List.of(), Options.NONE, Map.of());

  private static final List<String> IGNORED_PROPERTIES =
      List.of("owner", "location", "external", "table_type", TableProperties.ID);
  private static final Pattern CLUSTERING = Pattern.compile("(?is)(.+?)(?:[. ](asc|desc))?");

  public static TableDefinition of(StructType columns, Transform[] key, Map<String, String> given) {
    List<Option> declared =
        Arrays.stream(Option.values()).filter(o -> o.scope() == Option.Scope.DEFINITION).toList();
    List<String> keys = declared.stream().map(Option::key).toList();
    Options properties = Options.NONE;
    Map<String, String> cqlOptions = new HashMap<>();
    for (Map.Entry<String, String> property : given.entrySet()) {
      // Spark gives what an OPTIONS clause holds both with and without this prefix.
      String name = property.getKey().toLowerCase(Locale.ROOT).replaceFirst("^option\\.", "");
      if (keys.contains(name)) {
        properties = properties.with(declared.get(keys.indexOf(name)), property.getValue());
      } else if (TableProperties.CQL_OPTIONS.contains(name)) {
        cqlOptions.put(name, TableProperties.toCql(name, property.getValue()));
      } else if (name.equals(TableCatalog.PROP_PROVIDER)) {
        requireOwnFormat(property.getValue());
      } else if (!IGNORED_PROPERTIES.contains(name)) {
        List<String> known =
            Stream.concat(keys.stream(), TableProperties.CQL_OPTIONS.stream()).toList();
        throw new ColonnadeException(
            "Unknown table property " + name + "." + Spelling.suggest(name, known));
      }
    }
    List<String> partitionKey = Arrays.stream(key).map(TableDefinition::keyColumn).toList();
    return new TableDefinition(List.of(columns.fields()), partitionKey, properties, cqlOptions);
  }

  private static void requireOwnFormat(String provider) {
    List<String> accepted =
        List.of(
            TableProperties.PROVIDER,
            "io.colonnade.connector.ColonnadeSource",
            "cassandra",
            "org.apache.spark.sql.cassandra");
    // Spark names its default format, Parquet, for a saveAsTable that names none.
    boolean implied =
        provider.equalsIgnoreCase(SparkSession.active().conf().get("spark.sql.sources.default"))
            && !RunningCommand.isSqlCreate();
    if (!implied && accepted.stream().noneMatch(provider::equalsIgnoreCase)) {
      throw new ColonnadeException(
          "A Colonnade catalog holds no %s tables; create it in spark_catalog, or leave out USING"
              .formatted(provider));
    }
  }

  /** Whether the statement or the options give the table a key. */
  public boolean hasKey(Options options) {
    return !partitionKey.isEmpty() || hasOwnColumns(options);
  }

  /**
   * Whether the columns are defined by {@code cql} or {@code family}, and not by Spark's schema.
   */
  public boolean hasOwnColumns(Options options) {
    Options all = properties.over(options);
    return all.has(Option.CQL) || all.has(Option.FAMILY);
  }

  /** Whether nothing but the columns is given, so that a replacement keeps the old definition. */
  public boolean isBare(Options options) {
    return !hasKey(options)
        && cqlOptions.isEmpty()
        && !properties.over(options).has(Option.CLUSTERING_KEY);
  }

  /**
   * Refuses to create a table from data with only a partition key. With Spark's other formats
   * {@code partitionBy} keeps every row, so the user would not expect one row for each partition.
   */
  public void requireClusteringKey(Options options, String remedy) {
    if (!partitionKey.isEmpty()
        && !hasOwnColumns(options)
        && !properties.over(options).has(Option.CLUSTERING_KEY)) {
      throw new ColonnadeException(
          "A Colonnade table partitioned by %s alone would keep one row for each partition. %s clustering_key, the columns that tell a partition's rows apart (empty if it has only one), or with cql"
              .formatted(String.join(", ", partitionKey), remedy));
    }
  }

  /** Leaves out some columns, unless they are in the key. */
  public TableDefinition withoutColumns(Predicate<String> test, Options options) {
    List<String> key = new ArrayList<>(partitionKey);
    clustering(properties.over(options)).forEach(item -> key.add(item.group(1)));
    List<StructField> kept = new ArrayList<>(columns);
    kept.removeIf(field -> test.test(field.name()) && SparkNames.indexOf(key, field.name()) < 0);
    return new TableDefinition(kept, partitionKey, properties, cqlOptions);
  }

  /** The new table's schema. An empty keyspace or name is taken from the CQL, if that has one. */
  public TableSchema schema(Options options, String keyspace, String name) {
    Options all = properties.over(options);
    TableSchema schema = TableViews.define(all, keyspace, name);
    if (schema == null && all.has(Option.CQL)) {
      schema = CqlParser.parseTable(all.text(Option.CQL), keyspace, name);
    }
    if (schema == null) {
      schema = fromSpark(all, keyspace, name);
    } else {
      requireSameKey(schema, all);
    }
    return TableViews.record(
        like(
            schema,
            keyspace.isEmpty() ? schema.keyspace() : keyspace,
            name.isEmpty() ? schema.name() : name,
            cqlOptions),
        all);
  }

  /** The schema of a new table like another, without that table's id and dropped columns. */
  public static TableSchema like(
      TableSchema model, String keyspace, String name, Map<String, String> cqlOptions) {
    Map<String, String> options = new HashMap<>(model.options());
    options.putAll(cqlOptions);
    options.remove("id");
    List<Column> order = DeclaredOrder.columns(model);
    if (!order.equals(model.columns())) {
      options = DeclaredOrder.record(options, order);
    } else if (options.containsKey(DeclaredOrder.COMMENT)) {
      options.put(DeclaredOrder.COMMENT, DeclaredOrder.ownComment(options));
    }
    return new TableSchema(keyspace, name, model.columns(), model.layout(), List.of(), options)
        .withMasks(model.masks());
  }

  /** Columns listed beside a {@code cql} or a {@code family} must describe the table shown. */
  public void requireListedColumns(TableSchema shown) {
    List<Column> defined = DeclaredOrder.columns(shown);
    List<String> names = defined.stream().map(Column::name).toList();
    int previous = -1;
    for (StructField listed : columns) {
      int index = SparkNames.indexOf(names, listed.name());
      if (index <= previous) {
        throw new ColonnadeException(
            "Column %s is not among those that the properties of table %s define, or not in its place. They are %s"
                .formatted(listed.name(), shown.name(), String.join(", ", names)));
      }
      DeclaredColumns.requireType(shown.name(), defined.get(index), listed.dataType());
      previous = index;
    }
  }

  /** Refuses a table whose key differs from the one given, since distinct rows could collapse. */
  public void requireSameKey(TableSchema schema, Options all) {
    List<String> partition = schema.partitionKey().stream().map(Column::name).toList();
    List<String> clustering =
        schema.clustering().stream().map(c -> spell(c.name(), c.descending())).toList();
    List<String> declared =
        clustering(all).stream().map(c -> spell(c.group(1), isDescending(c))).toList();
    if (!agrees(partitionKey, partition) || !agrees(declared, clustering)) {
      throw new ColonnadeException(
          "Table %s has the partition key %s and the clustering %s, which is another key than PARTITIONED BY and clustering_key give"
              .formatted(schema.name(), partition, clustering));
    }
  }

  private static boolean agrees(List<String> declared, List<String> actual) {
    return declared.isEmpty() || declared.toString().equalsIgnoreCase(actual.toString());
  }

  private static String spell(String column, boolean descending) {
    return column + (descending ? " desc" : " asc");
  }

  private TableSchema fromSpark(Options all, String keyspace, String table) {
    if (partitionKey.isEmpty()) {
      throw new ColonnadeException(
          "Table %s needs a key: give it the option cql, or PARTITIONED BY and clustering_key"
              .formatted(table));
    }
    List<String> names = columns.stream().map(StructField::name).toList();
    List<Column> partition = new ArrayList<>();
    for (String name : partitionKey) {
      partition.add(column(table, names, name, Column.Kind.PARTITION_KEY, false));
    }
    List<Column> clustering = new ArrayList<>();
    for (Matcher item : clustering(all)) {
      clustering.add(
          column(table, names, item.group(1), Column.Kind.CLUSTERING, isDescending(item)));
    }
    List<String> partitionNames = partition.stream().map(Column::name).toList();
    List<String> clusteringNames = clustering.stream().map(Column::name).toList();
    List<Column> result = new ArrayList<>();
    for (String name : names) {
      if (partitionNames.contains(name)) {
        result.add(partition.remove(0));
      } else if (clusteringNames.contains(name)) {
        result.add(clustering.remove(0));
      } else {
        result.add(column(table, names, name, Column.Kind.REGULAR, false));
      }
    }
    // A column is left over only if the key names it twice, which TableSchema then refuses.
    result.addAll(partition);
    result.addAll(clustering);
    List<Column> order =
        result.stream().sorted(Comparator.comparing(any -> names.indexOf(any.name()))).toList();
    TableSchema schema =
        new TableSchema(
            keyspace,
            table,
            result,
            TableSchema.Layout.CQL,
            List.of(),
            order.equals(result) ? Map.of() : DeclaredOrder.record(Map.of(), order));
    // The parser knows what Cassandra refuses, such as a duration in a key.
    var unused = CqlParser.parseTable(CqlDdl.script(schema.named("", "t")), "", "");
    return schema;
  }

  private Column column(
      String table, List<String> names, String name, Column.Kind kind, boolean descending) {
    int index = SparkNames.indexOf(names, name);
    if (index < 0) {
      throw new ColonnadeException(
          "The key of table %s names %s, which is not one of its columns.%s"
              .formatted(table, name, Spelling.suggest(name, names)));
    }
    StructField field = columns.get(index);
    String comment = field.getComment().isDefined() ? field.getComment().get() : null;
    Column column = DeclaredColumns.of(table, field.name(), field.dataType(), comment);
    if (kind == Column.Kind.REGULAR) {
      return column;
    } else if (column.kind() == Column.Kind.STATIC) {
      throw new ColonnadeException("Key column %s cannot be static".formatted(field.name()));
    }
    return new Column(field.name(), column.type().freeze(), kind, descending);
  }

  private static List<Matcher> clustering(Options all) {
    return all.list(Option.CLUSTERING_KEY).stream()
        .map(CLUSTERING::matcher)
        .filter(Matcher::matches)
        .toList();
  }

  private static boolean isDescending(Matcher item) {
    return "desc".equalsIgnoreCase(item.group(2));
  }

  private static String keyColumn(Transform transform) {
    if (!transform.name().equals("identity")
        || transform.references()[0].fieldNames().length != 1) {
      throw new ColonnadeException(
          "PARTITIONED BY lists the partition key's columns; %s is not one"
              .formatted(transform.describe()));
    }
    return transform.references()[0].fieldNames()[0];
  }
}
