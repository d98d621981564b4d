/** Files on Hadoop's file systems. Local files bypass Hadoop, whose own access to them is slow. */
package io.colonnade.storage.files.hadoop;
