package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.List;

/** The ids that are no UUIDs, of the pets in one {@link Parcel}. */
@DefaultSerializer(JavaSerializer.class)
record OriginalIds(List<String> ids) implements Serializable {}
