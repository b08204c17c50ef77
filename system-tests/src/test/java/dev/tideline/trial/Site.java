package dev.tideline.trial;

import java.net.URI;
import java.util.List;

/** Where a trial's clients may write and read. Each request goes to one address of its list, at random. */
record Site(List<URI> ingests, List<URI> gateways, String secret, int partitions) {}
