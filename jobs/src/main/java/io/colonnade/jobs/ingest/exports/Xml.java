package io.colonnade.jobs.ingest.exports;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.CloseShieldInputStream;

/** A stream of XML elements, known by their local names. It reads no DTD and no external entity. */
final class Xml implements Closeable {
  private static final String LIMITS = "http://www.oracle.com/xml/jaxp/properties/";
  private static final int MAX_DEPTH = 100;
  private static final int MAX_TEXT = 1 << 20;

  private final InputStream source;
  private final XMLStreamReader reader;
  private final StringBuilder text = new StringBuilder();

  Xml(InputStream source) throws IOException {
    this.source = source;
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(LIMITS + "maxElementDepth", String.valueOf(MAX_DEPTH));
    // Without a DTD these count only escapes such as &lt;, of which Apple writes two a record.
    factory.setProperty(LIMITS + "totalEntitySizeLimit", "0");
    factory.setProperty(LIMITS + "maxGeneralEntitySizeLimit", "0");
    try {
      // The parser would close an archive at the end of its entry.
      reader = factory.createXMLStreamReader(CloseShieldInputStream.wrap(source));
    } catch (XMLStreamException e) {
      source.close();
      throw malformed(e);
    }
  }

  /** Moves to the first element, and gives its name. */
  String root() throws IOException {
    return next() ? name() : "";
  }

  /** Moves to the next start or end of an element; false at the end of the document. */
  boolean next() throws IOException {
    text.setLength(0);
    try {
      while (reader.hasNext()) {
        reader.next();
        if (reader.isStartElement() || reader.isEndElement()) {
          return true;
        }
        if (reader.isCharacters() && text.length() < MAX_TEXT) {
          text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw malformed(e);
    }
  }

  String name() {
    return reader.getLocalName();
  }

  boolean starts(String element) {
    return reader.isStartElement() && name().equals(element);
  }

  boolean ends(String element) {
    return reader.isEndElement() && name().equals(element);
  }

  /** At the start of an element, its attribute; empty if it has none such. */
  String attribute(String name) {
    return Objects.requireNonNullElse(reader.getAttributeValue(null, name), "");
  }

  /** At the end of an element without children, its text. */
  String text() {
    return text.toString();
  }

  int line() {
    return reader.getLocation().getLineNumber();
  }

  private static IOException malformed(XMLStreamException cause) {
    return new IOException(String.valueOf(cause.getMessage()).replaceAll("\\s+", " "), cause);
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
