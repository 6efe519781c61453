/* Minimal routes on a dragonfly of so many routers, in groups of `size`: at most one local link to
 * the gateway, the global link, and at most one local link beyond it. */
#pragma once

/* The router of `group` that has the link to the `other` group. */
int dragonfly_gateway(int routers, int size, int group, int other);

/* The next router on the way. */
int dragonfly_step(int routers, int size, int router, int destination);
