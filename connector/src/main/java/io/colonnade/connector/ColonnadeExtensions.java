package io.colonnade.connector;

import io.colonnade.connector.buckets.BucketStrategy;
import io.colonnade.connector.extension.ColonnadeRule;
import io.colonnade.connector.extension.LookupStrategy;
import io.colonnade.connector.extension.SeriesStrategy;
import io.colonnade.connector.options.Secrets;
import io.colonnade.connector.read.RunRowsExec;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * The class to name in {@code spark.sql.extensions}. It makes queries faster and never changes an
 * answer.
 */
public final class ColonnadeExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    var context = SparkContext$.MODULE$.getActive();
    if (context.isDefined()) {
      Secrets.hide(context.get());
    }
    extensions.injectPreCBORule(session -> new ColonnadeRule());
    extensions.injectPlannerStrategy(session -> new LookupStrategy());
    extensions.injectPlannerStrategy(session -> new SeriesStrategy());
    extensions.injectPlannerStrategy(session -> new BucketStrategy());
    extensions.injectColumnar(session -> RunRowsExec.rule());
    return BoxedUnit.UNIT;
  }
}
