package io.colonnade.jobs.ingest;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.colonnade.jobs.ingest.formats.FileRange;
import io.colonnade.jobs.ingest.formats.Records;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The part of an input file that one task reads.
 *
 * @param index its position among the splits of all files
 */
@DefaultSerializer(JavaSerializer.class)
record InputSplit(int index, int fileIndex, InputFile file, FileRange range)
    implements Serializable {
  /** Cuts the files into splits of at most about {@code size} bytes, where they can be cut. */
  static List<InputSplit> cut(List<InputFile> files, long size) {
    List<InputSplit> splits = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      InputFile file = files.get(index);
      FileRange whole = FileRange.whole(file.path(), file.encoding());
      for (FileRange range : file.splittable() ? whole.cut(file.length(), size) : List.of(whole)) {
        splits.add(new InputSplit(splits.size(), index, file, range));
      }
    }
    return splits;
  }

  Records open(Configuration conf) throws IOException {
    return file.format().open(range, conf);
  }
}
