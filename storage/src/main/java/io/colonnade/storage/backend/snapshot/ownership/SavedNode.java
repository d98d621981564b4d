package io.colonnade.storage.backend.snapshot.ownership;

import io.colonnade.storage.files.DataFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a backup has of one node.
 *
 * @param node without tokens if the backup does not tell them
 * @param savedAt null if the backup does not tell
 * @param present whether all the node's files of the table were saved, even if it had none
 * @param view the nodes that this one knew, itself included: the whole ring or whole data centres.
 *     It is empty if the backup does not tell
 */
public record SavedNode(
    RingNode node,
    @Nullable Instant savedAt,
    boolean present,
    List<RingNode> view,
    List<DataFile> files) {}
