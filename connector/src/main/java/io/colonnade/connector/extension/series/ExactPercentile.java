package io.colonnade.connector.extension.series;

import io.colonnade.connector.catalyst.Trees;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Stands for Spark's {@code percentile}, which would keep an operator out of generated code. */
public final class ExactPercentile extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * Spark's versions interpolate by two formulas, which round differently. Between the least and
   * the greatest double, a weighted sum gives zero and a share of the difference infinity.
   */
  private static final double MIDDLE_OF_ALL = sparksMedian(-Double.MAX_VALUE, Double.MAX_VALUE);

  static final boolean WEIGHS_ENDS = MIDDLE_OF_ALL == 0;

  private final Expression value;
  private final Expression fractions;

  /** Spark copies a node through its public constructor. */
  public ExactPercentile(Expression value, Expression fractions) {
    this.value = value;
    this.fractions = fractions;
  }

  /** The stand-in for a call, or null if it is not a plain percentile of primitive numbers. */
  static @Nullable ExactPercentile of(AggregateExpression call) {
    if (!(call.aggregateFunction() instanceof Percentile percentile)
        || percentile.reverse()
        || !(percentile.frequencyExpression() instanceof Literal frequency
            && frequency.value() instanceof Number times
            && times.longValue() == 1)
        || !(percentile.child().dataType() instanceof NumericType type)
        || type instanceof DecimalType
        || !(WEIGHS_ENDS || Double.isInfinite(MIDDLE_OF_ALL))) {
      return null;
    }
    Expression value =
        call.filter().isEmpty()
            ? percentile.child()
            : new If(call.filter().get(), percentile.child(), new Literal(null, type));
    ExactPercentile exact = new ExactPercentile(value, percentile.percentageExpression());
    return exact.fractions().length > 0 ? exact : null;
  }

  double[] fractions() {
    Object given = fractions.eval(null);
    return given instanceof ArrayData array ? array.toDoubleArray() : new double[] {(Double) given};
  }

  private static double sparksMedian(double... values) {
    Percentile median =
        new Percentile(
            new BoundReference(0, DataTypes.DoubleType, false),
            new Literal(0.5, DataTypes.DoubleType));
    InternalRow state = new GenericInternalRow(1);
    median.initialize(state);
    for (double value : values) {
      median.update(state, new GenericInternalRow(new Object[] {value}));
    }
    return (Double) median.eval(state);
  }

  Expression value() {
    return value;
  }

  @Override
  public Seq<Expression> children() {
    return Trees.sequence(List.of(value, fractions));
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return fractions.dataType() instanceof ArrayType
        ? DataTypes.createArrayType(DataTypes.DoubleType, false)
        : DataTypes.DoubleType;
  }

  @Override
  public Object eval(InternalRow row) {
    throw new UnsupportedOperationException("An aggregate has no value for one row");
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    throw new UnsupportedOperationException("An aggregate has no value for one row");
  }

  @Override
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    List<Expression> parts = Trees.list(children, Expression.class);
    return new ExactPercentile(parts.get(0), parts.get(1));
  }

  /** The same for Scala 2.13. */
  public TreeNode<Expression> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<Expression>) children);
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? value : fractions;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ExactPercentile;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ExactPercentile that
        && value.equals(that.value)
        && fractions.equals(that.fractions);
  }

  @Override
  public int hashCode() {
    return Objects.hash(value, fractions);
  }
}
