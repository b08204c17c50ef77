/** Which tenants an instance serves, and how it reaches the other services. */
@NullMarked
package dev.tideline.webhook.cluster;

import org.jspecify.annotations.NullMarked;
