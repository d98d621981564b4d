package io.colonnade.storage.backend.snapshot;

import io.colonnade.storage.files.FileScan;
import io.colonnade.storage.model.schema.TableSchema;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over folders or manifests found of a table.
 *
 * @param scan shared by the queries of unchanged files, so that their metadata is read only once
 * @param isSameSnapshot whether the files are a finished snapshot that is still in place
 */
record TableContents(
    TableSchema schema,
    @Nullable UUID id,
    String location,
    FileScan scan,
    Provenance provenance,
    BooleanSupplier isSameSnapshot) {}
