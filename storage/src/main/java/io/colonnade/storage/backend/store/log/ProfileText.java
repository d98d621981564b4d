package io.colonnade.storage.backend.store.log;

import io.colonnade.storage.ColonnadeException;
import io.colonnade.storage.model.schema.Position;
import io.colonnade.storage.model.schema.Values;
import io.colonnade.storage.model.schema.VarInt;
import io.colonnade.storage.sstable.ByteOutput;
import io.colonnade.storage.sstable.SizeProfile;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Encodes a {@link SizeProfile} or a clustering prefix as Base64, as docs/store.md describes. */
public final class ProfileText {
  private ProfileText() {}

  public static String encode(SizeProfile profile) {
    ByteOutput out = new ByteOutput();
    out.putVarInt(profile.steps().size());
    for (SizeProfile.Step step : profile.steps()) {
      out.putVarInt(step.token());
      out.putVarInt(step.bytes());
      out.putVarInt(step.partitions());
    }
    for (SizeProfile.Cut cut : profile.cuts()) {
      out.putVarInt(cut.token());
      out.putVarInt(cut.offset());
      out.putVarInt(cut.position().after() ? 1 : 0);
      put(out, cut.position().prefix());
    }
    return Base64.getEncoder().encodeToString(out.toArray());
  }

  static SizeProfile decode(String text, String file) {
    try {
      ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(text));
      List<SizeProfile.Step> steps = new ArrayList<>();
      for (long count = number(in); count > 0; count--) {
        steps.add(new SizeProfile.Step(number(in), number(in), Math.max(1, number(in))));
      }
      List<SizeProfile.Cut> cuts = new ArrayList<>();
      while (in.hasRemaining()) {
        long token = number(in);
        long offset = number(in);
        boolean after = number(in) != 0;
        cuts.add(new SizeProfile.Cut(token, offset, new Position(prefix(in), after)));
      }
      return new SizeProfile(steps, cuts);
    } catch (IllegalArgumentException | BufferUnderflowException e) {
      throw new ColonnadeException("The manifest's profile of " + file + " is damaged", e);
    }
  }

  static String encodePrefix(Values prefix) {
    ByteOutput out = new ByteOutput();
    put(out, prefix);
    return Base64.getEncoder().encodeToString(out.toArray());
  }

  static Values decodePrefix(String text) {
    try {
      return prefix(ByteBuffer.wrap(Base64.getDecoder().decode(text)));
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a clustering bound is cut short", e);
    }
  }

  private static void put(ByteOutput out, Values prefix) {
    out.putVarInt(prefix.size());
    for (int i = 0; i < prefix.size(); i++) {
      out.putWithVarIntLength(prefix.bytes(), prefix.offset(i), prefix.length(i));
    }
  }

  private static long number(ByteBuffer in) {
    byte[] bytes = new byte[VarInt.MAX_SIZE];
    bytes[0] = in.get();
    in.get(bytes, 1, VarInt.sizeAt(bytes[0]) - 1);
    return VarInt.get(bytes, 0);
  }

  private static Values prefix(ByteBuffer in) {
    Values prefix = new Values();
    for (long count = number(in); count > 0; count--) {
      long length = number(in);
      if (length < 0 || length > in.remaining()) {
        throw new BufferUnderflowException();
      }
      byte[] value = new byte[(int) length];
      in.get(value);
      prefix.add(value);
    }
    return prefix;
  }
}
