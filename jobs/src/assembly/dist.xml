<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>dist</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>${project.basedir}/../bin/colonnade</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <!-- The launcher tells an archive from a checkout by this file. -->
      <source>${project.build.directory}/${project.artifactId}-${project.version}.jar</source>
      <outputDirectory>lib</outputDirectory>
      <destName>colonnade-jobs.jar</destName>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>bin/jvm.options</include>
        <include>docs/**</include>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>README.md</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/spark</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.jar</outputFileNameMapping>
      <!-- This includes what is provided. -->
      <scope>compile</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <!-- These are inside the jobs' jar. -->
        <exclude>io.colonnade:*</exclude>
        <exclude>org.apache.cassandra:*</exclude>
        <exclude>info.picocli:*</exclude>
        <exclude>org.jline:*</exclude>
        <exclude>org.webjars.npm:*</exclude>
        <!-- A quarter of the size, and only for the state of streams. -->
        <exclude>org.rocksdb:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
