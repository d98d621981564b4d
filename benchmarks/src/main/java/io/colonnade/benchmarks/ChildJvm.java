package io.colonnade.benchmarks;

import io.colonnade.storage.testing.Processes;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class with this JVM's options and output, but with a heap of its own. */
final class ChildJvm {
  private ChildJvm() {}

  static List<String> classPath() {
    return List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
  }

  static void run(String heap, Class<?> main, List<String> arguments) {
    run(heap, classPath(), main, arguments);
  }

  static void run(String heap, List<String> classPath, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(Processes.jdkTool("java")));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !option.matches("-Xm[sx].*|-XX:.Use.*GC"))
        .forEach(command::add);
    command.addAll(List.of("-Xmx" + heap, "-XX:+UseParallelGC"));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
    command.addAll(arguments);
    int exit = Processes.start(new ProcessBuilder(command).inheritIO()).onExit().join().exitValue();
    if (exit != 0) {
      throw new IllegalStateException(main.getSimpleName() + arguments + " exited with " + exit);
    }
  }
}
