package dev.tideline.transport.http;

import java.util.List;

/** A bean that adds endpoints to the public port. */
public interface Routes {
    List<Endpoint> endpoints();
}
