package io.colonnade.storage.files;

import io.colonnade.storage.model.ring.TokenRange;
import io.colonnade.storage.model.ring.TokenRanges;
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

  private final Components components;
  private final @Nullable String node;
  private final @Nullable TokenRanges owned;
  private final transient @Nullable Outline recorded;
  private final transient @Nullable Supplier<SizeProfile> profile;
  private transient @Nullable SSTable opened;
  private transient @Nullable Outline found;
  private transient @Nullable FileSizes sizes;

  private DataFile(
      Components components,
      @Nullable String node,
      @Nullable TokenRanges owned,
      @Nullable Outline recorded,
      @Nullable Supplier<SizeProfile> profile) {
    this.components = components;
    this.node = node;
    this.owned = owned;
    this.recorded = recorded;
    this.profile = profile;
  }

  /** A file of which only the paths and lengths are known. */
  public static DataFile of(Components components) {
    return new DataFile(components, null, null, null, null);
  }

  public DataFile onNode(String name) {
    return new DataFile(components, name, owned, recorded, profile);
  }

  /**
   * The same file, of which only these tokens count: other partitions are ignored, as a server
   * ignores those that it no longer owns. A lookup of other tokens does not open it.
   */
  public DataFile owning(TokenRanges ranges) {
    return new DataFile(components, node, ranges, recorded, profile);
  }

  /**
   * With the outline that its source recorded. Files are skipped by its bounds, so they must hold.
   */
  public DataFile withOutline(Outline outline) {
    return new DataFile(components, node, owned, outline, profile);
  }

  /** With a recorded profile, which takes the place of the index in planning. */
  public DataFile withProfile(Supplier<SizeProfile> sizeProfile) {
    return new DataFile(components, node, owned, recorded, sizeProfile);
  }

  public Components components() {
    return components;
  }

  public @Nullable String node() {
    return node;
  }

  /** Null if every partition counts. */
  public @Nullable TokenRanges owned() {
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

  /** Ranges that hold every token that counts. Opens the file only if its source told none. */
  List<TokenRange> ranges() {
    if (owned == null) {
      return List.of(outline().tokens());
    }
    return recorded == null ? owned.ranges() : owned.within(recorded.tokens());
  }

  boolean mayHold(long token) {
    return (owned == null || owned.contains(token)) && outline().tokens().contains(token);
  }

  synchronized FileSizes sizes() {
    if (sizes == null) {
      sizes =
          profile != null ? new RecordedSizes(outline(), profile.get()) : new IndexSizes(open());
    }
    return sizes;
  }
}
