package io.rebound.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** A whole answer. It is complete before its first byte is sent, so a failure has a status. */
public final class Reply {
  // Plain ASCII, so that no name can steer the terminal of someone who uses curl.
  private static final ObjectWriter JSON =
      new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  /** Above this an answer is compressed: a page that shows 5,000 queues reads megabytes. */
  private static final int LARGE_BYTES = 64 * 1024;

  private final int status;
  private final String mediaType;
  private final byte[] body;

  private Reply(int status, String mediaType, byte[] body) {
    this.status = status;
    this.mediaType = mediaType;
    this.body = body;
  }

  /** Text of any kind, in UTF-8. */
  public static Reply of(String mediaType, byte[] body) {
    return new Reply(HttpServletResponse.SC_OK, mediaType, body);
  }

  public static Reply json(Object value) {
    return json(HttpServletResponse.SC_OK, value);
  }

  static Reply json(int status, Object value) {
    try {
      return new Reply(status, "application/json", JSON.writeValueAsBytes(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Reply error(int status, String reason) {
    return json(status, Map.of("error", reason));
  }

  /** The server leaves the body out of the answer to a HEAD. */
  void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
    response.setStatus(status);
    response.setContentType(mediaType + "; charset=utf-8");
    response.addHeader("Vary", "Accept-Encoding");
    if (body.length > LARGE_BYTES && acceptsGzip(request)) {
      response.setHeader("Content-Encoding", "gzip");
      try (OutputStream out = new GZIPOutputStream(response.getOutputStream())) {
        out.write(body);
      }
    } else {
      response.setContentLength(body.length);
      response.getOutputStream().write(body);
    }
  }

  private static boolean acceptsGzip(HttpServletRequest request) {
    return List.of(String.valueOf(request.getHeader("Accept-Encoding")).split(" *, *"))
        .contains("gzip");
  }
}
