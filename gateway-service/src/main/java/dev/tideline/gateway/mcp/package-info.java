/** The Model Context Protocol: the feed and the reads as tools for agents. Keeps no session, and changes nothing. */
@NullMarked
package dev.tideline.gateway.mcp;

import org.jspecify.annotations.NullMarked;
