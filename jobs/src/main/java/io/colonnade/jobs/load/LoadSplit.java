package io.colonnade.jobs.load;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.jobs.ingest.formats.FileRange;
import java.io.Serializable;

/**
 * A part of a file.
 *
 * @param index its position among the splits of all files
 */
@DefaultSerializer(JavaSerializer.class)
record LoadSplit(int index, int fileIndex, LoadFile file, FileRange range)
    implements Serializable {}
