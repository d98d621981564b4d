package io.colonnade.storage.testing;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The read-only scheme {@code fake}, whose every bucket shows the local folder that a setting names
 * as its endpoint. It notes each request, as {@code list /path}, {@code stat} or {@code open}.
 */
public final class FakeBucket extends FileSystem {
  private static final String ENDPOINT = "fs.fake.endpoint";
  private static final List<String> REQUESTS = new ArrayList<>();

  private URI uri;
  private String endpoint;
  private volatile boolean closed;

  public static Map<String, String> settings(java.nio.file.Path endpoint) {
    return Map.of("fs.fake.impl", FakeBucket.class.getName(), ENDPOINT, endpoint.toString());
  }

  /** The requests to all buckets since the last call. */
  public static List<String> takeRequests() {
    synchronized (REQUESTS) {
      List<String> taken = List.copyOf(REQUESTS);
      REQUESTS.clear();
      return taken;
    }
  }

  @Override
  public void initialize(URI name, Configuration configuration) throws IOException {
    super.initialize(name, configuration);
    uri = URI.create("fake://" + name.getAuthority());
    endpoint = configuration.get(ENDPOINT);
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    return getLocal(getConf()).getRaw().open(new Path(request("open", file).toUri()));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(request("stat", path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    java.nio.file.Path local = request("list", path);
    try (Stream<java.nio.file.Path> files =
        Files.isDirectory(local) ? Files.list(local) : Stream.of(local)) {
      return files.map(this::status).toArray(FileStatus[]::new);
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    super.close();
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(uri + "/");
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission mode,
      boolean overwrite,
      int buffer,
      short copies,
      long block,
      Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FSDataOutputStream append(Path file, int buffer, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean mkdirs(Path folder, FsPermission mode) {
    throw new UnsupportedOperationException();
  }

  private java.nio.file.Path request(String kind, Path path) throws IOException {
    if (closed) {
      throw new IOException("Filesystem closed");
    }
    synchronized (REQUESTS) {
      REQUESTS.add(kind + " " + path.toUri().getPath());
    }
    java.nio.file.Path local = java.nio.file.Path.of(endpoint, path.toUri().getPath());
    if (!Files.exists(local)) {
      throw new FileNotFoundException(path.toString());
    }
    return local;
  }

  private FileStatus status(java.nio.file.Path local) {
    java.io.File file = local.toFile();
    Path path = new Path(uri + "/" + java.nio.file.Path.of(endpoint).relativize(local));
    return new FileStatus(file.length(), file.isDirectory(), 1, 1, file.lastModified(), path);
  }
}
