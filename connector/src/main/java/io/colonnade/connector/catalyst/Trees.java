package io.colonnade.connector.catalyst;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Reads and copies Catalyst's nodes through their constructor arguments and by reflection, which
 * works on every version of Spark and Scala.
 */
public final class Trees {
  private static final ClassValue<Map<String, List<Method>>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
          return Arrays.stream(type.getMethods()).collect(Collectors.groupingBy(Method::getName));
        }
      };

  private Trees() {}

  /** A node's constructor argument that is a sequence. */
  public static <T> List<T> list(TreeNode<?> node, int argument, Class<T> type) {
    return list(node.productElement(argument), type);
  }

  public static List<Attribute> output(QueryPlan<?> plan) {
    return list(call(plan, "output"), Attribute.class);
  }

  /** Calls by reflection a method whose signature has a Scala sequence. */
  public static Object call(Object target, String name, @Nullable Object... arguments) {
    for (Method method : METHODS.get(target.getClass()).getOrDefault(name, List.of())) {
      if (method.getParameterCount() == arguments.length) {
        try {
          return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("Cannot call " + method, e);
        }
      }
    }
    throw new LinkageError("This version of Spark has no " + name + " in " + target.getClass());
  }

  /** What lies under a plan's projections and filters. */
  public static LogicalPlan source(LogicalPlan plan) {
    if (plan instanceof Project project) {
      return source(project.child());
    }
    return plan instanceof Filter filter ? source(filter.child()) : plan;
  }

  public static <T> List<T> list(Object sequence, Class<T> type) {
    List<T> items = new ArrayList<>();
    Iterator<?> iterator = ((scala.collection.Iterable<?>) sequence).iterator();
    while (iterator.hasNext()) {
      items.add(type.cast(iterator.next()));
    }
    return items;
  }

  /** Converts to a Scala list, which is a {@code Seq} in both Scala 2.12 and 2.13. */
  public static <T> Seq<T> sequence(List<T> items) {
    // List.empty() is a static method in Scala 2.12 alone.
    @SuppressWarnings("unchecked")
    var list =
        (scala.collection.immutable.List<T>) (Object) scala.collection.immutable.Nil$.MODULE$;
    for (int i = items.size() - 1; i >= 0; i--) {
      list = new scala.collection.immutable.$colon$colon<>(items.get(i), list);
    }
    return list;
  }

  /**
   * A new node of a class whose only constructor takes a sequence. Parameters that a later Spark
   * has added get their defaults.
   */
  public static <T> T create(Class<T> type, Object... arguments) {
    try {
      Constructor<?> constructor = type.getConstructors()[0];
      Object[] all =
          Arrays.copyOf(arguments, Math.max(arguments.length, constructor.getParameterCount()));
      for (int i = arguments.length; i < all.length; i++) {
        all[i] = type.getMethod("$lessinit$greater$default$" + (i + 1)).invoke(null);
      }
      return type.cast(constructor.newInstance(all));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Spark has another " + type.getSimpleName(), e);
    }
  }

  /** Copies a node, replacing its first constructor arguments and keeping the rest. */
  public static <T extends TreeNode<T>> T copy(TreeNode<T> node, Object... first) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(arguments, i -> i < first.length ? first[i] : node.productElement(i));
    return node.makeCopy(arguments);
  }

  /** The nodes of a class in a tree, parents first. */
  public static <T extends TreeNode<T>, N> List<N> find(TreeNode<T> tree, Class<N> type) {
    List<N> found = new ArrayList<>();
    tree.foreach(
        node -> {
          if (type.isInstance(node)) {
            found.add(type.cast(node));
          }
          return scala.runtime.BoxedUnit.UNIT;
        });
    return found;
  }

  public static <T extends TreeNode<T>> T mapChildren(TreeNode<T> node, UnaryOperator<T> change) {
    return node.mapChildren(change::apply);
  }

  /** Replaces the topmost nodes for which there is a replacement. */
  public static <T extends TreeNode<T>> T replace(T tree, Replacement<T> replacement) {
    T replaced = replacement.of(tree);
    return replaced != null ? replaced : mapChildren(tree, child -> replace(child, replacement));
  }

  public static List<Expression> conjuncts(Expression condition) {
    if (!(condition instanceof And and)) {
      return List.of(condition);
    }
    List<Expression> parts = new ArrayList<>(conjuncts(and.left()));
    parts.addAll(conjuncts(and.right()));
    return parts;
  }

  /** Gives what stands in for a node, or null to leave it and go on with its children. */
  @FunctionalInterface
  public interface Replacement<T> {
    @Nullable T of(T node);
  }
}
