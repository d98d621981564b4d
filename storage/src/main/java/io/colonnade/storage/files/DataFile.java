package io.colonnade.storage.files;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.ring.OwnedRanges;
import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.schema.TableSchema;
import io.colonnade.storage.sstable.Components;
import io.colonnade.storage.sstable.Outline;
import io.colonnade.storage.sstable.SSTable;
import io.colonnade.storage.sstable.SizeProfile;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Describes an SSTable without opening it. What its source did not tell is read from the file when
 * it is first needed, and then kept. Only what a task needs is serialized.
 */
public final class DataFile implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A file whose bounds leave more owned ranges than this is indexed with its node's others. */
  private static final int FEW_RANGES = 4;

  private final Components components;
  private @Nullable String node;
  private @Nullable OwnedRanges owned;
  private @Nullable TokenRange bounds;
  private double share = 1;
  private transient @Nullable Outline recorded;
  private transient @Nullable Supplier<SizeProfile> profile;
  private transient @Nullable SSTable opened;
  private transient @Nullable Outline found;
  private transient @Nullable FileSizes sizes;

  private DataFile(Components components) {
    this.components = components;
  }

  /** A file of which only the paths and lengths are known. */
  public static DataFile of(Components components) {
    return new DataFile(components);
  }

  public DataFile onNode(String name) {
    DataFile copy = copy();
    copy.node = name;
    return copy;
  }

  /**
   * The same file, of which only these ranges count: other partitions are ignored, as a server
   * ignores those that it no longer owns. A read of other tokens does not open it. A node's files
   * should share one instance of the ranges, which is then indexed and serialized once.
   *
   * @param shareOfBytes about how much of the file lies in the ranges, from 0 to 1
   */
  public DataFile owning(OwnedRanges ranges, double shareOfBytes) {
    DataFile copy = copy();
    copy.owned = ranges;
    copy.share = shareOfBytes;
    return copy;
  }

  /**
   * With the first and last token that a manifest gives for it, so that a read of other tokens does
   * not open it. A file that proves to reach beyond them is refused.
   */
  public DataFile withBounds(long firstToken, long lastToken) {
    DataFile copy = copy();
    long start = firstToken == Long.MIN_VALUE ? firstToken : firstToken - 1;
    copy.bounds = start < lastToken ? new TokenRange(start, lastToken) : null;
    return copy;
  }

  /**
   * With the outline that its source recorded. Files are skipped by its bounds, so they must hold.
   */
  public DataFile withOutline(Outline outline) {
    DataFile copy = copy();
    copy.recorded = outline;
    copy.bounds = outline.tokens();
    return copy;
  }

  /** With a recorded profile, which takes the place of the index in planning. */
  public DataFile withProfile(Supplier<SizeProfile> sizeProfile) {
    DataFile copy = copy();
    copy.profile = sizeProfile;
    return copy;
  }

  public Components components() {
    return components;
  }

  public @Nullable String node() {
    return node;
  }

  /** The partitions that count, or null if all do. */
  public @Nullable OwnedRanges owned() {
    return owned;
  }

  /** Opens the file, unless its source recorded this. */
  public synchronized Outline outline() {
    if (found == null) {
      found = recorded != null ? recorded : Outline.of(open());
    }
    return found;
  }

  public synchronized SSTable open() {
    if (opened == null) {
      opened = SSTable.open(components);
    }
    return opened;
  }

  @Override
  public String toString() {
    return components.name();
  }

  boolean hasRecordedOutline() {
    return recorded != null;
  }

  boolean hasProfile() {
    return profile != null;
  }

  /** Whether its source told where on the ring the file lies. */
  boolean isPlaced() {
    return owned != null || bounds != null;
  }

  /** About how much of the file a scan reads. */
  double share() {
    return share;
  }

  /** Ranges that hold every token that counts. Opens the file unless it {@link #isPlaced}. */
  List<TokenRange> ranges() {
    if (owned == null) {
      return List.of(bounds != null ? bounds : outline().tokens());
    }
    List<TokenRange> narrowed = bounds == null ? null : owned.tokens().within(bounds);
    return narrowed != null && narrowed.size() <= FEW_RANGES ? narrowed : owned.tokens().ranges();
  }

  boolean mayHold(long token) {
    return (owned == null || owned.tokens().contains(token)) && outline().tokens().contains(token);
  }

  /** Refuses the opened file if it is not of this table, or not where its source placed it. */
  void check(SSTable file, TableSchema schema) {
    file.header(schema);
    if (owned != null && owned.partitioner() != file.partitioner()) {
      throw new ColonnadeException(
          "%s uses %s, but the tokens of its node are of %s"
              .formatted(this, file.partitioner().className(), owned.partitioner().className()));
    }
    if (bounds != null
        && (file.tokens().start() < bounds.start() || file.tokens().end() > bounds.end())) {
      throw new ColonnadeException(
          "%s has the tokens %s, but its manifest says %s".formatted(this, file.tokens(), bounds));
    }
  }

  synchronized FileSizes sizes() {
    if (sizes == null) {
      sizes =
          profile != null ? new RecordedSizes(outline(), profile.get()) : new IndexSizes(open());
    }
    return sizes;
  }

  private DataFile copy() {
    DataFile copy = new DataFile(components);
    copy.node = node;
    copy.owned = owned;
    copy.bounds = bounds;
    copy.share = share;
    copy.recorded = recorded;
    copy.profile = profile;
    return copy;
  }
}
